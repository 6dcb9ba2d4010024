"""A report notices a change that undoes something deliberate, and keeps quiet about the rest."""

import pytest

from git_knowledge.api import open_project
from git_knowledge.opening import open_session
from git_knowledge.report.notices.find import find_notices
from git_knowledge.report.notices.wording import message_sentences
from git_knowledge.report.span import find_span

PLAIN = """\
def close(pool):
    pool.stop_accepting()
    pool.shutdown()
    return pool.stats
"""
DRAIN = "    pool.drain(timeout=GRACE)\n"
DRAINED = PLAIN.replace("    pool.shutdown", DRAIN + "    pool.shutdown")
REASON = "Without this, shutdown deadlocks on a worker that holds the queue."
COMMENTED = DRAINED.replace(DRAIN, f"    # {REASON}\n{DRAIN}")
OTHER = "\n\ndef size(pool):\n    return len(pool)\n"


def undone(repo, *args):
    return repo.json("report", *args)["undone"]


def start(repo, message, text):
    """Goes onto a branch, after a commit on main that is returned."""
    repo.commit("Close the pool", {"pool.py": PLAIN + OTHER})
    repo.commit(message, {"pool.py": text + OTHER})
    repo.git("switch", "--quiet", "--create", "topic")
    return head(repo)


def head(repo):
    return repo.git("rev-parse", "HEAD")


@pytest.fixture
def defended(repo):
    repo.wrote = start(repo, f"Drain first\n\n{REASON}", DRAINED)
    repo.undo = lambda message="Tidy": repo.commit(message, {"pool.py": PLAIN + OTHER})
    return repo


def test_removed_lines_bring_up_the_message_that_defends_them(defended):
    defended.undo()
    [notice] = undone(defended)
    assert (notice["source"], notice["commit"], notice["reason"]) == ("message", defended.wrote, REASON)
    assert (notice["before"]["lines"], notice["after"]) == ([3, 3], None)


@pytest.mark.parametrize("form", ["terminal", "markdown", "annotations", "html"])
def test_every_format_quotes_the_reason_and_names_the_commit(defended, form):
    defended.undo()
    shown = defended.run("report", "main..topic", "--format", form).out
    assert REASON in shown
    assert defended.wrote[:10] in shown


def test_the_page_shows_a_notice(defended, browser, tmp_path):
    defended.undo()
    page = tmp_path / "page.html"
    page.write_text(defended.run("report", "main..topic", "--format", "html").out)
    browser.open(page.as_uri())
    assert browser.texts("#undone blockquote") == [REASON]
    assert browser.texts(".empty") == []


def test_it_fails_a_check_only_if_asked(defended):
    defended.undo()
    defended.run("report", "--fail-on", "disturbed")
    failed = defended.run(
        "report", "--format", "annotations", "--fail-on", "undone", "--fail-on", "disturbed", status=1
    )
    assert failed.out.startswith("::error file=pool.py,")


def test_naming_the_commit_clears_the_notice(defended):
    defended.undo(f"Tidy\n\nThe queue of {defended.wrote[:8]} is gone.")
    assert undone(defended) == []


def test_the_id_that_git_revert_writes_does_not_clear_it(defended):
    defended.git("revert", "--no-edit", "HEAD")
    assert len(undone(defended)) == 1


@pytest.mark.parametrize("staged", [False, True])
def test_uncommitted_changes_count_only_without_a_range(defended, staged):
    defended.write("pool.py", PLAIN + OTHER)
    if staged:
        defended.git("add", "pool.py")
    assert REASON in defended.run("report").out
    assert undone(defended, "main..topic") == []


def test_what_is_posted_leaves_uncommitted_changes_out(defended):

    defended.write("pool.py", PLAIN + OTHER)
    with open_project(defended.path) as project:
        assert project.report().undoes == ()


def test_a_line_that_moved_to_an_untracked_file_is_not_gone(defended):
    defended.write("pool.py", PLAIN + OTHER)
    defended.write("drain.py", f"def drain(pool):\n{DRAIN}")
    assert undone(defended) == []


def test_a_comment_that_goes_with_its_code(repo):
    wrote = start(repo, "Drain first", COMMENTED)
    repo.git("mv", "pool.py", "wörk pool.py")
    repo.commit("Tidy", {"wörk pool.py": PLAIN + OTHER + "\n" * 40})
    [notice] = undone(repo)
    assert (notice["source"], notice["commit"], notice["reason"]) == ("comment", wrote, REASON)


