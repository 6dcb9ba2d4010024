import json

import pytest

TIME = "2026-03-04T11:00:00Z"


def claude_records(turns, folder, subagent):
    for speaker, text in turns:
        kind = "user" if speaker == "user" else "assistant"
        known = {"sessionId": "s1", "cwd": folder, "timestamp": TIME, "isSidechain": subagent}
        yield {"type": kind, **known, "message": {"role": kind, "content": text}}


def codex_records(turns, folder, subagent):
    yield {"timestamp": TIME, "type": "session_meta", "payload": {"id": "s1", "cwd": folder}}
    for speaker, text in turns:
        yield {"timestamp": TIME, "type": "event_msg", "payload": {"type": f"{speaker}_message", "message": text}}


@pytest.fixture
def transcript(repo, tmp_path):
    """Writes a transcript and gives its path. A turn is a user's text, or ("agent", text)."""

    def write(*turns, agent="claude", path=None, folder=None, subagent=False):
        path = path or tmp_path / "talk.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
        records = {"claude": claude_records, "codex": codex_records}[agent](pairs, str(folder or repo.path), subagent)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return str(path)

    return write


@pytest.fixture
def local(repo, once):
    """The repository's own knowledge folder."""
    once(lambda: repo.run("intake", "init", "--yes"))
    return repo.path / ".aria"


@pytest.fixture
def aria(local, home, tmp_path):
    """Configures aria with any further settings, and gives its folder, which is outside the repository."""
    folder = local.rename(tmp_path / "knowledge")
    (folder / ".gitignore").unlink()
    (home / ".claude").mkdir()

    def configure(**settings):
        lines = "".join(f"{key}: {value}\n" for key, value in {"knowledge_folder": folder, **settings}.items())
        (home / ".claude/aria-knowledge.local.md").write_text(f"---\n{lines}---\n")
        return folder

    return configure
