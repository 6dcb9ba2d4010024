import pytest

CLOSING = "Our convention is to never close the store in library code, because callers share one connection."
FRIDAY = "Releases are never made on Fridays, because nobody is on call at the weekend."


def merged(repo, forge, name):
    code = f"def {name}(store):\n    store.put_{name}()\n    store.close()\n"
    pull = forge.add_pull(name)
    forge.merge(pull, repo.commit(f"Add {name} (#{pull['number']})", {f"kiln/{name}.py": code}))
    return pull


@pytest.fixture
def ci(forge, monkeypatch):
    variables = {"GITHUB_API_URL": forge.address, "GITHUB_REPOSITORY": "team/kiln"}
    if forge.prefix == "/api/v4":
        variables = {"GITLAB_CI": "true", "CI_API_V4_URL": forge.address, "CI_PROJECT_PATH": "team/kiln"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def test_ci_reads_the_threads_of_what_was_merged(repo, forge, ci):
    commit = merged(repo, forge, "upload")["commit"]
    forge.start_thread("writer", CLOSING, commit, (3, 3))
    forge.answer_thread("reader", "Good point, done.")
    forge.say("writer", f"/knowledge remember {FRIDAY}")
    (asked,) = repo.json("extract", "--merged", "HEAD")["captures"]
    (found,) = repo.captures("--status", "set-aside")
    assert asked["statement"] == FRIDAY
    assert "close the store in library code" in found["statement"]


def test_ci_reads_the_threads_of_a_merge_that_a_teammate_extracted_first(repo, forge, request):
    merged(repo, forge, "upload")
    forge.say("writer", f"/knowledge remember {FRIDAY}")
    assert repo.json("extract", "--merged", "HEAD")["captures"] == []
    request.getfixturevalue("ci")
    assert [item["statement"] for item in repo.json("extract", "--merged", "HEAD")["captures"]] == [FRIDAY]
    record = repo.git("rev-parse", "refs/knowledge/main")
    repo.run("extract", "--merged", "HEAD")
    assert repo.git("rev-parse", "refs/knowledge/main") == record


def test_what_waits_gets_the_lines_as_they_were_squashed(repo, forge, ci):
    repo.git("switch", "--quiet", "--create", "upload")
    draft = repo.commit("Draft", {"kiln/upload.py": "def upload(store):\n    send_everything()\n    store.close()\n"})
    forge.start_thread("writer", f"/knowledge remember {CLOSING}", draft, (2, 2))
    (name,) = repo.json("forge", "verdicts", "--pr", "1", "main..upload")["remembered"]
    repo.git("switch", "--quiet", "main")
    merged(repo, forge, "upload")
    repo.run("extract", "--merged", "HEAD")
    assert "    store.put_upload()" in [item["quote"] for item in repo.json("show", name)["evidence"]]


def test_a_forge_that_fails_does_not_keep_the_commits_from_being_read(repo, forge, ci, teach):
    teach(repo, "kiln/upload.py", FRIDAY)
    forge.script.append((401, {}, {}))
    outcome = repo.json("extract", "--merged", "HEAD")
    assert [item["statement"] for item in outcome["captures"]] == [FRIDAY]
    assert "review not read" in [item["reason"] for item in outcome["skipped"]]


def test_outside_ci_a_merge_asks_no_forge(repo, github):
    repo.git("config", "knowledge.forge.api-url", github.address)
    repo.git("remote", "add", "origin", f"{github.origin}/team/kiln.git")
    merged(repo, github, "upload")
    repo.run("extract", "--merged", "HEAD")
    assert github.requests == []


def test_bootstrap_reads_the_last_merges_and_goes_on_after_a_rate_limit(repo, forge):
    pulls = [merged(repo, forge, name) for name in ("old", "older", "upload", "retry", "cache")]
    # A late comment moves an early pull request to the top of the list.
    pulls[0]["edited"] = 500
    forge.start_thread("writer", CLOSING, pulls[2]["commit"], (3, 3), pull=3)
    forge.answer_thread("reader", "Good point, done.")
    forge.limited = {"/5/reviews", "/5/discussions"}
    command = ("bootstrap", "--pull-requests", "3", *forge.flags)
    stopped = repo.run(*command, status=1)
    assert "Stopped after 2 of 3" in stopped.err
    assert "rate limit lasts 60 more minutes" in stopped.err
    assert not any("/1/" in target or "/2/" in target for _, target in forge.requests)

    forge.limited, forge.requests = set(), []
    repo.run(*command)
    (capture,) = repo.captures("--status", "set-aside")
    assert "close the store in library code" in capture["statement"]
    assert not any("/3/" in target or "/4/" in target for _, target in forge.requests)
    assert not list(repo.path.glob(".git/**/forge/*.json"))
