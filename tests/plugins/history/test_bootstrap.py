import pytest

RULE = "The manifest must be written first, because the sweeper deletes chunks that no manifest names."
FORK = "Never fork after starting the resolver thread, because macOS crashes in the child."
POOL = "The pool size must stay below 20, because the proxy silently drops further connections."
GONE = "Tokens must be cached, because otherwise the login server rejects us for flooding."


@pytest.fixture
def bootstrap(repo, monkeypatch, once):
    def prepare():
        monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        repo.commit("Upload", {"kiln/upload.py": f"# {RULE}\nsave()\n", "old.py": f"# {GONE}\nlogin()\n"})
        repo.commit(f"Cache tokens\n\n{GONE}\n\nRisk: Tokens expire.", {"kiln/auth.py": "cache_tokens = True\n"})
        monkeypatch.delenv("GIT_COMMITTER_DATE")
        repo.commit(f"Shrink the pool\n\n{POOL}", {"pool.py": "pool_size = 19\n"})
        upload = f"# {RULE}\nsave()\n\n# {FORK}\nspawn()\n"
        repo.commit("Rework", {"kiln/upload.py": upload, "kiln/auth.py": "login()\n", "old.py": "# Log the user in.\n"})

    once(prepare)
    return lambda *args: {capture["statement"] for capture in repo.json("bootstrap", *args)["captures"]}


def test_only_what_is_still_true_and_only_once(bootstrap):
    assert bootstrap() == {RULE, FORK, POOL}
    assert bootstrap() == set()


def test_a_path(bootstrap):
    assert bootstrap("kiln") == {RULE, FORK}


def test_since(bootstrap):
    assert bootstrap("--since", "2021-01-01") == {FORK, POOL}


def test_marks_come_first_within_the_limit(repo, bootstrap):
    repo.commit("Add a queue\n\nDecision: Keep jobs in Postgres.", {"queue.py": "jobs = postgres()\n"})

    assert bootstrap("--limit", "1") == {"Keep jobs in Postgres."}


def test_a_superseded_decision_record_is_no_longer_true(repo):
    record = "# Queue\n\n## Status\n\n{}\n\n## Decision\n\nWe will keep the job queue in {}.\n"
    files = {
        "docs/design/1.md": record.format("Superseded by 2", "Redis"),
        "docs/design/2.md": record.format("Accepted", "files"),
    }
    repo.commit("Record", files)

    [capture] = repo.json("bootstrap")["captures"]

    assert capture["statement"] == "We will keep the job queue in files."


def test_very_many_marks_leave_room_for_the_rest(repo, bootstrap):
    marks = "\n".join(f"Decision: Give q{number}a to w{number}b." for number in range(40))
    repo.commit(f"Assign queues\n\n{marks}", {"queue.py": "assign(queues)\n"})

    assert {RULE, FORK} < bootstrap("--limit", "25")


def test_a_message_cites_its_lines_where_they_are_now(repo):
    repo.commit(f"Shrink the pool\n\n{POOL}", {"pool.py": "pool_size = 19\nstart(pool_size)\n"})
    repo.commit("Tidy", {"pool.py": "import proxy\n\npool_size = 19\nlog()\nstart(pool_size)\n"})

    [capture] = repo.json("bootstrap")["captures"]

    assert [item["lines"] for item in capture["evidence"] if item.get("path")] == [[3, 5]]
    assert [each["citation"] for each in repo.json("verify")["captures"]] == ["intact"]


def test_a_blurb_and_a_credit_are_passed_over(repo):
    blurb = (
        "Kiln is a small Python library for uploading files safely, so that a crash never loses data. It requires no "
        "server, because it deliberately avoids locks."
    )
    credit = "This module is based on the excellent work by Ada, who showed that Windows cannot do this otherwise."
    repo.commit("Start", {"README.md": f"# Kiln\n\n{blurb}\n", "a.py": f"# {credit}\n# {RULE}\nimport os\n"})

    assert [capture["statement"] for capture in repo.json("bootstrap")["captures"]] == [RULE]


def test_a_message_comes_before_any_comment_in_one_place(bootstrap):
    assert bootstrap("--limit", "1") == {POOL}


def test_a_message_follows_a_renamed_file(repo):
    repo.commit(f"Shrink the pool\n\n{POOL}", {"pool.py": "pool_size = 19\n"})
    repo.git("mv", "pool.py", "limits.py")
    repo.git("commit", "-m", "Rename")

    [capture] = repo.json("bootstrap")["captures"]

    assert [item["path"] for item in capture["evidence"] if item.get("path")] == ["limits.py"]


@pytest.mark.parametrize(("later", "kept"), [("open_proxy()\nlog()\n", 1), ("connect()\n", 0)])
def test_a_message_that_names_removed_code_is_no_longer_true(repo, later, kept):
    said = POOL.replace("the proxy", "`open_proxy`")
    repo.commit(f"Shrink the pool size\n\n{said}", {"pool.py": "pool_size = 19\n", "net.py": "open_proxy()\n"})
    repo.commit("Rework", {"net.py": later})

    assert len(repo.json("bootstrap")["captures"]) == kept


def test_a_fixed_bugs_story_is_passed_over(repo):
    story = "The pool size was wrong, because we never reset the counter, which previously caused a silent leak."
    repo.commit(f"Fix the pool\n\n{story}", {"pool.py": "pool_size = 19\n"})

    assert repo.json("bootstrap")["captures"] == []


@pytest.mark.parametrize(
    ("reason", "comes_back", "kept"),
    [
        ("The proxy drops connections above 20, so uploads hang forever.", False, 1),
        ("The proxy drops connections above 20, so uploads hang forever.", True, 0),
        ("This went to the wrong branch by accident, and will reland later.", False, 0),
    ],
)
def test_a_revert_counts_while_its_reason_stands(repo, reason, comes_back, kept):
    repo.commit("Grow the pool", {"pool.py": "pool_size = 50\n"})
    undone = repo.git("rev-parse", "HEAD")
    repo.commit(f'Revert "Grow the pool"\n\nThis reverts commit {undone}.\n\n{reason}', {"pool.py": "pool_size = 19\n"})
    if comes_back:
        repo.commit("Grow the pool", {"limits.py": "pool_size = 50\n"})

    assert len(repo.json("bootstrap")["captures"]) == kept
