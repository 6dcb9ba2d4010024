"""Finds what the author of a commit message wrote, among its trailers, templates and code."""

from __future__ import annotations

from collections.abc import Iterator

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.prose.words import FUNCTION_WORDS

_UNSPOKEN = lazy_pattern(r"(?ms)<!--.*?(?:-->|\Z)|^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|<details>.*?(?:</details>|\Z)")
_HEADING = lazy_pattern(r"#{1,6} +(.+)|\*\*([^*]{1,40})\*\*:?$|([A-Z][\w /()-]{1,24}):$")
_OTHER_SECTION = lazy_pattern(
    r"(?i)(?:how .* )?test(?:s|ed|ing)?\b|verif|validation|check ?list|screenshot|type of change|release notes"
    r"|conflicts|credits|acknowledg|(?:ai|llm) |contributor|licen[sc]e"
)
_NOT_PROSE = lazy_pattern(
    r"(?i)(?:[a-z]+(?:-[a-z]+)*-(?:by|to|id|on|with|session)|cc|refs?|link|bug|pr-url|see-also|change-type): "
    r"|(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|see|updates?):? +(?:\S*#\d+|https?://\S+)[.,]?$"
    r"|[-*] \[[ x]\]|\[[^\]]+\]:? +https?://|https?://\S+$|[|>$]|[-=_*]{3,}$|\(cherry picked from|\W*generated with"
)
_CODE = lazy_pattern(r"(?:\t| {4})(?:.*[;{}]$|.*\w\(| *[$#+@]|.* = )")
_LINK = lazy_pattern(r"!?\[([^\]\n]{0,200})\]\(https?://[^)\s]*\)")


def own_paragraphs(body: str) -> Iterator[tuple[str, str]]:
    """What somebody wrote as prose, each paragraph with the heading that it stands under."""
    section, lines = "", list[str]()
    for line in [*_LINK.sub(r"\1", _UNSPOKEN.sub("\n", body)).split("\n"), ""]:
        text = line.strip()
        heading = _HEADING.match(text)
        # An address or a last word that was wrapped onto a line of its own is still part of its sentence.
        last = lines[-1].split()[-1] if lines else "."
        goes_on = last[-1] not in ".!?)" if text.startswith("http") else last in FUNCTION_WORDS and text.endswith(":")
        if text and (goes_on or not (heading or _NOT_PROSE.match(text) or _CODE.match(line))):
            lines.append(line)
            continue
        if lines and not _OTHER_SECTION.match(section):
            yield section, "\n".join(lines)
        if heading:
            section = next(filter(None, heading.groups()))
        elif lines and section == "Conflicts":
            section = ""
        lines = []
