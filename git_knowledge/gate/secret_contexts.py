"""Find values that their surroundings give away: in sentences, HTTP headers and command lines."""

import re
from collections.abc import Iterator

from git_knowledge.gate import secret_values as values
from git_knowledge.gate.secret_addresses import is_harmless_address
from git_knowledge.gate.secret_values import Secret
from git_knowledge.patterns import lazy_pattern

# A sentence may wrap anywhere, also inside a comment.
_GAP = r"(?:[ \xa0]|\r?\n[ \t#*/>]{0,20}+)"
_SENTENCE = lazy_pattern(
    rf"""(?P<name>pass(?:word|phrase|code)|secret|token|key|cookie|credentials)
    (?P<verb>(?:{_GAP}(?:for|of|on|to)(?:{_GAP}[\w.@-]{{1,40}}+){{1,4}}?)?{_GAP}(?:is|was|are)
    (?:{_GAP}(?:now|still|just|always))?:?(?:{_GAP}(?:set|changed|reset){_GAP}to)?
    |[ ](?:for|of)(?:[ ][\w.@-]{{1,40}}+){{1,4}}:|(?:[ ](?:changed|reset))?[ ]to|:|'s|[ ]\|)?
    {_GAP}(?:\((?=[^\s()]{{6,80}}+\)))?(?=\S)""",
    re.VERBOSE,
)
_SENTENCE_WORDS = ("pass", "secret", "token", "key", "cookie", "credentials")
_SECRET_KEY = lazy_pattern(r"(?:api|access|secret|license|signing|encryption|master) ?\Z")
_CLAUSE_END = lazy_pattern(r"[.,;]\s|\.?\s{0,4}\Z")
_DESCRIPTION = lazy_pattern(r".*(?:ed|ing|ble|al|ive|ous|ent|ly|en|ary|ic|less|ful)")
_ISSUED = lazy_pattern(r"\w[\w.~+/!@#$%^&*-]{9,}+={0,2}")
_LOGIN = lazy_pattern(
    r"""(?:(?:log ?in|sign in) (?:with|as)|cred(?:ential)?s(?: are|:)) `?[\w.@-]{2,40}+(?: ?/ ?|:)"""
    r"""|auth ?= ?\w{0,20}+\(["'][^"'\n]{1,80}+["'], ?(?=["'])|user(?:name)?:? [\w.@-]{2,40}+,? pass:? """
)
_LOGIN_WORDS = (" in with", " in as", "login ", "cred", "auth", " pass")
_COMMIT_ID = lazy_pattern(r"[0-9a-f]{7,12}|[0-9a-f]{40}")
_STATED_ADDRESS = lazy_pattern(
    r"""(?:base[ ]url|(?:staging|production|prod)(?:[ ](?:api|server|url|endpoint|host|site|instance)){0,2})
    (?:[ ](?:is|lives|runs))?(?:[ ](?:at|on)|:)?\s[`<]?(?P<value>https?://[^\s"'`<>)]*[\w/])""",
    re.VERBOSE,
)

_AUTH_HEADER = lazy_pattern(
    r"""authorization["'\]]{0,2}[ ]?(?:=>|[:=,])[ ]?["'`]?(?:(?P<scheme>[a-z-]{3,12})[ ])?
    (?!aws4-)(?P<value>[\w.~+/=:-]{6,}+)(?![(\[])""",
    re.VERBOSE,
)
_BEARER = lazy_pattern(r"bearer (?P<value>[\w.~+/=-]{12,}+)")
_COOKIE_HEADER = lazy_pattern(r"""cookie["'\]]{0,2} ?(?:=>|[:=,])? ?["'`]?(?=[\w.-]{1,60}+=)""")
_COOKIE = lazy_pattern(r"""(?P<name>[\w.-]{1,60}+)=(?P<value>[^\s;"'`]*+)(?:; ?)?""")
_COOKIE_ATTRIBUTES = frozenset({"path", "domain", "expires", "max-age", "samesite", "version"})

# Places where a password stands with no name before it, by the word that each needs.
_PASSWORD_PLACES = {
    "curl": lazy_pattern(r"""curl(?: [^\n]{0,200}?)? (?:-u ?|--user[ =])["']?[^\s:]{1,80}+:(?P<value>[^\s"'`]++)"""),
    "mysql": lazy_pattern(r"""mysql\w{0,5}(?: [^\n]{0,200}?)? -p["']?(?P<value>[^\s"'`]++)(?<!\d{4}:\d{4})"""),
    "sshpass": lazy_pattern(r"""sshpass -p ?["']?(?P<value>[^\s"'`]++)"""),
    " login ": lazy_pattern(r""" login(?: [^\n]{0,200}?)? -p ["']?(?P<value>[^\s"'`]++)"""),
    "redis-cli": lazy_pattern(r"""redis-cli(?: [^\n]{0,200}?)? -a ["']?(?P<value>[^\s"'`]++)"""),
    "identified by": lazy_pattern(r"(?:IDENTIFIED BY|identified by) '(?P<value>[^'\s]{1,200}+)'(?=;| with| WITH|$)"),
    "@tcp(": lazy_pattern(r":(?P<value>[^\s:@]{1,200}+)@tcp\("),
}


