import pytest


@pytest.fixture
def source():
    """Forty lines that no other file has."""
    return lambda name: "".join(f"{name}_setting_number_{number} = load({number})\n" for number in range(1, 41))


@pytest.fixture
def kiln(repo, source, once):
    once(lambda: repo.commit("Add the kiln", {"src/fire.py": source("fire"), "src/glaze/mix.py": source("mix")}))
    return repo


@pytest.fixture
def know(kiln):
    """Adds and approves a statement, and returns its id."""

    def add(statement, *args):
        capture = kiln.add(statement, *args)
        kiln.run("approve", capture, "--yes")
        return capture

    return add


@pytest.fixture
def ids(kiln):
    return lambda *args: [capture["id"] for capture in kiln.json(*args)["captures"]]
