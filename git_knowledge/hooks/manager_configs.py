"""Adds our hooks to the configuration of lefthook or pre-commit. Every other line stays as it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from git_knowledge.edits.textfile import split_lines
from git_knowledge.errors import KnowledgeError
from git_knowledge.hooks.blocks import NAMES, RUNNER, with_block, without_blocks

_DEEPEST = 100
_ARGUMENTS = {"post-commit": "", "post-merge": ' "{1}"', "post-rewrite": ' "{1}"', "pre-push": ' "{1}"'}


def _call(arguments: str) -> str:
    return f'k={RUNNER}; [ ! -f "$k" ] || sh "$k" {arguments}'


def with_lefthook_commands(text: str) -> str:
    text = without_blocks(text)
    for name in NAMES:
        command = ["git-knowledge:", f"  run: '{_call(name + _ARGUMENTS[name])}'"]
        command += ["  use_stdin: true"] if name in ("post-rewrite", "pre-push") else []
        text = _added(text, [name, "commands"], command)
    return text


def with_pre_commit_hooks(text: str) -> str:
    lines = ["- repo: local", "  hooks:"]
    for name in NAMES:
        lines += [
            f"    - id: git-knowledge-{name}",
            "      name: git knowledge",
            f"      entry: sh -c '{_call(f'--pre-commit {name}')}'",
            "      language: system",
            f"      stages: [{name}]",
            "      always_run: true",
            "      pass_filenames: false",
            "      verbose: true",
        ]
    return _added(without_blocks(text), ["repos"], lines)


def _added(text: str, keys: Sequence[str], lines: list[str]) -> str:
    """The text with entries added at the end of what the keys lead to. Keys that are missing are added too."""
    node, depth, indent = _parsed(text), 0, 0
    rows = split_lines(text)
    end = len(rows)
    while depth < len(keys) and isinstance(node, CommentedMap) and keys[depth] in node:
        if not node.lc.data or keys[depth] not in node.lc.data:
            raise _too_intricate()
        row, column = node.lc.key(keys[depth])
        end, indent = _extent(rows, row, column)
        node, depth = node[keys[depth]], depth + 1
    for key in reversed(keys[depth:]):
        lines = [f"{key}:", *(f"  {line}" for line in lines)]
    new = with_block(text, end, lines, indent)
    try:
        _parsed(new)
    except KnowledgeError:
        raise _too_intricate() from None
    return new


def _extent(rows: list[str], row: int, column: int) -> tuple[int, int]:
    """Where the value of the key at this place ends, and how far its entries are indented."""
    end, indents = row + 1, []
    for number, line in enumerate(rows[end:], end):
        content = line.lstrip(" ")
        indent = len(line) - len(content)
        if content.startswith("#"):
            # Inside a block of text, this is no comment, and must stay where it is.
            end = number + 1 if indent > column else end
        if content.startswith("#") or not content.strip():
            continue
        # A list may stand level with its key.
        if indent < column or (indent == column and not content.startswith("- ")):
            break
        end = number + 1
        indents.append(indent)
    return end, indents[0] if indents else column + 2


def _parsed(text: str) -> Any:
    # The parser's time grows with the square of the depth.
    if max(accumulate(1 if mark in "[{" else -1 for mark in re.findall(r"[][{}]", text)), default=0) > _DEEPEST:
        raise KnowledgeError(f"it is nested more than {_DEEPEST} deep")
    try:
        return YAML().load(text)
    except (YAMLError, RecursionError):
        raise KnowledgeError("it is not valid YAML") from None


def _too_intricate() -> KnowledgeError:
    return KnowledgeError("it is laid out in a way that we cannot add lines to")
