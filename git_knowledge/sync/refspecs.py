"""The git settings by which a plain `git fetch` brings knowledge, and a plain `git log` shows it."""

from __future__ import annotations

from dataclasses import replace

from git_knowledge.session import Session
from git_knowledge.settings import REMOTE
from git_knowledge.store.store import NOTES_REF
from git_knowledge.sync.remotes import TRACKING, Remote, find_remote

_CHOICE = f"knowledge.{REMOTE.key}"
# An exact name would make `git log` warn until the ref exists.
_DISPLAY = ("notes.displayref", f"{NOTES_REF}*")


def missing_settings(session: Session, remote: Remote) -> list[tuple[str, str]]:
    wanted = [*((f"remote.{remote.name}.fetch", refspec) for refspec in remote.refspecs), _DISPLAY]
    return [(key, value) for key, value in wanted if value not in session.repo.config.get(key, ())]


def connect(session: Session, remote: str | None) -> None:
    """Makes a named remote the trusted one. With None, it only has `git log` show the notes."""
    repo = session.repo
    if remote is None:
        missing = [] if _DISPLAY[1] in repo.config.get(_DISPLAY[0], ()) else [_DISPLAY]
    else:
        chosen = replace(find_remote(session, remote), trusted=True)
        _remove_refspecs(session, keep=chosen.refspecs)
        missing = missing_settings(session, chosen)
        if repo.config.get(_CHOICE) != [chosen.name]:
            repo.set_config("--local", "--replace-all", _CHOICE, chosen.name)
    for key, value in missing:
        repo.set_config("--local", "--add", key.replace("displayref", "displayRef"), value)


def disconnect(session: Session) -> None:
    """Removes what `connect` added, and nothing else."""
    _remove_refspecs(session, keep=[])
    session.repo.unset_config("--local", *_DISPLAY)
    for value in session.repo.config.get(_CHOICE, ()):
        session.repo.unset_config("--local", _CHOICE, value)


def _remove_refspecs(session: Session, keep: list[str]) -> None:
    for key, values in list(session.repo.config.items()):
        for value in values if key.startswith("remote.") and key.endswith(".fetch") else ():
            destination = value.partition(":")[2]
            ours = destination.startswith(TRACKING[0]) or (
                destination.startswith(TRACKING[1]) and value.startswith(f"+{NOTES_REF}*:")
            )
            if ours and value not in keep:
                session.repo.unset_config("--local", key, value)
