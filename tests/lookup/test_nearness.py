import json

import pytest

from git_knowledge.api import open_project

COMMENT = "The vent must stay open, because fumes build up"
SAID = {10: "Heat rises slowly", 100: "Cooling takes a whole night", 190: "Shelves warp under heavy stoneware"}


@pytest.fixture
def lines():
    return [f"# {COMMENT}\n" if number == 95 else f"step_{number} = run({number})\n" for number in range(1, 201)]


@pytest.fixture
def large(kiln, lines, once):
    def prepare():
        kiln.commit(files={"big.py": "".join(lines)})
        drafts = [
            {"statement": text, "evidence": [{"path": "big.py", "lines": [n]}]}
            for n, text in {**SAID, 95: COMMENT}.items()
        ]
        kiln.run("add", "--from", "-", stdin="\n".join(map(json.dumps, drafts)))
        kiln.run("approve", "--status", "staged", "--yes")
        kiln.commit()

    once(prepare)
    return lambda *args: [capture["statement"] for capture in kiln.json("context", *args)["captures"]]


def test_the_nearest_comes_first_and_a_comment_in_sight_is_left_out(large):
    assert large("big.py:12")[0] == SAID[10]
    assert large("big.py:180-185")[0] == SAID[190]
    assert large("big.py:93")[:2] == [SAID[100], COMMENT]
    assert large("big.py")[-1] == COMMENT
    assert COMMENT not in large("big.py:90-99")


def test_a_task_ranks_and_finds_only_what_is_approved(kiln, large):
    kiln.add("Stoneware shelves are washed weekly", "--cite", "big.py:3")
    assert large("big.py", "--task", "Add a shelf for heavy stoneware")[0] == SAID[190]
    assert large("--task", "Replace the stoneware shelves") == [SAID[190]]
    assert large("--task", 'Translate "the" manual* OR NOT') == []
    with open_project(kiln.path) as project:
        assert project.context(["big.py:12"], task="cooling at night").captures[1].statement == SAID[100]


def test_without_paths_it_takes_the_changed_hunks(kiln, large, lines):
    for number in (10, 190):
        kiln.write("big.py", "".join([*lines[:number], "more()\n" * 50, *lines[number:]]))
        assert large()[0] == SAID[number]
