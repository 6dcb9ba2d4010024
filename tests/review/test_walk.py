"""`git knowledge review`, as a process on a real pseudo-terminal of 80 columns."""

import os
import re
import select
import signal
import sys
import time

import pytest

from git_knowledge.api import Evidence, Proposal, open_project

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")
termios = pytest.importorskip("termios")

CODE = """\
def upload(store, manifest, chunks):
    store.put(manifest)
    for chunk in chunks:
        store.put(chunk, retries=3)
"""
FIRST = "Write the manifest first, because the sweeper deletes chunks that no manifest names."
SECOND = "Retry a chunk three times at most, since the gateway bans clients that try more."
THIRD = "The store is passed in, so that tests can give one that lives in memory."
PROMPT = re.compile(r"\[[a-z0-9,]+,\?\] (?:\x1b\[m)?$|(?:repository|Id|A-B): $")


class Screen:
    """A running review."""

    def __init__(self, repo, *args, **env):
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            os.chdir(repo.path)
            # A shell starts background jobs with it ignored, and children inherit that.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            environment = {**os.environ, "COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "1", **env}
            os.execve(sys.executable, [sys.executable, "-m", "git_knowledge", "review", *args], environment)
        self.text = self.read()

    def read(self):
        """What is shown up to the next question, or the end."""
        shown = b""
        while not PROMPT.search(shown.decode(errors="replace")):
            assert select.select([self.terminal], [], [], 60)[0], f"it hangs after: {shown.decode()}"
            try:
                chunk = os.read(self.terminal, 65536)
            except OSError:
                break
            if not chunk:
                break
            shown += chunk
        return shown.decode().replace("\r\n", "\n")

    def press(self, keys):
        for key in keys:
            # Ctrl-D is lost if it comes between the question and the switch to single keys.
            for _ in range(1000):
                if termios.tcgetattr(self.terminal)[3] & termios.ICANON:
                    time.sleep(0.005)
            os.write(self.terminal, key.encode())
            self.text = self.read()
        return self.text

    def close(self):
        """Closes the terminal, and returns the exit status."""
        os.close(self.terminal)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def status(self):
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        os.close(self.terminal)
        return status


@pytest.fixture
def three(repo, once):
    """Three staged captures, whose ids are in `three.ids` in the order of the review."""

    def prepare():
        repo.commit("Upload", {"upload.py": CODE, "CLAUDE.md": "# Kiln\n\nSee .claude/docs/.\n"})
        given = ((THIRD, "decision", 1, 0.5), (FIRST, "risk", 2, 0.9), (SECOND, "preference", 4, 0.7))
        with open_project(repo.path) as project:
            for statement, kind, line, score in given:
                evidence = (Evidence(path="upload.py", lines=(line, line)),)
                project.propose(
                    [Proposal(statement=statement, kind=kind, evidence=evidence, score=score)], origin="test"
                )
        by_statement = {capture["statement"]: capture["id"] for capture in repo.captures()}
        return [by_statement[statement] for statement in (FIRST, SECOND, THIRD)]

    repo.ids = once(prepare)
    return repo


def statuses(repo):
    found = {capture["id"]: capture["status"] for capture in repo.captures("--status", "all")}
    return [found[key] for key in repo.ids]


def changes(repo):
    return repo.git("status", "--porcelain", "--untracked-files=all")


def test_one_key_each_one_diff_at_the_end_and_one_undo(three):
    screen = Screen(three)
    assert f"(1/3) {three.ids[0]} staged risk" in screen.text
    assert "2 | store.put(manifest)" in screen.text
    assert "Writes:    .claude/docs/learnings/" in screen.text
    assert "\x1b" not in screen.text
    assert max(map(len, screen.text.split("\n"))) <= 80
    assert "p approves it, and adds a rule to CLAUDE.md" in screen.press("a")
    assert "promote" not in screen.press("p")
    assert changes(three) == ""

    ending = screen.press("r")
    assert ending.count("+++ ") == 3
    assert "Write 3 files?" in ending
    assert "Approved 2, rejected 1, left 0." in screen.press("y")
    assert screen.status() == 0
    assert statuses(three) == ["approved", "approved", "rejected"]
    assert "three times" in three.read("CLAUDE.md")
    three.run("apply", "--check")

    three.run("undo")
    assert (statuses(three), changes(three)) == (["staged"] * 3, "")


def test_going_back_takes_a_verdict_back(three):
    screen = Screen(three)
    assert "back" not in screen.text
    screen.press("rp")
    assert statuses(three) == ["rejected", "approved", "staged"]
    assert f"(1/3) {three.ids[0]} staged" in screen.press("bb")
    assert statuses(three) == ["staged"] * 3
    assert "Write 2 files?" in screen.press("saa")
    assert f"(3/3) {three.ids[2]} staged" in screen.press("b")
    assert "Write 1 file?" in screen.press("q")
    assert "Approved 1, rejected 0, left 2." in screen.press("y")
    assert screen.status() == 0
    assert statuses(three) == ["staged", "approved", "staged"]
    assert three.read("CLAUDE.md") == "# Kiln\n\nSee .claude/docs/.\n"