@pytest.mark.parametrize(
    "files",
    [
        {"pool.py": DRAINED + OTHER},
        {"pool.py": DRAINED.replace("timeout=GRACE", "\n        timeout=GRACE,\n    ") + OTHER},
        {"pool.py": PLAIN + OTHER, "drain.py": f"def drain(pool):\n{DRAIN}"},
        {"pool.py": DRAINED.replace("drain(timeout=GRACE)", "queue.drain_all(grace_timeout())") + OTHER},
        {"pool.py": PLAIN + OTHER, "hooks.py": "on_close(Pool.drain, timeout=settings.grace)\n"},
        {"pool.py": OTHER},
        {},
    ],
    ids=["code stays", "wrapped", "moved", "reworded", "reworded elsewhere", "whole function", "whole file"],
)
def test_harmless_changes_are_no_notices(repo, files):
    start(repo, f"Drain first\n\n{REASON}", COMMENTED)
    repo.git("rm", "--quiet", "pool.py")
    repo.commit("Tidy", files)
    assert undone(repo) == []


@pytest.mark.parametrize(
    ("text", "body", "message", "expected"),
    [(COMMENTED, "", "Stop draining", 0), (COMMENTED, "", "Tidy the pool", 1), (DRAINED, REASON, "Stop draining", 1)],
    ids=["comment, spoken of", "comment, not spoken of", "message"],
)
def test_speaking_of_the_lines_clears_only_a_reason_that_was_in_sight(repo, text, body, message, expected):
    start(repo, f"Drain first\n\n{body}", text)
    repo.commit(message, {"pool.py": PLAIN + OTHER})
    assert len(undone(repo)) == expected


def test_a_templates_hidden_text_defends_nothing(repo):
    start(repo, f"Drain first\n\n<!--\n{REASON}\n\nSee a -> b.\n-->", DRAINED)
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert undone(repo) == []


@pytest.mark.parametrize(("comment", "expected"), [("TODO: remove after the next release.", 0), ("Drain it.", 1)])
def test_a_message_does_not_defend_lines_that_call_themselves_temporary(repo, comment, expected):
    start(repo, f"Drain first\n\n{REASON}", COMMENTED.replace(REASON, comment))
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert len(undone(repo)) == expected


def test_words_about_another_file_do_not_clear_a_notice(repo):
    start(repo, "Drain first", COMMENTED)
    repo.commit("Drain the log", {"log.py": "flush()\n"})
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert len(undone(repo)) == 1


def test_a_guard_that_goes_from_a_line_that_stays(repo):
    guarded = PLAIN.replace("shutdown()", "shutdown(wait=False)")
    start(repo, f"Do not wait\n\n{REASON}", guarded)
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert len(undone(repo)) == 1


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("Workaround for a worker that sleeps until it is woken.", 1),
        ("Workaround until the queue is fixed.", 0),
        ("Workaround, which can go once we drop Python 3.9.", 0),
    ],
)
def test_a_workaround_is_defended_unless_its_comment_gives_it_an_end(repo, comment, expected):
    start(repo, "Drain first", COMMENTED.replace(REASON, comment))
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert len(undone(repo)) == expected


def test_a_block_comment_is_read_whole_without_stars(repo):
    comment = "/* " + REASON.replace("on a", "\n   on a") + " */\n"
    repo.commit("Add", {"pool.c": f"stop();\n{comment}drain(pool);\n"})
    repo.commit("Tidy", {"pool.c": "stop();\n"})
    assert [notice["reason"] for notice in undone(repo, "HEAD~..HEAD")] == [REASON]


def test_a_motive_is_no_defence(repo):
    start(repo, "Drain first\n\nThis reads better, because the other pools do the same.", DRAINED)
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert undone(repo) == []


def test_the_branch_may_undo_its_own_commits(repo):
    start(repo, "Say more", PLAIN + "\n")
    repo.commit(f"Drain first\n\n{REASON}", {"pool.py": COMMENTED + OTHER})
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    assert undone(repo) == []


