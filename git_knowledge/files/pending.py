"""Gathers planned edits, and gives them as exact bytes and as one diff."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import unified_diff

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.disk import Write
from git_knowledge.files.views import Files
from git_knowledge.model.contracts import Edit
from git_knowledge.text.encoding import TextFile, split_lines


class PendingEdits:
    """The writing side of a `Files` view, which plugins only read."""

    def __init__(self, files: Files) -> None:
        self.files = files

    def add(self, edits: Iterable[Edit]) -> None:
        self.files._plan(edits)

    def summaries(self) -> dict[str, str]:
        return {path: edit.summary for path, edit in self.files._planned.items() if edit.summary}

    def writes(self) -> list[Write]:
        """What would change. An edit that leaves a file as it is gives nothing."""
        files, writes = self.files, []
        for path, edit in sorted(files._planned.items()):
            if path.endswith("/"):
                before, after = b"" if files._exists(path[:-1]) else None, None if edit.text is None else b""
            else:
                before = files._content(path)
                model = files._content(edit.moved_from) if edit.moved_from else before
                after = _encode(path, edit.text, model) if edit.text is not None else model if edit.moved_from else None
            if after != before:
                writes.append(Write(path, before, after, files._mode(edit.moved_from or path)))
        return writes


def _encode(path: str, text: str, before: bytes | None) -> bytes:
    file = TextFile(before or b"")
    if file.binary:
        raise KnowledgeError(f"{path} is not a text file", "move it away, or save it as text")
    try:
        return file.encode(text)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise KnowledgeError(
            f"{path} is saved as {file.encoding}, which cannot hold {character!r}", "save it as UTF-8"
        ) from None


def diff(writes: Sequence[Write], summaries: Mapping[str, str] | None = None) -> str:
    """A new file that has a summary is only named. What changes in a file that exists is always shown."""
    summaries = summaries or {}
    named = [write for write in writes if write.path in summaries and write.before is None]
    writes = [write for write in writes if write not in named]
    deleted = {write.before: write.path for write in writes if write.before and write.after is None}
    renames = {
        write.path: old for write in writes if write.before is None and (old := deleted.pop(write.after or b"", ""))
    }
    shown = (write for write in writes if write.path not in renames and write.path not in renames.values())
    lines = [f"rename {old} => {new}\n" for new, old in renames.items()]
    last = [f"new file {write.path}: {summaries[write.path]}\n" for write in named]
    return "".join([*lines, *(line for write in shown for line in _diff_lines(write)), *last])


def _diff_lines(write: Write) -> Iterator[str]:
    if write.path.endswith("/"):
        yield f"{'remove' if write.after is None else 'new'} folder {write.path}\n"
        return
    old, new = (split_lines(TextFile(content or b"").text) for content in (write.before, write.after))
    old_name = "/dev/null" if write.before is None else f"a/{write.path.lstrip('/')}"
    new_name = "/dev/null" if write.after is None else f"b/{write.path.lstrip('/')}"
    for line in list(unified_diff(old, new, old_name, new_name)) or [f"--- {old_name}\n", f"+++ {new_name}\n"]:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