@pytest.mark.parametrize("ending", ["interrupt", "hang up", "kill", "decline", "end of input"])
def test_no_ending_loses_a_verdict(three, ending):
    screen = Screen(three)
    screen.press("ar")
    if ending == "interrupt":
        assert "your verdicts are kept" in screen.press("\x03")
        assert screen.status() == 130
    elif ending == "kill":
        os.kill(screen.pid, signal.SIGKILL)
        assert screen.status() == -signal.SIGKILL
    elif ending == "hang up":
        screen.close()
    else:
        assert "your verdicts are kept" in screen.press("qn" if ending == "decline" else "\x04\x04")
        assert screen.status() == 0
    assert (statuses(three), changes(three)) == (["approved", "rejected", "staged"], "")
    assert len(three.json("apply", "--yes")["files"]) == 1


def test_an_interrupt_waits_for_the_verdict_that_is_being_recorded(three):
    three.write(".git/hooks/reference-transaction", '#!/bin/sh\n[ "$1" = prepared ] && kill -INT 0\nexit 0\n')
    (three.path / ".git/hooks/reference-transaction").chmod(0o755)
    screen = Screen(three)
    assert "your verdicts are kept" in screen.press("a")
    assert screen.status() == 130
    assert statuses(three) == ["approved", "staged", "staged"]


def test_editing_and_changing_the_kind(three):
    screen = Screen(three, GIT_EDITOR="sed -i.bak 's/the sweeper/the reaper/'")
    assert "because the reaper deletes" in screen.press("e")
    assert "staged risk" in screen.press("kq")
    card = screen.press("kd")
    assert "staged decision" in card
    assert ".claude/docs/decisions/" in card
    assert "skip it for now" in screen.press("x")
    assert "+++ b/.claude/docs/decisions/" in screen.press("aq")
    screen.press("y")
    assert screen.status() == 0
    capture = three.json("show", three.ids[0])
    assert (capture["status"], capture["kind"], "reaper" in capture["statement"]) == ("approved", "decision", True)


def test_a_mistake_in_the_editor_can_be_corrected(three):
    mistake = "s/^kind: risk/kind: gotcha/; s/the sweeper/the reaper/"
    screen = Screen(three, GIT_EDITOR=f"sed -i.bak 's/^kind: gotcha/kind: lesson/; {mistake}'")
    assert "unknown kind 'gotcha'" in screen.press("e")
    card = screen.press("e")
    assert "staged lesson" in card and "because the reaper deletes" in card
    screen.press("q")
    assert screen.status() == 0


def test_a_failure_costs_only_that_key(three):
    screen = Screen(three, GIT_EDITOR="false")
    assert "the editor (false) failed" in screen.press("e")
    three.run("edit", three.ids[0], "--statement", "The manifest goes last, whatever the sweeper does.")
    again = screen.press("a")
    assert "changed while you were looking" in again
    assert "The manifest goes last" in again
    three.run("forget", "--yes", three.ids[1])
    assert f"(2/2) {three.ids[2]}" in screen.press("s")
    assert "Approved 0, rejected 0, left 2." in screen.press("q")
    assert screen.status() == 0


def test_a_card_has_colour_conflicts_and_warnings(three):
    rival = three.add("Never write the manifest first, because the sweeper deletes chunks that no manifest names.")
    three.run("approve", rival, "--no-write")
    three.commit("Defer", {"upload.py": CODE.replace("put(manifest)", "put(manifest, later=True)")})
    screen = Screen(three, NO_COLOR="")
    assert re.search(f"Conflict: .*\x1b\\[31m{rival} \\(approved\\)", screen.text)
    assert "the cited lines are now changed" in screen.text
    assert "\x1b[35mdef\x1b[m \x1b[34mupload\x1b[m" in screen.press("ss")
    screen.press("q")
    assert screen.status() == 0


def test_going_back_makes_a_private_capture_private_again(repo):
    said = Evidence(type="conversation", source="a chat", quote="no, Bob, use pnpm")
    with open_project(repo.path) as project:
        project.propose([Proposal(statement="Use pnpm, never npm.", evidence=(said,))], origin="test", private=True)
    screen = Screen(repo)
    assert "part of the team's record" in " ".join(screen.text.split())
    assert "Bob" not in screen.press("a")
    assert [item["private"] for item in repo.captures()] == [False]
    assert "private" in screen.press("b")
    screen.press("q")
    assert screen.status() == 0
    assert [(item["status"], item["private"]) for item in repo.captures()] == [("staged", True)]


def test_a_dispute_shows_both_sides_and_is_settled(three, make_repo):
    origin = make_repo("origin.git", "--bare")
    three.git("remote", "add", "origin", str(origin.path))
    three.git("push", "--quiet", "origin", "main")
    three.run("push")
    other = origin.clone("other")
    other.git("config", "user.name", "Grace")
    other.run("pull")
    other.run("reject", three.ids[0])
    other.run("push")
    three.run("approve", three.ids[0], "--no-write")
    three.run("pull")
    screen = Screen(three, "--limit", "1")
    assert re.search("For: +Test User", screen.text)
    assert re.search("Against: +Grace", screen.text)
    screen.press("r")
    assert screen.status() == 0
    assert statuses(three)[0] == "rejected"