def test_what_approved_knowledge_reports_is_not_said_twice(defended):
    defended.git("switch", "--quiet", "main")
    known = defended.add("Drain the pool before it is shut down.", "--cite", "pool.py:3")
    defended.run("approve", known, "--no-write")
    defended.git("switch", "--quiet", "topic")
    defended.undo()
    report = defended.json("report")
    assert (len(report["disturbed"]), report["undone"]) == (1, [])


@pytest.mark.parametrize(("reason", "expected"), [("It broke every upload on Windows.", 1), ("", 0)])
def test_a_change_that_was_reverted_with_a_reason_comes_back(repo, reason, expected):
    repo.commit("Drain first", {"pool.py": DRAINED})
    repo.commit(f'Revert "Drain first"\n\nThis reverts commit {head(repo)}.\n\n{reason}', {"pool.py": PLAIN})
    revert = head(repo)
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Drain", {"pool.py": DRAINED})
    found = [(notice["source"], notice["commit"], notice["reason"]) for notice in undone(repo)]
    assert found == [("revert", revert, reason)] * expected


def test_the_strongest_three_are_shown(repo):
    harms = ["it fails on Sundays", "tests break", "the log is wrong", "the process crashes"]
    files = {f"m{n}.py": f"start()\n# Otherwise {harm}.\nguard_{n}(limit, {n})\n" for n, harm in enumerate(harms)}
    for name, text in files.items():
        repo.commit("Add", {name: text})
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Tidy", dict.fromkeys(files, "start()\n"))
    assert [notice["path"] for notice in undone(repo)] == ["m3.py", "m0.py", "m1.py"]


def test_a_reason_is_redacted_and_inert(repo):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    reason = f"Without this @octocat <img src=x> \x1b[2J ##[error] deadlocks on {token}."
    start(repo, f"Drain @team {token}\n\n{reason}", DRAINED.replace("GRACE", f'GRACE, token="{token}"'))
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    shown = {
        form: repo.run("report", "main..topic", "--format", form).out
        for form in ("terminal", "json", "markdown", "annotations", "html")
    }
    assert all("deadlocks" in text and token not in text and "\x1b" not in text for text in shown.values())
    assert not any(live in shown["markdown"] for live in ("@octocat", "@team", " <img"))
    assert "##[" not in shown["annotations"] + shown["terminal"] + shown["html"]


def test_a_partial_clone_fetches_nothing(defended, tmp_path):

    defended.undo()
    defended.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "partial"
    defended.git("clone", "--quiet", "--filter=blob:none", f"file://{defended.path}", str(clone))
    packs = sorted(clone.glob(".git/objects/pack/*"))
    with open_session(clone) as session:
        assert find_notices(session, find_span(session.repo, ["origin/main..topic"]), [], uncommitted=False) == []
    assert sorted(clone.glob(".git/objects/pack/*")) == packs


def test_a_shallow_clone_does_not_blame_its_oldest_commit(repo, tmp_path):

    repo.commit("Drain first", {"pool.py": COMMENTED + OTHER})
    repo.commit(f"Lock the queue\n\n{REASON}", {"queue.py": "lock()\n"})
    repo.commit("Tidy", {"pool.py": PLAIN + OTHER})
    repo.git("clone", "--quiet", "--depth=2", f"file://{repo.path}", str(tmp_path / "shallow"))
    with open_project(tmp_path / "shallow") as project:
        assert [(notice.source, notice.commit) for notice in project.report("HEAD~..HEAD").undoes] == [
            ("comment", None)
        ]


@pytest.mark.parametrize(("subject", "expected"), [("Pin yaml", 1), ("Bump yaml", 0)])
def test_a_pin_is_defended_but_an_upgrade_is_not(repo, subject, expected):
    repo.commit("Start", {"requirements.txt": "yaml==5\n"})
    repo.commit(f"{subject}\n\nOtherwise the parser crashes.", {"requirements.txt": "yaml==6\n"})
    repo.commit("Newer", {"requirements.txt": "yaml==7\n"})
    assert len(undone(repo, "HEAD~..HEAD")) == expected


def test_a_message_is_quoted_without_its_templates():
    message = (
        "Pin the parser\n\nMotivation:\n\nThe new one would crash on\nWindows:\n\n"
        "<details>Fix a leak in the lexer.</details>\n\n## Testing\n\nIt could hang before.\n\nChange-Id: I0123\n"
    )

    assert message_sentences(message) == ["Pin the parser.", "The new one would crash on Windows:"]
