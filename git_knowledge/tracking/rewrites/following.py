"""Ties captures to commits where no commit was rewritten: to their branch's first, and to the files that hold them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile

from git_knowledge.git import branches
from git_knowledge.git.contents import last_change
from git_knowledge.git.graph import reflog, unreferenced, walk
from git_knowledge.git.ranges import list_commits
from git_knowledge.model.captures import Capture
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of, was_written
from git_knowledge.store.state import DELETED, VISIBLE, Anchor, State
from git_knowledge.text.plain import letters
from git_knowledge.tracking.rewrites.relink import Link, record_links

# A branch that was merged and deleted can still be found among this many of HEAD's latest positions.
_REFLOG = 1_000
# What replaced a commit that a reset dropped is sought in this many of the newest.
_LATER = 50


def follow_first_commits(session: Session) -> None:
    """Ties what was typed on a branch with no commit of its own to the first that it gets.

    If the branch was deleted without one, the words are cut loose, so that a later namesake does not take them up.
    """
    store, links = session.store, []
    for state in store.index.states(store.index.with_any_label("waiting")).values():
        for anchor in state.waiting_anchors():
            name = _present_name(session, anchor)
            if commit := _first_commit(session, anchor, name):
                links.append(Link(state, [anchor], commit))
            elif name != anchor.branch:
                store.set_branch(state.id, anchor.event, name or DELETED)
    record_links(session, links)


def _present_name(session: Session, anchor: Anchor) -> str | None:
    """What the anchor's branch is called now, or None if it was deleted."""
    repo = session.repo
    names = [ref.removeprefix("refs/heads/") for ref in repo.refs("refs/heads/")]
    names = [anchor.branch] if anchor.branch in names else names
    return next((name for name in names if branches.continues(repo.git, name, anchor.branch, anchor.base or "")), None)


def _first_commit(session: Session, anchor: Anchor, name: str | None) -> str | None:
    repo, base = session.repo, anchor.base or ""
    if name:
        others = [*repo.present([base]), *main_branch(session)[1].values()]
        if own := list_commits(repo, [f"refs/heads/{name}", *(f"^{commit}" for commit in others)]):
            return own[0]
        # What it had before it was last at its base was thrown away.
        positions = branches.positions(repo.git, name)
        since = list(takewhile(lambda position: position[0] != base, reversed(positions)))[::-1]
        return next((commit for commit, why in since if why.startswith("commit") and since != positions), None)
    # It may have been merged before it was deleted. HEAD's reflog still tells on which branch each was made.
    branch, found, was_at_base = "", None, False
    for move in reversed(reflog(repo, "HEAD", _REFLOG)):
        if move.reason.startswith("checkout: moving from "):
            branch, was_at_base = move.reason.rpartition(" to ")[2], False
        if branch == anchor.branch and move.new == base:
            found, was_at_base = None, True
        elif was_at_base and not found and move.reason.startswith("commit"):
            found = move.new
    return found


def follow_branches(session: Session) -> None:
    """What was typed with no citation stays with its branch, if the commit that was HEAD then is dropped from it."""
    repo, index = session.repo, session.store.index
    states = [state for state in index.states(index.with_any_label("branch")).values() if state.status in VISIBLE]
    typed = [
        (state, anchor)
        for state in states
        for anchor in state.anchors
        if anchor.branch and anchor not in state.waiting_anchors()
    ]
    names = {anchor.branch for _, anchor in typed}
    tips = {ref.removeprefix("refs/heads/"): tip for ref, tip in repo.refs("refs/heads/").items()} if typed else {}
    links = []
    for name in names & tips.keys():
        families = [
            (state, anchor, state.with_rewrites([anchor.event])) for state, anchor in typed if anchor.branch == name
        ]
        inside = repo.ancestors(
            {item.commit for *_, family in families for item in family if item.commit}, [tips[name]]
        )
        for state, anchor, family in families:
            dropped = inside.isdisjoint(item.commit for item in family)
            if (
                dropped
                and branches.continues(repo.git, name, name, anchor.commit or anchor.base or "")
                and _is_wanted(session, state, anchor)
                and _has_own_tip(session, name, tips[name])
            ):
                links.append(Link(state, [anchor], tips[name]))
    record_links(session, links)


def _is_wanted(session: Session, state: State, anchor: Anchor) -> bool:
    """An edit or a retirement is not, if the reset took it out of the files."""
    return anchor.type != "edit" or any(
        item.event == anchor.event for item in as_of(state, session.catalog.viewpoint).verdicts
    )


def _has_own_tip(session: Session, name: str, tip: str) -> bool:
    """One that was reset to a commit of the default branch has not, and its words must wait for the next."""
    default, refs = main_branch(session)
    was_committed = any(why.startswith("commit") for _, why in branches.positions(session.repo.git, name)[-1:])
    return name == default or was_committed or not session.repo.ancestors([tip], refs.values())