def test_without_a_terminal_it_says_what_to_do(three):
    done = three.run("review", stdin="a", status=1)
    assert done.out == ""
    assert "approve --yes" in done.err


def places(repo, key):
    (capture,) = (item for item in repo.captures("--status", "all") if item["id"] == key)
    return (
        capture["status"],
        capture["scope"],
        sorted(item["lines"][0] for item in capture["evidence"] if "path" in item),
    )


def test_a_scope_is_widened_and_taken_back(repo):
    repo.commit("Upload", {"src/[id]/upload.py": CODE})
    key = repo.add(FIRST, "--cite", "src/[id]/upload.py:2")
    screen = Screen(repo)
    assert "1  src/[[]id]/**\n  2  src/**\n  3  project\n" in screen.press("w")
    assert "Scope:     src/**" in screen.press("2")
    screen.press("krkl")
    assert "Scope:" not in screen.press("b")
    screen.press("wg")
    os.write(screen.terminal, b"src/**/*.py\n")
    assert "Scope:     src/**/*.py" in screen.read()
    screen.press("q")
    assert (screen.status(), places(repo, key)) == (0, ("staged", "src/**/*.py", [2]))
    repo.run("undo")
    assert places(repo, key) == ("staged", "lines", [2])


def test_two_are_merged_and_taken_apart(three):
    first, second, _ = three.ids
    apart = [("staged", "lines", [2]), ("staged", "lines", [4])]
    screen = Screen(three)
    assert f"1  {second}" in screen.press("m")
    assert f"(1/2) {second} staged preference (from the code, in 2 places)" in screen.press("12")
    assert f"(1/3) {first}" in screen.press("b")
    assert [places(three, key) for key in (first, second)] == apart
    screen.press("m11aqy")
    assert screen.status() == 0
    assert [places(three, key) for key in (first, second)] == [
        ("approved", "lines", [2, 4]),
        ("superseded", "lines", [4]),
    ]
    assert three.json("add", SECOND, "--cite", "upload.py:4", status=None)["captures"] == []
    three.run("undo")
    assert [places(three, key) for key in (first, second)] == apart


@pytest.fixture
def written(repo):
    """An approved copy of a comment, with its document committed."""
    repo.commit("Upload", {"upload.py": f"# {SECOND}\nretry(chunk)\n", "limits.py": "MOST_TRIES = 3\n"})
    repo.key = repo.add(SECOND, "--cite", "upload.py:1")
    repo.run("approve", repo.key, "--yes")
    repo.commit("Write it down")
    return repo


def test_one_key_takes_the_wording_of_a_changed_comment(written):
    new = SECOND.replace("three", "five")
    commit = written.commit("Allow five", {"upload.py": f"# {new}\nretry(chunk)\n"})
    written.commit("Later", {"other.py": "1\n"})
    screen = Screen(written)
    for text in ("stale", "-# Retry a chunk three", "+# Retry a chunk five", f"{commit[:10]} Allow five", "[t,c,r,"):
        assert text in screen.text
    screen.press("ty")
    assert screen.status() == 0
    (capture,) = written.json("verify")["captures"]
    assert (capture["statement"], capture["status"], capture["citation"]) == (new, "approved", "intact")
    assert written.spawn("git", "grep", "three times").out == ""


def test_a_capture_whose_lines_are_gone_is_retired_or_cites_a_new_place(written):
    written.commit("Drop retries", {"upload.py": "pass\n"})
    screen = Screen(written)
    assert "Drop retries" in screen.text and "[c,r," in screen.text
    assert "+++ /dev/null" in screen.press("r")
    screen.press("bc")
    os.write(screen.terminal, b"limits.py:1\n")
    assert "MOST_TRIES" in screen.read()
    screen.press("ay")
    assert screen.status() == 0
    (capture,) = written.json("verify")["captures"]
    assert [item["path"] for item in capture["evidence"]] == ["limits.py"]
    assert written.spawn("git", "grep", "upload.py").out == ""


def test_retiring_a_reverted_successor_leaves_the_rule_that_came_back(repo):
    repo.run("init")
    repo.commit("Upload", {"upload.py": CODE})
    old = repo.add(FIRST, "--cite", "upload.py:2")
    repo.run("approve", old, "--yes")
    repo.commit()
    work = repo.commit("Retry", {"retry.py": "ATTEMPTS = limit(3, jitter=True)\n"})
    new = repo.add(SECOND, "--cite", "retry.py:1")
    repo.run("supersede", old, new)
    repo.run("approve", new, "--yes")
    repo.commit()
    repo.git("revert", "--no-edit", work)
    repo.run("apply", "--yes")
    screen = Screen(repo)
    screen.press("ry")
    assert screen.status() == 0
    assert [item["id"] for item in repo.captures()] == [old]
    repo.run("apply", "--check")