def find(text: str, lowered: str) -> Iterator[Secret]:
    """Find the values that a text presents as secret without assigning them."""
    if "authorization" in lowered or "bearer " in lowered:
        yield from _auth_headers(text, lowered)
    if "cookie" in lowered:
        yield from _cookies(text, lowered)
    if any(map(lowered.__contains__, _SENTENCE_WORDS)):
        yield from _sentences(text, lowered)
    if any(map(lowered.__contains__, _LOGIN_WORDS)):
        yield from _logins(text, lowered)
    if "://" in text:
        for address in _STATED_ADDRESS.finditer(lowered):
            if not is_harmless_address(address["value"]):
                yield *address.span("value"), "deployment URL"
    for word, place in _PASSWORD_PLACES.items():
        if word in lowered:
            for match in place.finditer(text):
                if not values.is_placeholder(match["value"]):
                    yield *match.span("value"), "password"


def _sentences(text: str, lowered: str) -> Iterator[Secret]:
    done = 0
    for head in _SENTENCE.finditer(lowered):
        if head.end() < done:
            continue
        start, value, is_quoted = values.read(text, head.end())
        if values.is_placeholder(value) or values.is_code(value) or values.is_location(value):
            continue
        name = head["name"]
        is_stated = head["verb"] not in (None, " to", ":", " |")
        if name.startswith("pass"):
            kind = "password"
            ends_clause = bool(_CLAUSE_END.match(text, start + len(value)))
            is_secret = _is_password(value, is_stated=is_stated, is_quoted=is_quoted, ends_clause=ends_clause)
        elif name == "key" and not _SECRET_KEY.search(lowered, max(head.start() - 12, 0), head.start()):
            # Most keys are those of maps and caches, so a plain "key" needs a value that is neither name nor hash.
            kind, is_secret = "API key", values.is_generated_key(value)
        else:
            kind = "API key" if name == "key" else name
            is_secret = _ISSUED.fullmatch(value) is not None and values.is_opaque(value)
            is_secret = is_secret and (is_stated or not _COMMIT_ID.fullmatch(value))
        if is_secret:
            done = values.end_of(text, start, value)
            yield start, done, kind


def _is_password(value: str, *, is_stated: bool, is_quoted: bool, ends_clause: bool) -> bool:
    """Judge what follows the word "password". `is_stated` means that a verb such as "is" stands between."""
    if len(value) >= 5 and value[0] not in "([-" and " " not in value and values.is_unlike_a_word(value):
        return True
    if values.speaks_of_secrets(value) or _DESCRIPTION.fullmatch(value):
        return False
    is_word = len(value) >= 6 and value.isalpha()
    if not is_stated:
        return is_quoted and is_word and value.islower()
    return is_quoted or value.count("-") >= 3 or (is_word and (ends_clause or value.istitle()))


def _logins(text: str, lowered: str) -> Iterator[Secret]:
    for login in _LOGIN.finditer(lowered):
        start, value, _ = values.read(text, login.end())
        is_odd = len(value) >= 6 and values.is_unlike_a_word(value) and not any(mark in value for mark in "/.:")
        if is_odd and not values.is_placeholder(value) and not values.is_code(value):
            yield start, start + len(value), "password"


def _auth_headers(text: str, lowered: str) -> Iterator[Secret]:
    for pattern in (_AUTH_HEADER, _BEARER):
        for header in pattern.finditer(lowered):
            start = header.start("value")
            value = text[start : header.end("value")].rstrip(".:")
            if values.is_placeholder(value) or values.is_code(value):
                continue
            scheme = header.groupdict().get("scheme")
            is_base64 = scheme == "basic" and value[1:] != value[1:].lower()
            is_long = scheme == "bearer" and len(value) >= 20 and not values.speaks_of_secrets(value)
            if is_base64 or is_long or values.is_unlike_a_word(value):
                yield start, start + len(value), "auth header"


def _cookies(text: str, lowered: str) -> Iterator[Secret]:
    position = 0
    while header := _COOKIE_HEADER.search(lowered, position):
        position = header.end()
        while cookie := _COOKIE.match(text, position):
            position = cookie.end()
            value = cookie["value"].rstrip(".,)")
            if cookie["name"].lower() in _COOKIE_ATTRIBUTES or values.is_placeholder(value) or values.is_code(value):
                continue
            is_sensitive = "sess" in cookie["name"].lower() or values.is_unlike_a_word(value)
            if len(value) >= (6 if is_sensitive else 12):
                yield cookie.start("value"), cookie.start("value") + len(value), "cookie"
