import pytest

from git_knowledge.api import ToolCall


@pytest.mark.parametrize(
    ("command", "parts"),
    [
        ("cd api && CI=1 uv run pytest -x", ("api", "uv run", "pytest", "uv run pytest")),
        ("pytest -x", ("", "", "pytest", "pytest")),
    ],
)
def test_a_launch_has_the_parts_of_a_command_without_its_arguments(command, parts):
    launch = ToolCall(name="Bash", command=command).launch()
    assert (launch.folder, launch.runner, launch.tool, launch.text) == parts
