"""Patch ids, which name a change whatever commit holds it. How they are made is part of the stored format."""

from __future__ import annotations

from collections.abc import Iterable

from git_knowledge.git.process import PLAIN_PATCHES, Git

#: Two commits, the older first. An older one of "" stands for the newer one's parent.
Span = tuple[str, str]

# Git's usual three lines of context would change the id whenever the base had changed nearby. With none, the same
# line added anywhere in a file would look alike.
_DIFF = ("-r", "-p", "-U1", "-M", "-l1000", "--full-index", "--no-ext-diff", "--no-textconv", "--indent-heuristic")


def patch_ids(git: Git, spans: Iterable[Span]) -> dict[Span, str]:
    """The id of each span's change, or "" for an empty change or a merge."""
    found = dict.fromkeys(spans, "")
    waiting = list(found)
    while waiting:
        # Git labels each answer with the newer commit alone, so one batch can hold it only once.
        batch = {span[1]: span for span in waiting}
        waiting = [span for span in waiting if batch[span[1]] != span]
        found.update({batch[commit]: patch for patch, commit in _ask(git, batch.values())})
    return found


def _ask(git: Git, spans: Iterable[Span]) -> list[list[str]]:
    script = "".join(f"{new} {old}".strip() + "\n" for old, new in spans).encode()
    command = (*PLAIN_PATCHES, "diff-tree", "--stdin", "--root", *_DIFF)
    with git.stream(*command, stdin=script) as diffs, git.start("patch-id", "--stable", stdin=diffs) as process:
        output, _ = process.communicate()
    return [line.split() for line in output.decode().splitlines()]
