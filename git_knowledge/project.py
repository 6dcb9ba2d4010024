"""A repository and its knowledge, as plugins and other programs see them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from git_knowledge.errors import require_lists
from git_knowledge.files.views import CommittedFiles, Files
from git_knowledge.git import ranges
from git_knowledge.model.captures import Capture, Evidence, Wording
from git_knowledge.model.console import Console
from git_knowledge.model.verification import Verification
from git_knowledge.session.session import Session
from git_knowledge.session.settings import DEFAULT_BRANCH, Setting, Value
from git_knowledge.sharing.sync.catch_up import catch_up
from git_knowledge.store.catalog import Filter
from git_knowledge.store.paths import clone_path

if TYPE_CHECKING:
    from git_knowledge.capture.extraction.brief import Brief
    from git_knowledge.capture.transcripts.model import Conversation
    from git_knowledge.git.history import Commit
    from git_knowledge.git.trees import TreeEntry, TreeLister
    from git_knowledge.lookup.context import Briefing
    from git_knowledge.model.contracts import Cycle, Edit, Holding, Judgement, Outcome, Proposal, Refined, Skip, Source
    from git_knowledge.report.model import Report
    from git_knowledge.session.documents import Documents
    from git_knowledge.tracking.citations.verify import Verified


class Project:
    """A repository and its knowledge. Paths are relative to its top, and expected failures raise `KnowledgeError`."""

    # The methods import what they need when called, because every command that loads a plugin imports this module.
    def __init__(self, session: Session) -> None:
        self._session = session
        self._repo = session.repo
        self.console: Console = session.console
        #: The top of the working tree, or None in a bare repository.
        self.root: Path | None = Path(session.repo.root) if session.repo.root else None

    # Surroundings

    @property
    def dry_run(self) -> bool:
        """Whether the user asked for nothing to be written. The methods here then only try their changes."""
        return self._session.dry_run

    @property
    def own_paths(self) -> tuple[str, ...]:
        """The files and folders that output plugins fill, as prefixes of paths."""
        return self._session.outputs.own_paths

    def setting(self, setting: Setting[Value]) -> Value:
        """Returns a setting's value: from git config, else from the team's file, else its default."""
        return self._session.settings.get(setting)

    def is_set(self, setting: Setting[Value]) -> bool:
        """Whether the user or the team has given a setting a value."""
        return self._session.settings.lookup(setting)[1] != "default"

    def configure(self, setting: Setting[Value], value: Value) -> None:
        """Keeps the user's answer to a question of `init` in this clone's git config, until `deinit`."""
        from git_knowledge.session.answers import keep_answer

        keep_answer(self._repo, setting.key, value)

    @property
    def edits_unasked(self) -> bool:
        """Whether the user has agreed to `Source.llm` without `--llm`. What a hook runs must not go by this."""
        from git_knowledge.capture.extraction.cards import edits_unasked

        return edits_unasked(self._session)

    def state_folder(self, plugin: str) -> Path:
        """Returns a plugin's folder for caches and private state, in the git directory. It may not exist yet."""
        return Path(clone_path(self._repo, "plugins", plugin))

    def path(self, typed: str) -> str:
        """Makes a path that the user typed relative to the top. It starts with ".." if it is outside."""
        return self._repo.from_top(typed)

    def refresh(self) -> None:
        """Makes a long-running program see what others have committed, configured or approved since."""
        self._session.reset()
        catch_up(self._session)

    def skip_undo(self) -> None:
        """Keeps what follows out of `undo`'s reach. A command that a hook or an agent runs calls this first."""
        self._session.stop_journalling()

    # Git

    def files(self, revision: str | None = None) -> Files:
        """Returns a view of the working tree (HEAD in a bare repository), or of a revision."""
        if not revision:
            return self._session.files()
        return CommittedFiles(self._repo, self._repo.commit(revision), self._lister)

    @cached_property
    def _lister(self) -> TreeLister:
        from git_knowledge.git.trees import TreeLister

        return TreeLister(self._repo.git)

    def documents(
        self,
        plugin: str,
        files: Files,
        folders: Sequence[str],
        read: Callable[[str], Holding | Skip | None],
        *,
        skipped: Iterable[Skip] = (),
    ) -> Documents:
        """Returns an answer for `knowledge_holdings`, where each file below some folders holds one piece or none.

        `folders` are real paths. `read` is given a file's path, and must go by that file alone: what it says is
        remembered until the file changes. `skipped` is what else could not be read.
        """
        from git_knowledge.session.documents import Documents

        return Documents(self._session, plugin, files, folders, read, skipped)

    def resolve(self, revision: str) -> str | None:
        """Returns the full id of the commit that a revision names, or None."""
        return self._repo.resolve(revision)

    def branch(self) -> str | None:
        """Returns the name of the current branch, or None if HEAD is detached."""
        return self._repo.branch()

    def default_branch(self) -> str:
        """Returns the full name of the default branch's remote-tracking ref or, without one, of the branch."""
        _, refs = ranges.default_branch(self._repo, self._session.remote, self.setting(DEFAULT_BRANCH))
        return ranges.shared_ref(refs)

    def remote_url(self) -> str | None:
        """Returns the URL of the remote that knowledge is shared through, or None."""
        return self._repo.config.get(f"remote.{self._session.remote}.url", [None])[0]

    def revisions(self, *revisions: str, merges: bool = False, since: str = "") -> list[str]:
        """Lists the ids of a range's commits, oldest first. `since` is any date that git takes."""
        return ranges.list_commits(self._repo, revisions, merges=merges, since=since)

    def commits(self, ids: Sequence[str], *, patches: bool = True) -> Iterator[Commit]:
        """Reads the commits with these full ids, one at a time and in this order, and shows progress."""
        from git_knowledge.git.history import read_commits

        queue = self._session.commit_queue
        commits = queue.read(ids) if queue and patches else read_commits(self._repo.git, ids, patches=patches)
        return self.console.progress(commits, "Reading commits", len(ids))

    def tree(self, revision: str, paths: Sequence[str] = ()) -> list[TreeEntry]:
        """Lists the regular files of a commit, or those of them in `paths`."""
        from git_knowledge.git.trees import regular_files

        require_lists(paths=paths)
        return regular_files(self._repo, self._repo.commit(revision), paths)

    def blob(self, name: str) -> bytes | None:
        """Reads a file's content, by its id or as `REVISION:PATH`. Returns None if there is none."""
        return self._repo.blob(name)

    def blobs(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """Reads many files' contents by id, one at a time and in this order."""
        return self._repo.blobs(ids)

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Returns those of the paths that git ignores."""
        require_lists(paths=paths)
        return self._repo.ignored(paths)

    # Reading knowledge

    def capture(self, name: str, *, for_agents: bool = False, revision: str | None = None) -> Capture:
        """Returns the capture with this id or unique prefix, at HEAD or a revision. `for_agents` is as in `Filter`."""
        catalog = self._session.catalog_at(revision)
        return (catalog.for_agents if for_agents else catalog).get(name)

    def captures(self, wanted: Filter | None = None, *, limit: int | None = None) -> list[Capture]:
        """Lists the captures that pass a filter: the newest batch first, and within it the best first."""
        from git_knowledge.lookup.moves import following_moves

        return self._session.catalog.select(following_moves(self._session, wanted or Filter()), limit)

    def search(self, text: str, wanted: Filter | None = None, *, limit: int | None = 20) -> list[Capture]:
        """Finds the captures that match some words, the most relevant first."""
        from git_knowledge.lookup.moves import following_moves
        from git_knowledge.lookup.search import search

        return search(self._session, text, following_moves(self._session, wanted or Filter()), limit).captures

    def why(
        self, path: str, line: int | tuple[int, int] | None = None, wanted: Filter | None = None
    ) -> list[Verification]:
        """Returns the captures about a file, a folder, a line or a first and last line, nearest first."""
        from git_knowledge.lookup.candidates import inside
        from git_knowledge.lookup.places import Place
        from git_knowledge.lookup.why import why

        spans = () if not line else ((line, line),) if isinstance(line, int) else ((min(line), max(line)),)
        return list(map(_public, why(self._session, Place(inside(path), spans), wanted)))

    def context(
        self, paths: Sequence[str] = (), *, budget: int = 800, only: Collection[str] | None = None, task: str = ""
    ) -> Briefing:
        """Briefs an agent on some paths and a task, within a budget of tokens. `only` restricts it to some ids.

        A path may end in `:LINE`, `:FIRST-LAST` or `:FUNCTION`, as the working tree has them.
        """
        from git_knowledge.lookup.context import context
        from git_knowledge.lookup.places import read_place

        require_lists(paths=paths, only=only)
        return context(self._session, [read_place(self._session.repo, path) for path in paths], budget, only, task)

    def verify(self, captures: Sequence[Capture]) -> list[Verification]:
        """Checks what has become of each capture's cited lines at HEAD."""
        from git_knowledge.tracking.citations.verify import verify

        return list(map(_public, verify(self._session, captures)))

    def report(self, *revisions: str) -> Report:
        """Reports what a range teaches and disturbs. It writes nothing, and needs no earlier `extract`."""
        from git_knowledge.report.build import build_report

        return build_report(self._session, revisions)

    def cycles(self) -> list[Cycle]:
        """Lists the merged branches in HEAD that anybody has extracted, oldest first."""
        from git_knowledge.capture.merges.cycles import recorded_cycles

        return recorded_cycles(self._session)

    def written(self, revision: str | None = None) -> dict[str, list[Holding]]:
        """Finds where the working tree, or a revision, holds each capture in its present wording, by id."""
        from git_knowledge.outputs.survey import written_as_worded

        return written_as_worded(self._session, self.files(revision))

    def unfetched(self, paths: Sequence[str] = ()) -> list[Holding]:
        """In a clone that has not fetched the record, what the files that agents trust hold about some files.

        With no paths, it gives the project's rules.
        """
        from git_knowledge.lookup.for_hooks import unfetched

        require_lists(paths=paths)
        return unfetched(self._session, paths)

    def known_places(self) -> list[str]:
        """Lists, cheaply, every file and glob about which `context` or `unfetched` may have something to say."""
        from git_knowledge.lookup.for_hooks import known_places

        return known_places(self._session)

    # Changing knowledge

    def range_source(self, *revisions: str) -> Source:
        """Returns the source for a range or, with none, for the current branch against the default branch."""
        from git_knowledge.capture.extraction.extract import range_source

        return range_source(self._session, revisions)

    def cycle_sources(self, revision: str | None = None) -> list[Source]:
        """Returns a source for each branch that a commit (by default the last merge) merged, oldest first."""
        from git_knowledge.capture.merges.cycles import cycle_source, cycles_of

        return [cycle_source(self._session, cycle) for cycle in cycles_of(self._session, revision)]

    def conversation(
        self, path: str | None = None, *, everything: bool = False, bookmark: str = "extract"
    ) -> Conversation:
        """Opens a transcript, by default this repository's latest, at the place that the named bookmark keeps."""
        from git_knowledge.capture.extraction.conversations import find_conversation

        return find_conversation(self._session, path, everything=everything, bookmark=bookmark)

    def cite(self, path: str, lines: tuple[int, int], quote: str = "") -> Evidence:
        """Makes evidence of lines in the working tree: at HEAD if committed, else as an uncommitted file."""
        from git_knowledge.capture.extraction.citing import cite_as_seen

        return replace(cite_as_seen(self._session, path, lines), quote=quote)

    def gather(self, source: Source) -> list[Proposal | Skip]:
        """Collects what all plugins propose from a source, without staging it."""
        from git_knowledge.capture.extraction.extract import gather

        return gather(self._session, source)

    def brief(self, source: Source) -> Brief:
        """Prepares a source's shortlist for an agent, with its secrets taken out."""
        from git_knowledge.capture.extraction.excerpts import build_brief

        return build_brief(self._session, source)

    def brief_staged(self, captures: Sequence[Capture]) -> Brief:
        """Prepares for an agent those of the captures that no editor has seen. It holds only text of HEAD's history."""
        from git_knowledge.capture.extraction.excerpts import brief_of_cards
        from git_knowledge.review.refining import agent_cards

        return brief_of_cards(agent_cards(self._session, captures).values())

    def refine(self, judgements: Sequence[Judgement]) -> Refined:
        """Rewords or sets aside staged captures of HEAD's history on an agent's word, as `refine --from` does."""
        from git_knowledge.review.refining import take_judgements

        return take_judgements(self._session, judgements)

    def extract(self, source: Source) -> Outcome:
        """Stages what all plugins propose from a source."""
        from git_knowledge.capture.extraction.extract import extract

        return extract(self._session, source)

    def propose(self, proposals: Iterable[Proposal | Skip], *, origin: str, private: bool = False) -> Outcome:
        """Takes proposals through the gate. Those with evidence from a conversation are always private."""
        from git_knowledge.capture.extraction.staging import Batch, stage
        from git_knowledge.model.contracts import Proposal

        named = (replace(item, origin=origin) if isinstance(item, Proposal) else item for item in proposals)
        return stage(self._session, Batch(named, private=private, typed=True), command="add")

    def approve(
        self,
        captures: Sequence[Capture],
        *,
        to: Sequence[str] = (),
        options: Mapping[str, str] | None = None,
        by: str = "",
        write: bool = True,
        revision: str | None = None,
    ) -> list[str]:
        """Shows the diff, asks, records the verdicts and writes the files, whose paths it returns.

        `by` names the approver if that is not the user. With `write` off it only records, and `apply` writes later.
        So it does with a `revision`, which reconfirms for the code as it stands there.
        """
        from git_knowledge.review.approval import Approval, approve

        require_lists(to=to)
        approvals = [Approval(capture, to, options or {}) for capture in captures]
        return approve(self._session, approvals, by=by, write=write, revision=revision).paths

    def review(self, captures: Sequence[Capture]) -> list[str]:
        """Walks the user through captures as `review` does, and returns the paths that it wrote."""
        from git_knowledge.review.interactive.walk import review

        return list(review(self._session, captures).files)

    def reject(self, captures: Sequence[Capture], *, by: str = "", revision: str | None = None) -> None:
        """Records that the captures are rejected. `by` names the reviewer if that is not the user.

        An approved one whose lines a branch has changed, by default this branch, stands until that is merged.
        """
        from git_knowledge.review.verdicts import reject

        reject(self._session, captures, by=by, revision=revision)

    def edit(self, capture: Capture, wording: Wording, *, editor: str = "") -> Capture:
        """Offers a new wording, such as `dataclasses.replace(capture, kind="risk")`. It needs approving again."""
        from git_knowledge.review.verdicts import edit

        return edit(self._session, capture, wording, editor=editor)

    def set_aside(self, captures: Sequence[Capture], *, editor: str) -> None:
        """Takes staged captures out of the queue because a model or an agent, the `editor`, passed over them."""
        from git_knowledge.review.verdicts import set_aside

        set_aside(self._session, captures, editor)

    def supersede(self, old: Capture, new: Capture) -> None:
        """Records that the new capture replaces the old one."""
        from git_knowledge.review.verdicts import supersede

        supersede(self._session, old, new)

    def push(self) -> list[str]:
        """Publishes to the trusted remote, and returns the ids of what went. Only do so when the user asks."""
        from git_knowledge.sharing.sync.push import push

        return push(self._session).published

    def import_holdings(self, plugin: str) -> Outcome:
        """Records what a plugin's files already hold as approved captures. No file changes."""
        from git_knowledge.review.importing import import_holdings

        self._session.outputs.require([plugin])
        return import_holdings(self._session, plugin)

    def show_outcome(self, outcome: Outcome) -> None:
        """Prints an outcome as `extract` does, for people or as JSON."""
        from git_knowledge.display.outcome import show_outcome

        show_outcome(self.console, outcome, dry_run=self.dry_run)

    # Changing files

    def allow_folder(self, folder: str | os.PathLike[str]) -> None:
        """Lets `files()` and edits take absolute paths in an outside folder that the user's own configuration names."""
        self._session.allowed_folders.append(os.fspath(folder))

    def write(self, edits: Iterable[Edit], *, ask: bool = True, show: bool = True) -> list[str]:
        """Shows one diff, asks, and writes all the edits or none. Returns the paths that changed.

        Turn `ask` off only where the command itself is the user's word for exactly these files.
        """
        from git_knowledge.outputs.planning import write_edits

        return write_edits(self._session, edits, ask=ask, show=show)

    def show_written(self, paths: Sequence[str]) -> None:
        """Says what became of the paths that `write` or `approve` returned, as the core's commands do."""
        from git_knowledge.display.verdicts import show_written

        show_written(self._session, paths)

    def commit(self, paths: Sequence[str], message: str) -> str:
        """Commits just these files, leaving whatever else is staged as it is. Only do so when the user asks."""
        from git_knowledge.git.contents import commit_only

        require_lists(paths=paths)
        commit_only(self._repo.git, paths, message)
        self.refresh()
        return self._repo.commit("HEAD")


def _public(found: Verified) -> Verification:
    return Verification(capture=found.capture, citation=found.citation, present=tuple(found.present()), diff=found.diff)
