"""A clone with no record takes the remote's as it is, and must end up as the ordinary merge would leave it."""

import sqlite3
from contextlib import closing

import pytest

from git_knowledge.model.captures import Evidence, Wording
from git_knowledge.opening import open_session
from git_knowledge.store import events

PLAIN = ("staged", "approved", "rejected", "squashed", "twice")
OTHERS = ("disputed", "edited", "flagged", "forgotten", "damaged", "unmerged")
KEYS = {name: f"{number:x}" * 12 for number, name in enumerate((*PLAIN, *OTHERS))}
TREES = ("refs/knowledge/main^{tree}", "refs/notes/knowledge^{tree}")


@pytest.fixture
def origin(repo, once):
    """A remote with one capture in each of those conditions, and a revert in its history."""

    def prepare():
        repo.git("switch", "--create", "topic")
        squashed, unmerged = repo.commit("Try something"), repo.commit("Try more")
        repo.git("switch", "main")
        other, first, second = (repo.commit("Fire", {"kiln.py": f"heat = {heat}\n"}) for heat in range(3))
        repo.commit("Add a shelf", {"shelf.py": "pass\n"})
        repo.git("revert", "--no-edit", "HEAD")
        with open_session(repo.path) as session, session.store.change("merge") as change:
            blob = repo.git("rev-parse", f"{second}:kiln.py")

            def add(name, kind, commit=None, **fields):
                if kind in ("propose", "approve"):
                    fields["wording"] = Wording(statement=f"Mind the {name} pot", title=name, kind="risk")
                if kind in ("propose", "relink"):
                    cited = Evidence(commit=commit, path="kiln.py", lines=(1, 1), quote="heat = 2", blob=blob)
                    fields["evidence"] = (cited,)
                return change.add(KEYS[name], kind, commit=commit, **fields)

            places = dict.fromkeys(OTHERS, other) | {"squashed": squashed, "unmerged": unmerged}
            proposals = {name: add(name, "propose", places.get(name, second)) for name in KEYS}
            add("squashed", "relink", first, replaces=[proposals["squashed"]])
            add("twice", "propose", first)
            add("rejected", "reject")
            approvals = {name: add(name, "approve") for name in ("approved", "disputed", "flagged")}
            add("disputed", "reject", unseen=[approvals["disputed"]])
            add("edited", "edit", wording=Wording(statement="Mind every pot", title="Pots", kind="decision"))
            add("flagged", "flag", second, cause="marked")
            add("forgotten", "forget")
            wrong = events.encode({"type": "approve", "capture": KEYS["damaged"], "after": "all"})
            change.folders[KEYS["damaged"]][f"{events.name_of(wrong)}.event"] = wrong
            change.unknown["boards/first"] = session.store.objects.add_blob(b"later\n")
            # As if they had come from a teammate, so that no text is kept at home.
            change.events.clear()

    once(prepare)
    return repo


def unread(clone):
    with closing(sqlite3.connect(clone.path / ".git/knowledge/index.sqlite")) as db:
        return {row[0] for row in db.execute("select id from captures where status = 'unread'")}


def test_it_gives_what_the_ordinary_merge_gives(origin, monkeypatch):
    def outcome(name):
        clone = origin.clone(name)
        pulled = clone.json("pull")
        with closing(sqlite3.connect(clone.path / ".git/knowledge/local.sqlite")) as db:
            copied = sorted(db.execute("select * from files"))
        return pulled, clone.git("rev-parse", *TREES), copied, clone.captures()

    quick = outcome("quick")
    monkeypatch.setattr("git_knowledge.sharing.sync.merge.adopt_record", lambda *_: [])
    assert quick == outcome("ordinary")
    assert quick[0]["received"] == sorted(KEYS.values()) and len(quick[0]["damaged"]) == 1


def test_init_folds_no_plain_capture_that_has_landed_and_tells_of_the_rest(origin):
    clone = origin.clone("clone")
    assert "1 capture now disputed" in origin.clone("other").run("pull").err
    said = clone.run("init").out
    assert unread(clone) == {KEYS[name] for name in PLAIN}
    assert int(said.partition("(")[2].split()[0]) > len(PLAIN)


def test_a_clone_that_has_only_a_note_keeps_it(origin):
    clone = origin.clone("clone")
    clone.git("notes", "--ref=knowledge", "add", "--message", "Never open it while it glows.", "HEAD~2")
    clone.run("pull")
    note = clone.git("notes", "--ref=knowledge", "show", "HEAD~2")
    assert note.startswith("Never open it") and f"[knowledge {KEYS['approved']}] approved risk" in note
