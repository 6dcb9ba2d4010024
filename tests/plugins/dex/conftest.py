import os
import pty
import select
import subprocess

import pytest

UPLOAD = """\
import queue


def upload(job):
    # The sweeper deletes chunks that no manifest names.
    write_manifest(job)
    write_chunks(job)
"""


class Dex:
    """A repository with some code to cite, and short ways to make and find documents."""

    RULE = "Always write the manifest before the chunks, because the sweeper deletes unnamed chunks."
    OTHER = "Never retry an upload more than 5 times."

    def __init__(self, repo):
        self.repo = repo

    def approved(self, statement=RULE, *args, kind="risk", cite="kiln/upload.py:5-7", promote=False):
        capture = self.repo.add(statement, "--kind", kind, *(["--cite", cite] if cite else []), *args)
        self.repo.run("approve", capture, "--yes", *["--promote"] * promote)
        return capture

    def reworded(self, capture, *args):
        self.repo.run("edit", capture, *args)
        return self.repo.run("approve", capture, "--yes")

    def paths(self):
        found = (path for top in (".claude", ".ai") for path in (self.repo.path / top).glob("docs/*/**/*.md"))
        return sorted(path.relative_to(self.repo.path).as_posix() for path in found)

    @property
    def path(self):
        (path,) = self.paths()
        return path

    @property
    def text(self):
        return self.repo.read(self.path)

    def change(self, old, new):
        assert old in self.text
        self.repo.write(self.path, self.text.replace(old, new))

    def headings(self):
        return [line[3:] for line in self.text.splitlines() if line.startswith("## ")]

    def drift(self):
        """The changes made by hand, once it is sure that there is nothing to write."""
        return [item["change"] for item in self.repo.json("apply", "--check")["drift"]]

    def instructions(self, size, path="CLAUDE.md"):
        """An instructions file of exactly so many lines."""
        head = ["# Kiln", "", "## Uploads", "", "- Keep chunks small.", "", "## Glossary", ""]
        self.repo.write(path, "\n".join(head + [f"- Term {number}" for number in range(size - len(head))]) + "\n")

    def at_terminal(self, *args, answers):
        """Runs the real program on a pseudo-terminal, giving each answer once its prompt has appeared."""
        ours, theirs = pty.openpty()
        environment = {**os.environ, "NO_COLOR": "1"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        process = subprocess.Popen(["git", "knowledge", *args], cwd=self.repo.path, env=environment, **streams)
        os.close(theirs)
        shown, answered, waiting = b"", 0, list(answers)
        try:
            while chunk := _read(ours):
                shown += chunk
                if shown[answered:].endswith(b"] "):
                    assert waiting, f"an unexpected question: {shown.decode()}"
                    prompt, answer = waiting.pop(0)
                    assert prompt in shown[answered:].decode()
                    os.write(ours, f"{answer}\n".encode())
                    answered = len(shown)
            process.wait(60)
        finally:
            process.kill()
            os.close(ours)
        assert not waiting, shown.decode()
        return process.returncode, shown.decode()


def _read(terminal):
    assert select.select([terminal], [], [], 120)[0], "the program hangs"
    try:
        return os.read(terminal, 65536)
    except OSError:
        return b""


@pytest.fixture
def dex(repo, once):
    once(lambda: repo.commit("Add uploads", {"kiln/upload.py": UPLOAD}))
    return Dex(repo)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes git's editor save a given text, and returns the file that keeps what the editor was shown."""

    def saving(text):
        (tmp_path / "typed").write_text(text)
        script = f"cp \"$1\" '{tmp_path}/shown' && cp '{tmp_path}/typed' \"$1\""
        (tmp_path / "editor.sh").write_text(script)
        monkeypatch.setenv("GIT_EDITOR", f"sh '{tmp_path}/editor.sh'")
        return tmp_path / "shown"

    return saving
