"""Tidies chosen sentences into whole ones."""

from __future__ import annotations

import re

from git_knowledge.api import capitalised, lazy_pattern
from git_knowledge_history.candidates import ScoredPassage
from git_knowledge_history.lists import with_lists
from git_knowledge_history.passages import ProsePassage

_NAME = lazy_pattern(r"[`_(/]|.[A-Z]")
_LEAD_INS = (
    r"(?i:note|nb|important|warning|hack|xxx|safety|problem|motivation|why|reason|root cause|context|background|else"
    r"|rationale|purpose|what|needswork|sanity|regression test(?: for \S+)?)(?:\([^()]{0,30}\))?(?::| --?) ",
    r"(?:fix|feat|chore|refactor|perf|docs|test)(?:\([^()]{1,40}\))?: ",
    r"(?:Please |Also,? )?[Nn]ote(?:,| that| also that) |(?:It )?[Tt]urns out,? (?:that )?|(?:But|And),? ",
    r"(?:However|Also|Additionally|Unfortunately|Furthermore|Moreover|In addition|Finally|In particular|Actually"
    r"|Specifically|Importantly|Notably|Secondly|Second|Similarly|That said|In other words|In fact), ",
)
_LEAD_IN = lazy_pattern(f"(?:{'|'.join(_LEAD_INS)}){{1,3}}(?=.)")
_SUBJECT_PREFIX = lazy_pattern(
    r"(?:\[[^\]]{1,30}\] ?)*(?:(?:fix|feat|chore|refactor|perf|docs?|tests?|build|ci|style)(?:\([^()]{1,40}\))?!?: )?"
)
_SUBJECT_SUFFIX = lazy_pattern(r"(?: \((?:#|gh-|GH-)\d+\))+$")
_THIS_THING = lazy_pattern(
    r"\b[Tt]his (?:function|method|class|helper|struct|type|macro|fixture|test|trait|routine|enum)\b"
    r"(?! [a-z]+ (?:is|are)\b)"
)
_THIS_FILE = lazy_pattern(r"^This (?:header )?(?:file|script|workflow)\b")
# "Returns the size" and "Must be closed" lack only a name in front.
_BARE_VERB = (
    r"Must|Should|Cannot|Can't|May|Can|Returns|Uses|Defaults|[A-Z][a-z]+[^su']s(?= (?:the|an?|all|whether|if) )"
)
_LACKS_NAME = lazy_pattern(rf"(?:{_BARE_VERB}) ")
_FRAGMENT = lazy_pattern(
    rf"(?:{_BARE_VERB}|Needs?|Needed|Required|Not|Kept|Safe|Necessary|Whether|Now|An?(?= .{{0,40}}$)"
    r"|[A-Z][a-z]+[^e]ed(?= (?:before|after|by|when|in|on|to|for|as|here|so|because) )) "
)


def core_of(candidate: ScoredPassage) -> str:
    """The chosen sentences as whole sentences. A doc comment's "Returns ..." gets its subject."""
    passage = candidate.passage
    text = with_lists(candidate.selection.text, passage.listings)
    if passage.documents_owner:
        if _LACKS_NAME.match(text):
            return finished(f"`{passage.owner}` {text[0].lower()}{text[1:]}")
        text = naming_owner(text, passage)
    if passage.path and passage.style != "prose":
        text = _THIS_FILE.sub(lambda _: f"`{passage.file_name}`", text, 1)
    return tidied(text, passage)


def naming_owner(text: str, passage: ProsePassage) -> str:
    """Replaces a doc comment's first "this function" by the name of what it describes."""
    return _THIS_THING.sub(lambda _: f"`{passage.owner}`", text, 1)


def names_something(text: str) -> bool:
    return bool(_NAME.search(text))


def lacks_subject(text: str) -> bool:
    return bool(_FRAGMENT.match(text))


def plain_subject(subject: str) -> str:
    """A commit's subject without its type prefix and pull request number. "" for a merge's, which says nothing."""
    if subject.startswith(("Merge commit ", "Merge pull request ", "Merge branch ", "Squashed commit ")):
        return ""
    subject = _SUBJECT_SUFFIX.sub("", subject[:200])
    prefix = _SUBJECT_PREFIX.match(subject)
    return capitalised(subject[prefix.end() if prefix else 0 :].rstrip(". "))


def tidied(text: str, passage: ProsePassage) -> str:
    """Drops lead-in words, capitalises the text unless it starts with a name, and ends it with a full stop."""
    if text.startswith('"') and text.count('"') == 1:
        text = text[1:]
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    is_name = text.partition(" ")[0] in (passage.owner, *re.findall(r"\w+", passage.code[:200]))
    return finished(text if is_name else capitalised(text))


def finished(text: str) -> str:
    text = text.rstrip(":;, ")
    return text if text.rstrip("\"')”’").endswith((".", "!", "?", "。", "！", "？", "…")) else f"{text}."
