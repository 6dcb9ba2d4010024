"""The review comments are made up, in GitHub's form. No forge is involved."""

import itertools
import json
import shlex
import sys

import pytest

RULE = "We don't use wildcard imports, because they hide where a name comes from."
HAZARD = "`load_manifest` is not thread-safe, so callers must hold the lock because it shares a buffer."
CODE = "import os\nmanifest = load_manifest(path)\n"
IDS = itertools.count(1)


def comment(body, pr=1, path="src/kiln/fire.py", by="ann", role="MEMBER", **more):
    number = next(IDS)
    return {
        "id": number,
        "body": body,
        "path": path,
        "html_url": f"https://forge.example/acme/kiln/pull/{pr}#discussion_r{number}",
        "user": {"login": by, "type": "User"},
        "author_association": role,
        "original_commit_id": "1" * 40,
        "original_line": 2,
        "diff_hunk": "@@ -1 +1,2 @@\n import os\n+manifest = load_manifest(path)",
        **more,
    }


def extract(repo, *comments, flags=("--threshold", "0.5")):
    """With a threshold, a remark need not be repeated to be staged."""
    return repo.json("extract", "--reviews", "-", *flags, stdin=json.dumps(comments))


def addresses(capture):
    return {item["source"].partition(", ")[2] for item in capture["evidence"] if item["type"] == "review"}


@pytest.fixture
def kiln(repo, once):
    once(lambda: repo.commit("Add the kiln", {"src/kiln/fire.py": CODE, "src/glaze/mix.py": CODE}))
    return repo


def test_a_convention_is_staged_once_and_shown_for_its_folder(kiln):
    said = comment(f"Thanks! {RULE}\n\nCould you fix it?")
    (capture,) = extract(kiln, said)["captures"]
    assert (capture["statement"], capture["scope"], capture["kind"]) == (RULE, "src/kiln/**", "preference")
    assert f"Review by ann, {said['html_url']}" in kiln.run("show", capture["id"]).out
    again = extract(kiln, said)
    assert again["captures"] == again["updated"] == []
    kiln.run("approve", capture["id"], "--to", "dex", "--yes")
    kiln.commit("Write it down")
    kiln.git("switch", "-c", "cool")
    kiln.commit("Cool it", {"src/kiln/cool.py": "from os import *\n"})
    assert "wildcard" in kiln.run("why", "src/kiln/cool.py").out
    for form in ([], ["--format", "markdown"]):
        assert "wildcard" in kiln.run("report", "main..cool", *form).out
    kiln.commit("Mix it", {"src/glaze/mix.py": ""})
    assert kiln.json("report", "cool~..cool")["reminders"] == []


def test_without_a_model_a_remark_waits_until_another_pull_request_repeats_it(kiln):
    said = comment(RULE)
    for comments in ([said], [said], [said, comment(RULE, by="bo")]):
        extract(kiln, *comments, flags=())
        assert [capture["status"] for capture in kiln.captures("--status", "all")] == ["set-aside"]
    extract(kiln, comment("Please avoid wildcard imports.", pr=2), flags=())
    (capture,) = kiln.captures("--status", "staged")
    assert (capture["statement"], len(addresses(capture)) > 1) == (RULE, True)


def test_a_hazard_cites_its_lines_where_they_now_stand(kiln):
    kiln.commit("Move it down", {"src/kiln/fire.py": f"import re\n{CODE}"})
    (capture,) = extract(kiln, comment(HAZARD))["captures"]
    assert [item["lines"] for item in capture["evidence"] if "path" in item] == [[3, 3]]


@pytest.mark.parametrize(
    "said",
    [
        comment(RULE, role="NONE"),
        comment(RULE, role="CONTRIBUTOR"),
        comment(RULE, user={"login": "helper", "type": "Bot"}),
        comment(f"nit: {RULE}"),
        comment("We don't use wildcard imports, do we?"),
        comment(f"> {RULE}\n\nDone"),
        comment(f"```\n{RULE}\n```"),
        comment(RULE, path="gone.py"),
        comment("If the cache is empty we never put the blob in it."),
    ],
)
def test_what_is_left_out(kiln, said):
    assert extract(kiln, said)["captures"] == []


@pytest.mark.parametrize(
    ("by", "reply", "staged"), [("ann", "Never mind, I misread.", 0), ("bo", "No, tests do.", 0), ("bo", "Done", 1)]
)
def test_replies_may_withdraw_advice(kiln, by, reply, staged):
    first = comment(RULE)
    assert len(extract(kiln, first, comment(reply, by=by, in_reply_to_id=first["id"]))["captures"]) == staged


def test_a_contributor_who_reviews_regularly_is_no_stranger(kiln):
    asked = [comment("Why?", pr=number, role="CONTRIBUTOR") for number in range(10)]
    answers = [comment("Habit.", by="bo", in_reply_to_id=item["id"]) for item in asked]
    assert extract(kiln, *asked, comment(RULE, role="CONTRIBUTOR"))["captures"] == []
    assert extract(kiln, *asked, *answers, comment(RULE, role="CONTRIBUTOR"))["captures"]


