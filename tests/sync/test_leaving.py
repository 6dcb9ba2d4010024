"""What leaves the clone, and for which address."""

import pytest

from git_knowledge.git.repository import Repository
from git_knowledge.session.addresses import address_of
from git_knowledge.store.events import put
from git_knowledge.text.keys import statement_key

RULE = "Always use pnpm, because npm rewrites the lock file."
SECRET = "Never trust the Zebracorp invoices, because their treasurer is under investigation."
MARKED = "Add rate\n\nDecision: Give Zebracorp a discount, because they threatened to leave."
CODE = "# The sweeper deletes every chunk that no manifest names.\nwrite_manifest(upload)\n"


def holds(repo, word):
    return word in repo.git("cat-file", "--batch-all-objects", "--batch").lower()


def mirrored(repo, make_repo, name="mirror.git"):
    mirror = make_repo(name, "--bare")
    repo.git("push", "--mirror", str(mirror.path))
    return mirror


@pytest.fixture
def one(team):
    member = team.member("one")
    member.run("init")
    return member


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("https://ann:token@Example.com/team/kiln.git", "git@example.com:team/kiln", True),
        ("ssh://git@example.com:22/team/kiln.git/", "https://example.com/team/kiln", True),
        ("file:///srv/kiln.git", "/srv/kiln.git/", True),
        ("https://example.com/team/kiln", "https://example.com/fork/kiln", False),
        ("https://example.com:3000/team/kiln", "https://example.com:4000/team/kiln", False),
        ("/srv/kiln", "/srv/kiln.git", False),
    ],
)
def test_an_address_is_the_same_however_it_is_spelt(repo, first, second, same):
    git = Repository(str(repo.path))
    assert (address_of(git, first) == address_of(git, second)) is same


@pytest.mark.parametrize("change", ["set-url", "pushurl", "second pushurl", "new origin", "insteadOf", "init again"])
def test_another_address_gets_only_what_belongs_to_its_commits(team, one, make_repo, change):
    one.git("switch", "-qc", "internal")
    one.commit(MARKED)
    one.run("extract")
    one.commit("Unpushed")
    one.run("share", one.add("Bill Quagga quarterly, because they pay late."))
    one.git("push", "origin", "internal~:refs/heads/internal")
    assert holds(team.origin, "zebracorp") and holds(team.origin, "quagga")
    one.git("switch", "-q", "main")
    public, private = make_repo("public.git", "--bare"), one.git("remote", "get-url", "origin")
    url = str(public.path)
    for command in {
        "pushurl": [("remote", "set-url", "--push", "origin", url)],
        "second pushurl": [("remote", "set-url", "--add", "--push", "origin", each) for each in (private, url)],
        "new origin": [("remote", "remove", "origin"), ("remote", "add", "origin", url)],
        "insteadOf": [("config", f"url.{url}.insteadOf", private)],
    }.get(change, [("remote", "set-url", "origin", url)]):
        one.git(*command)
    if change == "init again":
        one.run("init")
    one.commit()
    one.add(RULE)
    said = one.spawn("git", "push", "origin", "main").err
    assert (holds(public, "pnpm"), holds(public, "zebracorp"), holds(public, "quagga")) == (True, False, False)
    assert ("not the address that you trusted" in said) is (change != "init again")


def test_a_renamed_remote_is_still_trusted_and_a_new_namesake_is_not(team, one, make_repo):
    one.git("remote", "rename", "origin", "upstream")
    fork = make_repo("fork.git", "--bare")
    one.git("remote", "add", "origin", str(fork.path))
    two = team.member("two")
    theirs = two.add("Tag releases by hand, because the bot skips the changelog.")
    two.run("approve", theirs, "--no-write")
    two.run("push")
    one.git("fetch", "upstream")
    assert one.json("show", theirs)["status"] == "approved"
    one.commit()
    one.add(RULE)
    one.git("push", "origin", "main")
    one.git("push", "upstream", "main")
    assert (holds(team.origin, "pnpm"), fork.git("for-each-ref", "refs/knowledge")) == (True, "")


def test_a_stale_tracking_ref_publishes_nothing(team, one):
    one.git("switch", "-qc", "withdrawn")
    one.commit()
    one.git("push", "origin", "withdrawn")
    team.origin.git("branch", "-D", "withdrawn")
    key = one.add(SECRET)
    assert one.json("push") == {"published": [], "withheld": [key]}


def test_a_commit_counts_though_the_remotes_branch_has_moved_on_since_the_last_fetch(team, one):
    two = team.member("two")
    two.commit()
    two.git("push")
    key = one.add(RULE)
    assert one.json("push")["published"] == [key]
    assert one.git("rev-parse", "origin/main") == one.git("rev-parse", "HEAD")


@pytest.mark.parametrize("approved", [False, True])
def test_tags_that_the_first_release_kept_from_words_edited_away_stay_home(team, approved):
    one, key, files, seen = team.member("one"), statement_key(SECRET), {}, []
    wording = {"title": "Invoices", "kind": "risk", "tags": ["invoices", "zebracorp"], "scope": "project"}
    first, second = (put(files, {**wording, "statement": said}, "text") for said in (SECRET, "Check invoices twice."))
    steps = [{"type": "propose", "wording": first, "commit": one.git("rev-parse", "HEAD")}]
    steps += [{"type": kind, "wording": second} for kind in ("edit", "approve")[: 1 + approved]]
    for step in steps:
        seen.append(
            put(files, {**step, "capture": key, "by": "One", "at": "2026-01-01T00:00:00Z", "after": seen}, "event")
        )
    # The record as that release left it: every text in the ref, and no local copy.
    one.git("switch", "-q", "--orphan", "record")
    one.commit(
        "edit", {"format": "1\n", **{f"captures/{key[:2]}/{key}/{name}": text.decode() for name, text in files.items()}}
    )
    one.git("update-ref", "refs/knowledge/main", "HEAD")
    one.git("switch", "-q", "main")
    one.git("branch", "-D", "record")

    one.run("push")
    (capture,) = team.origin.captures()
    assert (capture["tags"], capture["status"]) == (["invoices"], "approved" if approved else "staged")
    assert not holds(team.origin, "zebracorp")


def test_going_back_to_a_wording_on_a_branch_does_not_publish_the_first(team):
    ann = team.member("ann")
    ann.run("init")
    capture = ann.add("Never ship on Fridays, because Globex audits us then.")
    kept = "Never ship on Fridays, because a customer audits us then."
    ann.run("edit", capture, "--statement", kept)
    ann.run("approve", capture, "--no-write")
    ann.run("push")
    ann.git("switch", "-qc", "topic")
    ann.commit("Work", {"work.py": "1\n"})
    ann.run("edit", capture, "--statement", "Avoid shipping late in the week, since audits happen then.")
    ann.run("reject", capture)
    ann.git("push", "origin", "topic")
    assert kept in team.everything_on_remote() and "Globex" not in team.everything_on_remote()
