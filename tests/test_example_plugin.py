import os
import re
import shutil
import sys
from pathlib import Path

TOP = Path(__file__).parent.parent
EXAMPLE = TOP / "contrib/example-plugin"


def test_it_installs_as_a_package_of_its_own_and_passes_its_test(repo, tmp_path):
    source, site = shutil.copytree(EXAMPLE, tmp_path / "example"), str(tmp_path / "site")
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--target", site)
    installed = repo.spawn(sys.executable, "-m", "pip", "install", *options, str(source))
    assert installed.status == 0, installed.err
    (source / "lore.py").unlink()
    path = os.pathsep.join(filter(None, [site, os.environ.get("PYTHONPATH")]))
    tested = repo.spawn(
        sys.executable, "-m", "pytest", "--basetemp", str(tmp_path / "inner"), str(source), env={"PYTHONPATH": path}
    )
    assert "1 passed" in tested.out, tested.out


def test_the_tutorial_quotes_the_example_exactly():
    tutorial = (TOP / "docs/plugins.md").read_text().partition("## Hooks")[0]
    example = "".join(path.read_text() for path in EXAMPLE.iterdir() if path.is_file())
    blocks = re.findall(r"```\w+\n(.*?)```", tutorial, re.DOTALL)
    assert len(blocks) == 3
    assert [block for block in blocks if block not in example] == []
