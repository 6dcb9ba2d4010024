"""Reads a text file however it was saved, and writes it back the same way."""

from __future__ import annotations

import codecs

# Other guesses could differ between two clones, and so give one statement two ids.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# These are named only so that they are not taken for Windows-1252, and garbled. Their text cannot be read.
_UNREAD = ("gb18030", "cp932", "big5hkscs", "cp949", "euc_jis_2004")
_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


def split_lines(text: str) -> list[str]:
    """Lines with their endings, as git counts them. `str.splitlines` would also break at form feeds."""
    lines = [f"{line}\n" for line in text.split("\n")]
    last = lines.pop()[:-1]
    return [*lines, last] if last else lines


def decode_text(content: bytes) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252, without a byte order mark. What cannot be read becomes U+FFFD."""
    if content.isascii() and b"\0" not in content:
        return content.decode()
    mark, encoding = _detect(content)
    return content[len(mark) :].decode(encoding, "replace")


class TextFile:
    def __init__(self, content: bytes) -> None:
        self._mark, self.encoding = _detect(content)
        self._errors = "surrogatepass" if self.encoding.startswith("utf-16") else "surrogateescape"
        self._raw = content[len(self._mark) :].decode(self.encoding, self._errors)
        self.binary = "\0" in self._raw
        # Classic Mac files end lines with a carriage return alone.
        self._returns_only = "\n" not in self._raw and "\r" in self._raw
        #: The text with "\n" line endings and no byte order mark.
        self.text = self._raw.replace("\r" if self._returns_only else "\r\n", "\n") if "\r" in self._raw else self._raw

    def encode(self, text: str) -> bytes:
        """New text as this file would hold it. Unchanged lines keep their bytes, and others take the usual ending."""
        return self._mark + self._with_endings(text).encode(self.encoding, self._errors)

    def _with_endings(self, text: str) -> str:
        if self._returns_only:
            return text.replace("\n", "\r")
        windows, total = self._raw.count("\r\n"), self._raw.count("\n")
        usual = "\r\n" if 2 * windows > total else "\n"
        if windows in (0, total):
            return text.replace("\n", usual)
        from difflib import SequenceMatcher

        raw, old, new = split_lines(self._raw), split_lines(self.text), split_lines(text)
        lines = [line.replace("\n", usual) for line in new]
        for was, now, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
            lines[now : now + size] = raw[was : was + size]
        return "".join(lines)


def _detect(content: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the encoding. What is no text at all passes for UTF-8."""
    named = "utf-8"
    # Nearly all text is plain UTF-8, and spares every command the library's import.
    if b"\0" in content or not (content.isascii() or content.decode(errors="ignore").encode() == content):
        from chardet import detect

        found = codecs.lookup(detect(content, include_encodings=_ENCODINGS + _UNREAD)["encoding"] or named).name
        named = found if found in _ENCODINGS else named
    mark, encoding = next((marked for marked in _MARKS if content.startswith(marked[0])), (b"", named))
    return (b"", "utf-8") if encoding.startswith("utf-16") and len(content) % 2 else (mark, encoding)
