"""Read a value, and tell a real one from a placeholder, a piece of code or a plain word."""

import re

from git_knowledge.text.patterns import lazy_pattern

Secret = tuple[int, int, str]
"""The start, end and kind of a secret in a text."""

# A rejected value may hold further names, each read in its turn, so only this much of an unquoted one is judged.
_LONGEST_JUDGED = 100
_BARE_CHARACTER = r"""(?:[^\s"'`,;&<]|[,;&<](?=[^\s"'`/])(?![\w.-]{1,40}+[=:(]))"""
_VALUE = lazy_pattern(
    rf"""[bru]?(?P<quote>["'`])(?P<quoted>[^\r\n]{{0,500}}?)(?P=quote)(?![A-Za-z0-9]|\[redacted)
    |[“‘](?P<curly>[^\r\n”’]{{0,500}}+)[”’]
    |["'`]?(?P<bare>(?>{_BARE_CHARACTER}{{1,{_LONGEST_JUDGED}}}))""",
    re.VERBOSE,
)
_REST_OF_VALUE = lazy_pattern(f"(?>{_BARE_CHARACTER}*)")
_CLOSING_PUNCTUATION = ".:?)]}\\"

_PLACEHOLDER = lazy_pattern(
    r"""^\$[a-z_]+$|^\$[a-z]+(?:_[a-z0-9]+)+|^\$\d$|^\$env:|^%[\w.]+%$|^%[sdvqr(]|^<[a-z]|^\[.*\]$|^__\w+__$|^@\w+@$
    |[$\#]\{|\$\(|\{\{|\{[\w.:!\[\]]*\}|<[\w -]+>|<%|%s\b|xxxx|\*\*\*|\.\.\.|…
    |^\{[a-z_.]+$|^\)\.\w|^[ ][+.][ ]|^(?:op|vault|env|file):
    |^(?:your|some|the|an?|test|fake|dummy|mock|sample|invalid|bad|wrong|new|old|no|not)
        (?:(?:[-_][a-z]+)+|(?:[ ][a-z]+){1,2})$
    |your[-_ ]|[-_]here$|placeholder|redacted|^example|^my[-_]?(?:api[-_]?)?[a-z]{3,8}$|change[-_]?me|replace[-_]?me""",
    re.VERBOSE | re.IGNORECASE,
)
_RARE_SYMBOLS = frozenset("!@#$%^&*+")
_INTERPOLATION = lazy_pattern(r"[$#]\{|\{\{")
_PLAIN_WORDS = frozenset(
    re.findall(
        r"\w+",
        """password passwd pass pwd pw passphrase secret token key apikey user username name value val credentials
        foo bar baz qux foobar test dummy fake mock sample xxx abc xyz todo tbd null nil none undefined nullptr true
        false yes no on off str string bytes int integer bool boolean any object text char varchar number unknown
        self this that it empty blank unset set required optional default auto hidden wrong right correct incorrect
        invalid valid bad good ok fine weak strong long short safe unsafe secure insecure public private present
        absent there here gone lost sent kept read shown known given stale new old same plain plaintext cleartext
        not never always write inherit include omit env stdin prompt input await lambda function ignore necessary
        mandatory sensitive unique random different enough too now used one whatever anything something nothing
        somewhere elsewhere therefore longer shorter stronger weaker built made held left put got thrown drawn split
        hard part bcrypt scrypt argon obsolete insufficient redundant irrelevant constant separate minimum maximum
        unicode base latin""",
    )
)
_MEMBER = r"(?:(?:\??\.|->|::)[A-Za-z_][\w$]*+)"
_CALL = lazy_pattern(rf"[&*!@:$(\[\]{{-]*+[A-Za-z_][\w$]*+(?>{_MEMBER}*)!?[(\[<{{]")
_ATTRIBUTE = lazy_pattern(rf"[&*!@:$(]*+[A-Za-z_][\w$]*+(?>{_MEMBER}+)[?!]?")
_LOCATION = lazy_pattern(
    r"/(?:[a-z.]+|Users)/|[.~]+/|[\w/.-]+\.(?:pem|key|json|txt|ya?ml|crt|mod)$|[a-z]+://|arn:|[v^~]\d+\.\d",
)
_ABOUT_SECRETS = lazy_pattern(
    r"(?<!com)pass|pw|secret|token|(?<!mon|don|tur|hoc|his|joc)key|(?<!sa)cred|auth|\b(?:must|is|be|not)\b",
    re.IGNORECASE,
)
_IDENTIFIER = lazy_pattern(r"[&*!@:$]*+[A-Za-z_]++[?!*]?|[a-z]+_pass(?:word)?\d")
_TECHNICAL_TERM = lazy_pattern(
    r"""(?:sha|md|utf|base|u?int|[uif]|float|aes|rsa|rfc|cve|iso|pkcs|x|v|oauth|argon|pbkdf|socks|ntlmv|http|tls|ipv
    |[hre]s|win|ed|latin|krb|pop|s|ec)[-#/]?v?\d[\d.]*+(?>(?:-\d++)*)(?:id?|sum|-[a-z]+)?|\d++-?(?:bit|byte|char|digit)[a-z]*
    |\#\d+|\d{1,3}[a-z]{0,2}|\d++(?>(?:\.\d++)+)(?:-\w++)?|0x[0-9a-f/x]{1,12}""",
    re.VERBOSE | re.IGNORECASE,
)
_CHARACTER_RUN = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_KEY_CHARACTERS = lazy_pattern(r"(?!sha\d|.*[0-9a-f]{32})[\w+/-]{20,}+={0,2}")
_BASE32 = lazy_pattern(r"(?=.*[G-Z])(?=.*\d[A-Z])(?:[A-Z2-7]{16}|[A-Z2-7]{26,})={0,6}")
_HEX_KEY = lazy_pattern(r"(?>(?:0x)?)(?!.{40}$)[0-9a-fA-F]{32,}")
_KEY_OF_DATA = lazy_pattern(
    r"""(?:cache|primary|foreign|partition|sort|row|object|lookup|hash|dedup|idempotency|routing|redis|s3
    |pub|public|publishable|site|gpg|pgp|host)[ _-]?keys?\Z""",
    re.VERBOSE,
)
_UNBROKEN = lazy_pattern(r"[A-Za-z0-9+]{7,}")
_WORD = lazy_pattern(r"(?=[A-Za-z][a-z]{0,2}[aeiouy]|[AEIOU])[A-Za-z][a-z]{3,}+")
_ALPHABET = lazy_pattern(r"(?i:abcdef)|23456|\.[a-z]{1,4}$")
_NAME = lazy_pattern(r"[A-Za-z]++(?>(?:_[A-Za-z]++)+)|[a-z]++(?>(?:[A-Z][a-z]++)+)|-.*|.*\(\)")
# `sunshine2024`, `s3cr3tpw` or `k7f2m9x4q1`, but not `test1620` or `mt7986a`.
_WORD_WITH_DIGITS = lazy_pattern(
    r"[a-z]{5,}+\d{2,}+[a-z]*+|(?!s3)[a-z]++[013][a-z]{4,}+|\d?(?>(?:[a-z]++\d{1,2}+){2,})(?:[a-z]++|(?<=.{9}))"
)
# A name may end in one digit, or use a 2 for "to".
_DIGITS_OF_PASSWORD = lazy_pattern(r"\d.*\d|[A-Za-z][013-9][A-Za-z]|[_+~-].*\d|\d.*[_+~?-]")
_TERM_IN_NAME = lazy_pattern(
    r"""(?:sha|md|utf|base|int|float|aes|rsa|rfc|cve|iso|pkcs|o?auth|argon|pbkdf|socks|http|tls|ssl|ipv|win|chacha|poly
    |secp|fido|wpa|krb|ssh|python|curve|crc|arm|amd|stm|log|kyber|crypt|windows|ubuntu|debian|android|(?:i|mac|cent)os|safari|chrome|firefox
    |system|java|jdk|node|postgres|sql|angular|react|django|rails|varchar)[-_#]?v?\d++|x509|x86|[ex]d?25519|[her]s(?:256|384|512)|i18n|k8s|e2e
    |(?-i:(?:V|_v|-v)\d{1,2}(?![a-z\d])|S3|EC2|Ec2|2F[Aa])""",
    re.VERBOSE | re.IGNORECASE,
)
# Commit ids, tickets, `repo#12`, `package@2`, timestamps, variables, encoded text, `cus_1a2B`, versions, files,
# advisories, migrations, numbered hosts and character classes.
_REFERENCE = lazy_pattern(
    r"""[0-9a-fA-F-]+|0x\w+|[A-Z]+-[\d-]+|(?:[a-z_-]*|[A-Z]+|Bug|Issue|Patch)(?:\#\d+)+|\w+\#\d{5,}|[a-z-]+@v?\d{1,2}|\d[\dTZ-]+
    |[$@%&*]+\w+|-.*|.*%[23][0-9A-F].*|[a-z\d]{2,5}_(?:\w{9,}|[a-z\d_]+)|.*\d\.\d.*|.*\.[a-z].*|[a-z].*\..*
    |GHSA-.*|\d+_.*|.*20\d{6}.*|[A-Za-z]+0\d|.*(?:a-z|A-Z|0-9).*""",
    re.VERBOSE,
)
_PASSWORD_SYMBOL = lazy_pattern(r"[A-Za-z][!@#$%^&*]+[A-Za-z]")


