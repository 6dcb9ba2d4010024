"""Turns the markup of documents and doc comments into plain sentences with `code` in backticks."""

from __future__ import annotations

import re

_TAGS = "p|b|i|em|strong|li|summary|remarks"
# A rule is compiled and run only for a text that holds its sign. Patterns start with a literal, which makes them fast.
_RULES = (
    # Links and footnotes, in Markdown and in reStructuredText.
    ("](", r"\[([^\[\]]{1,200})\]\([^()\s]{1,400}(?:\([^()\s]{0,80}\))?\)", r"\1"),
    ("][", r"\[\d\](?<=[a-z]...)(?:\[\d\]){1,4}(?=\.)", ""),
    ("][", r"\[(?<![\w\]`]\[)([^\[\]]{1,200})\]\[[^\[\]]{0,80}\]", r"\1"),
    ("[`", r"\[(`[^`]{1,200}`)\]", r"\1"),
    ("[^", r"\[\^\w{1,20}\]:?", ""),
    (" [", r" \[\d\](?=[ .,]|$)", ""),
    (">`", r":[\w:]{1,20}:`([^`<]{1,200}) <[^`>]{1,400}>`", r"\1"),
    (">`_", r"`([^`<]{1,200}) <[^`>]{1,400}>`__?", r"\1"),
    # Code, as Sphinx, MyST, Javadoc, HTML and RDoc mark it.
    ("``", r"``([^`]{1,200})``", r"`\1`"),
    (":`", r":(?<!\w:)[a-z:]{1,20}:`[~.!]{0,2}(?=\w)", "`"),
    ("}`", r"\{(?<!\S\{)[a-z:]{1,20}\}`[~.]{0,2}", "`"),
    ("{@", r"\{@\w{1,12} #?([^{}]{1,200})\}", r"`\1`"),
    ("{#", r"\{#(\w{1,60}[?!]?)\}", r"`\1`"),
    ("</", r"<(?:code|tt|c)>([^<]{1,200})</(?:code|tt|c)>", r"`\1`"),
    ("+", r"\+(?<![\w+`]\+)([\w:@#][\w:.#?!]{0,60})\+(?![\w+])", r"`\1`"),
    (" *", r" \*([a-z]+_[a-z_]{1,30})\*(?=[ .,;])", r" `\1`"),
    # HTML and emphasis.
    ("<", rf"<(?<![`\w]<)(?:{_TAGS}|br ?/?|img [^<>]{{1,600}}|!--[^<>]{{1,600}}--)>|</(?:{_TAGS})>", ""),
    ("&nbsp;", "&nbsp;", " "),
    ("**", r"\*\*(?<![\w`*/]\*\*)(?=[\w`])([^*]{1,200})\*\*(?![\w*/])", r"\1"),
    (" *", r" \*([A-Za-z][A-Za-z ']{0,30}[a-zA-Z])\*(?=[ .,;])", r" \1"),
    (" _", r" _([A-Za-z]{2,20})_(?=[ .,;])", r" \1"),
)


# One character is found many times faster than two, so a sign's first mark is tried before all of it.
_HINTED_RULES = [(sign.strip(" :")[0], sign, pattern, replacement) for sign, pattern, replacement in _RULES]


def plain(text: str) -> str:
    for hint, sign, pattern, replacement in _HINTED_RULES:
        if hint in text and sign in text:
            text = re.sub(pattern, replacement, text)
    return text.strip()
