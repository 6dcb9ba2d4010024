"""What a stale capture's card, `apply` and `report` say about it."""

import pytest

from git_knowledge.api import Evidence, Proposal, open_project
from git_knowledge.cli.terminal import Terminal
from git_knowledge.opening import open_session
from git_knowledge.review.interactive.card import show_card
from git_knowledge.review.interactive.preview import Preview
from git_knowledge.review.interactive.staleness import staleness

RULE = "Never go below 50 ms here, because the console drops writes that arrive faster."
CODE = f"def retry_delay():\n    # {RULE}\n    return 0.05\n"


@pytest.fixture
def key(repo, once):
    def prepare():
        commit = repo.commit("Wait", {"delay.py": CODE})
        evidence = (Evidence(commit=commit, path="delay.py", lines=(2, 3)),)
        proposal = Proposal(statement=f"In `retry_delay`, at `return 0.05`: {RULE}", kind="decision", evidence=evidence)
        with open_project(repo.path) as project:
            key = project.propose([proposal], origin="x").added[0].id
        repo.run("approve", key, "--yes")
        repo.commit()
        return key

    return once(prepare)


def card(repo, key, capsys):
    with open_session(repo.path, Terminal()) as session:
        capture = session.catalog.get(key)
        show_card(session, capture, "1/1", Preview([], []), staleness(session, capture))
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("old", "new", "lead"),
    [
        ("def", "def", "In `retry_delay`, at `return 0.05`: "),
        ("0.05", "0.02", "In `retry_delay`: "),
        ("retry_delay", "pause", ""),
    ],
)
def test_the_new_wording_keeps_what_is_still_true_of_its_place(repo, key, capsys, old, new, lead):
    repo.commit(files={"delay.py": CODE.replace("50 ms", "20 ms").replace(old, new)})
    assert f"Now says: {lead}Never go below 20 ms here" in card(repo, key, capsys)


def test_the_card_names_the_commit_that_deleted_the_lines_and_the_files_that_hold_it(repo, key, capsys):
    repo.commit("Lower it", {"delay.py": CODE.replace("0.05", "0.02")})
    deleting = repo.commit("Drop it", {"delay.py": "pass\n"})
    text = card(repo, key, capsys)
    assert f"Since: {deleting[:10]} Drop it" in text
    assert "Held in: .claude/docs/" in text


def test_apply_tells_of_stale_captures_that_it_leaves_in_the_files(repo, key):
    assert "stale" not in repo.run("apply", "--check").err
    repo.commit(files={"delay.py": "pass\n"})
    assert "still give 1 stale capture as true" in repo.run("apply", "--check").err
    repo.run("verify", "--mark", status=1)
    assert "still give" not in repo.run("apply", "--yes").err


def test_a_report_admits_that_it_has_not_checked_uncommitted_changes(repo, key):
    assert "Uncommitted" not in repo.run("report").err
    repo.write("delay.py", "pass\n")
    assert "not checked against 1 approved capture" in repo.run("report").err
