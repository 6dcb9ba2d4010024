"""Finds the forge, the repository, the token and the pull request, from flags, settings and CI's variables.

Nothing that a repository holds can name the address, and a remote's URL leads only to the two public forges.
"""

from __future__ import annotations

import json
import os
import re
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from git_knowledge.api import KnowledgeError, Project, UsageError, is_loopback
from git_knowledge_forge.forges import FORGES, Forge
from git_knowledge_forge.settings import API_URL

TOKEN_VARIABLE = "GIT_KNOWLEDGE_TOKEN"
_PUBLIC = {"github.com": ("github", "https://api.github.com"), "gitlab.com": ("gitlab", "https://gitlab.com/api/v4")}
_ENDINGS = {"/api/v1": "gitea", "/api/v3": "github", "/api/v4": "gitlab", "//api.github.com": "github"}
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/]*@)?(?P<host>[^/:]+)(?::\d+/|[:/])/?(?P<path>.+?)(?:\.git)?/?")
_REPOSITORY = re.compile(r"(?!.*(^|/)\.\.?(/|$))[\w.+-]+(/[\w.+-]+)+", re.ASCII)


class Place(NamedTuple):
    """Any part may be unknown."""

    forge: str = ""
    address: str = ""
    repository: str = ""


def find_place(project: Project, args: Namespace) -> Place:
    known = _from_ci() or _from_remote(project.remote_url() or "")
    given = args.api_url or project.setting(API_URL)
    if not given and args.forge and known.forge and FORGES[args.forge] is not FORGES[known.forge]:
        raise UsageError(f"the forge here is {known.forge}, not {args.forge}", "give the other's with --api-url")
    address = _checked(given or known.address)
    forge = args.forge or _kind_at(address) or (known.forge if address == known.address else "")
    if not forge:
        raise UsageError(f"cannot tell which forge is at {address}", "name it with --forge")
    repository = args.repo or known.repository
    if not _REPOSITORY.fullmatch(repository):
        cause = f"{args.repo} is not a repository's name" if args.repo else "cannot tell the repository"
        raise UsageError(cause, "give --repo OWNER/NAME")
    return Place(forge, address, repository)


def find_forge(project: Project, args: Namespace) -> Forge:
    place = find_place(project, args)
    kind = FORGES[place.forge]
    token = _token((TOKEN_VARIABLE, *kind.token_variables))
    if token and place.address.startswith("http:") and not is_loopback(place.address):
        project.console.warn(f"{place.address} is not encrypted, so others on the network can read the token")
    return kind(place.address, place.repository, token, project.console)


def find_number(args: Namespace) -> int:
    text = args.pr or os.environ.get("CI_MERGE_REQUEST_IID") or _number_in_event() or _number_in_ref()
    if not text:
        raise UsageError("cannot tell the pull request", "give --pr NUMBER")
    if not re.fullmatch("[1-9][0-9]{0,11}", text):
        raise UsageError(f"{text} is not the number of a pull request")
    return int(text)


def _from_ci() -> Place | None:
    variables = os.environ
    if variables.get("GITLAB_CI"):
        # A fork's pipeline runs in the fork, but the merge request is the target's.
        repository = variables.get("CI_MERGE_REQUEST_PROJECT_PATH") or variables.get("CI_PROJECT_PATH", "")
        return Place("gitlab", variables.get("CI_API_V4_URL", "").rstrip("/"), repository)
    # Gitea and Forgejo set GitHub's variables too.
    if address := variables.get("GITHUB_API_URL", "").rstrip("/"):
        return Place(_kind_at(address) or "github", address, variables.get("GITHUB_REPOSITORY", ""))
    return None


def _from_remote(url: str) -> Place:
    match = _REMOTE.fullmatch(url)
    return Place(*_PUBLIC.get(match["host"].lower(), ("", "")), match["path"]) if match else Place()


def _kind_at(address: str) -> str:
    return next((forge for ending, forge in _ENDINGS.items() if address.endswith(ending)), "")


def _checked(address: str) -> str:
    """The address is not repeated in these errors, since it may hold a password."""
    if not address:
        raise UsageError("cannot tell the address of the forge", f"give --api-url, or set {API_URL.key}")
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or re.search(r"[^!-~]|[@?#]", address):
        raise UsageError(
            "the address of the API must be a plain http or https URL, without credentials",
            f"write it like https://git.example.com/api/v1, and put the token in {TOKEN_VARIABLE}",
        )
    return address.rstrip("/")


def _token(variables: tuple[str, ...]) -> str:
    for name in variables:
        if token := os.environ.get(name, "").strip():
            if re.search("[^!-~]", token):
                raise KnowledgeError(f"{name} holds characters that no token has", "set it again")
            return token
    return ""


def _number_in_event() -> str:
    """From the webhook that started this run."""
    file = os.environ.get("GITHUB_EVENT_PATH") or os.environ.get("TRIGGER_PAYLOAD")
    if not file:
        return ""
    try:
        event = json.loads(Path(file).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        cause = f"cannot read the event that started this run, {file}: {error}"
        raise KnowledgeError(cause, "give --pr NUMBER") from None
    match event:
        case (
            {"pull_request": {"number": int(number)}}
            | {"issue": {"number": int(number), "pull_request": {}}}
            | {"merge_request": {"iid": int(number)}}
            | {"object_kind": "merge_request", "object_attributes": {"iid": int(number)}}
        ):
            return str(number)
    return ""


def _number_in_ref() -> str:
    match = re.fullmatch(r"refs/pull/(\d+)/\w+", os.environ.get("GITHUB_REF", ""))
    return match[1] if match else ""
