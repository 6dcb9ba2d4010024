"""Follows citations from where they were made to a revision."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import dropwhile, takewhile
from typing import NamedTuple

from git_knowledge.capture.gate.evidence import stored_quote
from git_knowledge.git.process import GitError
from git_knowledge.git.repository import Repository
from git_knowledge.git.trees import every_node
from git_knowledge.model.captures import Evidence
from git_knowledge.text.invisible import revealed
from git_knowledge.text.markdown import formatted_words
from git_knowledge.text.plain import clean, without_controls
from git_knowledge.text.secrets.redact import redact
from git_knowledge.tracking.citations.blob_cache import BlobCache, Unavailable
from git_knowledge.tracking.citations.matching import plain_match
from git_knowledge.tracking.citations.passage import Passage
from git_knowledge.tracking.citations.quotes import distance, find_quote, quoted, with_guarded_code
from git_knowledge.tracking.citations.remnants import edited_copy
from git_knowledge.tracking.citations.sameness import is_comment
from git_knowledge.tracking.citations.timeline import Timeline
from git_knowledge.tracking.citations.trail import Trail
from git_knowledge.tracking.citations.version import Version
from git_knowledge.tracking.citations.whitespace import alters_meaning
from git_knowledge.tracking.citations.window import Unsettled, window


class Followed(NamedTuple):
    #: "intact", "moved", "changed", "gone" or "unverifiable".
    citation: str
    #: As it stands at the revision. If it is gone or unverifiable, as it was given.
    evidence: Evidence
    #: From the cited lines to the changed ones, redacted.
    diff: str = ""
    #: False if the revision's history shows no sign of ever having held the cited text.
    traced: bool = True


def follow(repo: Repository, evidence: Sequence[Evidence], revision: str) -> list[Followed]:
    """What became of each piece of evidence, in order. One that cites no lines is intact."""
    cited = sorted(
        {item for item in evidence if item.path and item.lines}, key=lambda item: (item.path, item.blob or "")
    )
    found = _follow_all(repo, cited, repo.commit(revision)) if cited else {}
    return [found.get(item) or Followed("intact", item) for item in evidence]


def stands_in(repo: Repository, item: Evidence, blob: str) -> bool:
    """Whether another version of the cited file has the lines unchanged. No history is read."""
    blobs = BlobCache(repo, "", {item.path or "": blob})
    with suppress(Unavailable):
        if not (old := _watched(item, blobs.cited(item.blob))):
            return find_quote(item, blobs.version(blob)) is not None
        found = _in_own_file(blobs, item, old)
        return found is not None and found.citation in ("intact", "moved")
    return False


def _follow_all(repo: Repository, cited: list[Evidence], revision: str) -> dict[Evidence, Followed]:
    blobs = BlobCache.at(repo, revision, {item.path or "" for item in cited})
    found = {item: Followed("unverifiable", item) for item in cited}
    lost: dict[Evidence, Passage | None] = {}
    for item in cited:
        with suppress(Unavailable):
            if followed := _at_a_glance(blobs, item):
                found[item] = followed
                continue
            old = _watched(item, blobs.cited(item.blob))
            if followed := _in_own_file(blobs, item, old):
                found[item] = followed
            else:
                lost[item] = old
    # Most citations need no history. It is read once, for all that do.
    trail = None
    for item, old in lost.items():
        try:
            trail = trail or Trail(blobs, Timeline(repo, revision, {item.commit for item in lost}))
            found[item] = _through_history(blobs, trail, item, old)
        except (Unavailable, GitError):
            if not (repo.partial or repo.shallow):
                raise
    return found


def _watched(item: Evidence, version: Version | None) -> Passage | None:
    """The cited lines, with the code that they guard, if the clone still has their version."""
    passage = version and item.lines and with_guarded_code(item.path or "", version, *item.lines)
    return passage if passage and passage.rows else None


def _at_a_glance(blobs: BlobCache, item: Evidence) -> Followed | None:
    """The answer, if the file is as it was or the lines around the cited ones settle it."""
    path = item.path or ""
    blob = blobs.blob_now(path)
    if blob and blob == item.blob:
        return Followed("intact", replace(item, commit=blobs.revision))
    if not (blob and item.lines and item.quote.strip()):
        return None
    with suppress(Unsettled):
        cited = blobs.cited(item.blob)
        old = cited and _watched(item, window(cited, *item.lines))
        if old and (match := plain_match(old, blobs.version(blob))):
            return _judge(blobs, item, old, path, match.passage)
    return None


def _in_own_file(blobs: BlobCache, item: Evidence, old: Passage | None) -> Followed | None:
    path = item.path or ""
    blob = blobs.blob_now(path)
    if blob is None:
        return None
    version = blobs.version(blob)
    if not item.quote.strip():
        return Followed("unverifiable", item)
    if old:
        match = blobs.match(old, blob)
        return _judge(blobs, item, old, path, match.passage) if match and match.certain else None
    place = find_quote(item, version)
    return _judge(blobs, item, place, path, place) if place and not distance(item, place) else None


def _through_history(blobs: BlobCache, trail: Trail, item: Evidence, old: Passage | None) -> Followed:
    if seen := trail.first_sighting(item, old):
        path, place = trail.end(seen)
        return _judge(blobs, item, old or seen.passage, path, place) if place else Followed("gone", item)
    path = item.path or ""
    blob = blobs.blob_now(path)
    if blobs.repo.shallow and blob is None:
        # The commit that moved or deleted the file was not fetched. Only an exact copy can be told.
        copies = [name for name, (_, other) in every_node(blobs.repo.git, blobs.revision).items() if other == item.blob]
        if len(copies) == 1:
            return Followed("moved", replace(item, path=copies[0], commit=blobs.revision), traced=False)
    if item.type == "file" or (blobs.repo.shallow and blob is None):
        return Followed("unverifiable", item, traced=False)
    quote = old or quoted(item)
    match = quote and (blobs.match(old, blob) if old else edited_copy(quote, blobs.version(blob)))
    if quote and match:
        return _changed(blobs, item, quote, path, match.passage)._replace(traced=False)
    # Without the history, lines that left their file may have been rewritten, moved or deleted.
    return Followed("changed" if blobs.repo.shallow else "gone", item, traced=False)


def _judge(blobs: BlobCache, item: Evidence, old: Passage, path: str, new: Passage) -> Followed:
    if old.rows != new.rows:
        if same := _place_within(old, new):
            new = same
        elif comment := _comment_with_same_code(item, old, path, new):
            old, new = comment
        elif not _is_respelled(path, old, new):
            return _changed(blobs, item, old, path, new)
    if alters_meaning(path, old, new):
        return _changed(blobs, item, old, path, new)
    now = _as_it_stands(blobs, item, path, new, _cited_span(item, old, new))
    intact = (now.path, now.lines, now.quote) == (item.path, item.lines, item.quote) and old.lines == new.lines
    return Followed("intact" if intact else "moved", now)


def _is_respelled(path: str, old: Passage, new: Passage) -> bool:
    """Whether a formatter has only given some Markdown other bullets or emphasis marks."""
    return path.endswith(".md") and formatted_words("\n".join(old.rows)) == formatted_words("\n".join(new.rows))


def _place_within(old: Passage, new: Passage) -> Passage | None:
    """A place that says what the old passage did, and overlaps the new one."""
    return next(
        (place for place in old.places_in(new.version) if place.start < new.end and new.start < place.end), None
    )


def _cited_part(item: Evidence, old: Passage) -> Passage | None:
    """The cited rows of a watched passage that goes on into guarded code."""
    if not item.lines or old.version.blob != item.blob:
        return None
    cited = Passage.on_lines(old.version, *item.lines)
    return cited if 0 < len(cited.rows) < len(old.rows) else None


def _comment_with_same_code(item: Evidence, old: Passage, path: str, new: Passage) -> tuple[Passage, Passage] | None:
    """The cited comment then and now, if the only edit is to the rest of it, between those lines and their code."""
    cited = _cited_part(item, old)
    place = cited and _place_within(cited, new)
    if not cited or not place:
        return None
    rest = sum(1 for _ in takewhile(is_comment, new.version.rows[place.end :]))
    last = new.version.numbers[place.end + rest - 1]
    code = with_guarded_code(path, new.version, last, last).rows[1:]
    return (cited, place) if code == list(dropwhile(is_comment, old.rows)) else None


def _cited_span(item: Evidence, old: Passage, new: Passage) -> tuple[int, int]:
    """The lines to cite for an unchanged passage: with the citation's blank lines, and without guarded code."""
    first, last = new.span
    quote = item.quote.split("\n")
    if item.lines and not item.digest:
        start = first - next(place for place, line in enumerate(quote) if line.strip())
        if start > 0 and new.version.lines(start, start + len(quote) - 1) == quote:
            return start, start + len(quote) - 1
    if (cited := _cited_part(item, old)) and (place := _place_within(cited, new)):
        return place.span
    if all(map(is_comment, quote)) and not item.digest and not all(map(is_comment, old.rows)):
        comments = next((place for place, line in enumerate(new.lines) if not is_comment(line)), 0)
        return first, first + max(comments - 1, 0)
    return first, last


