"""Makes the sentences of a turn fit to be read on their own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from git_knowledge.capture.transcripts import cues
from git_knowledge.model.captures import Wording
from git_knowledge.text.lists import joined_lists
from git_knowledge.text.prose.sentences import capitalised, sentences

_QUESTION = re.compile(
    r"(?:(?:can|could|should|shouldn'?t|would|wouldn'?t|will|do|does|did|is|isn'?t|are|aren'?t|have|don'?t)"
    r" (?:we|you|u|i|it|they|there)|(?:is|does|isn'?t) (?:this|that|the)|why|how|what(?! we)|which|where)\b|.*\?\W*$",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"(?:,? \(?\b(?:because(?! of)|cause|cuz|as(?= (?:it|they|we)\b)|since(?= (?:it|they|we|the|this|that|our)\b))"
    r"|,? (?=because of |otherwise\b|so that |or else |to avoid )| [-–—]|—|[;:](?= )"
    r"|,(?= (?:it|they|that)(?:'s|'re|'ll| \w)|\s(?:too|we) )) ?(.{8,})",
    re.IGNORECASE,
)
_REASON_SENTENCE = re.compile(
    r"(?:because|otherwise|the reason|last time|we got|we had|we were|we lost|they|that|those)\b"
    r"|it\b(?!(?:'d| would| might| may)(?: also)? be (?:\w+ )?(?:nice|cool|useful|handy|helpful|great|good|worth))"
    r"|.*\b(?:breaks?|broke|fails?|failed|corrupts?|too slow|bit us|burned|burnt|can't|won't|doesn't)\b",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"(?:\b(?:instead of|rather than)|(?:,| and) (?:not|never)|\b(?:chose|with|picked|prefer) [^,]{1,60}? over)"
    r" (.{2,80}?)(?=[,;:]|\.(?: |$)| [-–—]| because| since| for | here\b|$)",
    re.IGNORECASE,
)
_CUT = re.compile(r"(?:,|\b(?:but|because|since|although|unless|so that|and|or))$")
_CODE_BLOCK = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_LONGEST_SENTENCE = 400
_MOST_SENTENCES = 200


class Said(NamedTuple):
    wording: Wording
    #: It came with a "no" or the like.
    objects: bool
    #: It came with a request to remember it.
    marks: bool

    @property
    def rule(self) -> str:
        """The sentence without its reason."""
        sentence, reason = self.wording.statement, self.wording.reason
        return sentence[: -len(reason)] if reason and sentence.endswith(reason[1:]) else sentence


@lru_cache(maxsize=1)
def statements_in(text: str) -> tuple[Said, ...]:
    """Splits a text into statements. Each one's reason is its own ending, or the next sentence if that reads so."""
    found = list(_tidied(text))
    said = []
    for index, (sentence, signs) in enumerate(found):
        following = found[index + 1][0] if index + 1 < len(found) else ""
        inline = _REASON.search(sentence)
        reason = capitalised(inline[1]) if inline else following if _REASON_SENTENCE.match(following) else ""
        alternatives = tuple(_ALTERNATIVE.findall(sentence[: inline.start()] if inline else sentence))
        wording = Wording(statement=sentence, reason=reason, alternatives=alternatives)
        said.append(Said(wording, "objects" in signs, "marks" in signs))
    return tuple(said)


def _tidied(text: str) -> Iterator[tuple[str, set[str | None]]]:
    # An opener that is a sentence by itself, such as "No.", belongs to the next one.
    signs: set[str | None] = set()
    for sentence in sentences(_prose(text))[:_MOST_SENTENCES]:
        if len(sentence) > _LONGEST_SENTENCE:
            continue
        while opener := cues.OPENER.match(sentence):
            signs.add(opener.lastgroup)
            sentence = sentence[opener.end() :]
        if not sentence:
            continue
        asked_to_note = "marks" in signs and " can " not in sentence
        if not _QUESTION.match(sentence.rstrip("?") if asked_to_note else sentence):
            yield _finished(sentence), signs
        signs = set()


def _prose(text: str) -> str:
    """Drops code and tables, and puts a blank line wherever a line break ends a thought."""
    lines: list[str] = []
    for line in joined_lists(_CODE_BLOCK.sub("", text).replace("**", "").replace("’", "'")).split("\n"):
        line = re.sub(r"^(?:#+|/[\w:-]+|[.,]) ", "", line.strip())
        line = re.sub(r"(?: \.|(?<=\w)\.\.) ", ".\n\n", line)
        before = lines[-1] if lines else ""
        is_cut = bool(_CUT.search(before[-12:])) or line.startswith("because ")
        is_wrapped = (len(before) > 60 or is_cut) and line[:1].islower()
        is_announced = before.endswith(":") and line.startswith("`")
        lines += [line] if is_wrapped or is_announced else ["", "" if line.startswith("|") else line]
    return "\n".join(lines)


def _finished(sentence: str) -> str:
    sentence = re.sub(r"(?<!\S)(do|does|ca|wo|is|should)nt(?= )", r"\1n't", sentence)
    sentence = capitalised(sentence.rstrip(" .!?") or sentence)
    return sentence if sentence.endswith((":", "。")) or re.search(r"https?://\S+$", sentence) else f"{sentence}."
