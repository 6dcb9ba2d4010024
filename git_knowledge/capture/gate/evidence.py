"""Checks each type of evidence against the repository, and completes it so that it can stand alone."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from git_knowledge.capture.gate.wording import Refusal, Scrubber
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import WorkingFiles
from git_knowledge.git.graph import nodes, note_on
from git_knowledge.git.process import encode
from git_knowledge.git.repository import Repository
from git_knowledge.model.captures import CONFIDENCES, EVIDENCE_TYPES, Evidence
from git_knowledge.store.refs import NOTES_REF
from git_knowledge.text.encoding import TextFile, split_lines
from git_knowledge.text.keys import digest
from git_knowledge.text.plain import count, is_inside, letters, shorten
from git_knowledge.text.secrets.redact import is_off_limits

LONGEST_QUOTE = 1_200
LONGEST_SPOKEN_QUOTE = 300
_LONGEST_CITATION = 200_000
_WEB_ADDRESS = re.compile(r"https?://[^\s/@]{1,260}/\S{1,500}")


class EvidenceChecker:
    def __init__(self, repo: Repository, read_note: Callable[[str], str] | None = None) -> None:
        self._repo = repo
        self._read_note = read_note or partial(note_on, repo.git, NOTES_REF)
        # Proposals come grouped by commit and file.
        self._commit = lru_cache(maxsize=64)(self._read_commit)
        self._file = lru_cache(maxsize=4)(self._read_file)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker's copy starts without the caches, and reads notes from the ref."""
        return EvidenceChecker, (self._repo,)

    def check(self, evidence: Evidence, scrubber: Scrubber) -> Evidence:
        """Checks evidence and returns it as it will be stored. Raises `Refusal` if it does not hold."""
        if evidence.type not in EVIDENCE_TYPES:
            raise _bad(f"unknown type of evidence {evidence.type!r}: it must be one of {', '.join(EVIDENCE_TYPES)}")
        if evidence.type in ("lines", "file"):
            return self._check_lines(evidence, scrubber)
        if evidence.type == "person":
            source = scrubber.line(evidence.source) or self._repo.identity
            return Evidence(type="person", source=shorten(source, 200), quote=_spoken(evidence.quote, scrubber))
        if not any(map(str.isalnum, evidence.quote)):
            raise _bad(f"evidence from a {evidence.type} needs a quote")
        if evidence.type == "conversation":
            if not evidence.source:
                raise _bad("evidence from a conversation needs its source")
            source = shorten(scrubber.line(evidence.source), 200)
            return Evidence(type="conversation", source=source, quote=_spoken(evidence.quote, scrubber))
        if evidence.type == "review":
            return self._check_review(evidence, scrubber)
        commit, message = self._commit(evidence.commit or "HEAD")
        if not _holds(message if evidence.type == "message" else self._read_note(commit), evidence.quote):
            raise _bad(f"the quote is not in the {evidence.type} of {commit[:10]}")
        quote = _cut(scrubber.text(evidence.quote).strip())
        return Evidence(type=evidence.type, commit=commit, quote=quote, source=_subject(message))

    def holds(self, evidence: Evidence) -> bool:
        try:
            self.check(evidence, Scrubber())
        except Refusal:
            return False
        return True

    def _check_review(self, evidence: Evidence, scrubber: Scrubber) -> Evidence:
        author, address = scrubber.line(evidence.source.rpartition(", ")[0]), scrubber.line(evidence.address)
        if not author or not _WEB_ADDRESS.fullmatch(address):
            raise _bad("evidence from a review needs its author and its web address")
        commit = self._commit(evidence.commit)[0] if evidence.commit else None
        source = f"{shorten(author, 100)}, {address}"
        return Evidence(type="review", source=source, quote=_spoken(evidence.quote, scrubber), commit=commit)

    def _check_lines(self, evidence: Evidence, scrubber: Scrubber) -> Evidence:
        if not evidence.path or not evidence.lines:
            raise _bad("a citation needs a path and lines")
        path, (first, last) = os.path.normpath(evidence.path).replace(os.sep, "/"), evidence.lines
        if not is_inside(path):
            raise _bad(f"{path} is not a path inside the repository")
        if is_off_limits(path):
            raise Refusal("off limits", f"{path} may hold secrets or is not the project's own, so it is never read")
        commit, message = self._commit(evidence.commit or "HEAD") if evidence.type == "lines" else (None, "")
        blob, text = self._file(commit, path)
        # A file may be long, so what follows the cited lines is left in one piece.
        lines = text.split("\n", min(last, len(text))) if last > 0 else []
        if lines and not lines[-1]:
            lines.pop()
        if not 1 <= first <= last <= len(lines):
            length = count(len(split_lines(text)), "line")
            wanted = f"line {first}" if first == last else f"{first}-{last}"
            raise _bad(f"{path} has {length} {_where(commit)}, so {wanted} cannot be cited")
        cited = "\n".join(lines[first - 1 : last])
        if len(cited) > _LONGEST_CITATION:
            raise Refusal("too long", f"{evidence.place} is over {_LONGEST_CITATION:,} characters; cite fewer lines")
        if not _holds(cited, evidence.quote):
            raise _bad(f"the quote is not in {evidence.place} {_where(commit)}")
        quote, shortened = stored_quote(cited, scrubber)
        return replace(
            evidence, commit=commit, path=path, quote=quote, blob=blob, digest=shortened, source=_subject(message)
        )

    def _read_commit(self, revision: str) -> tuple[str, str]:
        found = self._repo.read(f"{revision}^{{commit}}")
        if found is None:
            raise _bad("this branch has no commits yet" if revision == "HEAD" else f"unknown commit: {revision}")
        headers, _, message = found.content.partition(b"\n\n")
        if re.search(rb"^encoding ", headers, re.MULTILINE):
            message = encode(nodes(self._repo, [found.id])[found.id].message)
        return found.id, TextFile(message).text

    def _read_file(self, commit: str | None, path: str) -> tuple[str | None, str]:
        if commit is None:
            try:
                text = WorkingFiles(self._repo).read(path)
            except KnowledgeError as error:
                raise _bad(str(error)) from None
            if text is None:
                raise _bad(f"there is no file {path}")
            return None, text
        found = self._repo.read(f"{commit}:{path}")
        if found is None or found.type != "blob":
            raise _bad(f"there is no file {path} {_where(commit)}")
        file = TextFile(found.content)
        if file.binary:
            raise _bad(f"{path} is not a text file")
        return found.id, file.text


