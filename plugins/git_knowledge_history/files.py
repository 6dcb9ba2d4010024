"""Tells from a file's name what it is for and how its comments are written."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from git_knowledge.api import lazy_pattern


class Syntax(NamedTuple):
    """How a language marks its comments."""

    line: tuple[str, ...] = ()
    #: What opens and what closes a comment of several lines.
    blocks: tuple[tuple[str, str], ...] = ()
    docstrings: bool = False


class FileType(NamedTuple):
    #: "code", "test", "config", "document", "guide" (for contributors) or "decision" (an ADR or design paper).
    role: str
    #: None for prose.
    syntax: Syntax | None


_C_BLOCK = ("/*", "*/")
_XML_BLOCK = ("<!--", "-->")
_HASH = Syntax(("#",))
_SLASHES = Syntax(("//",), (_C_BLOCK,))
_CODE = {
    _SLASHES: "c h cc cpp cxx hh hpp hxx m mm cu java kt scala groovy go rs swift cs dart js jsx mjs cjs ts tsx mts cts"
    " zig proto sol scss less css glsl hlsl wgsl v sv d gleam prisma",
    _HASH: "rb rake pl pm t sh bash zsh fish r tcl awk cr nim jl gd graphql coffee",
    Syntax(("#",), docstrings=True): "py pyi pyx ex exs",
    Syntax(("#",), (("<#", "#>"),)): "ps1 psm1",
    Syntax(("//", "#"), (_C_BLOCK,)): "php",
    Syntax(("//",), (_C_BLOCK, _XML_BLOCK)): "vue svelte astro html htm",
    Syntax(("--",), (_C_BLOCK,)): "sql",
    Syntax(("--",), (("--[[", "]]"),)): "lua",
    Syntax(("--",), (("{-", "-}"),)): "hs elm purs adb ads vhd",
    Syntax(("//",), (("(*", "*)"),)): "ml mli fs fsi pas",
    Syntax((";",)): "el lisp clj cljs cljc scm rkt asm",
    Syntax(("%",)): "erl hrl",
    Syntax(("!",)): "f90 f95",
    Syntax(('" ',)): "vim",
    Syntax(("::", "REM ", "rem ")): "bat cmd",
}
_CONFIG = {
    _HASH: "yml yaml toml mk mak am cmake properties gemspec gn gni bazel dockerfile in service",
    Syntax(("#",), docstrings=True): "bzl",
    Syntax(("#", ";")): "ini cfg conf",
    Syntax(("#", "dnl ")): "ac m4",
    Syntax(("#", "//"), (_C_BLOCK,)): "tf hcl nix",
    _SLASHES: "gradle kts sbt jsonc json5 mod",
    Syntax((), (_XML_BLOCK,)): "xml csproj props targets plist",
}
_BY_EXTENSION = {
    extension: FileType(role, syntax)
    for role, table in (("code", _CODE), ("config", _CONFIG))
    for syntax, extensions in table.items()
    for extension in extensions.split()
}
_PROSE_EXTENSIONS = ("md", "mdx", "mdc", "markdown", "rst", "adoc", "asciidoc", "txt")
_HASH_CONFIG_NAME = lazy_pattern(
    r"(?:gnu)?makefile|(?:docker|container|just|rake|gem|pod|brew|vagrant|proc|caddy)file|cmakelists\.txt|meson\.build"
    r"|build$|workspace$|codeowners|kconfig|(?:requirements|constraints)[\w-]*\.txt|\.\w+(?:ignore|attributes|rc|config)$"
)
_SLASH_CONFIG_NAME = lazy_pattern(
    r"jenkinsfile|[tj]sconfig[\w.-]*\.json|devcontainer\.json|[\w.-]+\.config\.[cm]?[jt]s$"
)
_SCRIPT_FOLDER = lazy_pattern(r"(?:^|/)(?:bin|scripts?|tools|\.?ci|\.?hooks|\.githooks|\.husky)/")
_TEST = lazy_pattern(
    r"(?:^|[/_.-])(?:tests?|specs?|testing|e2e|t(?=/)|conftest)(?:[/_.-]|$)|[a-z]Tests?[./]|(?:^|/)Test[A-Z]"
)
_GUIDE = (
    r"contribut|hacking|develop|maintain|agents\.md|claude\.md|internals|style|guidelines|conventions|releas(?:ing|e\.)"
    r"|(?:^|/)\.(?:github|claude|cursor|agents)/|(?:^|/)dev/"
)
_DECISION = r"(?:^|[/_-])(?:adrs?|decisions?|rfcs?|design|architecture)(?:[/_.-]|$)"
_CHANGELOG = (
    r"(?:^|/)\.?(?:change[_-]?logs?|changes|changesets?|history|news|newsfragments|rel(?:ease)?[_ -]?notes?|releases"
    r"|what'?s[_-]?new|blog|_posts|announcements?)(?:[/._-]|$)|release[_-]notes|changelog|-changes\.md$"
)
_LANGUAGE = r"(?:ar|de|es|fa|fr|ja|ko|nl|pt|ru|tr|uk|vi|zh)(?:[_-](?:[a-z]{2}|han[st]))?"
_TRANSLATION = (
    rf"(?:^|/)(?:i18n/(?!en\b)|(?:docs?|content)/{_LANGUAGE}/)|\.{_LANGUAGE}\.\w+$|readme[_-]{_LANGUAGE}\.\w+$"
)
_NOT_OURS = lazy_pattern(
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|3rdparty|deps|generated|__generated__|testdata|(?:__)?fixtures(?:__)?"
    r"|(?:__)?snapshots(?:__)?|locales?|translations|licen[cs]es|issue_template|pull_request_template)/"
    r"|[._-](?:min|bundle|generated|gen|pb|pb2|pb2_grpc|designer)\.\w+$|[.-]lock\.(?:json|ya?ml|hcl)$"
    r"|(?:^|/)(?:zz_generated|gradlew|mvnw)"
    r"|(?:^|/)(?:[al]?gpl|apache|bsd|mit|mpl|ofl|unlicense)[\dv.-]*\.txt$"
    r"|(?:^|[/_-])(?:licen[cs]e|copying|notice|authors|thanks|code[_-]of[_-]conduct|pull_request_template)[\w-]*"
    r"(?:\.md|\.txt|\.rst)?$"
)
_GENERATED = (
    r"@generated|do not edit(?:[.!]|$| (?:this|it|by|manually|directly|-))|auto-?generated (?:by|file|from|code)"
    r"|(?:code|file) (?:is |was )?(?:auto\w{0,9}[ -]?)?generated (?:by|from|with|using)|generated automatically"
    r"|automatically generated"
)


@lru_cache(maxsize=4096)
def file_type(path: str) -> FileType | None:
    """How to read a file. None for changelogs, licences, vendored and generated files, and unknown languages."""
    lowered = path.lower()
    if _NOT_OURS.search(lowered):
        return None
    name = lowered.rpartition("/")[2]
    extension = name.rpartition(".")[2] if "." in name else ""
    known = _BY_EXTENSION.get(extension)
    if _SLASH_CONFIG_NAME.match(name):
        return FileType("config", _SLASHES)
    if known:
        return FileType("test", known.syntax) if known.role == "code" and _TEST.search(path) else known
    if extension not in ("md", "rst") and _HASH_CONFIG_NAME.match(name):
        return FileType("config", _HASH)
    if extension in _PROSE_EXTENSIONS or name in ("readme", "contributing", "hacking"):
        return _prose_type(lowered)
    return FileType("config", _HASH) if not extension and _SCRIPT_FOLDER.search(lowered) else None


def _prose_type(path: str) -> FileType | None:
    if re.search(_CHANGELOG, path) or (path.endswith(".txt") and _TEST.search(path)):
        return None
    if re.search(_DECISION, path):
        return FileType("decision", None)
    if re.search(_TRANSLATION, path):
        return None
    return FileType("guide" if re.search(_GUIDE, path) else "document", None)


def is_generated(text: str) -> bool:
    """Whether a comment at the top of a file, or of its patch, says that a program wrote it."""
    top = text[:1500].lower()
    if "generated" not in top and "do not edit" not in top:
        return False
    comments = (line for line in top.split("\n")[:12] if not line.lstrip("+- \t")[:1].isalpha())
    return any(re.search(_GENERATED, line.rstrip()) for line in comments)


def is_minified(text: str) -> bool:
    return len(text) > 5000 and len(text) > 500 * (text.count("\n") + 1)