def read(text: str, position: int) -> tuple[int, str, bool]:
    """Return the start and text of the value at a position, and whether it is quoted."""
    match = _VALUE.match(text, position)
    if not match:
        return position, "", False
    if match["bare"] is None:
        part = "quoted" if match["quote"] else "curly"
        return match.start(part), match[part], True
    value = match["bare"]
    return match.start("bare"), value.rstrip(_CLOSING_PUNCTUATION) if len(value) < _LONGEST_JUDGED else value, False


def end_of(text: str, start: int, value: str) -> int:
    """Return where a value ends, including any part that `read` left unread."""
    end = start + len(value)
    rest = _REST_OF_VALUE.match(text, end) if len(value) == _LONGEST_JUDGED else None
    return rest.end() if rest else end


def is_placeholder(value: str) -> bool:
    """Tell whether a value only stands for one: `$TOKEN`, `<password>`, `your-key-here`, `null`."""
    if len(value) < 3 or value.lower() in _PLAIN_WORDS or not any(map(str.isalnum, value)):
        return True
    if len(set(value) & _RARE_SYMBOLS) >= 4 and not _INTERPOLATION.search(value):
        # A generated value with many symbols will hold a `%s` or a `{k}` by chance.
        return False
    return bool(_PLACEHOLDER.search(value))


