import json

import pytest

from git_knowledge.opening import open_session

KNOWN = [
    "Remove the lock file before you add a test, or the sweeper hangs",
    "The thermocouple drifts when damp, so calibrate it before each firing",
    "Use the default config when the build fails with an error",
]
TOKEN = "ghp_" + "u8Kq2Zr7Vb4Nw9Xc1Ty6Lm3Hd5Sf0GaJpE2R"


def stage(kiln, statements):
    lines = [{"statement": text, "evidence": [{"path": "src/fire.py", "lines": [1, 1]}]} for text in statements]
    kiln.run("add", "--from", "-", stdin="\n".join(map(json.dumps, lines)))


def statements(kiln, *args):
    return [capture["statement"] for capture in kiln.json("search", *args)["captures"]]


@pytest.mark.parametrize("more", [0, 40])
def test_common_words_alone_find_nothing(kiln, more):
    stage(kiln, [*KNOWN, *(f"Pot{n} takes glaze{n} from shelf{n}" for n in range(more))])
    question = "How do I add a test for the websocket handshake?"
    assert kiln.json("search", question) == {
        "captures": [],
        "written": [],
        "missing_words": ["websocket", "handshake"],
        "passages": [],
    }
    assert "no capture holds: websocket, handshake." in kiln.run("search", question).err
    assert statements(kiln, "Add a test for the drifting thermocouple") == [KNOWN[1]]
    assert statements(kiln, "test websocket") == [KNOWN[0]]


def test_a_capture_that_is_filtered_out_vouches_for_no_other(kiln, ids):
    stage(kiln, KNOWN)
    question = "Add a test for the drifting thermocouple"
    kiln.run("reject", ids("search", question)[0])
    assert statements(kiln, question) == []


def test_a_question_is_also_matched_to_the_subject_of_the_commit(kiln):
    kiln.commit("Stop the porcelain from cracking", {"src/cool.py": "wait(hours=9)\n"})
    line = {"statement": "Wait nine hours", "evidence": [{"path": "src/cool.py", "lines": [1, 1]}]}
    kiln.run("add", "--from", "-", stdin=json.dumps(line))
    assert statements(kiln, "Why does porcelain crack?") == ["Wait nine hours"]
    assert statements(kiln, "porcelain") == []


@pytest.fixture
def told(kiln):
    files = {
        "AGENTS.md": "# Rules\n\n- Be kind.\n- Keep the damper shut\n  overnight.\n",
        "docs/design/flue.md": f"# Damper\n\nIt stays shut overnight, and reports with {TOKEN}.\n",
        "docs/tutorial.md": "The damper is shut overnight.\n",
        "node_modules/kiln/AGENTS.md": "Their damper is shut overnight.\n",
    }
    return kiln.commit(f"Shut the damper {TOKEN}\n\nAn open one cools the pots \x1b[2Jtoo fast overnight.", files)


def test_passages_answer_where_there_is_no_record(kiln, told):
    question = "Why is the damper shut overnight?"
    found = {item["path"] or item["commit"]: item for item in kiln.json("search", question)["passages"]}
    assert {place: (item["text"], item["lines"], item["reviewed"]) for place, item in found.items()} == {
        "AGENTS.md": ("- Keep the damper shut overnight.", [4, 5], False),
        "docs/design/flue.md": ("It stays shut overnight, and reports with [redacted].", [3, 3], False),
        told: ("An open one cools the pots too fast overnight.", None, False),
    }
    shown = kiln.run("search", question).out
    assert shown.startswith("Unreviewed") and "AGENTS.md:4" in shown and "Shut the damper [redacted]" in shown
    assert kiln.json("search", "Why is the websocket shut?")["passages"] == []
    assert not kiln.git("for-each-ref", "refs/knowledge", "refs/notes")


def test_no_passages_beside_an_answer_under_a_filter_or_for_plugins(kiln, told):
    assert kiln.json("search", "damper", "--kind", "risk")["passages"] == []
    with open_session(kiln.path) as session:
        assert session.project.search("damper") == []
    stage(kiln, ["Oil the damper weekly"])
    assert kiln.json("search", "damper")["passages"] == []
    weak = kiln.json("search", "damper overnight")
    assert (len(weak["captures"]), len(weak["passages"]), weak["missing_words"]) == (1, 3, ["overnight"])


def test_a_passage_is_found_by_the_parts_of_an_identifier(kiln):
    commit = kiln.commit("Cap maxRetryCount at three")
    assert [item["commit"] for item in kiln.json("search", "retries")["passages"]] == [commit]