@pytest.mark.parametrize("at_once", [True, False])
def test_a_repeated_point_is_one_capture_for_all_its_places(kiln, at_once):
    said = [comment(RULE), comment("Please avoid wildcard imports.", pr=2, path="src/glaze/mix.py", by="bo")]
    stranger = comment("Avoid wildcard imports.", pr=3, role="NONE")
    for run in [[*said, stranger]] if at_once else [said[:1], [said[1], stranger]]:
        extract(kiln, *run, flags=())
    (capture,) = kiln.captures()
    assert (capture["statement"], capture["scope"]) == (RULE, "src/**")
    assert addresses(capture) == {item["html_url"] for item in said}
    assert extract(kiln, *said)["updated"] == []


def test_a_rejected_point_does_not_return_in_other_words(kiln):
    kiln.run("reject", extract(kiln, comment(RULE))["captures"][0]["id"])
    outcome = extract(kiln, comment("We try to avoid wildcard imports.", pr=2))
    assert (outcome["captures"], [skip["reason"] for skip in outcome["skipped"]]) == ([], ["rejected"])


def test_a_contrary_convention_is_a_conflict(kiln):
    (first,) = extract(kiln, comment(RULE))["captures"]
    (second,) = extract(kiln, comment("We always use wildcard imports, because they are short.", pr=2))["captures"]
    assert f"conflicts with {first['id']}" in second["remarks"]


def test_a_secret_in_a_comment_is_not_stored(kiln):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    assert extract(kiln, comment(f"We don't use {token} in tests, because it is the release token."))["captures"]
    assert token not in kiln.git("grep", "", "refs/knowledge/main")


@pytest.mark.parametrize("form", ["{0}{1}", "[{0},\r\n{1}]"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_pages_are_read_as_gh_and_the_shell_save_them(kiln, tmp_path, form, encoding):
    file = tmp_path / "reviews.json"
    file.write_text(form.format(json.dumps([comment(RULE)]), json.dumps([comment(HAZARD)])), encoding=encoding)
    assert len(kiln.json("extract", "--reviews", str(file), "--threshold", "0.5")["captures"]) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ('[{"id": 1', "is not JSON"),
        ('[]{"message": "Not Found"}', "GitHub's error 'Not Found'"),
        (json.dumps([comment(5)]), "its body is not valid"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(kiln, text, cause):
    refused = kiln.run("extract", "--reviews", "-", stdin=text, status=None)
    assert refused.status and cause in refused.err


def test_it_is_published_only_to_the_repository_that_it_came_from(kiln, make_repo, tmp_path, monkeypatch):
    # A stand-in for ssh, so that bare repositories here have a forge's addresses.
    monkeypatch.setenv("GIT_SSH_COMMAND", f'cd {shlex.quote(str(tmp_path))}; serve() {{ sh -c "$2"; }}; serve')
    monkeypatch.setenv("GIT_SSH_VARIANT", "simple")
    (tmp_path / "acme").mkdir()
    (capture,) = extract(kiln, comment(RULE))["captures"]
    kiln.git("commit", "--amend", "-m", "Add a kiln")
    extract(kiln, comment(RULE))
    for name, path, is_there in (("origin", "acme/kiln.git", True), ("public", "acme/open-kiln.git", False)):
        remote = make_repo(path, "--bare")
        kiln.git("remote", "add", name, f"git@forge.example:{path}")
        kiln.git("push", name, "main")
        kiln.run("push", name)
        found = remote.spawn("git", "grep", "wildcard", "refs/knowledge/main", "refs/notes/knowledge")
        assert (capture["id"] in found.out) == is_there
        assert is_there or "wildcard" not in remote.git("cat-file", "--batch-all-objects", "--batch")


@pytest.mark.parametrize(
    ("lead", "shown"),
    [
        ("This must be closed first", "src/kiln/fire.py"),
        ("Our convention is that the manifest is closed first", "convention"),
    ],
)
def test_a_model_is_offered_more_than_is_staged_offline(kiln, lead, shown):
    weak = comment(f"{lead}, otherwise the manifest is left locked.")
    assert extract(kiln, weak, flags=())["captures"] == []
    edited = {"ids": [1], "statement": "The manifest is left locked unless closed first.", "title": "", "kind": "risk"}
    script = f"import sys; assert {shown!r} in sys.stdin.read(); print({json.dumps({'captures': [edited]})!r})"
    kiln.git("config", "knowledge.llm.command", shlex.join([sys.executable, "-c", script]))
    (capture,) = extract(kiln, weak, flags=["--llm"])["captures"]
    assert (capture["statement"], addresses(capture)) == (edited["statement"], {weak["html_url"]})