def follow_resets(session: Session, ids: Collection[str]) -> None:
    """Follows commits that a reset dropped from this branch into those that replace them, as in a squash by hand."""
    from git_knowledge.tracking.citations.gained import has_lines

    repo, branch, head = session.repo, session.repo.branch(), session.head
    states = [state for state in session.store.index.states(ids).values() if state.status in VISIBLE]
    lost = unreferenced(repo, {commit for state in states for commit in state.commits})
    if not lost or not branch or not head:
        return
    moves = pairwise(branches.positions(repo.git, branch))
    dropped = repo.ancestors(
        lost, repo.present({before for (before, _), (_, why) in moves if why.startswith("reset:")})
    )
    links = []
    for state in states:
        sure = [anchor for anchor in _ties(state) if anchor.commit]
        anchors = [anchor for anchor in state.anchors if anchor.commit in dropped]
        if not any(anchor in sure for anchor in anchors) or not all(anchor.commit in lost for anchor in sure):
            continue
        cited = [item for anchor in anchors for item in anchor.items()]
        quotes = [letters(item.quote) for item in cited if item.type == "message"]
        later = walk(repo, [head, f"^{anchors[0].commit}"], f"--max-count={_LATER}")[::-1]
        saying = (node.id for node in later if any(quote in letters(node.message) for quote in quotes))
        lines = [item for item in cited if not item.inferred and has_lines(repo, head, item)]
        holding = (node.id for node in later if any(has_lines(repo, node.id, item) for item in lines))
        if commit := next(saying, None) or next(holding, head if lines else None):
            links.append(Link(state, anchors, commit))
    record_links(session, links)


def adopt_stranded(session: Session, captures: Sequence[Capture]) -> None:
    """Ties to HEAD what was typed in this clone on a branch that is gone. Whoever approves it here wants it here."""
    repo, links = session.repo, []
    for state in session.store.index.states([capture.id for capture in captures if not capture.applies]).values():
        typed = [anchor for anchor in state.anchors if anchor.type == "propose" and anchor.branch]
        if (
            typed
            and session.head
            and not state.waiting_anchors()
            and not branches.containing(repo.git, sorted(repo.present(state.commits)))
        ):
            links.append(Link(state, typed, session.head))
    record_links(session, links)


def follow_written_files(session: Session, ids: Collection[str]) -> None:
    """Ties approved captures that HEAD's files hold, though it lacks their commits, to the commit that wrote them."""
    states = [state for state in session.store.index.states(ids).values() if state.approvals and not state.private]
    viewpoint = session.catalog.viewpoint
    viewpoint.reach({commit for state in states for commit in state.commits})
    lacking = [state for state in states if _loose_anchors(session, state)]
    if lacking and session.head and viewpoint.tree.written([state.version for state in lacking]):
        record_links(session, list(_to_their_files(session, session.head, lacking)))


def _to_their_files(session: Session, head: str, states: list[State]) -> Iterator[Link]:
    from git_knowledge.tracking.written import holdings_of

    held, _ = holdings_of(session, session.project.files(head), states)
    for state in (state for state in states if state.id in held):
        viewpoint = session.catalog.viewpoint
        written = {edit.event for edit in state.verdicts if was_written(state, edit, viewpoint)}
        anchors = [item for item in _loose_anchors(session, state) if item.type != "edit" or item.event in written]
        if anchors and (commit := last_change(session.repo.git, head, held[state.id][0].path)):
            yield Link(state, anchors, commit, regardless=True)


def _loose_anchors(session: Session, state: State) -> list[Anchor]:
    """The approved edits, and the proposals if that goes for all of them, of which HEAD has no commit."""
    ties = _ties(state)

    def is_loose(anchor: Anchor) -> bool:
        family = (item for item in state.with_rewrites([anchor.event]) if item in ties)
        return not any(item.commit and session.catalog.viewpoint.has_commit(item.commit) for item in family)

    approved = {name for approval in state.approvals for name in approval.after}
    proposals = [anchor for anchor in state.anchors if anchor.type == "propose" and anchor.event in approved]
    edits = [anchor for anchor in state.anchors if anchor.type == "edit" and anchor.event in approved]
    return [*(proposals if all(map(is_loose, proposals)) else ()), *filter(is_loose, edits)]


def _ties(state: State) -> list[Anchor]:
    """The anchors with whose commits a capture is published. A guess counts only if it quotes git, not a person."""
    is_typed = state.wording in state.at_home or any(anchor.type == "edit" for anchor in state.anchors)
    return [anchor for anchor in (state.sure_anchors() if is_typed else state.anchors) if anchor.type != "recite"]
