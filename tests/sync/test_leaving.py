"""What leaves the clone, and for which address."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from git_knowledge.git.repository import Repository
from git_knowledge.session.addresses import address_of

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
def test_only_the_wording_that_stands_goes_out(team, one, make_repo, approved):
    key = one.add(SECRET, "--cite", "README.md:1")
    if approved:
        one.run("approve", key, "--no-write")
    one.run("edit", key, "--statement", "Check Okapi invoices twice.")
    one.run("edit", key, "--statement", "Check invoices twice.")
    one.run("push")
    for other in (team.origin, mirrored(one, make_repo)):
        assert not holds(other, "zebracorp") and not holds(other, "okapi")
        assert [(item["statement"], item["evidence"][0]["path"]) for item in other.captures()] == [
            ("Check invoices twice.", "README.md")
        ]
    assert SECRET in one.json("show", key)["other_statements"]
    assert one.json("status")["unpublished"] == [] and one.json("doctor")["findings"] == []


def test_a_rejection_sticks_for_the_team_without_its_text_and_can_be_overruled(team, one):
    key = one.add(SECRET)
    one.run("reject", key)
    one.run("push")
    two = team.member("two")
    two.run("pull")
    assert not holds(team.origin, "zebracorp")
    assert [skip["reason"] for skip in two.json("add", SECRET)["skipped"]] == ["rejected"]
    two.run("push")
    assert not holds(team.origin, "zebracorp") and two.json("show", key)["status"] == "rejected"
    one.run("approve", key, "--no-write")
    one.run("push")
    two.run("pull")
    assert [(item["statement"], item["status"]) for item in two.captures()] == [(SECRET, "approved")]


@pytest.mark.parametrize("merged", ["not yet", "and deleted"])
def test_an_add_on_a_branch_with_no_commit_goes_with_its_first(team, merged):
    one = team.member("one")
    one.git("switch", "-qc", "topic")
    key = one.add(SECRET)
    assert one.json("show", key)["applies"] and one.json("add", SECRET)["updated"] == []
    one.git("push", "origin", "topic")
    assert one.json("push")["withheld"] == [key]
    one.git("switch", "-q", "main")
    assert not one.json("show", key)["applies"]
    one.git("switch", "-q", "topic")
    first = one.commit()
    one.commit()
    if merged == "and deleted":
        one.git("switch", "-q", "main")
        one.git("merge", "topic")
        one.git("branch", "-D", "topic")
    one.git("push", "origin", "HEAD")
    assert one.json("push")["published"] == [key]
    assert [item["commits"] for item in team.origin.captures()] == [[first]]


@pytest.mark.parametrize("how", ["reset", "delete", "force"])
def test_abandoned_work_leaves_our_refs(one, make_repo, how):
    one.git("switch", "-qc", "topic")
    one.commit(MARKED)
    one.run("extract")
    one.git(*(("reset", "--hard", "HEAD~") if how == "reset" else ("switch", "-q", "main")))
    if how == "delete":
        one.git("branch", "-D", "topic")
    elif how == "force":
        one.git("branch", "--force", "topic", "main")
    assert not holds(mirrored(one, make_repo), "zebracorp")
    assert "Zebracorp" in one.run("list").out


def test_the_name_of_a_branch_merged_before_there_was_a_remote_stays_here(repo, make_repo):
    repo.run("init")
    repo.git("switch", "-qc", "acme-lawsuit")
    repo.commit(MARKED)
    repo.git("switch", "-q", "main")
    repo.git("merge", "acme-lawsuit")
    assert [item["cycle"] for item in repo.captures()] == ["acme-lawsuit"]
    origin = make_repo("origin.git", "--bare")
    repo.git("remote", "add", "origin", str(origin.path))
    repo.git("push", "origin", "main")
    repo.run("push")
    assert len(origin.captures()) == 1 and not holds(origin, "acme-lawsuit")


def test_forget_asks_and_then_clears_every_journal_and_cache(repo, tmp_path):
    repo.git("worktree", "add", "-b", "other", str(tmp_path / "other"))
    other = type(repo)(tmp_path / "other")
    key = other.add(SECRET)
    other.run("approve", key, "--yes")
    repo.write(".git/knowledge/plugins/llm/cache/answer", SECRET)
    assert "--yes" in repo.run("forget", key, status=1).err
    repo.run("forget", key, "--yes")
    files = (file for file in (repo.path / ".git").rglob("*") if file.is_file())
    assert [file for file in files if b"zebracorp" in file.read_bytes().lower()] == []


@pytest.mark.parametrize("wrong", ["main", "main^{tree}"])
@pytest.mark.parametrize("cure", [("sync",), ("doctor", "--repair")])
def test_a_wrong_push_to_our_ref_blocks_nobody_and_is_healed(team, one, wrong, cure):
    key = one.add(RULE)
    one.run("push")
    team.origin.git("update-ref", "refs/knowledge/main", wrong)
    one.git("fetch")
    assert one.json("status")["counts"]["staged"] == 1
    assert "doctor --repair" in one.run("doctor", status=1).out
    one.run(*cure)
    assert [item["id"] for item in team.origin.captures()] == [key]
    one.run("doctor")


@pytest.mark.skipif(not shutil.which("git-filter-repo"), reason="git-filter-repo is not installed")
@pytest.mark.parametrize(
    ("options", "path"),
    [
        (("--path", "src/"), "src/upload.py"),
        (("--invert-paths", "--path", "deal.py"), "src/upload.py"),
        (("--replace-text", "../words"), "src/upload.py"),
        (("--subdirectory-filter", "src"), "upload.py"),
    ],
)
def test_a_filtered_history_keeps_its_record_and_publishes_none_of_what_went(team, one, make_repo, options, path):
    one.commit("Add both", {"src/upload.py": CODE, "deal.py": "discount_for_zebracorp = 40  # or else they leave\n"})
    kept = one.add("Write the manifest first.", "--cite", "src/upload.py:1-2")
    gone = one.add("The zebracorp discount must stay.", "--cite", "deal.py:1")
    one.run("approve", kept, gone, "--no-write")
    one.git("push")
    unpublished = one.add(RULE)
    one.write("../words", "zebracorp==>customer\n")
    one.git("filter-repo", "--force", *options)
    assert not holds(mirrored(one, make_repo, "at-once.git"), "zebracorp")
    public = make_repo("public.git", "--bare")
    one.git("remote", "add", "public", str(public.path))
    one.git("push", "public", "main")
    assert one.json("push", "public")["published"] == sorted([kept, unpublished])
    assert not holds(public, "zebracorp") and not holds(mirrored(one, make_repo), "zebracorp")
    assert [item["id"] for item in one.json("context", path)["captures"]] == [kept]
    assert {item["id"] for item in one.captures()} == {kept, gone, unpublished}


@pytest.mark.parametrize("command", [("extract", "HEAD^..HEAD"), ("add", SECRET, "--cite", "deal.py:1")])
def test_words_from_a_detached_head_stay_home_until_a_branch_takes_them_out(team, one, make_repo, command):
    one.git("switch", "--detach")
    commit = one.commit(MARKED, {"deal.py": "discount = 40\n"})
    (capture,) = one.json(*command)["captures"]
    assert [item["id"] for item in one.captures()] == [capture["id"]]
    assert not holds(mirrored(one, make_repo, "detached.git"), "zebracorp")
    one.git("switch", "main")
    assert not holds(mirrored(one, make_repo), "zebracorp")
    one.git("branch", "rescued", commit)
    one.git("push", "origin", "rescued")
    assert team.origin.json("show", capture["id"])["statement"] == capture["statement"]


@pytest.mark.parametrize("rescue", [("cherry-pick",), ("rebase", "main")])
def test_words_from_a_detached_head_follow_their_commit_onto_a_branch(team, one, rescue):
    one.git("switch", "--detach")
    commit = one.commit("Add a discount", {"deal.py": "discount = 40\n"})
    key = one.add(SECRET, "--cite", "deal.py:1")
    one.git("switch", "main")
    one.commit("More", {"other.py": "pass\n"})
    one.git(*rescue, commit)
    one.git("push", "origin", "HEAD:main")
    assert [item["id"] for item in team.origin.captures()] == [key]


def test_a_later_branch_of_the_same_name_does_not_take_up_abandoned_words(team, one):
    one.git("switch", "-qc", "wip")
    one.add(SECRET)
    one.git("switch", "-q", "main")
    one.git("branch", "-D", "wip")
    one.git("switch", "-qc", "wip")
    one.commit()
    one.git("push", "origin", "wip")
    assert not holds(team.origin, "zebracorp")


def test_an_add_in_a_new_worktree_is_published_when_its_commit_goes_straight_to_main(team, one, tmp_path):
    one.git("worktree", "add", "-b", "topic", str(tmp_path / "linked"))
    linked = type(one)(tmp_path / "linked")
    linked.add(RULE)
    linked.commit()
    linked.git("push", "origin", "HEAD:main")
    assert [item["applies"] for item in team.origin.captures()] == [True]


def test_a_squash_by_soft_reset_is_published_with_its_branch(team, one):
    one.git("switch", "-qc", "topic")
    one.commit(MARKED, {"queue.py": "queue = Bounded(100)\n"})
    one.run("extract")
    one.add("Keep the queue small.", "--cite", "queue.py:1")
    one.commit("More", {"queue.py": "queue = Bounded(100)\nstart()\n"})
    one.git("reset", "--soft", "main")
    one.commit(MARKED)
    one.git("push", "origin", "topic")
    assert len(team.origin.captures()) == 2


def test_a_branchs_wording_is_kept_from_the_first_release_until_it_lands(team, one):
    def readable_by_first_release():
        return team.origin.spawn("git", "grep", "-q", "bun", "refs/knowledge/main", "--", "*.text").status == 0

    key = one.add(RULE)
    one.git("switch", "-qc", "topic")
    one.commit()
    one.run("edit", key, "--statement", "Always use bun.")
    one.git("push", "origin", "topic")
    team.origin.git("symbolic-ref", "HEAD", "refs/heads/topic")
    assert (team.origin.json("show", key)["statement"], readable_by_first_release()) == ("Always use bun.", False)
    one.git("push", "origin", "topic:main")
    assert readable_by_first_release()


def test_a_document_that_was_never_committed_loses_an_edited_name_from_its_own(repo):
    repo.run("approve", key := repo.add(SECRET), "--yes")
    repo.run("edit", key, "--statement", "Check invoices twice.")
    repo.run("approve", key, "--yes")
    (name,) = repo.git("ls-files", "--others").split()
    assert name.rpartition("-")[0].endswith("check-invoices-twice")


@pytest.mark.parametrize("approved", [False, True])
def test_tags_that_the_first_release_kept_from_words_edited_away_stay_home(team, one, approved):
    key = one.add(SECRET)
    one.run("edit", key, "--statement", "Check invoices twice.", "--tag", "invoices,zebracorp")
    if approved:
        one.run("approve", key, "--no-write")
    # That release did not note which events it had made.
    with closing(sqlite3.connect(one.path / ".git/knowledge/local.sqlite")) as local, local:
        local.execute("delete from own")
    (one.path / ".git/knowledge/index.sqlite").unlink()
    one.run("push")
    (capture,) = team.origin.captures()
    assert (capture["tags"], capture["status"]) == (["invoices"], "approved" if approved else "staged")
    assert not holds(team.origin, "zebracorp")
