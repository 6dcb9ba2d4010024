"""What this clone remembers about asking. It is in the git directory, so hooks can write it, and holds no text."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

from git_knowledge.api import KnowledgeError, Project
from git_knowledge_nudge.config import parse_time, timestamp

_SCHEMA = """
CREATE TABLE IF NOT EXISTS prompts (capture TEXT, session TEXT, time TEXT, dismissed INTEGER);
CREATE TABLE IF NOT EXISTS sightings (place TEXT PRIMARY KEY, category TEXT);
"""


class Prompt(NamedTuple):
    capture: str
    session: str


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def record_prompt(self, capture: str, session: str, *, dismissed: bool = False) -> None:
        self._database.execute("INSERT INTO prompts VALUES (?, ?, ?, ?)", (capture, session, timestamp(), dismissed))

    def record_sighting(self, place: str, category: str) -> None:
        """Reading the same place in a transcript again does not make it a second occurrence."""
        self._database.execute("INSERT OR IGNORE INTO sightings VALUES (?, ?)", (place, category))

    def prompts(self) -> list[Prompt]:
        """The latest first."""
        rows = self._database.execute("SELECT capture, session FROM prompts ORDER BY rowid DESC")
        return [Prompt(*row) for row in rows]

    def last_prompt(self) -> datetime | None:
        return parse_time(self._database.execute("SELECT max(time) FROM prompts").fetchone()[0])

    def dismissals(self, session: str | None = None) -> int:
        query = "SELECT count(*) FROM prompts WHERE dismissed AND session = coalesce(?, session)"
        return int(self._database.execute(query, (session,)).fetchone()[0])

    def sightings(self, category: str) -> int:
        query = "SELECT count(*) FROM sightings WHERE category = ?"
        return int(self._database.execute(query, (category,)).fetchone()[0])

    def forget_prompts(self) -> None:
        self._database.execute("DELETE FROM prompts")


@contextmanager
def open_ledger(project: Project) -> Iterator[Ledger]:
    """One transaction, so that two agents which stop at the same moment do not both show a nudge."""
    path = project.state_folder("nudge") / "ledger.sqlite"
    # If this fails, so does the connection, which names the file.
    with suppress(OSError):
        os.makedirs(path.parent, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
            yield Ledger(database)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise KnowledgeError(f"cannot use {path}: {error}", "it is safe to delete") from None
