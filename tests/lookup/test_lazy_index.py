"""A new index folds and follows only what it is asked about, and must answer as a complete one does."""

import json
import shutil
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from git_knowledge.model.captures import Evidence, Wording
from git_knowledge.opening import open_session
from git_knowledge.store import events
from git_knowledge.store.record import folder_path
from git_knowledge.store.word_search import matching, searchable_count
from git_knowledge.text.keys import statement_key

# More than are followed without first asking which of them rest.
FILES, EACH = 20, 3


def statement(number, place):
    return f"Load setting {place} of part {number} before anything fires"


def key(number, place=0):
    return statement_key(statement(number, place))


@pytest.fixture
def works(repo, source, once):
    """Sixty approved captures in twenty files. One has a glob, one is rejected, one forgotten and one undone."""

    def prepare():
        commit = repo.commit("Add the parts", {f"src/part{n}.py": source(f"part{n}") for n in range(FILES)})
        with open_session(repo.path) as session, session.store.change("add") as change:
            blobs = {entry.path: entry.blob for entry in session.project.tree("HEAD")}
            for number in range(FILES):
                path, lines = f"src/part{number}.py", source(f"part{number}").splitlines()
                for place in range(EACH):
                    text, first = statement(number, place), 10 * place + 1
                    scope = "src/part1*.py" if (number, place) == (5, 0) else "lines"
                    wording = Wording(statement=text, title=text, kind="risk", scope=scope)
                    quote = "\n".join(lines[first - 1 : first + 3])
                    cited = Evidence(commit=commit, path=path, lines=(first, first + 3), quote=quote, blob=blobs[path])
                    change.add(key(number, place), "propose", wording=wording, evidence=(cited,), commit=commit)
                    change.add(key(number, place), "approve", wording=wording)
            change.add(key(1, 1), "reject")
            change.add(key(1, 2), "forget")
            change.add(key(6, 0), "retract", events=list(change.decoded(key(6, 0)).events))
        drop_index(repo)

    once(prepare)
    return repo


def drop_index(repo):
    (repo.path / ".git/knowledge/index.sqlite").unlink(missing_ok=True)


def unread(repo):
    with closing(sqlite3.connect(repo.path / ".git/knowledge/index.sqlite")) as db:
        return db.execute("select count(*) from captures where status = 'unread'").fetchone()[0]


def ids(answer):
    return {capture["id"] for capture in answer["captures"]}


def both_ways(repo, *args):
    """The answer of a new index, which must be that of one which has folded and followed everything."""
    drop_index(repo)
    lazy = repo.json(*args)
    repo.run("context", "src")
    assert unread(repo) == 0
    assert repo.json(*args) == lazy
    return lazy


def plant(repo, files):
    with open_session(repo.path) as session, session.store.change("add") as change:
        for subject, folder in files.items():
            change.folders[subject] = change.files(subject) | folder
    shutil.rmtree(repo.path / ".git/knowledge")


def test_the_first_why_folds_only_what_may_concern_its_file(works):
    assert ids(works.json("why", "src/part1.py")) == {key(1, 0), key(5, 0)}
    # The others are that file's, the one with a glob, and the one whose text stays at home.
    assert unread(works) == FILES * EACH - EACH - 2


@pytest.mark.parametrize(
    "args",
    [
        ("why", "src/part1.py:2"),
        ("why", "src/part6.py"),
        ("why", "src"),
        ("list", "--path", "src/part2.py"),
        ("list", "--status", "rejected"),
        ("search", "setting part"),
        ("show", key(3)[:6]),
    ],
)
def test_a_new_index_answers_as_a_complete_one(works, args):
    assert key(6, 0) not in json.dumps(both_ways(works, *args))