def stored_quote(cited: str, scrubber: Scrubber | None = None) -> tuple[str, str | None]:
    """The quote that is kept for some cited lines, and their digest if it is not the lines exactly."""
    whole = (scrubber or Scrubber()).text(cited)
    quote = _cut(whole)
    return quote, None if quote == cited else digest(whole)


def earned_confidence(evidence: Sequence[Evidence], claimed: str) -> str:
    """Caps a claimed confidence by the evidence: high for cited lines, medium if inferred, low for words alone."""
    if claimed not in CONFIDENCES:
        raise Refusal("invalid", f"unknown confidence {claimed!r}: it must be one of {', '.join(CONFIDENCES)}")
    cited = [item for item in evidence if item.path]
    earned = "low" if not cited else "medium" if all(item.inferred for item in cited) else "high"
    return max(earned, claimed, key=CONFIDENCES.index)


def _bad(detail: str) -> Refusal:
    return Refusal("bad evidence", detail)


def _where(commit: str | None) -> str:
    return f"at {commit[:10]}" if commit else "in the working tree"


def _holds(source: str, quote: str) -> bool:
    """Whether the source has the quote's words in order. The quote may have been taken from a redacted copy."""
    # Most quotes were only re-wrapped, which is far quicker to tell.
    if quote in source or " ".join(quote.split()) in " ".join(source.split()):
        return True
    wanted = letters(quote)
    if not wanted:
        return "".join(quote.split()) in "".join(source.split())
    if wanted in letters(source) or wanted in letters(Scrubber().text(source)):
        return True
    # Text in a legacy encoding can be decoded in more than one way, but its ASCII comes out the same.
    plain = re.sub("[^a-z0-9]", "", wanted)
    return 10 * len(plain) > 9 * len(wanted) and plain in re.sub("[^a-z0-9]", "", source.casefold())


def _cut(text: str) -> str:
    """Keeps as many whole lines as fit in a quote."""
    if len(text) <= LONGEST_QUOTE:
        return text
    return text[: LONGEST_QUOTE + 1].rpartition("\n")[0] or text[:LONGEST_QUOTE]


def _spoken(quote: str, scrubber: Scrubber) -> str:
    return shorten(scrubber.line(quote), LONGEST_SPOKEN_QUOTE)


@lru_cache(maxsize=8)
def _subject(message: str) -> str:
    return shorten(Scrubber().line(message.strip().partition("\n")[0][:2_000]), 200)