def is_call(value: str) -> bool:
    """Tell whether an unquoted value opens a call, an index or a generic type."""
    call = _CALL.match(value)
    return call is not None and (value.endswith(("(", "[")) or not is_random(call[0]))


def is_code(value: str) -> bool:
    """Tell whether an unquoted value is a call, an index or an attribute."""
    if _ATTRIBUTE.fullmatch(value):
        return not (is_random(value) and len(value) > 30) and not value[-3:].isdigit()
    return is_call(value)


def is_location(value: str) -> bool:
    """Tell whether a value says where a secret is kept, or which version of something is meant."""
    return bool(_LOCATION.match(value))


def speaks_of_secrets(value: str) -> bool:
    """Tell whether words are about a secret, as a variable's name or a label is, rather than being one."""
    return bool(_ABOUT_SECRETS.search(value))


def is_random(value: str) -> bool:
    """Tell generated text from names, by how often it switches between digits, capitals and small letters."""
    runs = _CHARACTER_RUN.findall(value)
    length = sum(map(len, runs))
    return length >= 12 and length / len(runs) < 3.3


def is_unlike_a_word(value: str) -> bool:
    """Tell whether a value is neither a word, a variable's name nor a term such as `sha256`."""
    if _TECHNICAL_TERM.fullmatch(value):
        return False
    if _IDENTIFIER.fullmatch(value):
        return len(value) >= 16 and is_random(value)
    return any(map(str.isdigit, value)) or bool(_PASSWORD_SYMBOL.search(value)) or is_random(value)