def test_the_search_for_look_alikes_folds_only_what_it_finds_and_ranks_as_a_complete_index_does(works):
    reworded = Wording(statement="Warm the glaze before it is poured", title="Warm the glaze", kind="risk")
    with open_session(works.path) as session, session.store.change("edit") as change:
        change.add(key(8), "edit", wording=reworded)
        change.add(key(8), "approve", wording=reworded)
    searches = (["glaze"], ["part6", "part7"], ["setting", "8"])
    drop_index(works)
    with open_session(works.path) as session:
        index = session.store.index
        lazy = [matching(index, terms, limit=4) for terms in searches]
        assert lazy[0] == [key(8)] and len(lazy[1]) == 4 and key(6) not in lazy[1]
        assert unread(works) > FILES * EACH - 15
        index.read_all()
        assert searchable_count(index) == FILES * EACH - 2
    drop_index(works)
    with open_session(works.path) as session:
        session.store.index.read_all()
        assert [matching(session.store.index, terms, limit=4) for terms in searches] == lazy


def test_a_new_index_knows_a_duplicate_in_other_words(works):
    (known,) = ids(works.json("add", "Warm the glaze before it is poured"))
    drop_index(works)
    outcome = works.json("add", "Please warm glaze before it is poured")
    assert not outcome["captures"] and known in json.dumps(outcome)


def test_forgetting_an_unread_capture_takes_its_words_out_of_the_index(works):
    works.run("why", "src/part1.py")
    works.run("forget", "--yes", key(9, 1))
    assert statement(9, 1).encode() not in (works.path / ".git/knowledge/index.sqlite").read_bytes()


def test_a_renamed_file_keeps_its_knowledge_whether_or_not_the_index_saw_it_before(works):
    works.run("why", "src/part3.py")
    works.git("mv", "src/part2.py", "src/oven.py")
    works.commit("Rename a part")
    carried = works.json("why", "src/oven.py")
    assert ids(carried) == {key(2, place) for place in range(EACH)}
    assert unread(works)
    assert both_ways(works, "why", "src/oven.py") == carried
    assert ids(both_ways(works, "why", "src/part2.py")) == ids(carried)


def test_a_report_finds_lines_that_had_moved_into_the_file_that_the_branch_changes(works):
    works.git("mv", "src/part2.py", "src/oven.py")
    works.commit("Rename a part")
    works.git("switch", "--create", "topic")
    works.commit(
        "Load less", {name: works.read(name).replace("load(2)", "0") for name in ("src/oven.py", "src/part7.py")}
    )
    report = both_ways(works, "report")
    assert {item["id"] for item in report["disturbed"]} == {key(2), key(7)}

    fetched = works.clone("fetched")
    fetched.git("fetch", "origin", "refs/knowledge/*:refs/knowledge-remotes/origin/*")
    assert fetched.json("report", "origin/main..origin/topic")["disturbed"] == report["disturbed"]
    assert not (fetched.path / ".git/knowledge").exists()


def test_a_damaged_file_of_an_unread_capture_is_ignored_reported_and_repaired(works):
    wrong = events.encode({"type": "reject", "capture": key(4), "after": "all"})
    name = f"{events.name_of(wrong)}.event"
    plant(works, {key(4): {name: wrong}})
    assert key(4) in ids(both_ways(works, "why", "src/part4.py"))
    assert f"{folder_path(key(4))}/{name} is damaged" in works.run("doctor", status=None).out
    works.run("doctor", "--repair", status=None)
    assert name not in works.git("ls-tree", "-r", "refs/knowledge/main")


def test_what_was_never_folded_is_still_restored_after_the_record_is_lost(works):
    tree = works.git("rev-parse", "refs/knowledge/main^{tree}")
    shutil.rmtree(works.path / ".git/knowledge")
    works.run("why", "src/part1.py")
    works.git("update-ref", "-d", "refs/knowledge/main")
    works.run("doctor", "--repair", status=None)
    restored = works.git("diff-tree", "-r", "--name-only", tree, "refs/knowledge/main").split()
    assert not [path for path in restored if path.endswith(".event") or key(9) in path]


def test_what_was_folded_before_an_interruption_stays_folded(works, monkeypatch):
    monkeypatch.setattr("git_knowledge.store.index._FOLDED_AT_ONCE", 10)
    with open_session(works.path) as session:
        index = session.store.index
        before, put = unread(works), index.put

        def put_once(states):
            monkeypatch.setattr(index, "put", mock.Mock(side_effect=KeyboardInterrupt))
            put(states)

        monkeypatch.setattr(index, "put", put_once)
        with pytest.raises(KeyboardInterrupt):
            index.read_all()
    assert unread(works) == before - 10
