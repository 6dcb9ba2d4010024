"""Checks what surrounds the store: settings, plugins, refspecs and unpublished work."""

from __future__ import annotations

from collections.abc import Iterator

from git_knowledge.errors import KnowledgeError
from git_knowledge.model.contracts import Finding
from git_knowledge.session.outputs import NONE
from git_knowledge.session.plugins import describe
from git_knowledge.session.remotes import displacement, find_remote, has_remote
from git_knowledge.session.session import Session
from git_knowledge.session.settings import OUTPUTS, REMOTE, TEAM_FILE
from git_knowledge.sharing.sync.merge import has_wrong_push, wrong_push
from git_knowledge.sharing.sync.outgoing import unpublished
from git_knowledge.sharing.sync.refspecs import missing_settings
from git_knowledge.text.plain import count

_INIT = "git knowledge init"


def check_settings(session: Session) -> Iterator[Finding]:
    known = session.known_settings()
    for problem in session.settings.ignored(known):
        yield Finding(problem=problem, fix=f"$EDITOR {TEAM_FILE}", serious=False)
    for key, setting in known.items():
        try:
            session.settings.get(setting)
        except KnowledgeError as error:
            own = " --local" if f"knowledge.{key}" in session.repo.config else ""
            yield Finding(problem=str(error), fix=f"git knowledge config{own} --unset {key}")


def check_plugins(session: Session) -> Iterator[Finding]:
    for name, crash in session.plugins.broken.items():
        yield Finding(problem=str(crash), fix=_disable(name))
    for name in session.settings.get(OUTPUTS):
        if name not in (NONE, *session.outputs.declared):
            yield Finding(problem=f"the output {name} is not installed", fix="git knowledge config --unset outputs")
    for name in session.plugins.offering("knowledge_checks"):
        try:
            yield from session.plugins.call(name, "knowledge_checks", project=session.project) or ()
        except KnowledgeError as error:
            yield Finding(problem=describe(name, error), fix=_disable(name))


def _disable(name: str) -> str:
    return f"git knowledge config --local disabled-plugins {name}"


def check_remote(session: Session) -> Iterator[Finding]:
    """Checks the remote's setup by what the last fetch saw, without contacting it."""
    chosen = session.settings.get(REMOTE)
    if not has_remote(session):
        if chosen:
            yield Finding(problem=f"the remote chosen at init, {chosen}, no longer exists", fix=f"{_INIT} REMOTE")
        return
    remote = find_remote(session)
    if remote.displaced:
        yield Finding(problem=displacement(remote), fix=_INIT)
        return
    if has_wrong_push(session, remote):
        yield Finding(problem=wrong_push(remote), fix="git knowledge doctor --repair")
    if missing := missing_settings(session, remote):
        lacks = (
            "`git fetch` does not bring knowledge" if key.endswith(".fetch") else "`git log` does not show knowledge"
            for key, _ in missing
        )
        yield Finding(problem=", and ".join(dict.fromkeys(lacks)), fix=_INIT, serious=bool(chosen))
    for direction in ("fetch", "push"):
        key = f"remote.{remote.given}.{direction}"
        for refspec in filter(_is_hazard, session.repo.config.get(key, ())):
            harm = "can overwrite your knowledge" if direction == "fetch" else "publishes unpushed branches' knowledge"
            yield Finding(
                problem=f"{key} = {refspec} {harm}", fix=f"git config --fixed-value --unset {key} '{refspec}'"
            )
    if news := unpublished(session, remote).news:
        problem = f"{count(len(news), 'capture')} not yet published to {remote.given}"
        yield Finding(problem=problem, fix="git knowledge push", serious=False)


def _is_hazard(refspec: str) -> bool:
    """Whether it writes to a live ref of ours."""
    destination = refspec.removeprefix("+").rpartition(":")[2]
    return destination.startswith(("refs/knowledge/", "refs/notes/knowledge")) or destination == "refs/notes/*"
