"""The reasons that commit messages give for some lines. Nobody has reviewed them, so agents are never told them."""

from __future__ import annotations

import json
import os
import re
from typing import Any, NamedTuple

from git_knowledge.git.repository import Repository
from git_knowledge.lookup.moves import as_committed
from git_knowledge.lookup.places import Place, Span, as_spans, lines_as_seen, lines_at
from git_knowledge.session.session import Session
from git_knowledge.text.plain import one_line, shorten

# Raise its number whenever the same question would get another answer.
_TOPIC = "history 2"
# Characters for the reasons of a lone commit, and of the first of several, so that three fit on a screen.
_ROOM_ALONE, _ROOMS, _ROOM_LATER = 900, (650, 400), 300


class Answer(NamedTuple):
    """What one commit says."""

    commit: str
    author: str
    date: str
    subject: str
    reasons: list[str]
    #: See `Source.via`.
    via: str
    #: Those of the lines asked about that it bears on, as the working tree numbers them.
    lines: list[Span]

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "reviewed": False}


def history(session: Session, place: Place) -> list[Answer]:
    """What the commits behind a file or its lines say. It fetches nothing, and writes only to the index's cache."""
    repo, head = session.repo, session.head
    seen = lines_as_seen(repo, place.path) if head else []
    if not head or not seen:
        return []
    path = as_committed(session, [place.path])[0]
    spans = place.spans or [(1, len(seen))]
    asked = [number for first, last in spans for number in range(first, min(last, len(seen)) + 1)]
    # A blank line matches any other, so its commit is a matter of chance.
    asked = [number for number in asked if seen[number - 1]] or asked
    sources = {number: [number] for number in asked}
    if (committed := lines_at(repo, head, path)) != seen:
        from git_knowledge.lookup.edits import Edits

        edits = Edits(committed, seen)
        sources = {number: list(edits.earlier(number)) for number in asked}
    lines = {line for found in sources.values() for line in found}
    answers = _cached(session, head, path, lines, whole=not place.spans) if lines else []

    def as_seen(answer: Answer) -> Answer:
        own = {line for first, last in answer.lines for line in range(first, last + 1)}
        return answer._replace(lines=as_spans(number for number in asked if not own.isdisjoint(sources[number])))

    return list(map(as_seen, answers))


def _cached(session: Session, head: str, path: str, lines: set[int], *, whole: bool) -> list[Answer]:
    repo, index = session.repo, session.store.index
    ignored = _ignored(repo)
    depth = os.stat(os.path.join(repo.common_dir, "shallow")).st_mtime_ns if repo.shallow else 0
    name = json.dumps([path, as_spans(lines), whole, depth, ignored])
    if value := index.cached(_TOPIC, head, [name]).get(name):
        return [Answer(*fields) for fields in json.loads(value)]
    answers, complete = _read(repo, head, path, lines, ignored, whole=whole)
    if complete:
        index.remember(_TOPIC, head, {name: json.dumps(answers)})
    return answers


def _read(
    repo: Repository, head: str, path: str, lines: set[int], ignored: list[str], *, whole: bool
) -> tuple[list[Answer], bool]:
    from git_knowledge.lookup.lineage import Lineage
    from git_knowledge.text.prose.reasons import reasons
    from git_knowledge.text.secrets.redact import redact

    lineage = Lineage(repo, head, ignored)
    sources = lineage.sources(path, lines, whole=whole)
    rooms = iter(_ROOMS if sources[1:] else [_ROOM_ALONE])
    answers = []
    for commit, message, via, own in sources:
        author, subject = (
            shorten(redact(one_line(text)), 200) for text in (message.author, message.text.strip().partition("\n")[0])
        )
        said = reasons(message.text, next(rooms, _ROOM_LATER), setting=True)
        answers.append(Answer(commit, author, message.date, subject, said, via, as_spans(own)))
    return [answer for answer in answers if answer.reasons], lineage.complete


def _ignored(repo: Repository) -> list[str]:
    """The commits that the project, or the user's git config, says to see through."""
    names = [".git-blame-ignore-revs", *filter(None, repo.config.get("blame.ignorerevsfile", ()))]
    listed = "\n".join(line for name in names for line in lines_as_seen(repo, os.path.expanduser(name)))
    return sorted(set(re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", listed.lower())))
