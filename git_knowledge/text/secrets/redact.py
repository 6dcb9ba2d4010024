"""Keep secrets out: redact their values in text, and name the paths that are never read.

The modules beside this one find the values. docs/secrets.md says what they cover.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from git_knowledge.text.patterns import lazy_pattern

REDACTED = "[redacted]"

_MOST_PASSES = 8
# Most tags look like this: too short for a token, and with no room for a name beside a value.
_PLAIN_WORDS = lazy_pattern(r"[a-z-]{0,17}")
_ESCAPE = lazy_pattern(r"""\\\\*+([nrt"'/]|u(?!00[01])[0-9a-fA-F]{4})?""")
_ESCAPED_WHITESPACE = {"n": "\n", "r": "\r", "t": "\t"}
_URL_PASSWORD = lazy_pattern(r"://[^\s:/]{0,200}+:([^\s@]{1,200}+)@")
_LINE_CONTENT = lazy_pattern(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")

_SECRET_FILE = lazy_pattern(
    r"""(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_[\w-]+)?|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd
    |\.git-credentials|\.dockercfg|\.s3cfg|\.vault-token|\.dev\.vars|kubeconfig|credentials
    |\.?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties)
    |(?:service[-_]account|client_secret)[\w.-]*\.json)$""",
    re.VERBOSE,
)
_OFF_LIMITS_ENDINGS = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab"),
    *(".tfvars", ".tfvars.json", ".tfstate", ".tfstate.backup"),
    *(".min.js", ".min.css", ".js.map", ".css.map", ".pyc", ".class", ".o"),
)
_OFF_LIMITS_FOLDER = lazy_pattern(
    r"""/(?:\.(?:git|env[^/]*|ssh|aws|gnupg|kube|secrets|venv|tox|nox|eggs|yarn|pnpm-store|gradle|terraform
                |next|nuxt|svelte-kit|turbo|parcel-cache|dart_tool|build|mypy_cache|pytest_cache|ruff_cache)
    |node_modules|bower_components|jspm_packages|site-packages|_?vendor|vendored|third[-_]?party|__pycache__
    |_build|_site|htmlcov|[^/]*\.egg-info)(?=/)""",
    re.VERBOSE,
)
# These names mean generated files, except below a folder of source code, where they are ordinary packages.
_OUTPUT_FOLDERS = frozenset({"build", "dist", "target", "out", "obj", "venv"})
_SOURCE_FOLDERS = frozenset({"src", "source", "lib", "internal", "pkg", "cmd", "test", "tests", "scripts"})
_NEVER_OUTPUT = (".go", ".rst")


class Redaction(NamedTuple):
    """Text without its secrets, and a readable name for each kind that was taken out."""

    text: str
    kinds: tuple[str, ...]


def redact(text: str) -> str:
    """Replace each secret value by "[redacted]". The number of lines stays, and a second pass finds nothing."""
    return redaction(text).text


def redaction(text: str) -> Redaction:
    kinds: dict[str, None] = {}
    # Taking one value out can bare another that was glued to it.
    for _ in range(_MOST_PASSES):
        secrets = _find_secrets(text)
        if not secrets:
            return Redaction(text, tuple(kinds))
        pieces = []
        done = 0
        for start, end, kind in secrets:
            kinds[kind] = None
            pieces += [text[done:start], _LINE_CONTENT.sub(REDACTED, text[start:end])]
            done = end
        text = "".join(pieces) + text[done:]
    # Only contrived text gets here. Giving all of it up keeps the time linear and lets nothing through.
    return Redaction(_LINE_CONTENT.sub(REDACTED, text), tuple(kinds))


def secret_values(text: str) -> set[str]:
    """What `redact` would take out."""
    return {text[start:end] for start, end, _ in _find_secrets(text)}


def unmistakable_parts(value: str) -> set[str]:
    """A secret and those of its parts that no harmless text would hold, by which to know it without its context.

    A password such as "postgres" has none, since the same word elsewhere most likely means something else.
    """
    from git_knowledge.text.secrets.values import is_unlike_a_word, looks_like_a_password

    parts = {part for part in re.findall(r"[A-Za-z0-9]+", value) if looks_like_a_password(part) or len(part) >= 20}
    for whole in (value, *_URL_PASSWORD.findall(value)):
        is_several_words = len(re.findall(r"[^\W_]+", whole)) >= 3
        if len(whole) >= 6 and (is_several_words or is_unlike_a_word(whole)):
            parts |= {whole, whole.rstrip("!") if is_unlike_a_word(whole.rstrip("!")) else whole}
    return parts


@lru_cache(maxsize=4096)
def is_off_limits(path: str) -> bool:
    """Tell whether a repository-relative POSIX path is a secret file, a dependency or build output."""
    if "/Pods/" in "/" + path:
        return True
    path = path.lower()
    *folders, name = path.split("/")
    if name.startswith(".env") or name == ".git" or name.endswith(_OFF_LIMITS_ENDINGS) or _SECRET_FILE.match(name):
        return True
    if _OFF_LIMITS_FOLDER.search("/" + path):
        return True
    for folder in folders:
        if folder in _SOURCE_FOLDERS:
            return False
        if folder in _OUTPUT_FOLDERS:
            return not name.endswith(_NEVER_OUTPUT)
    return False


def _find_secrets(text: str) -> list[tuple[int, int, str]]:
    """List the start, end and kind of each secret, in order, with overlapping ones joined."""
    if _PLAIN_WORDS.fullmatch(text):
        return []
    unescaped = _Unescaped(text)
    joined: list[tuple[int, int, str]] = []
    # The sort is stable, so of two secrets at one place the more specific names the kind.
    for start, end, kind in sorted(_all_found(unescaped.text), key=lambda secret: secret[0]):
        start, end = unescaped.original_offset(start), unescaped.original_offset(end)
        if joined and start < joined[-1][1]:
            start, earlier_end, kind = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end, kind))
    return joined


def _all_found(text: str) -> Iterator[tuple[int, int, str]]:
    lowered = text.lower()
    if len(lowered) != len(text):
        # A dotted capital I lowers to two characters, which would shift every later offset.
        lowered = text.replace("\u0130", "I").lower()
    for finder in _finders():
        for start, end, kind in finder(text, lowered):
            if REDACTED[:-1] not in text[start:end]:
                yield start, end, kind


@cache
def _finders() -> tuple[Callable[[str, str], Iterator[tuple[int, int, str]]], ...]:
    # Imported here so that commands which only read captures do not pay for building the tables.
    from git_knowledge.text.secrets import addresses, commands, contexts, formats, names, sentences

    return tuple(module.find for module in (formats, addresses, names, contexts, commands, sentences))


class _Unescaped:
    """Text with JSON escapes of any depth undone, and the way back to offsets in the original."""

    def __init__(self, original: str) -> None:
        self._offsets: list[int] = []
        self._dropped = [0]
        self.text = _ESCAPE.sub(self._undo, original) if "\\" in original else original

    def original_offset(self, offset: int) -> int:
        return offset + self._dropped[bisect_left(self._offsets, offset)]

    def _undo(self, escape: re.Match[str]) -> str:
        code = escape[1]
        if code is None:
            return escape[0]
        self._offsets.append(escape.start() - self._dropped[-1])
        self._dropped.append(self._dropped[-1] + len(escape[0]) - 1)
        if code.startswith("u"):
            return chr(int(code[1:], 16))
        return _ESCAPED_WHITESPACE.get(code, code)
