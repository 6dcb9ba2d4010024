import pytest

from git_knowledge.api import Evidence, Proposal, open_project
from git_knowledge.lookup.scopes import covers


@pytest.fixture
def three(kiln, once):
    def prepare():
        places = {"Heat rises slowly": "src/fire.py:2-4", "Cooling takes a night": "src/fire.py:30"}
        places["Glaze settles in an hour"] = "src/glaze/mix.py:1"
        return [kiln.add(statement, "--cite", place) for statement, place in places.items()]

    return once(prepare)


def test_it_answers_for_a_line_a_file_and_a_folder_nearest_first(ids, three):
    heat, cooling, glaze = three
    assert ids("why", "src/fire.py:28") == ids("why", "src/fire.py:30:7") == [cooling, heat]
    assert ids("why", "src/fire.py") == ids("why", "src/fire.py:3-9") == [heat, cooling]
    assert ids("why", "src/") == ids("why", ".") == three
    assert ids("why", "src/glaze") == [glaze]
    assert ids("why", "src/gla") == []


def test_it_shows_status_and_source_and_takes_relative_paths(kiln, three):
    shown = kiln.run("why", "../fire.py:3", "--limit", "1", folder="src/glaze").out
    assert f"{three[0]} staged" in shown and "src/fire.py:2-4" in shown and "Add the kiln" in shown
    assert three[1] not in shown


def test_it_follows_renames_and_moved_blocks(kiln, ids, three, source):
    heat, cooling, glaze = three
    assert ids("why", "src/glaze/mix.py") == [glaze]
    kiln.git("mv", "src/fire.py", "burn.py")
    kiln.commit()
    assert ids("why", "burn.py") == ids("why", "src/fire.py") == [heat, cooling]
    lines = source("fire").splitlines(keepends=True)
    kiln.commit(files={"burn.py": "".join(lines[5:]), "src/glaze/mix.py": source("mix") + "".join(lines[:5])})
    assert ids("why", "burn.py") == [cooling]
    assert ids("why", "src/glaze/mix.py:42") == [heat, glaze]


def test_a_line_is_counted_as_in_the_working_tree(kiln, three, source):
    kiln.write("src/fire.py", "import os\n" * 28 + source("fire"))
    nearest = kiln.json("why", "src/fire.py:30")["captures"][0]
    assert (nearest["id"], nearest["evidence"][0]["lines"]) == (three[0], [30, 32])


def test_globs_follow_cited_lines_and_what_is_gone_comes_last(kiln, ids, three, source):
    rule = kiln.add("Settings are loaded, never written out", "--scope", "src/*.py")
    kiln.commit(files={"src/fire.py": source("fire").split("\n", 6)[-1]})
    assert ids("why", "src/fire.py") == [three[1], rule, three[0]]
    assert "(gone)" in kiln.run("why", "src/fire.py").out
    assert rule not in ids("why", "src/glaze/mix.py")


def test_it_leaves_out_other_branches_rejections_ideas_and_private_captures(kiln, ids, three):
    kiln.run("reject", three[0])
    kiln.add("Perhaps fire twice", "--kind", "idea", "--cite", "src/fire.py:9")
    with open_project(kiln.path) as project:
        said = Proposal(statement="The door sticks", evidence=(Evidence(path="src/fire.py", lines=(5, 5)),))
        assert project.propose([said], origin="test", private=True).added
    kiln.git("switch", "-c", "topic")
    kiln.commit()
    vents = kiln.add("Vents stay open", "--cite", "src/fire.py:20")
    assert ids("why", "src/fire.py") == [vents, three[1]]
    kiln.git("switch", "main")
    assert ids("why", "src/fire.py") == [three[1]]
    kiln.git("merge", "topic")
    assert ids("why", "src/fire.py") == [vents, three[1]]


def test_bad_places_are_named(kiln):
    assert "outside the repository" in kiln.run("why", "../other", status=2).err
    assert "line 0" in kiln.run("why", "src/fire.py:0", status=2).err
    assert "no such file" in kiln.run("why", "src/fier.py").err


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: b"junk" * 999, lambda data: data[:4096].ljust(len(data), b"x")]
)
def test_a_damaged_index_rebuilds_itself(kiln, ids, three, damage):
    assert ids("why", "src") == three
    index = kiln.path / ".git/knowledge/index.sqlite"
    index.write_bytes(damage(index.read_bytes()))
    assert ids("why", "src") == three


def test_warm_read_commands_load_no_plugin_and_follow_nothing(kiln, three):
    kiln.run("why", "src")
    for command in (["why", "src/fire.py:3"], ["context", "src"], ["search", "heat"]):
        imports = kiln.spawn("git-knowledge", *command, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        assert "git_knowledge.store.index" in imports
        assert not any(name in imports for name in ("pluggy", "dulwich", "citations.follow"))


@pytest.mark.parametrize(
    ("scope", "path", "folder", "expected"),
    [
        ("*.py", "a/b/c.py", False, True),
        ("src/*.py", "src/a/c.py", False, False),
        ("src/**/*.py", "src/c.py", False, True),
        ("src/**/*.{ts,tsx}", "src/a/b/c.tsx", False, True),
        ("docs/", "docs/a/b.md", False, True),
        ("docs/**", "docs2/b.md", False, False),
        ("src/a/*.py", "src", True, True),
        ("src/a/*.py", "src/b", True, False),
        ("src/[", "src/a", False, False),
    ],
)
def test_globs(scope, path, folder, expected):
    assert covers(scope, path, folder=folder) is expected


def test_it_names_a_commit_only_if_that_changed_the_cited_file(kiln, source):
    kiln.add("Light it from below", "--cite", "src/fire.py:2")
    assert f"from {kiln.git('rev-parse', 'HEAD')[:10]} Add the kiln" in kiln.run("why", "src/fire.py").out
    kiln.git("checkout", "-b", "side")
    kiln.commit("Stir", {"src/stir.py": source("stir")})
    kiln.git("checkout", "-")
    kiln.git("merge", "--no-ff", "-m", "Merge the stirrer", "side")
    kiln.add("Stir it clockwise", "--cite", "src/stir.py:2")
    kiln.add("Sieve it twice", "--cite", "src/glaze/mix.py:2")
    assert "Merge the stirrer" in kiln.run("why", "src/stir.py").out
    assert kiln.run("why", "src/glaze").out.endswith("Proposed by Test User\n")
    assert kiln.run("why", "src").out.count(", from ") == 2


def test_a_renamed_file_is_known_by_its_new_name(kiln, know, ids):
    capture = know("Fire slowly, because the pots crack.", "--cite", "src/fire.py:2-4")
    know("Sieve the glaze twice.", "--cite", "src/glaze/mix.py:2-4")
    kiln.git("mv", "src/fire.py", "burn.py")
    assert ids("why", "burn.py") == ids("why", "burn.py:3") == ids("context", "burn.py") == [capture]
    assert "no such file" in kiln.run("verify", "--path", "bun.py").err
    kiln.commit("Rename")
    for command in (["verify"], ["list"], ["search", "pots"], ["why", "burn.py"]):
        assert ids(*command, "--path", "burn.py") == [capture]
    assert ids("list", "--path", "src/fire.py") == [capture]
