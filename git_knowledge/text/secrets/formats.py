"""Find secrets that their own shape gives away: vendors' tokens, random keys, password hashes and private keys."""

import re
from collections.abc import Iterator

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.secrets.values import Secret, is_plainly_random, is_random, looks_like_a_password

# Each pattern matches from the start of a word. Possessive repeats keep the matching linear.
_TOKENS = {
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{22,}+",
    "GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas|ft|agent)-[\w-]{16,}+(?:\.\w{2}\.\w++)?",
    "AWS key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}+",
    "Google key": r"AIza[\w-]{30,}+|GOCSPX-[\w-]{20,}+|ya29\.[\w.-]{20,}+|1//0[\w-]{30,}+",
    "Azure secret": r"[\w~.-]{3}\dQ~[\w~.-]{30,}+",
    "Slack token": r"xox[abcdeoprs]-\d[\w-]{9,}+|xapp-\d-[\w-]{10,}+",
    "Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}+|whsec_[A-Za-z0-9+/=]{20,}+",
    "Anthropic key": r"sk-ant-[\w-]{20,}+",
    "OpenAI key": r"sk-(?:proj|svcacct|admin)-[\w-]{20,}+|sk-[A-Za-z0-9]{20,}+",
    "Hugging Face token": r"hf_[A-Za-z0-9]{30,}+",
    "npm token": r"npm_[A-Za-z0-9]{30,}+",
    "PyPI token": r"pypi-Ag[\w-]{30,}+",
    "Docker token": r"dckr_(?:pat|oat)_[\w-]{20,}+",
    "SendGrid key": r"SG\.[\w-]{16,}+\.[\w-]{16,}+",
    "Twilio key": r"SK[0-9a-f]{32,}+",
    "Mailgun key": r"key-[0-9a-f]{32}\b",
    "Mailchimp key": r"[0-9a-f]{32}-us\d{1,2}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}+",
    "DigitalOcean token": r"do[opr]_v1_[0-9a-f]{40,}+",
    "Vault token": r"hv[sbr]\.[\w-]{24,}+",
    "Terraform token": r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}+",
    "Atlassian token": r"AT[AC]TT3[\w=-]{30,}+",
    "Telegram token": r"(?:bot)?\d{8,10}:AA[\w-]{30,}+",
    "Discord token": r"[MNO][A-Za-z0-9]{23,27}\.[\w-]{6}\.[\w-]{27,}+",
    "API key": (
        r"(?:gsk_|xai-|pplx-|r8_|sk_|lin_api_|ntn_|secret_|sbp_|sb_secret_|glsa_|glc_|sntry[su]_|nfp_|rubygems_"
        r"|sq0(?:atp|csp)-|dp\.(?:pt|st|sa)\.|pscale_(?:tkn|pw)_|figd_|lsv2_(?:pt|sk)_|tskey-(?:auth|api|client)-"
        r"|AKCp|sk-)(?=[A-Za-z_-]{0,40}\d)(?=[\w-]{0,40}?[A-Za-z0-9]{20})[\w-]{24,}+={0,2}|"
        # Most other vendors write a short prefix before hex digits. Hashes have no such prefix, or are named by it.
        r"(?!(?:sha|md|git|rev|commit|hash|id|req|evt|msg|txn|run|job|trace|user)[\d_-])"
        r"(?:[a-z][a-z\d]{1,7}_(?:[a-z\d]{2,4}_)?|dapi|pul-|sk-(?:or-v1-)?)"
        r"[0-9a-f]{32,}+(?:_[0-9a-f]++)?(?![\w/]|\.\w)|(?:PMAK|NRAK)-[\w-]{24,}+"
    ),
    "JWT": r"eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]++){0,3}",
    "password hash": r"\$(?:2[abxy]\$\d\d|argon2(?:id|i|d)|apr1|[156y])\$(?>(?:[\w./+$=]|,(?=[tp]=)){22,})",
    "private key": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}+|LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}+={0,2}",
}
_TOKEN_KINDS = tuple(_TOKENS)
_TOKEN = lazy_pattern("|".join(f"({pattern})" for pattern in _TOKENS.values()), re.ASCII)
_WORD_START = lazy_pattern(r"(?:(?<![A-Za-z0-9])|(?<=%[23][0-9A-F])|(?<=\dm))(?=[\w$])", re.ASCII)
# Only long words can hold a token, and ordinary text has few, so the table is tried nowhere else.
_SHORTEST_TOKEN = 16
_LONG_WORD = lazy_pattern(rf"[\w$.~:/+=,%-]{{{_SHORTEST_TOKEN},}}+", re.ASCII)
_PLAIN_NAME = lazy_pattern(r"(?>(?:[A-Z]?[a-z]{2,12}+(?![a-z])|[\W_])+)", re.ASCII)
_MASKED = lazy_pattern(r"[xX]{8}|EXAMPLE|(?i:your[-_]|[-_]here$|placeholder)")
# A JWT's head with no dot after it is read to its end and then fails, once for each start within it.
_MOST_STARTS_IN_ONE_NAME = 16
_NAME = lazy_pattern(r"[\w$%-]++", re.ASCII)

