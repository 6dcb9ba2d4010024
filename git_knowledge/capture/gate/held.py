"""The knowledge that the tree already holds, in a form that statements can be looked up in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from git_knowledge.capture.gate.agent_files import agent_files, tracked_agent_files
from git_knowledge.capture.gate.screen import safe_skip
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import Files
from git_knowledge.model.contracts import Holding, Skip
from git_knowledge.session.documents import Documents, shapes_of
from git_knowledge.session.session import Session
from git_knowledge.text.similarity import Shape, ShapeIndex, relation
from git_knowledge.text.stated import stated_blocks

_LONGEST_FILE = 1_000_000


def instruction_holdings(files: Files, paths: Iterable[str]) -> Iterator[Holding | Skip]:
    """Each paragraph and list item that the files in which agents are instructed state."""
    for path, found in agent_files(files, paths).items():
        # What one person tells their own agent is still news to the team.
        if path.endswith((".local.md", ".override.md")):
            continue
        try:
            # Reading it again tells why there was no text.
            text = found or files.read(path) or ""
            if len(text) > _LONGEST_FILE:
                detail = f"it has over {_LONGEST_FILE:,} characters, so it was not checked for duplicates"
                yield Skip(reason="too large", detail=detail, source=path)
            else:
                for block in stated_blocks(text):
                    yield Holding(statement=block.text, path=path, lines=(block.start + 1, block.end))
        except KnowledgeError as error:
            yield Skip(reason="unreadable", detail=str(error), source=path)


class Held:
    """The holdings of the tree, and what of it could not be read."""

    def __init__(self, answers: Iterable[Iterable[Holding | Skip]] = ()) -> None:
        self.skipped: list[Skip] = []
        self._index: ShapeIndex[Holding] = ShapeIndex()
        self._documents: list[Documents] = []
        self._shapes: dict[str, list[Shape]] = {}
        for answer in answers:
            if isinstance(answer, Documents):
                self._documents.append(answer)
                answer = [*answer._uncached, *answer.skipped]
            for item in answer:
                if isinstance(item, Skip):
                    self.skipped.append(safe_skip(item))
                else:
                    for shape in shapes_of(item):
                        self._index.add(shape, item)

    def related(self, shape: Shape) -> Iterator[tuple[str, Holding]]:
        """The holdings that duplicate, contradict or resemble a statement."""
        yield from self._index.related(shape)
        for holding in (item for documents in self._documents for item in documents._near(shape)):
            if holding.statement not in self._shapes:
                self._shapes[holding.statement] = shapes_of(holding)
            yield from ((how, holding) for other in self._shapes[holding.statement] if (how := relation(shape, other)))


def held_by_tree(session: Session) -> Held:
    files = session.files()
    answers = session.plugins.call_all("knowledge_holdings", project=session.project, files=files)
    return Held([instruction_holdings(files, tracked_agent_files(session.repo)), *answers.values()])
