"""The output plugins: which there are, which are used by default, and what their files hold."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError, did_you_mean
from git_knowledge.files.views import Files
from git_knowledge.model.captures import Capture
from git_knowledge.model.contracts import Holding, Output
from git_knowledge.session.settings import OUTPUTS
from git_knowledge.text.keys import statement_key

if TYPE_CHECKING:
    from git_knowledge.session.session import Session

#: Stands for no output at all, wherever outputs are named.
NONE = "none"


def import_option(plugin: str) -> str:
    """The option of an approval that says which unmarked holding a capture was imported from."""
    return f"{plugin}.imported"


def locator(holding: Holding) -> str:
    return f"{holding.path}#{holding.name}" if holding.name else holding.path


def hint_at_output(typed: str, known: Collection[str]) -> str:
    return did_you_mean(typed, known) or f"there are: {', '.join(known)}"


class Outputs:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.declared: dict[str, Output] = session.plugins.call_all("knowledge_output", project=session.project)
        #: The plugins that could not read one of their files, and so cannot tell what is missing from them.
        self.half_read: set[str] = set()
        self.own_paths = tuple(path for output in self.declared.values() for path in output.paths)

    def defaults(self) -> list[str]:
        if configured := self._session.settings.get(OUTPUTS):
            return [name for name in configured if name != NONE]
        return [name for name, output in self.declared.items() if output.default]

    def require(self, names: Collection[str]) -> None:
        if NONE in names and len(set(names)) > 1:
            raise KnowledgeError(f"{NONE} means no output, so it does not go with others")
        for name in (name for name in names if name != NONE):
            if broken := self._session.plugins.broken.get(name):
                raise broken
            if name not in self.declared:
                raise KnowledgeError(f"there is no output plugin named {name}", hint_at_output(name, self.declared))

    def can_write(self, name: str) -> bool:
        """Whether the plugin is here. It warns if not."""
        if name not in self.declared:
            self._session.console.warn(f"the {name} plugin is not available here, so nothing is written with it")
        return name in self.declared

    def accepts(self, name: str, capture: Capture) -> bool:
        """Whether a plugin takes a capture. True if it is not installed here, since a teammate may have it."""
        return name not in self.declared or self.declared[name].accepts(capture)

    def holdings(self, name: str, files: Files, *, of: Sequence[Capture] | None = None) -> list[Holding]:
        """What a plugin's files hold, or at least all that may be `of` some captures. Unreadable ones get a warning."""
        from git_knowledge.session.documents import Documents

        found = self._session.plugins.call(name, "knowledge_holdings", project=self._session.project, files=files) or ()
        if of is not None and isinstance(found, Documents):
            imported = any(import_option(name) in item.options for item in of)
            found = [*found.marked({*(item.id for item in of), *[None] * imported}), *found.skipped]
        found = list(found)
        for skip in (item for item in found if not isinstance(item, Holding)):
            self.half_read.add(name)
            self._session.console.warn(f"{name}: {skip.detail or skip.reason}")
        return [item for item in found if isinstance(item, Holding)]


def link(name: str, holdings: Sequence[Holding], captures: Iterable[Capture]) -> dict[str, Holding]:
    """The holding of each capture that has one: by its marker, by where it was imported from, or by its words."""
    marked = {holding.capture: holding for holding in reversed(holdings) if holding.capture}
    unmarked = {locator(holding): holding for holding in holdings if not holding.capture}
    found: dict[str, Holding] = {}
    displaced = {}
    for capture in captures:
        source = capture.options.get(import_option(name), "")
        if holding := marked.get(capture.id) or unmarked.pop(source, None):
            found[capture.id] = holding
        elif source:
            displaced[capture.id] = statement_key(capture.statement)
    # An imported file has no marker, so after a rename only its words are left to know it by.
    by_words = {statement_key(holding.statement): holding for holding in unmarked.values()} if displaced else {}
    return found | {key: by_words.pop(words) for key, words in displaced.items() if words in by_words}