def _as_it_stands(blobs: BlobCache, item: Evidence, path: str, place: Passage, span: tuple[int, int]) -> Evidence:
    text = "\n".join(place.version.lines(*span))
    quote, digest = (text, None) if text == item.quote and not item.digest else stored_quote(text)
    where = {"commit": blobs.revision, "path": path, "blob": place.version.blob}
    return replace(item, type="lines", lines=span, quote=quote, digest=digest, **where)  # type: ignore[arg-type]


def _changed(blobs: BlobCache, item: Evidence, old: Passage, path: str, new: Passage) -> Followed:
    evidence = _as_it_stands(blobs, item, path, new, new.span)
    was, now = _redacted(old, item), _redacted(new, evidence)
    start = item.lines[0] if item.lines else 1
    diff = [f"--- a/{item.path}", f"+++ b/{path}", f"@@ -{start},{len(was)} +{new.span[0]},{len(now)} @@"]
    for kind, was_start, was_end, now_start, now_end in SequenceMatcher(None, was, now).get_opcodes():
        diff += [(" " if kind == "equal" else "-") + line for line in was[was_start:was_end]]
        diff += [f"+{line}" for line in now[now_start:now_end] if kind != "equal"]
    return Followed("changed", evidence, clean("\n".join([*diff, ""])))


def _redacted(passage: Passage, evidence: Evidence) -> list[str]:
    """A passage's lines, fit to show. A quote has been through the screen already."""
    text = "\n".join(passage.lines)
    if text == evidence.quote:
        return text.split("\n")
    safe = redact(clean(text))
    # Invisible characters may be all that changed. Spelled out inside a secret, they would hide it from the screen.
    return (revealed(without_controls(text)) if safe == clean(text) else safe).split("\n")
