"""The public API: all that a plugin or another program may import. docs/plugins.md is its guide.

Promised are the names that the user docs show, and those that hookspecs.py, model/contracts.py and project.py use.
The rest are exported only for the bundled plugins, and may change. "What is promised" in the guide lists them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError, UsageError
from git_knowledge.files.disk import write_state
from git_knowledge.files.views import Files
from git_knowledge.hookspecs import hookimpl
from git_knowledge.model.captures import KINDS, LINES, PROJECT, Capture, Evidence, Wording
from git_knowledge.model.command import Command
from git_knowledge.model.console import Console
from git_knowledge.model.verification import Verification
from git_knowledge.opening import open_project
from git_knowledge.project import Project
from git_knowledge.session.settings import Setting
from git_knowledge.store.catalog import Filter
from git_knowledge.text.encoding import decode_text
from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.plain import count, is_ours, letters, marked_ids, marker, one_line, slug

# Every plugin imports this module, and a hook needs few of these. So each is imported when it is first asked for.
_ON_DEMAND = {
    "capture.extraction.brief": "GUIDANCE Brief Excerpt",
    "capture.extraction.drafts": "parse_place proposal_from_json",
    "capture.gate.agent_files": "agent_files",
    "capture.transcripts.model": "Conversation ToolCall Turn",
    "files.given": "read_given",
    "git.history": "Change Commit Hunk",
    "git.trees": "TreeEntry",
    "lookup.context": "Briefing",
    "model.contracts": (
        "Card Cycle Edit Editor Entry Finding Flag Holding Judgement Outcome Output Proposal Refined Skip Source"
    ),
    "model.threads": "ReviewComment Thread",
    "report.model": "Report",
    "session.documents": "Documents",
    "text.conflicts": "conflict_sides first_conflict",
    "text.instruction_files": "CODEX_BYTES checked_out_size is_generated",
    "text.lists": "joined_lists",
    "text.markdown": (
        "Heading blocks formatted_words front_matter_end headings inert_markdown list_marker markdown_prose"
        " plain_markdown"
    ),
    "text.markdown_document": "MarkdownDocument",
    "text.prose.kinds": "kind_for",
    "text.prose.lead_ins": "standing_alone",
    "text.prose.prohibitions": "is_forbidden",
    "text.prose.sentences": "capitalised sentences",
    "text.prose.tags": "tags_for",
    "text.prose.titles": "title_for title_options",
    "text.prose.words": "FUNCTION_WORDS stem",
    "text.secrets.redact": "is_off_limits redact",
    "text.similarity": "contradictions is_duplicate is_variant",
    "text.stated": "stated_blocks stated_sentences",
    "text.yaml_scalars": "yaml_string yaml_text",
    "web": "HttpAnswer http_request is_loopback",
    "workers": "in_parallel",
}

if TYPE_CHECKING:
    from git_knowledge.capture.extraction.brief import GUIDANCE, Brief, Excerpt
    from git_knowledge.capture.extraction.drafts import parse_place, proposal_from_json
    from git_knowledge.capture.gate.agent_files import agent_files
    from git_knowledge.capture.transcripts.model import Conversation, ToolCall, Turn
    from git_knowledge.files.given import read_given
    from git_knowledge.git.history import Change, Commit, Hunk
    from git_knowledge.git.trees import TreeEntry
    from git_knowledge.lookup.context import Briefing
    from git_knowledge.model.contracts import (
        Card,
        Cycle,
        Edit,
        Editor,
        Entry,
        Finding,
        Flag,
        Holding,
        Judgement,
        Outcome,
        Output,
        Proposal,
        Refined,
        Skip,
        Source,
    )
    from git_knowledge.model.threads import ReviewComment, Thread
    from git_knowledge.report.model import Report
    from git_knowledge.session.documents import Documents
    from git_knowledge.text.conflicts import conflict_sides, first_conflict
    from git_knowledge.text.instruction_files import CODEX_BYTES, checked_out_size, is_generated
    from git_knowledge.text.lists import joined_lists
    from git_knowledge.text.markdown import (
        Heading,
        blocks,
        formatted_words,
        front_matter_end,
        headings,
        inert_markdown,
        list_marker,
        markdown_prose,
        plain_markdown,
    )
    from git_knowledge.text.markdown_document import MarkdownDocument
    from git_knowledge.text.prose.kinds import kind_for
    from git_knowledge.text.prose.lead_ins import standing_alone
    from git_knowledge.text.prose.prohibitions import is_forbidden
    from git_knowledge.text.prose.sentences import capitalised, sentences
    from git_knowledge.text.prose.tags import tags_for
    from git_knowledge.text.prose.titles import title_for, title_options
    from git_knowledge.text.prose.words import FUNCTION_WORDS, stem
    from git_knowledge.text.secrets.redact import is_off_limits, redact
    from git_knowledge.text.similarity import contradictions, is_duplicate, is_variant
    from git_knowledge.text.stated import stated_blocks, stated_sentences
    from git_knowledge.text.yaml_scalars import yaml_string, yaml_text
    from git_knowledge.web import HttpAnswer, http_request, is_loopback
    from git_knowledge.workers import in_parallel
else:

    def __getattr__(name: str) -> object:
        for module, names in _ON_DEMAND.items():
            if name in names.split():
                return getattr(import_module(f"git_knowledge.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "CODEX_BYTES",
    "FUNCTION_WORDS",
    "GUIDANCE",
    "KINDS",
    "LINES",
    "PROJECT",
    "Brief",
    "Briefing",
    "Capture",
    "Card",
    "Change",
    "Command",
    "Commit",
    "Console",
    "Conversation",
    "Cycle",
    "Documents",
    "Edit",
    "Editor",
    "Entry",
    "Evidence",
    "Excerpt",
    "Files",
    "Filter",
    "Finding",
    "Flag",
    "Heading",
    "Holding",
    "HttpAnswer",
    "Hunk",
    "Judgement",
    "KnowledgeError",
    "MarkdownDocument",
    "Outcome",
    "Output",
    "Project",
    "Proposal",
    "Refined",
    "Report",
    "ReviewComment",
    "Setting",
    "Skip",
    "Source",
    "Thread",
    "ToolCall",
    "TreeEntry",
    "Turn",
    "UsageError",
    "Verification",
    "Wording",
    "agent_files",
    "blocks",
    "capitalised",
    "checked_out_size",
    "conflict_sides",
    "contradictions",
    "count",
    "decode_text",
    "first_conflict",
    "formatted_words",
    "front_matter_end",
    "headings",
    "hookimpl",
    "http_request",
    "in_parallel",
    "inert_markdown",
    "is_duplicate",
    "is_forbidden",
    "is_generated",
    "is_loopback",
    "is_off_limits",
    "is_ours",
    "is_variant",
    "joined_lists",
    "kind_for",
    "lazy_pattern",
    "letters",
    "list_marker",
    "markdown_prose",
    "marked_ids",
    "marker",
    "one_line",
    "open_project",
    "parse_place",
    "plain_markdown",
    "proposal_from_json",
    "read_given",
    "redact",
    "sentences",
    "slug",
    "standing_alone",
    "stated_blocks",
    "stated_sentences",
    "stem",
    "tags_for",
    "title_for",
    "title_options",
    "write_state",
    "yaml_string",
    "yaml_text",
]
