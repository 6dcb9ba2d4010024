"""Brings a remote's record and notes into our tracking refs, for a pull or before a push."""

from __future__ import annotations

from git_knowledge.files.disk import replace_file
from git_knowledge.git.transport import RemoteError, Transport
from git_knowledge.session.remotes import Remote, fetched_marker
from git_knowledge.session.session import Session


def fetch(session: Session, remote: Remote, transport: Transport) -> None:
    try:
        transport.fetch(remote.refspecs)
    except RemoteError as error:
        # Another fetch in this clone was moving the same tracking refs.
        if "lock" not in str(error):
            raise
        transport.fetch(remote.refspecs)
    if remote.trusted:
        replace_file(fetched_marker(session), b"")


def drop_tracking(session: Session, remote: Remote) -> None:
    """Deletes what was fetched from a remote that is not trusted."""
    session.repo.delete_refs(*(refspec.partition(":")[2] for refspec in remote.refspecs))
