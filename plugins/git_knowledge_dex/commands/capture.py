"""`dex learn`, `pattern`, `research`, `grok` and `graduate`, which each write one document."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from git_knowledge.api import (
    Capture,
    Console,
    Evidence,
    KnowledgeError,
    Project,
    Proposal,
    UsageError,
    Wording,
    is_off_limits,
    parse_place,
    redact,
    tags_for,
    title_for,
)
from git_knowledge_dex.citations import references
from git_knowledge_dex.commands.drafting import (
    as_document,
    classify,
    enlarged,
    from_document,
    from_flags,
    in_format,
    sounds_reusable,
    with_sections,
)
from git_knowledge_dex.commands.results import show_written
from git_knowledge_dex.formats import FORMAT_OF_KIND, LEARNING, PATTERN, RESEARCH, Format
from git_knowledge_dex.quality import Problem, problems
from git_knowledge_dex.questions import wants
from git_knowledge_dex.writing import new_document, parts_of

_FEWEST_TAGS, _MOST_TAGS = 3, 5


def run_learn(project: Project, args: Namespace) -> None:
    _capture(project, args, _given(project.console, args, LEARNING), LEARNING)


def run_pattern(project: Project, args: Namespace) -> None:
    _capture(project, args, _given(project.console, args, PATTERN), PATTERN)


def run_research(project: Project, args: Namespace) -> None:
    wording = _given(project.console, args, RESEARCH)
    if "environment" not in wording.details:
        project.console.note("With --environment, later readers can judge whether it still holds.")
    _capture(project, args, wording, RESEARCH)


def run_grok(project: Project, args: Namespace) -> None:
    console = project.console
    wording = _given(console, args, LEARNING)
    form = classify(wording)
    reusable = form is LEARNING and sounds_reusable(wording.statement)
    if reusable and wants(console, "This reads like a reusable approach. Make it a pattern?", "`dex pattern`"):
        form = PATTERN
        if wants(console, "Add when it applies, and the alternatives, in the editor?", "--when"):
            wording = _edited(console, wording, form)
    console.note(f"Filing it under {form.folder}/.")
    capture = _capture(project, args, wording, form)
    if reusable and not console.interactive:
        console.note(
            f"It reads like a reusable approach: `git knowledge dex graduate {capture.id}` makes it a pattern."
        )


def run_graduate(project: Project, args: Namespace) -> None:
    capture = project.capture(args.id)
    if FORMAT_OF_KIND.get(capture.kind) is not LEARNING:
        raise KnowledgeError(f"{capture.id} is of the kind {capture.kind}, which is not a learning")
    edited = project.edit(capture, in_format(with_sections(capture, args), PATTERN))
    _approve(project, args, edited)


def _given(console: Console, args: Namespace, form: Format) -> Wording:
    if args.statement is not None and not args.statement.strip():
        raise UsageError("the statement is empty", "leave it out to write it in the editor")
    wording = from_flags(args)
    return wording if args.statement is not None else _edited(console, wording, form)


def _edited(console: Console, wording: Wording, form: Format) -> Wording:
    text = console.edit(as_document(wording, form).text, flag="a STATEMENT")
    edited = from_document(text, form)
    if not edited.statement:
        raise KnowledgeError(f"the {form.directive} section is empty", "nothing was saved")
    return edited


def _capture(project: Project, args: Namespace, wording: Wording, form: Format) -> Capture:
    console = project.console
    try:
        while (found := _problems(project, args, in_format(wording, form))) and not args.force:
            if not _revises(console, found):
                break
            wording = _edited(console, wording, form)
        capture = _stage(project, _proposal(project, args, in_format(wording, form)))
    except KnowledgeError:
        if args.statement != wording.statement:
            console.note(f"You wrote:\n{redact(as_document(wording, form).text)}")
        raise
    _approve(project, args, capture)
    return capture


def _revises(console: Console, found: list[Problem]) -> bool:
    """Whether the person will revise a draft that fails its checks, rather than save it as it is."""
    if not console.interactive:
        raise KnowledgeError(f"it is {'; '.join(map(str, found))}", "nothing was saved; revise it, or give --force")
    for problem in found:
        console.note(f"It is {problem}.")
    choices = {"e": "edit it", "s": "save it as it is", "q": "quit"}
    if (answer := console.choose("What now?", choices, flag="--force")) == "q":
        raise KnowledgeError("declined; nothing was changed")
    return answer == "e"


def _problems(project: Project, args: Namespace, wording: Wording) -> list[Problem]:
    """What is wrong with the document that the wording would give."""
    titled = replace(wording, title=wording.title or title_for(wording.statement) or "Untitled")
    evidence = _proposal(project, args, wording).evidence
    trial = Capture(**vars(titled), evidence=evidence, id="0" * 12, status="approved", confidence="low", commit=None)
    return problems(new_document(trial))


def _proposal(project: Project, args: Namespace, wording: Wording) -> Proposal:
    places = (parse_place(place) for place in args.cite)
    cited = [project.cite(project.path(path), lines) for path, lines in places] + _mentioned(project, wording)
    tags = wording.tags
    if 0 < len(tags) < _FEWEST_TAGS:
        derived = tags_for(redact(wording.statement), [item.path for item in cited if item.path])
        tags = tuple(dict.fromkeys([*tags, *derived]))[:_FEWEST_TAGS]
    if len(tags) > _MOST_TAGS:
        raise KnowledgeError(f"a document has at most {_MOST_TAGS} tags, and {len(tags)} were given")
    return Proposal(**{**vars(wording), "tags": tags}, evidence=tuple(cited) or (Evidence(type="person"),), score=1.0)


def _mentioned(project: Project, wording: Wording) -> list[Evidence]:
    """The references in the text that turn out to be lines of this project."""
    found = []
    for item in references("\n".join(parts_of(wording).values())):
        if item.path and item.lines and not is_off_limits(item.path):
            cited = project.cite(item.path, item.lines)
            content = project.blob(f"HEAD:{cited.path}") if cited.type == "lines" else None
            if content and item.lines[0] <= item.lines[1] <= len(content.splitlines()):
                found.append(cited)
    return found


def _stage(project: Project, proposal: Proposal) -> Capture:
    """The new capture, or the one that already says this. If that is still staged, it takes the new wording."""
    outcome = project.propose([proposal], origin="dex")
    for capture in outcome.added:
        for remark in outcome.remarks.get(capture.id, ()):
            project.console.warn(remark)
        return capture
    known = [
        *outcome.updated,
        *(project.capture(skip.source) for skip in outcome.skipped if skip.reason == "duplicate"),
    ]
    if not known:
        raise KnowledgeError(outcome.skipped[0].detail, "nothing was saved")
    if known[0].status == "staged":
        return project.edit(known[0], proposal)
    if known[0].status != "approved":
        raise KnowledgeError(
            f"it is already {known[0].status} as {known[0].id}", f"see `git knowledge show {known[0].id}`"
        )
    project.console.note(f"It is already known as {known[0].id}; `git knowledge edit {known[0].id}` rewords it.")
    return project.edit(known[0], enlarged(known[0], proposal))


def _approve(project: Project, args: Namespace, capture: Capture) -> None:
    options = {"promote": "yes"} if getattr(args, "promote", False) else {}
    try:
        paths = project.approve([capture], to=["dex"], options=options)
    except KnowledgeError:
        project.console.note(f"It waits as {capture.id}: `git knowledge approve {capture.id}` writes it.")
        raise
    show_written(project, paths, captures=[project.capture(capture.id).to_json()])