def is_name(value: str) -> bool:
    """Tell whether a value is written as programs write names: `db_url`, `userName`, `--flag`, `read()`."""
    return bool(_NAME.fullmatch(value)) and not is_random(value)


def is_passphrase(value: str) -> bool:
    """Tell several quoted words that are a password from a label or an error message about one."""
    words = value.split()
    if speaks_of_secrets(value) or any(map(is_code, words)):
        return False
    is_evenly_cased = value.islower() or (value.istitle() and len(words) >= 3)
    return (is_evenly_cased and all(map(str.isalpha, words))) or any(map(is_unlike_a_word, words))


def looks_like_a_password(value: str) -> bool:
    """Tell whether a value mixes letters with digits or symbols as passwords do, and names, versions and ids do not."""
    if not 7 <= len(value) <= 64 or any(mark in value for mark in " /:=\\") or _REFERENCE.fullmatch(value):
        return False
    rest = _TERM_IN_NAME.sub("", value)
    numbers = re.findall(r"\d+", rest)
    if sum(map(str.isalpha, rest)) < 3 or is_placeholder(value) or is_call(value):
        return False
    if _PASSWORD_SYMBOL.search(rest) or (numbers and any(mark in rest for mark in "!@#$%^&*")):
        return bool(numbers) or not (rest.islower() or rest.isupper())
    if rest.islower():
        return any(map(_WORD_WITH_DIGITS.fullmatch, rest.split("-", 1)))
    if rest.isupper():
        return rest.isalnum() and is_random(rest)
    has_word = sum(map(str.islower, rest)) >= 5 or bool(re.search("[a-z]{3}", rest))
    is_numbered = bool(_DIGITS_OF_PASSWORD.search(rest))
    return (is_numbered and (has_word or len(numbers) >= 2)) or (bool(numbers) and is_random(rest))


def is_opaque(value: str) -> bool:
    """Tell whether a value looks issued by a machine, unlike the tokens of a parser."""
    has_digits = sum(map(str.isdigit, value)) >= 3
    return " " not in value and is_unlike_a_word(value) and (has_digits or is_random(value))


def is_generated_key(value: str) -> bool:
    """Tell whether a value is base32, or random and not hex, as commit ids, UUIDs and most hashes are."""
    if _BASE32.fullmatch(value):
        return True
    is_mixed = value != value.lower() and value != value.upper()
    is_unbroken = value.isalnum() and len(value) >= 28 and not _REFERENCE.fullmatch(value)
    is_varied = (is_mixed or is_unbroken) and any(map(str.isdigit, value))
    return is_varied and not is_location(value) and bool(_KEY_CHARACTERS.fullmatch(value)) and is_random(value)


def is_hex_key(value: str) -> bool:
    """Tell whether a value is enough hex digits for a key, and not as many as a commit id has."""
    return bool(_HEX_KEY.fullmatch(value))


def is_key_of_data(words: str) -> bool:
    """Tell whether words that end in "key" name the key of a map or a record, or a public one."""
    return bool(_KEY_OF_DATA.search(words))


def is_plainly_random(value: str) -> bool:
    """Tell whether a value is so unlike any name, path or hash that it needs no context to count as a key."""
    if _BASE32.fullmatch(value):
        return (len(value) > 16 or sum(map(str.isdigit, value)) >= 2) and not _ALPHABET.search(value)
    if len(value) < 20 or value.islower() or value.isupper() or _ALPHABET.search(value):
        return False
    body = "".join(_UNBROKEN.findall(value))
    if len(body) < 20 or min(sum(map(str.isupper, body)), sum(map(str.islower, body))) < len(body) / 8:
        return False
    # Names are mostly words, which have vowels. Random letters fall into few such runs.
    in_words = sum(map(len, _WORD.findall(body)))
    return in_words < len(body) * 0.45 and is_random(body) and (len(body) >= 32 or any(map(str.isdigit, body)))