_POSSIBLE_KEY = lazy_pattern(r"(?<![\w+/.%$\\-])[\w+/.-]{16,200}+={0,2}(?![\w+/(@-])", re.ASCII)
# Random text that is no secret: digests, public keys, ids, encoded files and parts of links.
_PUBLIC_LEAD = lazy_pattern(
    r"""(?:(?:sha-?\d*|md5|\bh1|hash|digest|sum|integrity|etag|fingerprint|nonce|cursor|base64|(?:\b|_)id|(?-i:Id)
    |pub(?:lic|lishable)?[ _-]?key|site[ _-]?key|ssh-\w{3,7}|nistp\d+)(?:[ ]is)?["'`]?[ :=,(]{1,3}["'`<]?
    |https?:|https?://\S*[^\s=]|[A-Za-z0-9+/]{40}[\s"'\\+b,]+)\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_PUBLIC_VALUE = lazy_pattern(r"sha\d|pk_|cs_|_Z|Qm|AAAA|MII|(?!sk)[a-z]{2,5}_[A-Za-z0-9]{1,27}$")
# A word dressed up with both a digit and a symbol, as password rules ask.
_DRESSED_WORD = lazy_pattern(
    r"""[("'`]?(?=[^\d]*\d)(?=.*[a-z]{2})(?P<value>(?=\w*[!@#$%^&*])[A-Z][a-z\d][A-Za-z\d!@#$%^&*_-]{6,30}+)["'`).,;]{0,3}"""
)
_SYMBOL = lazy_pattern(r"[!@#$%^&*](?<=[a-z\d].)\S*+")

_ARMOUR = lazy_pattern(r"---- ?(BEGIN|END) ([A-Z0-9 ]{3,40}+)-{4,5}")
# What may stand between two lines of a key: line ends, comment and diff marks, quotes and concatenation.
_KEY_LINE = lazy_pattern(
    r"""[\s"'`,#*>\\;-]*+(?:(?://|\+)[\s"'#]++){0,3}
    (?:(?P<header>(?:Proc-Type|DEK-Info|Version|Comment):[^\r\n]{0,100})|(?P<data>[A-Za-z0-9+/=]++))""",
    re.VERBOSE,
)
_BASE64 = lazy_pattern(r"[A-Za-z0-9+/]{40,}+={0,2}")
# How PKCS#1, PKCS#8, SEC1 and OpenSSH keys begin, in base64.
_KEY_START = lazy_pattern(r"[+]?(?:MII...IBA[AD]|MH[cQ]CAQEE|MIG[HkE]AgE|MC4CAQAw|b3BlbnNzaC1rZXktdjE)")
_KEY_LINE_WIDTHS = (64, 70)
_LINE_OPENING = lazy_pattern(r"""(?:^|[\r\n])[ \t"'#*>/+-]*\Z""")
_LINE_CLOSING = lazy_pattern(r"""[ \t"',+\\;]{0,8}(?:[\r\n]|\Z)""")


def find(text: str, lowered: str) -> Iterator[Secret]:
    """Find the tokens and private keys in a text."""
    long_words = list(_long_words(text))
    for word in long_words:
        yield from _tokens(text, word.start(), word.end())
    yield from _dressed_words(text)
    if "private key" in lowered:
        yield from _armoured_keys(text)
    if long_words:
        yield from _key_bodies(text)
    for word in long_words:
        if not word[0].islower():
            yield from _random_keys(text, word.start(), word.end())


def _long_words(text: str) -> Iterator[re.Match[str]]:
    """Find the words that could hold a key. Splitting first is several times faster than searching the whole text."""
    end = 0
    for piece in [piece for piece in text.split() if len(piece) >= _SHORTEST_TOKEN]:
        start = text.find(piece, end)
        end = start + len(piece)
        yield from (word for word in _LONG_WORD.finditer(text, start, end) if not _PLAIN_NAME.fullmatch(word[0]))


def _tokens(text: str, start: int, end: int) -> Iterator[Secret]:
    done = start
    for name in _NAME.finditer(text, start, end):
        starts = _WORD_START.finditer(text, name.start(), name.end())
        for _, word_start in zip(range(_MOST_STARTS_IN_ONE_NAME), starts, strict=False):
            if word_start.start() >= done and (token := _TOKEN.match(text, word_start.start())):
                done = token.end()
                if token.lastindex and not _MASKED.search(token[0]):
                    yield token.start(), token.end(), _TOKEN_KINDS[token.lastindex - 1]


def _random_keys(text: str, start: int, end: int) -> Iterator[Secret]:
    """Find generated text of any vendor, unless what leads up to it shows that it is public."""
    for run in _POSSIBLE_KEY.finditer(text, start, end + 1):
        key = run[0].rstrip(".")
        if not is_plainly_random(key) or _PUBLIC_VALUE.match(key) or _MASKED.search(key):
            continue
        # A whole line of base64 belongs to a file, which `_key_bodies` judges.
        is_block = len(key) >= 60 and _fills_line(text, *run.span())
        if not is_block and not _PUBLIC_LEAD.search(text, max(run.start() - 100, 0), run.start()):
            yield run.start(), run.start() + len(key), "API key"


def _dressed_words(text: str) -> Iterator[Secret]:
    """Find words such as `Plum!Harbor42`, which are passwords wherever they stand."""
    for symbol in _SYMBOL.finditer(text):
        before = text[max(symbol.start() - 32, 0) : symbol.start()].split()[-1]
        word = _DRESSED_WORD.fullmatch(text, symbol.start() - len(before), min(symbol.end(), symbol.start() + 40))
        if word and looks_like_a_password(word["value"].rstrip("*")):
            yield *word.span("value"), "password"


def _armoured_keys(text: str) -> Iterator[Secret]:
    """Find each key that follows its BEGIN line, even when cut short. A BEGIN line named in a sentence stays."""
    for armour in _ARMOUR.finditer(text):
        if "PRIVATE KEY" not in armour[2]:
            continue
        body = list(_lines_of_key(text, armour.end())) if armour[1] == "BEGIN" else []
        start = armour.start() - text.endswith("-", 0, armour.start())
        follows_key = armour[1] == "END" and _BASE64.search(text, max(start - 200, 0), start)
        if body or follows_key or _fills_line(text, start, armour.end()):
            yield start, armour.end(), "private key"
        yield from body


def _lines_of_key(text: str, position: int) -> Iterator[Secret]:
    """Follow a key's lines from a position, up to the first thing that is not one."""
    while line := _KEY_LINE.match(text, position):
        part = "header" if line["header"] else "data"
        start, position = line.span(part)
        data = line[part]
        is_last = not data.islower() and data != "END" and _LINE_CLOSING.match(text, position)
        is_long = len(data) >= 40 or (len(data) >= 16 and is_random(data))
        if not (part == "header" or is_long or is_last or data.startswith("MII") or data.endswith("=")):
            return
        # A leading plus may be a diff's mark, and one character of a key gives nothing away.
        if data != "+":
            yield start + data.startswith("+"), position, "private key"


def _key_bodies(text: str) -> Iterator[Secret]:
    """Find lines of a key whose BEGIN line is out of sight, passing over those of certificates and public keys."""
    done = 0
    for run in _BASE64.finditer(text):
        if run.start() < done or not (_KEY_START.match(run[0]) or _is_line_of_key(text, run)):
            continue
        lines = list(_lines_of_key(text, run.start()))
        done = lines[-1][1]
        armour = _ARMOUR.search(text, max(run.start() - 60, 0), run.start())
        if not (armour and armour[1] == "BEGIN" and "PRIVATE" not in armour[2] and not _KEY_START.match(run[0])):
            yield from lines


def _is_line_of_key(text: str, run: re.Match[str]) -> bool:
    data = run[0]
    if len(data) not in _KEY_LINE_WIDTHS and len(data.removeprefix("+")) not in _KEY_LINE_WIDTHS:
        return False
    is_mixed_case = not data.islower() and not data.isupper() and not data.isdigit()
    return is_mixed_case and is_random(data) and _fills_line(text, run.start(), run.end())


def _fills_line(text: str, start: int, end: int) -> bool:
    return bool(_LINE_OPENING.search(text[max(start - 40, 0) : start]) and _LINE_CLOSING.match(text, end))
