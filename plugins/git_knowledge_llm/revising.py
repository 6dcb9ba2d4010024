"""Has the model read a source, and joins its drafts to what was found offline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from git_knowledge.api import Excerpt, KnowledgeError, Project, Proposal, Skip, Source, count, letters, redact
from git_knowledge_llm.answers import batches, prompt_for
from git_knowledge_llm.asking import Asker, chosen_model
from git_knowledge_llm.grounding import ground
from git_knowledge_llm.settings import BATCH, VETO


@dataclass
class Reading:
    drafts: list[Proposal] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    #: The excerpts about which the model gave an answer that can be believed.
    judged: list[Excerpt] = field(default_factory=list)


def revise(project: Project, source: Source, offline: Sequence[Proposal]) -> list[Proposal | Skip]:
    reading = _read(project, source)
    # Passages below the threshold still know the code that a comment guards, and their fingerprints hold rejections.
    everything = replace(source, threshold=0.0, llm=False, explain=False)
    weak = project.gather(everything) if source.commits and reading.drafts else []
    known = [
        (letters(item.passage or item.statement), item) for item in (*offline, *weak) if isinstance(item, Proposal)
    ]

    drafted: dict[str, Proposal] = {}
    for draft in reading.drafts:
        passage, original = _original(draft, known)
        # What somebody marked as knowledge on purpose keeps their own words.
        if original is None or original.score < 1:
            drafted.setdefault(passage, _reworded(original, draft) if original else draft)
    rest = [item for item in offline if letters(item.passage or item.statement) not in drafted]
    if project.setting(VETO):
        judged = " ".join(letters(excerpt.evidence.quote) for excerpt in reading.judged)
        vetoed = [item for item in rest if item.score < 1 and item.passage and letters(item.passage) in judged]
        rest = [item for item in rest if item not in vetoed]
        reading.skipped += [Skip(reason="passed over by the model", statement=item.statement) for item in vetoed]
    return [*drafted.values(), *rest, *reading.skipped]


def _read(project: Project, source: Source) -> Reading:
    console, model = project.console, chosen_model(project)
    asker, brief, reading = Asker(project, model), project.brief(source), Reading()
    work = [(batch, prompt_for(brief, batch)) for batch in batches(brief, project.setting(BATCH))]
    if new := [prompt for _, prompt in work if not asker.knows(prompt)]:
        console.note(
            f"Sending {count(sum(map(len, new)), 'character')} to {model.name}, in {count(len(new), 'request')}."
        )
    unreachable = False
    for batch, prompt in console.progress(work, "Asking the model", len(work)):
        if unreachable and not asker.knows(prompt):
            continue
        answer = None
        try:
            answer = asker.answer(prompt)
            found = [ground(draft, batch) for draft in asker.drafts(prompt, answer)]
        except KnowledgeError as error:
            # One bad answer says little about the next, but a model that cannot be asked would only fail again.
            unreachable |= answer is None
            cause = redact(str(error))
            console.warn(f"{cause}; keeping the offline result for {'the rest' if answer is None else 'that request'}")
            reading.skipped.append(Skip(reason="model failed", detail=cause))
            continue
        reading.drafts += [item for item in found if isinstance(item, Proposal)]
        reading.skipped += [item for item in found if isinstance(item, Skip)]
        if all(isinstance(item, Proposal) for item in found):
            reading.judged += batch
    return reading


def _original(draft: Proposal, known: Sequence[tuple[str, Proposal]]) -> tuple[str, Proposal | None]:
    """The passage that a draft quotes, and the offline proposal from it if there is one."""
    quoted = letters(draft.passage)
    alike = ((passage, item) for passage, item in known if passage and (quoted in passage or passage in quoted))
    return next(alike, (quoted, None))


def _reworded(original: Proposal, draft: Proposal) -> Proposal:
    """A proposal with details was filed under its kind by its plugin, so that stays."""
    return replace(
        original,
        statement=draft.statement,
        title=draft.title,
        kind=original.kind if original.details else draft.kind or original.kind,
        tags=original.tags if original.details else draft.tags,
        reason=draft.reason or original.reason,
        alternatives=draft.alternatives or original.alternatives,
        details={**draft.details, **original.details},
        score=max(original.score, draft.score),
        explanation="drafted by the model",
        origin=original.origin if original.details else "llm",
    )
