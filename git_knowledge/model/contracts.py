"""What the hooks take and return."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from git_knowledge.model.captures import Capture, Evidence, Wording

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from git_knowledge.capture.transcripts.model import Conversation
    from git_knowledge.model.threads import Thread
    from git_knowledge.project import Project


@dataclass(frozen=True, kw_only=True)
class Cycle:
    """One merged branch or pull request, which is extracted as a whole."""

    name: str
    #: The commit that brought it in: a merge, a squash, or the tip of a fast-forward.
    commit: str
    #: The commit before it, so that `base..commit` is what it brought. None if it is the first commit.
    base: str | None = None


@dataclass(frozen=True, kw_only=True)
class Source:
    """What to extract from. A plugin ignores the kinds that it does not know.

    | kind         | from                   | reads                              |
    |--------------|------------------------|------------------------------------|
    | range        | `extract RANGE`        | commits                            |
    | cycle        | `extract --merged`     | commits, cycle                     |
    | tree         | `bootstrap`            | revision, paths, since             |
    | files        | `extract --files`      | paths                              |
    | scan         | `extract --scan`       |                                    |
    | summary      | `extract --summary`    | text, and its file's name in paths |
    | conversation | `extract --transcript` | conversation                       |
    | reviews      | `extract --reviews`    | threads                            |
    """

    kind: str
    #: Oldest first.
    commits: tuple[str, ...] = ()
    #: The newest commit concerned.
    revision: str | None = None
    #: Relative to the top, or absolute if the user named something outside the repository.
    paths: tuple[str, ...] = ()
    text: str = ""
    since: str = ""
    cycle: Cycle | None = None
    conversation: Conversation | None = None
    #: Review threads. A source of any kind may carry them, such as a cycle those of its pull request.
    threads: tuple[Thread, ...] = ()
    #: Stage at most this many, the best first. For a cycle, those that score 1 come on top of it.
    limit: int | None = None
    #: The lowest score wanted, where the user gave one. Use it in place of your own; the core drops what scores less.
    threshold: float | None = None
    #: Whether to yield a Skip for every passage that is dropped.
    explain: bool = False
    #: Whether a language model edits what is found. The core then asks twice: as usual, and for a wider shortlist.
    llm: bool = False


@dataclass(frozen=True, kw_only=True)
class Proposal(Wording):
    """A suggested capture. The gate checks it, and derives the title, kind, tags and scope where they are empty."""

    evidence: tuple[Evidence, ...]
    #: The most that the proposer claims. The gate lowers it to what the evidence earns.
    confidence: str = "high"
    #: From 0 to 1: how likely a reviewer is to keep it. 1 is for what somebody marked as knowledge on purpose.
    score: float = 0.5
    #: The source text that it was drawn from. Its fingerprint keeps a rejection in force under any later rewording.
    passage: str = ""
    #: Why it was proposed, for `extract --explain`. Not stored.
    explanation: str = ""
    #: Where the source says that it no longer holds: the statement of the proposal that replaces it, or "" for none.
    superseded_by: str | None = None
    #: Who proposes it. The core fills in the plugin's name.
    origin: str = ""
    #: The model or agent that worded it or, with `set_aside`, passed over it.
    editor: str = ""
    #: Keeps it out of the queue, where it can still be listed and approved. That is no rejection.
    set_aside: bool = False
    #: Whether no editor may reword or drop it, whatever its score.
    verbatim: bool = False
    #: The keys of the proposals that an editor made it from, so that a verdict on it holds for them. The core fills it.
    former_keys: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Skip:
    """Something that was not staged, and why."""

    #: A short phrase shared by all skips of one sort, since the summary counts by it: "duplicate", "too large".
    reason: str
    detail: str = ""
    statement: str = ""
    #: The commit, file or capture concerned.
    source: str = ""

    def to_json(self) -> dict[str, Any]:
        """Returns the fields as `--json` prints them."""
        return dict(vars(self))


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The result of staging proposals: which were added, merged into known captures, or skipped."""

    added: list[Capture] = field(default_factory=list)
    #: Known captures that gained evidence or a commit.
    updated: list[Capture] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    #: Remarks on added captures, by id: a redaction, a conflict, the proposer's explanation.
    remarks: dict[str, list[str]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Returns the object that `extract --json` prints."""
        return {
            "captures": [{**item.to_json(), "remarks": self.remarks.get(item.id, [])} for item in self.added],
            "updated": [item.to_json() for item in self.updated],
            "skipped": [item.to_json() for item in self.skipped],
        }


@dataclass(frozen=True, kw_only=True)
class Card:
    """A proposal or a staged capture as an editor sees it, with its secrets taken out."""

    id: str
    statement: str
    #: Its kind if a plugin has filed it under that, which then stays. Else "".
    kind: str
    evidence: tuple[Evidence, ...]
    #: The message of the commit that wrote it, or where a reviewer said it, or "".
    message: str


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What an editor makes of some cards: one capture, worded from the first, or with no statement none."""

    ids: tuple[str, ...]
    statement: str = ""
    title: str = ""
    kind: str = ""
    #: The model or agent, as people would name it.
    editor: str = ""


@dataclass(frozen=True, kw_only=True)
class Editor:
    """Declares that a plugin can judge cards."""

    #: A card that no judgement names stands as the rules left it. A failed request gives a "model failed" skip.
    judge: Callable[[Sequence[Card]], Iterable[Judgement | Skip]]
    #: Whether the user has agreed that `extract`, `bootstrap` and `review` use it without `--llm`.
    unasked: bool = False


@dataclass(frozen=True, kw_only=True)
class Refined:
    """The result of editing staged captures."""

    reworded: list[Capture] = field(default_factory=list)
    set_aside: list[Capture] = field(default_factory=list)
    #: For each that was set aside as a repeat, the id of the capture that gained its evidence.
    merged: dict[str, str] = field(default_factory=dict)
    skipped: list[Skip] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Returns the object that `refine --json` prints."""
        return {
            "reworded": [item.to_json() for item in self.reworded],
            "set_aside": [item.to_json() for item in self.set_aside],
            "merged": self.merged,
            "skipped": [item.to_json() for item in self.skipped],
        }


@dataclass(frozen=True, kw_only=True)
class Output:
    """Declares that a plugin writes approved captures, and where."""

    #: Files, and folders ending in "/", that hold nothing but knowledge. They are never extracted from.
    paths: tuple[str, ...]
    #: Other people's files in which the plugin also writes marked lines.
    shared: tuple[str, ...] = ()
    #: Whether approval uses it when neither `--to` nor the `outputs` setting says.
    default: bool = False
    #: Which captures it has a place for. Others are never passed to it.
    accepts: Callable[[Capture], bool] = lambda capture: True
    #: Whether it removes what is stale or retired. If that holds again, its absence is then no deletion by hand.
    removes_retired: bool = False


@dataclass(frozen=True, kw_only=True)
class Holding(Wording):
    """A piece of knowledge as the tree holds it now, whoever wrote it.

    If it is a capture's, each of its title, statement, tags, reason, alternatives and details that is not empty is
    compared with the capture's wordings, to notice editing by hand. So fill in only what reads back as it was written,
    and put text that somebody added into `details`. The other fields serve importing.
    """

    path: str
    lines: tuple[int, int]
    #: The id in its marker, if it has one.
    capture: str | None = None
    #: Tells it from others in the same file, such as an item's own id. An imported capture is found again by this.
    name: str = ""
    #: What the file says of it: approved, stale or superseded.
    status: str = "approved"
    confidence: str = "medium"
    #: The places that it cites.
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A capture that a plugin should bring its files into line with.

    With no holding, it is approved and must be written. With one, change only what differs: the wording, the cited
    lines, or a status of stale, superseded or rejected, which is marked unless the output `removes_retired`. A rejected
    one may instead be deleted, if all its text is ours. Lines that only moved within their file are no reason to write,
    unless it is `fresh`.
    """

    capture: Capture
    holding: Holding | None = None
    #: Whether the user is approving it right now, so that a question about it is in place.
    fresh: bool = False
    #: Whether the holding was edited by hand. Only an approval passes such a one; keep what was typed.
    edited: bool = False


@dataclass(frozen=True)
class Edit:
    """The whole new text of a file, with "\\n" line endings, or None to delete it.

    The core keeps the file's encoding, line endings, mode and symlink. A path that ends in "/" makes an empty folder
    or, with None, removes it if it is empty.
    """

    path: str
    text: str | None = ""
    #: A file that this one replaces. With no text it is moved byte for byte.
    moved_from: str | None = field(default=None, kw_only=True)
    #: What a diff on the terminal says in place of the text, if the file is new. It is for a program's own fixed text.
    summary: str = field(default="", kw_only=True)


@dataclass(frozen=True, kw_only=True)
class Flag:
    """A flag that a plugin adds to `approve`, `bootstrap`, `extract` or `report`.

    On `approve` it sets the approval's option of that name to "yes", and `review` offers it under its first letter.
    On `report` it has `run` send the report somewhere, in place of printing it. On `extract` its `source` says what
    to read, and the core's own flags apply to that.
    On `bootstrap` it has `run` read something in place of the tree. `args.source` holds the user's options.
    """

    command: str
    name: str
    help: str = ""
    #: Adds the flag itself and any arguments that go with it, where `help` alone is not enough.
    configure: Callable[[ArgumentParser], object] | None = None
    run: Callable[[Project, Namespace], int | None] | str | None = None
    source: Callable[[Project, Namespace], Source] | str | None = None
    #: For `review`: the line of its help, and what it does to the further files, as in "adds a rule to".
    offer: str = ""
    effect: str = ""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A problem for `doctor` to show."""

    problem: str
    #: The command that puts it right.
    fix: str
    #: False for what is worth knowing but does not fail the check.
    serious: bool = True
