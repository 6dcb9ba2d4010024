"""Takes from a paragraph the words that say nothing without the code or table that they introduce."""

from __future__ import annotations

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.prose.sentences import sentences

# "Quote the path, like this:" is whole without its last words.
_TAIL = lazy_pattern(
    r"(?:,| [—–-]) (?:(?:like (?:this|so)|as follows|as (?:shown )?below|e\.g|i\.e)[.…]*"
    r"|(?:for example|for instance|in particular|namely|such as|like|as in|see)(?=:)):*$"
)
_LAST_WORDS = 28
_OPEN_END = lazy_pattern(r"(?: \([^()]*\))?(?:,? ?:+|\.\.\.|…)$")
_POINTS_ON = lazy_pattern(
    r"(?i)\b(?:like (?:this|so|these)(?: one)?|as follows|(?:as|shown) below|e\.g|i\.e"
    r"|the following(?: (?:code|command|example|snippet|script|output|error|warning)s?)?)\W*$"
)
_UNFINISHED = lazy_pattern(
    # It points at what follows, or is only the first half of "To build it, run".
    r"(?i)\b(?:(?:the|with) following|(?:example|line|code|shown) below|shown here|like (?:this|so)"
    r"|(?:with|using|run|add) (?:this|these) \w+)\b"
    r"|^(?:for example, )?(?:to|if|when|on|given) [^\s,]+(?: (?!(?:you|we)\b)[^\s,]+)*$"
    # Its last word needs an object.
    r"|(?<!rather than)(?<!instead of)(?<!\bas) (?:is|are|was|were|be|as|with|of|to|by|via|for|like|that|this|these|so"
    r"|can|example|below|follows|namely|specifically|reasons|e\.g\.|(?:use|run|add|get|see|raise|include|mean|say|print)s?"
    r"|using|running|adding|calling|doing|causing|raising|throwing|raised|got|saw|said|write|try|execute|becomes"
    r"|(?:can|you|we|to|just|then|should) (?:also )?(?:set|call|have)|(?:results?|resulted|resulting|as|so) in)$"
)


def standing_alone(paragraph: str, *, before_code: bool = False) -> str:
    """A paragraph less any closing ", like this:", and less its last sentence if that needs the code that follows.

    With `before_code`, that sentence may also simply stop, as "Check it with" does.
    """
    # Nearly every paragraph is whole, and its last few words show that.
    if not (before_code or paragraph.endswith((":", "..", "…")) or _POINTS_ON.search(paragraph[-_LAST_WORDS:])):
        return paragraph
    paragraph = _TAIL.sub(".", paragraph)
    *whole, last = sentences(paragraph) or [""]
    said, is_open = _OPEN_END.subn("", last)
    goes_on = is_open or (before_code and said[-1:].isalpha())
    return " ".join(whole) if _POINTS_ON.search(said) or (goes_on and _UNFINISHED.search(said)) else paragraph
