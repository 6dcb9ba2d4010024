"""Find values that a word such as "password" gives away, before or after them in running text.

The more plainly the sentence ties a value to the word, the less the value has to look like a secret.
"""

import re
from collections.abc import Iterator

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.secrets import values as values
from git_knowledge.text.secrets.values import Secret

# The word for "password", without the endings that it takes.
_OTHER_LANGUAGES = (
    *("passwort", "kennwort", "wachtwoord", "contraseña", "senha", "hasł", "hesl", "lösenord", "passord"),
    *("adgangskod", "salasan", "jelsz", "şifre", "parola", "kata sandi", "mật khẩu", "парол", "密码", "密碼"),
    *("パスワード", "비밀번호"),
)
# Each group is one sort of telling word.
_TELLING_WORD = lazy_pattern(
    rf"""(?:(?P<password>pass(?:[ -]?(?:word|phrase)|wd)s?|(?<![a-z])(?:p/?w|pwd|psk|mnemonic|(?:seed|recovery)[ ]phrase
        |(?:store|key|require|ssh)pass|(?:wi-?fi|wpa2?|shared)[ ]key|(?:admin|root|db|user|wi-?fi)[ ]pass
        |mot[ ]de[ ]passe)|(?:{"|".join(_OTHER_LANGUAGES)})[a-z]{{0,4}})
    |(?P<secret>secrets?|tokens?|cookie|(?<![a-z])(?:(?:t?otp|2fa|mfa)[ ]seed|authenticator|totp|pat|pepper|bearer)
        |(?:api|access|secret|licen[cs]e|signing|encryption|master|private|hmac|aes|unseal|recovery)[ -]?keys?
        |(?:signed|encrypted)[ ]with)
    |(?<![a-z])(?:(?P<pin>passcode|pin(?:[ ]code)?|(?:access|unlock|door|recovery|backup)[ ]codes?)
    |(?P<login>(?:(?:log|sign)(?:s|g?ed|g?ing)?|ssh)[ -]?(?:in|on|into)|cred(?:ential)?s?|auth|pass|sudo
        |username|wi-?fi|keystore|wallet
        |authenticat(?:e[sd]?|ing)|(?:unlock|decrypt)(?:s|ed)?|protected[ ](?:with|by))
    |(?P<key>keys?|seed)))(?![a-z_])""",
    re.VERBOSE,
)
# Every telling word holds one of these, which are many times faster to look for.
_STEMS = (
    *("pass", "pw", "p/w", "psk", "phrase", "mnemonic", "secret", "token", "cookie", "key", "seed", "totp", "pepper"),
    *("pat ", "pat:", "pin ", "pin:", " code", "bearer", "ed with", "ted by", "log", "sign", "ssh in", "cred", "auth"),
    *("sudo", "username", "wifi", "wi-fi", "wallet", "unlock", "decrypt", *_OTHER_LANGUAGES),
)

# A sentence may wrap anywhere, also inside a comment.
_GAP = r"(?:[ \xa0]|\r?\n[ \t#*/>]{0,20}+)"
_WORD = r"`?[\w.@'-]{1,40}+`?"
# "The password for staging is now X", "password: X", "password X".
_TIE_AFTER = lazy_pattern(
    rf"""(?:(?P<verb>(?:{_GAP}(?:for|of|on|to|in|at|we|that)(?:{_GAP}{_WORD}){{1,5}}?)?
        (?:{_GAP}(?:is|was|are|remains|stays|becomes|(?:will|should|must)[ ]be|has[ ]been|defaults[ ]to|used[ ]to[ ]be)
            (?:{_GAP}(?:now|still|just|always|currently|simply|literally))?:?
            (?:{_GAP}(?:set|changed|reset|rotated|hard-?coded){_GAP}(?:to|as))?
        |[ ](?:changed|reset|set|rotated)[ ]to)
        |[ ](?:for|of)(?:[ ]{_WORD}){{1,4}}:|(?<=word)'s)
    |(?:[ ](?:for|of|on)(?:[ ]{_WORD}){{1,4}}?)?[ ]to|:|[ ](?:\||->|→|—))?
    {_GAP}(?:\((?=[^\s()]{{6,80}}+\)))?(?=\S)""",
    re.VERBOSE,
)
# "X is the staging password", "X as its password", "X (the password)".
_TIE_BEFORE = lazy_pattern(
    rf"""(?<=\S){_GAP}(?:(?:is|was|as)(?:{_GAP}(?:now|still))?{_GAP}|\(|for{_GAP}(?=(?:the{_GAP})?\Z))
    (?:(?:the|our|my|its|your|their|an?){_GAP}(?:(?!(?:of|for|to|in|on|with|that|and)\b){_WORD}{_GAP}){{0,3}})?\Z""",
    re.VERBOSE,
)
_VALUE_BEFORE = lazy_pattern(
    r"""(?<![^\s(])(?:(?P<quote>["'`])[^\r\n"'`]{3,100}+(?P=quote)|[“‘][^\r\n“‘”’]{3,100}+[”’]|[^\s"'`]{4,100}+)\Z"""
)
_SMALL_WORDS = """a an the and or but so as if is are was be for of on in at to by with from when while until unless
    because since that which it its not no never only then there here this we you now too also after before again"""
