"""Parses YAML into nodes that know where they stand in the text, so that one can be changed and no other byte."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

_DEEPEST = 50
_MOST_VALUES = 2_000_000
_LONGEST = 10_000_000
# knowject's own scripts read YAML 1.1, in which `no` and `1:30` are not text.
_RESOLVER = VersionedResolver(version=(1, 1))


class Bare(str):
    """A scalar that is not text, such as a number or a date, and so is written without quotes."""


Value: TypeAlias = "str | int | list[Value] | dict[str, Value]"


class BadYaml(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset


@dataclass(slots=True, eq=False)
class Node:
    """It stands at `text[start:end]`, without the comments and blank lines that follow it."""

    value: str | list[Node] | dict[str, Node]
    start: int
    end: int
    #: A scalar's quote, `|` or `>`; "flow" for a collection in brackets; "*" for an alias; else "".
    style: str = ""
    #: In a mapping, the key that it belongs to.
    key: Node | None = None
    #: How many values it holds, and how many levels of them, once aliases are followed.
    size: int = 1
    depth: int = 0

    def get(self, *keys: str) -> Node:
        """The node that the keys lead to, or an empty one in the place of the last that is there."""
        node = self
        for key in keys:
            node = node.fields.get(key) or Node("", node.start, node.start)
        return node

    @property
    def fields(self) -> dict[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def elements(self) -> list[Node]:
        return self.value if isinstance(self.value, list) else []

    @property
    def text(self) -> str:
        """A scalar as it is spelled, whatever its type. Anything else is ""."""
        if not isinstance(self.value, str) or (not self.style and self.value in ("~", "null", "Null", "NULL")):
            return ""
        return self.value

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str) and (self.style not in ("", "*") or reads_as_text(self.value))

    def holds(self, other: Node) -> bool:
        """Whether the other is written inside this one, as what comes through an alias or a merge key is not."""
        return self.start <= other.start and other.end <= self.end

    def plain(self) -> Value:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value.strip() if self.is_text else Bare(self.value or "null")


def reads_as_text(unquoted: str) -> bool:
    return str(_RESOLVER.resolve(ScalarNode, unquoted, (True, False))).endswith(":str")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def parse(text: str) -> Node:
    """Works from the parser's events, because a round trip through ruamel.yaml is slow and respaces the whole file."""
    if len(text) > _LONGEST:
        raise BadYaml(f"found more than {_LONGEST:,} characters", _LONGEST)
    try:
        return _Builder(text).build(YAML(typ="safe").parse(text))
    except UnicodeEncodeError as error:
        raise BadYaml("found a byte that is not UTF-8", error.start) from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            unprintable = (place for place, letter in enumerate(text) if not (letter.isprintable() or letter.isspace()))
            raise BadYaml("found a control character", next(unprintable, 0)) from None
        raise BadYaml(_describe(error, text), mark.index) from None


def _describe(error: Any, text: str) -> str:
    """A quote or bracket that is never closed is noticed long after the line that needs mending."""
    began = f" {error.context} from line {line_at(text, error.context_mark.index)}" if error.context_mark else ""
    return f"{error.problem}{began}"


class _Builder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._anchors: dict[str, Node] = {}
        #: The collections that are open, each with its first event and its children so far.
        self._open: list[tuple[Any, list[Node]]] = [(None, [])]

    def build(self, stream: Iterable[Any]) -> Node:
        for event in stream:
            if isinstance(event, events.ScalarEvent):
                self._add(self._scalar(event), event.anchor)
            elif isinstance(event, events.CollectionStartEvent):
                self._open.append((event, []))
                if len(self._open) > _DEEPEST + 1:
                    raise _too_deep(event.start_mark.index)
            elif isinstance(event, events.CollectionEndEvent):
                opening, children = self._open.pop()
                self._add(_collection(opening, children, event), opening.anchor)
            elif isinstance(event, events.AliasEvent):
                self._add(self._alias(event), None)
        documents = self._open[0][1]
        if len(documents) > 1:
            raise BadYaml("found a second document", documents[1].start)
        return documents[0] if documents else Node("", 0, 0)

    def _add(self, node: Node, anchor: str | None) -> None:
        self._open[-1][1].append(node)
        if anchor:
            self._anchors[anchor] = node

    def _scalar(self, event: Any) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style in ("|", ">"):
            end = start + len(self._text[start:end].rstrip())
        return Node(event.value, start, end, event.style or ("" if event.implicit[0] else "!"))

    def _alias(self, event: Any) -> Node:
        start, target = event.start_mark.index, self._anchors.get(event.anchor)
        if target is None:
            raise BadYaml(f"found the alias *{event.anchor}, which has no anchor before it", start)
        # Whether a scalar is text depends on its quotes, so an alias of one keeps that much of its style.
        style = "*" if not isinstance(target.value, str) else '"' if target.style else ""
        return replace(target, start=start, end=event.end_mark.index, style=style, key=None)


def _too_deep(offset: int) -> BadYaml:
    return BadYaml(f"found more than {_DEEPEST} levels of nesting", offset)


def _collection(opening: Any, children: list[Node], closing: Any) -> Node:
    start, size = opening.start_mark.index, 1 + sum(child.size for child in children)
    if size > _MOST_VALUES:
        raise BadYaml(f"found more than {_MOST_VALUES:,} values", start)
    depth = 1 + max((child.depth for child in children), default=0)
    if depth > _DEEPEST:
        raise _too_deep(start)
    value = _fields(children) if isinstance(opening, events.MappingStartEvent) else children
    if opening.flow_style:
        return Node(value, start, closing.end_mark.index, "flow", size=size, depth=depth)
    return Node(value, start, children[-1].end, size=size, depth=depth)


def _fields(children: list[Node]) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        name = key.value if isinstance(key.value, str) else ""
        if name in fields:
            raise BadYaml(f"found the key {name} twice", key.start)
        node.key = key
        fields[name] = node
    if merged := fields.pop("<<", None):
        for mapping in merged.elements or [merged]:
            fields = {**mapping.fields, **fields}
    return fields
