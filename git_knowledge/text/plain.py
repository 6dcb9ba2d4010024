"""Keeps text from commits, conversations and remotes inert, and marks the text that we write."""

from __future__ import annotations

import re

from git_knowledge.text.invisible import without_invisible

# C0 and C1 controls drive terminals, and the direction overrides make text read as what it is not.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]"
_PLAIN_BYTES = b"\t\n" + bytes(range(0x20, 0x7F))
_ESCAPE_SEQUENCE = r"\x1b\[[0-9;?]{0,32}[ -/]?[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
_OUR_JOINER = r"(?<!\u2060)(?:(?<!\w)\u2060|\u2060(?=[.-]))(?!\u2060)"
_MARKER = r"""git-knowledge: ["']?([0-9a-f]{12})\b"""


def clean(text: str) -> str:
    """The text without escape sequences, control characters or invisible ones, but for line breaks and tabs."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_BYTES):
        return text
    return without_invisible(without_controls(text))


def clean_output(text: str) -> str:
    """Like `clean`, but keeps the single word joiners that we put beside a sign so that no forge or CI obeys it."""
    if "\u2060" not in text:
        return clean(text)
    return "\u2060".join(map(clean, re.split(_OUR_JOINER, text)))


def without_controls(text: str) -> str:
    """The text without escape sequences and control characters, but for line breaks and tabs."""
    if text.isprintable():
        return text
    text = without_colours(text.replace("\r\n", "\n"))
    return re.sub(_CONTROLS, _replacement, text.replace("\u2028", "\n").replace("\u2029", "\n"))


def _replacement(match: re.Match[str]) -> str:
    character = match[0]
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"
    return " " if character.isspace() else ""


def without_colours(text: str) -> str:
    """The text without the escape sequences that a terminal's output has, and with as many lines."""
    return re.sub(_ESCAPE_SEQUENCE, "", text) if "\x1b" in text else text


def plain_spaces(text: str) -> str:
    """The text with an ordinary space for each no-break one, as web pages and some keyboards give."""
    return text if text.isascii() else re.sub("[\xa0\u2007\u202f]", " ", text)


def one_line(text: str) -> str:
    """Returns the text as one line, with single spaces and no control or invisible characters."""
    line = " ".join(clean(text).split())
    # Most texts are one line already, and a long range would hold a second copy of each.
    return text if line == text else line


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(width - 1, 1)].rstrip() + "…"


def count(number: int, noun: str) -> str:
    """Puts a number before a noun, as in "1 capture" and "2 captures"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def slug(text: str, limit: int = 60) -> str:
    """Makes a safe file name of lowercase words and hyphens, cut between words. Letters of any script are kept."""
    import unicodedata

    letters = []
    for character in unicodedata.normalize("NFKC", text.lower().replace("'", "").replace("’", "")):
        base = unicodedata.normalize("NFD", character)[0]
        if unicodedata.category(character)[0] not in "LMN":
            letters.append(" ")
        else:
            letters.append(base if base.isascii() else character)
    joined = "-".join(without_invisible("".join(letters)).split())
    if len(joined) <= limit:
        return joined
    head = joined[: limit + 1]
    return head.rpartition("-")[0] or head[:limit]


def marker(capture_id: str) -> str:
    """Returns the mark for a capture's written text. Put it in a comment, or in YAML as a key and value."""
    return f"git-knowledge: {capture_id}"


def marked_ids(text: str) -> list[str]:
    """Returns the ids of the captures whose markers the text carries."""
    return re.findall(_MARKER, text)


def is_ours(text: str) -> bool:
    """Whether the text carries a capture's marker."""
    return "git-knowledge: " in text and bool(marked_ids(text))


def is_inside(path: str) -> bool:
    """Whether a path is relative, and stays inside the repository and out of `.git`."""
    parts = path.replace("\\", "/").split("/")
    if not parts[0] or "\0" in path or (path[1:2] == ":" and re.match("[A-Za-z]", path)):
        return False
    return not any(part == ".." or part.lower().rstrip(". ") in (".git", "git~1") for part in parts)


def letters(text: str) -> str:
    """Reduces a text to what survives wrapping and commenting. The gate compares quotes by this."""
    return re.sub(r"[\W_]+", "", text).casefold()


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def still_says(statement: str, before: str, after: str) -> bool:
    """Whether a rewritten source keeps every word that the statement took from it. Any may have gone on purpose."""
    return words_in(statement) & words_in(before) <= words_in(after)