_SMALL_WORD = f"(?:{'|'.join(_SMALL_WORDS.split())})\\b"
# In "the password hasher", the telling word only describes another noun.
_ENDS_NOUN = lazy_pattern(rf"[.,;:)]|\s*+\Z|{_GAP}(?:{_SMALL_WORD}|[(—-])")
_CLAUSE_END = lazy_pattern(r"[.,;]\s|\.?\s{0,4}\Z| (?:but|so|btw|though)\b")
_PHRASE = lazy_pattern(rf"(?!{_SMALL_WORD})[a-z]{{2,12}}+(?>(?: (?!{_SMALL_WORD})[a-z]{{2,12}}+){{2,23}})(?![\w'-])")
_VERB_OR_ADVERB = lazy_pattern(r".*(?:ed|ing|ly|written|given|hidden|chosen|taken|gotten|stolen|broken|often|seen)")
_DESCRIPTION = lazy_pattern(rf"{_VERB_OR_ADVERB.pattern}|.*(?:ble|al|ive|ous|ent|ary|ic|less|ful|case)")
_DESIGN_TOKEN = lazy_pattern(r"[a-z]++(?>(?:[._-][a-z]++)*)[._-]\d{1,3}")
_KEY_IN_GROUPS = lazy_pattern(r"(?=[a-z ]{0,40}\d)(?!\d{4})[a-z2-7]{4}(?>(?: [a-z2-7]{4}\b){3,})")
_USER = lazy_pattern(r"(?:(?: (?:with|as|using|are|is)|:) `?[\w.@-]{2,40}+(?: ?/ ?|:))(?=\S)")
_USER_THEN_PASS = lazy_pattern(r"user(?:name)?:? [\w.@-]{2,40}+,? \Z")
_ISSUED = lazy_pattern(r"\w[\w.~+/!@#$%^&*-]{9,}+={0,2}")
_COMMIT_ID = lazy_pattern(r"[0-9a-f]{7,12}|[0-9a-f]{40}")
_PIN = lazy_pattern(r"\d{4,10}|\d{3,5}(?:[- ]\d{3,5}){1,5}")

# Words that make no sentence: quoted, joined by marks, twelve in a row, or in fours like an app password.
_NEARBY_PHRASE = lazy_pattern(
    r"""(?<![\w./=-])(?:(?:with|use|using|try|to|is)[ ]["'`“](?P<quoted>[a-z]++(?>(?:[ ][a-z]++){2,23}))["'`”]
    |(?P<joined>[a-z]{3,}+(?>(?:-[a-z]{3,}+){3,9})|[A-Z][a-z]{2,}+(?>(?:[._-][A-Z][a-z]{2,}+){3,9}))(?![\w/(-]|\.\w)
    |(?P<seed>(?!from|with)[a-z]{3,8}+(?>(?:[ ](?!(?:the|and|for|from|with)\b)[a-z]{3,8}+\b){11,23}))
    |(?P<groups>(?=[a-z ]{0,15}[^\Waeiouy]{4})[a-z]{4}(?:[ ][a-z]{4}){3}\b(?![ ][a-z]{4}\b)))""",
    re.VERBOSE,
)
_TYPED = lazy_pattern(r"""\b(?:type|enter) (?=["'`])""")

_REACH = 90
_SENTENCE_BREAK = lazy_pattern(r"\n(?:(?<![\w,:]\n)|(?![ \t#*/>]{0,20}+[\w`\"']))")
_NEARBY_VALUE = lazy_pattern(
    r"""(?<![\w!@#$%^&*+~.?\\-])(?![A-Za-z-]{0,19}+(?![\w!@#$%^&*+~?]|\.\w))
    (?>(?:[\w!@#$%^&*+~?-]|\.(?=\w)){7,200})(?![\[(<]|/\w|=[^=\s])={0,2}""",
    re.VERBOSE | re.ASCII,
)
_PATH_BEFORE = lazy_pattern(r"(?:/[\w.-]{0,40}|\.\w{1,40})/\Z|::\Z")
_OTHER_THING = lazy_pattern(
    r"""(?:(?<![a-z])(?:id|as|user|username|account|commit|sha\d*|md5|etag|hash|blob|digest|checksum|fingerprint|version|ticket|issue
    |ask|by|error|host|branch|tag|class|test|model|build|release|request|job|public[ ]key|publishable[ ]key|site[ ]key)
    (?:[ ]is)?|_id|-[bu])["'`]?[ :=]{1,3}["'`(]?\Z""",
    re.VERBOSE,
)


