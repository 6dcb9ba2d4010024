"""Finds the sentences of a commit message that state a reason."""

from __future__ import annotations

from typing import NamedTuple

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.plain import clean, one_line, plain_spaces, shorten
from git_knowledge.text.prose.messages import own_paragraphs
from git_knowledge.text.prose.sentences import sentences

_LONGEST_MESSAGE, _LONGEST_SENTENCE, _FEWEST_WORDS = 20_000, 500, 4
_WHY_SECTION = lazy_pattern(r"(?i)motivation|why\b|rationale|reason|root cause|problem")
_ASIDE = lazy_pattern(
    r"(?i)^(?:many )?thank|^(?:reported|found|spotted|suggested|reviewed|written|pointed out) by\b|^credits?\b"
    r"|^this reverts commit \w+\.?$|^merge (?:pull request|branch|remote-tracking|tag)\b|^reverts? [\"\w/-]+#\d"
    r"|^(?:tested|verified|ran)\b|\b(?:tests?|checks?|suites?) (?:now |still |all )?pass(?:es|ed)?\b(?! \w+ (?:to|as))"
    r"|\b\d+ passed\b|^(?:also )?add(?:s|ed)? (?:\w+ ){0,3}tests?\b|^please\b|\bi (?:have read|confirm|agree)\b"
)
# Each kind of cue counts once. The first says why outright, and the last only hints at it.
_CUES = (
    (
        3,
        lazy_pattern(
            r"\b(?:because|since(?! v?\d)|due to|otherwise|so that|in order to|the reason|(?:is|that's) why|lest"
            r"|to (?:avoid|prevent|ensure|keep|make sure|preserve|reduce|protect|work around|allow|match)"
            r"|deliberate\w*|intentional\w*|on purpose|by design|caused by|root cause|work-?around|turns out"
            r"|as (?:it|they|this|that|we|there|these)|without (?:this|it|that)|trade-?off|not worth)\b"
        ),
    ),
    (
        2,
        lazy_pattern(
            r"\b(?:so|therefore|thus|hence|mean[st]|meaning|as a result|(?:lead|result)(?:s|ed|ing)? (?:to|in)|led to"
            r"|caus(?:e|es|ed|ing)|end(?:s|ed)? up|avoid(?:s|ing)?|prevent(?:s|ed|ing)?|ensur(?:es|ing)"
            r"|(?:which|this) (?:makes|made|allows|lets|keeps|would|can|could)|making|leaving)\b"
        ),
    ),
    (
        2,
        lazy_pattern(
            r"\b(?:must|ha(?:s|ve) to|need(?:s|ed)?|requir(?:es?|ed)|necessary|never|cannot|can't|unable|impossible"
            r"|no way|apparently|in turn|without \w+ing|not (?:correct|work|safe)|as \w+ (?:might|may)"
            r"|unsupported|incompatible|rel(?:y|ies|ied) on|assum(?:es|ed|ption)|guarantee\w*|expects)\b"
        ),
    ),
    (
        2,
        lazy_pattern(
            r"\b(?:crash|deadlock|leak|corrupt|overflow|panic|segfault|fail|break|broke|wrong|incorrect|silent|flak"
            r"|regress|unsafe|attack|vulnerab|slow|expensive|overhead|wast|spurious|confus|mislead|deprecat|unreliab"
            r"|(?:hangs?|hung|races?|racy|stale|los[et]s?|stuck|bugs?|problems?|errors?|threw|throws?)\b)"
        ),
    ),
    (
        1,
        lazy_pattern(
            r"\b(?:not|no|\w+n't|but|however|although|instead|rather than|unlike|only|would|could|should|want"
            r"|previously|used to|unless|until|even|already|always|better|safe|faster)\b"
        ),
    ),
)
_LEANS_BACK = lazy_pattern(r"(?:This|That|These|Those|It|They|So|Thus|Hence|Therefore|Otherwise|However|But|Instead)\b")
# A forge lists the subjects of the commits that it squashes like this, each as a paragraph.
_SQUASHED_SUBJECT = lazy_pattern(r"\* .*")
_REASON = 2


class _Sentence(NamedTuple):
    text: str
    weight: int
    paragraph: int


def reasons(message: str, room: int | None = None, *, setting: bool = False) -> list[str]:
    """The sentences of a whole commit message that state a reason, in its order, redacted and each on one line.

    A sentence that a reason refers back to comes with it. A subject counts only if it says why outright. Trailers,
    templates, credits and test reports never do. With `room`, the strongest that fit in so many characters are kept.
    With `setting`, what room is left goes to the other sentences of their paragraphs, the nearest first.
    """
    if not states_reason(message):
        return []
    from git_knowledge.text.secrets.redact import redact

    found = _weighed(redact(clean(message[:_LONGEST_MESSAGE])))
    left = _LONGEST_MESSAGE if room is None else room
    kept: dict[int, str] = {}
    strong = [index for index, item in enumerate(found) if item.weight >= _REASON]
    strong.sort(key=lambda index: -found[index].weight)
    for index in strong:
        if len(found[index].text) <= left or not kept:
            kept[index] = shorten(found[index].text, max(left, 2))
            left -= len(found[index].text) + 1
    beside = [
        (abs(index - reason), index)
        for reason in (kept if setting else ())
        for index, item in enumerate(found)
        if item.paragraph == found[reason].paragraph and item.weight >= 0
    ]
    for _, index in sorted(beside):
        if index not in kept and len(found[index].text) <= left:
            kept[index] = found[index].text
            left -= len(found[index].text) + 1
    return [kept[index] for index in sorted(kept)]


def states_reason(message: str) -> bool:
    """Whether a message gives a reason. It is much quicker than `reasons`, which has to redact."""
    return any(item.weight >= _REASON for item in _weighed(clean(message[:_LONGEST_MESSAGE])))


def _weighed(message: str) -> list[_Sentence]:
    subject, _, body = plain_spaces(message).strip().partition("\n")
    said: dict[str, _Sentence] = {}
    if _CUES[0][1].search(subject.lower()) and not subject.startswith(("Revert ", "Merge ")):
        said[subject] = _Sentence(subject, _weight(subject), -1)
    is_squash = body.lstrip().startswith("* ")
    for number, (heading, paragraph) in enumerate(own_paragraphs(body)):
        if is_squash and _SQUASHED_SUBJECT.fullmatch(paragraph) and not _CUES[0][1].search(paragraph.lower()):
            continue
        least = _REASON if _WHY_SECTION.match(heading) else 0
        for text in sentences(paragraph):
            weight = _weight(text)
            said.setdefault(text, _Sentence(text, weight if weight < 0 else max(weight, least), number))
    found = [item._replace(text=shorten(one_line(item.text), _LONGEST_SENTENCE)) for item in said.values()]
    for index in range(1, len(found)):
        before, item = found[index - 1 : index + 1]
        if item.weight >= _REASON > before.weight >= 0 and _LEANS_BACK.match(item.text):
            found[index - 1] = before._replace(weight=_REASON)
    return found


def _weight(sentence: str) -> int:
    """How strongly a sentence gives a reason. It is negative for one that is not about the code at all."""
    if len(sentence.split()) < _FEWEST_WORDS or _ASIDE.search(sentence):
        return -1
    lowered = sentence.lower().replace("’", "'")
    return sum(weight for weight, cue in _CUES if cue.search(lowered))