def find(text: str, lowered: str) -> Iterator[Secret]:
    """Find the values that a sentence presents as secret without assigning them."""
    done = 0
    for word in _telling_words(lowered):
        if word.start() < done:
            continue
        for start, end in [
            span for rule in (_after, _after_user, _before, _typed, _nearby) for span in rule(text, lowered, word)
        ]:
            done = max(done, end)
            yield start, end, _kind(word)


def _telling_words(lowered: str) -> Iterator[re.Match[str]]:
    places = []
    for stem in filter(lowered.__contains__, _STEMS):
        place = lowered.find(stem)
        while place >= 0:
            places.append(place)
            place = lowered.find(stem, place + 1)
    done = 0
    for place in sorted(places):
        if place < done:
            continue
        # A word such as "api key" starts up to one word before its stem.
        for word in _TELLING_WORD.finditer(lowered, max(place - 14, done), place + 24):
            if word.start() > place:
                break
            done = word.end()
            yield word


def _kind(word: re.Match[str]) -> str:
    if word.lastgroup in ("password", "pin", "login"):
        return "password"
    return next((kind for kind in ("token", "cookie") if kind in word[0]), "API key" if "key" in word[0] else "secret")


def _after(text: str, lowered: str, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Find the value that the grammar gives to a telling word: "the password is X"."""
    if tie := _TIE_AFTER.match(lowered, word.end()):
        start, value, is_quoted = values.read(text, tie.end())
        is_stated = tie["verb"] is not None
        is_marked = is_stated or tie[0].startswith(":")
        # Capitals may open a name, as in "the password is Vault managed", unless a phrase is expected.
        words = lowered if _is_called_a_phrase(word) else text
        phrase = _PHRASE.match(words, start) if is_marked and not is_quoted and word["password"] else None
        if groups := (word["secret"] or word["key"]) and _KEY_IN_GROUPS.match(lowered, start):
            yield groups.span()
        elif phrase and _is_passphrase(phrase[0], is_called_one=_is_called_a_phrase(word)):
            yield phrase.span()
        elif _is_secret(word, value, is_stated=is_stated, is_quoted=is_quoted) or (
            is_stated
            and word["password"]
            and not word[0].endswith(("ds", "mnemonic"))
            and _is_lone_word(text, start, value)
        ):
            yield start, values.end_of(text, start, value)


def _after_user(text: str, lowered: str, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Find the second half of "log in as bo/X" and of "user bo, pass X"."""
    follows_user = word[0] == "pass" and _USER_THEN_PASS.search(lowered, max(word.start() - _REACH, 0), word.start())
    if word["login"] and (user := (_TIE_AFTER if follows_user else _USER).match(lowered, word.end())):
        start, value, _ = values.read(text, user.end())
        is_plain = any(mark in value for mark in "/.:") or values.is_placeholder(value) or values.is_code(value)
        if len(value) >= 6 and values.is_unlike_a_word(value) and not is_plain:
            yield start, start + len(value)


def _before(text: str, lowered: str, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Find a value that comes first: "X is the password"."""
    if (
        _ENDS_NOUN.match(lowered, word.end())
        and (tie := _TIE_BEFORE.search(lowered, max(word.start() - 60, 0), word.start()))
        and (before := _VALUE_BEFORE.search(text, max(tie.start() - 102, 0), tie.start()))
    ):
        start, value, is_quoted = values.read(text, before.start())
        if _is_secret(word, value, is_stated=not tie[0].endswith("for "), is_quoted=is_quoted):
            yield start, start + len(value)


def _typed(text: str, lowered: str, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Find what someone is told to type: "enter 'X' at the password prompt"."""
    if word["password"] and (verb := _TYPED.search(lowered, max(word.start() - 60, 0), word.end() + 30)):
        start, value, is_quoted = values.read(text, verb.end())
        is_order = verb.start() == 0 or lowered.endswith((", ", ". ", "\n", "then ", "and ", "just "), 0, verb.start())
        if is_order and _is_secret(word, value, is_stated=False, is_quoted=is_quoted):
            yield start, start + len(value)


def _is_secret(word: re.Match[str], value: str, *, is_stated: bool, is_quoted: bool) -> bool:
    """Judge a value that is tied to a telling word. `is_stated` means that a verb such as "is" ties them."""
    if values.is_placeholder(value) or values.is_location(value):
        return False
    if values.is_code(value) or values.is_name(value):
        is_phrase = _is_called_a_phrase(word) and value.islower()
        return is_phrase and _is_passphrase(re.sub("[._]", " ", value), is_called_one=False)
    match word.lastgroup:
        case "password":
            return _is_password(value, is_stated=is_stated, is_quoted=is_quoted)
        case "pin":
            is_verb = not is_stated and word[0] == "pin" and not value.isdigit()
            return not is_verb and (
                bool(_PIN.fullmatch(value)) or _is_password(value, is_stated=False, is_quoted=False)
            )
        case "key":
            # Most keys are those of maps and caches, so a plain "key" needs a value that is plainly generated.
            is_data = values.is_key_of_data(word.string[max(word.start() - 15, 0) : word.end()])
            return not is_data and (values.is_generated_key(value) or values.is_hex_key(value))
        case "login" if not word[0].startswith("cred"):
            return word[0] == "pass" and values.looks_like_a_password(value)
    if " " in value:
        return is_stated and "secret" in word[0] and _is_password(value, is_stated=False, is_quoted=True)
    is_issued = _ISSUED.fullmatch(value) is not None and values.is_opaque(value) and not _DESIGN_TOKEN.fullmatch(value)
    return is_issued and (is_stated or not _COMMIT_ID.fullmatch(value))


def _is_password(value: str, *, is_stated: bool, is_quoted: bool) -> bool:
    if " " in value:
        return values.is_passphrase(value) and (is_stated or value.count(" ") >= 2)
    if len(value) >= 5 and value[0] not in "([-|" and values.is_unlike_a_word(value):
        return is_stated or not _COMMIT_ID.fullmatch(value) or value.isdigit()
    if values.speaks_of_secrets(value):
        return False
    if value.count("-") >= 2 and _is_passphrase(value.replace("-", " "), is_called_one=is_stated):
        return is_stated or is_quoted or value.count("-") >= 3
    is_word = len(value) >= 6 and value.isalpha() and value.islower() and not _DESCRIPTION.fullmatch(value)
    return is_quoted and (is_stated or is_word)


def _is_called_a_phrase(word: re.Match[str]) -> bool:
    return word[0].endswith(("phrase", "mnemonic"))


def _is_lone_word(text: str, start: int, value: str) -> bool:
    """Tell "the password is swordfish." from a sentence that goes on to describe the password."""
    if not (len(value) >= 6 and value.isalpha()) or _DESCRIPTION.fullmatch(value) or values.speaks_of_secrets(value):
        return False
    is_plain = values.is_placeholder(value) or values.is_name(value)
    return not is_plain and (len(value) >= 16 or value.istitle() or bool(_CLAUSE_END.match(text, start + len(value))))


def _is_passphrase(phrase: str, *, is_called_one: bool) -> bool:
    """Tell unquoted words that are a password from prose, which has small words or opens with a description."""
    words = phrase.split()
    if len(words) < (3 if is_called_one else 4) or not _PHRASE.fullmatch(phrase.lower()):
        return False
    description = _VERB_OR_ADVERB if is_called_one else _DESCRIPTION
    is_prose = description.fullmatch(words[0]) or (values.is_placeholder(words[0]) and words[0] != "correct")
    return len(words) >= 12 or not (is_prose or values.speaks_of_secrets(phrase))


def _nearby(text: str, lowered: str, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Find values around a telling word that look like nothing but a secret, whatever the grammar."""
    if word["key"] or (word[0] in ("pin", "pass") and text[word.start() : word.end()].islower()):
        # These mostly mean something else.
        return
    first, last = max(word.start() - _REACH, 0), word.end() + _REACH
    for near in _NEARBY_PHRASE.finditer(text, first, last + 200) if word["password"] or word["login"] else ():
        span = near.span(near.lastgroup or 0)
        is_phrase = _is_passphrase(re.sub("[._-]", " ", text[slice(*span)]).lower(), is_called_one=False)
        if is_phrase and span[0] <= last and _belongs_to(word, text, lowered, span[0]):
            yield span
    for near in _NEARBY_VALUE.finditer(text, first, last + 200):
        start, value = near.start(), near[0].strip("*_").rstrip("?")
        if start > last:
            return
        start += near[0].find(value)
        fits_word = values.is_hex_key(value) if word["secret"] else values.looks_like_a_password(value)
        if (fits_word or values.is_generated_key(value)) and _belongs_to(word, text, lowered, start):
            yield start, start + len(value)


def _belongs_to(word: re.Match[str], text: str, lowered: str, start: int) -> bool:
    """Tell whether a value is in a telling word's sentence, and is not introduced as something else."""
    lead = max(start - 45, 0), start
    return not (
        _SENTENCE_BREAK.search(text, min(start, word.start()), max(start, word.start()))
        or _OTHER_THING.search(lowered, *lead)
        or _PATH_BEFORE.search(text, *lead)
    )
