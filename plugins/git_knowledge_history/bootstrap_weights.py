"""What makes a passage one of a whole repository's best few: it concerns many people, and reads well alone.

No labels cover this, so these log odds are set by judgement. They are added to the ranker's.
"""

from __future__ import annotations

import re
from math import log1p

from git_knowledge.api import Commit, Proposal, lazy_pattern
from git_knowledge_history.candidates import ScoredPassage
from git_knowledge_history.features import Features
from git_knowledge_history.files import file_type
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.repeats import Repeat
from git_knowledge_history.selection import refers_back
from git_knowledge_history.wording import plain_subject

_OF_ROLE = {"guide": 0.8, "decision": 0.3, "config": 0.7, "code": 0.3, "test": -1.2, "document": -1.3}
_OF_CITED_ROLE = {"code": 0.0, "config": 0.3, "test": -0.5}
_OF_STYLE = {"doc comment": -0.4, "docstring": -0.6}
_OF_CUE = {
    "deliberate": 0.7,
    "prohibition": 0.6,
    "obligation": 0.4,
    "otherwise": 0.4,
    "reason": 0.3,
    "workaround": 0.3,
    "harm": 0.2,
    "personal": -0.8,
    "todo": -1.0,
    "this_change": -1.0,
    "history": -0.4,
    "reader": -0.3,
    "interface": -0.3,
}
_DANGLES = lazy_pattern(
    r"\b(?:above|below|the following|as follows|aforementioned|th(?:is|at) (?:case|point|step|section|example|option)"
    r"|the (?:latter|former|first|second|other|next) (?:one|case|step|option)|(?:In|in) the example)\b"
    r"|\(\d\)|\b(?:[Ss]tep|[Cc]ase|[Pp]oint|For|Approach|Option) [\dA-D]\b|: 1\. "
)
_RUNS_ON = lazy_pattern(r"[a-z]{3}\. [a-z]+ |^[^.]{150,}$")
_SIDE_FOLDER = lazy_pattern(
    r"(?:^|/)(?:examples?|samples?|demos?|bench\w*|playground|plans?|archived?|tests?)/|tutorial|hello"
)
# Skills and prompts, which agents read when they need them.
_INSTRUCTIONS = lazy_pattern(r"(?:^|/)SKILL\.md$|(?:^|/)\.(?:claude|cursor|agents)/")
_BLURB = lazy_pattern(
    r"^(?:[\w`.-]+ ){1,3}(?:is an?|--?) (?:[\w,-]+ ){0,4}(?:package|module|library|framework|tool|program|examples?)\b"
)
# What a framework's generator or a manual tells its user is not the project's own knowledge.
_TO_THE_USER = lazy_pattern(
    r"\b[Yy]our (?:\w+ )?(?:app|application|project|database|secret|tests?)\b|\bthe \w+ [Gg]uide\b"
)
_OLD_NEWS = lazy_pattern(r"upgrad|migrat(?:ion|ing)[\w-]*\.(?:md|rst)", re.IGNORECASE)
# A message is about today's code if it gives a constraint or a choice, in the present tense.
_OF_CUE_IN_MESSAGE = {
    "deliberate": 0.6,
    "inability": 0.3,
    "prohibition": 0.4,
    "obligation": 0.3,
    "platform": 0.4,
    "outside": 0.3,
    "otherwise": 0.5,
    "workaround": 0.4,
    "alternative": 0.2,
    "personal": -0.6,
    "todo": -1.0,
    "this_change": -0.4,
    "history": -0.9,
    "now": -0.4,
    "should": -0.4,
    "tidying": -0.4,
    "test_talk": -0.8,
    "test_step": -0.6,
    "reader": -0.5,
}
# Each match counts, up to twice.
_IN_MESSAGE = {
    "tells_a_story": (
        -1.0,
        r"\b(?:was|were|had|did|(?:did|was|were)n't|caused|failed|broke|meant|led|became|ran|causing"
        r"|(?:[Ww]e|[Ii]t|[Tt]his|which|that|they) (?:only |never |also |just )?[a-z]+[^e]ed"
        r"|[a-z]{3,}[^e]ed (?:the|an?|every|any|all))\b",
    ),
    "of_the_moment": (
        -0.6,
        r"(?i)\b(?:current(?:ly)?|existing|old|previous|prior to this|before th\w+|after this|with this|right now|yet"
        r"|will (?:be|need|allow|make|now)|soon|upcoming|future|let'?s|unnecessar\w+|not needed|no need|redundant"
        r"|anymore|the (?:actual )?(?:bug|issue|problem|fix|change|patch|commit|PR))\b",
    ),
    "tells_of_the_change": (
        -0.9,
        r"(?:^|\. )(?:Add|Allow|Enhance|Extend|Introduce|Simplify|Restructure|Replace|Move|Create|Fix|Update|Refactor"
        r"|Bump|Extract|Also|Implement|Support|Remove|Split|Found|Changes)(?:e?[sd])?\b",
    ),
    "describes_a_feature": (-0.4, r"\b(?:users?|allows?|useful|easier|nicer?|helpful|messages?|shows?|docs)\b"),
    "sets_a_scene": (-0.5, r"^(?:When|If|The)\b"),
    "points_elsewhere": (-0.4, r"#\d|://|\b[0-9a-f]{9,}\b"),
    "lists_changes": (-1.0, r"; [\w,]+: "),
    "says_what_is_not_so": (0.3, r"\b(?:(?:does|do|is|are) not|(?:does|do|is|ca|wo)n't|cannot|has no|never)\b"),
    "outside_constraint": (0.5, r"^(?:On|Some|Under|Older|Newer)\b|\bRFC|\bspec\b"),
}
_NO_CONSTRAINT = lazy_pattern(
    r"\b(?:refactor\w*|renam\w+|mov(?:e|ing)|extract|clean ?up|simplif\w+|reorgani\w+|split|unused|dead|docs?|typo"
    r"|release|prepare|bump|rewrite|introduce|feat|add|allow|support|implement|expose|provide)\b",
    re.IGNORECASE,
)
_WHAT_WENT_WRONG = frozenset({"harm", "failure", "inability", "compatibility", "platform", "cost", "concurrency"})
_NO_LESSON = lazy_pattern(
    r"\b(?:re-?land\w*|re-?appl\w+|re-?add\w*|for now|temporar\w+|accident\w*|mistake|investigat\w+|until|later"
    r"|release|not (?:needed|necessary|ready)|no longer|any ?more|(?:is|was|been) fixed|wrong branch)\b|^Revert ",
    re.IGNORECASE,
)
_LARGE_COMMIT = 8
_ENOUGH_ODDS = 2.5
_EASY_LENGTH = 260


def reach(candidate: ScoredPassage, changes: int) -> Features:
    """The adjustments for a passage of a file that recent commits changed so many times."""
    passage, text = candidate.passage, candidate.selection.text
    return _reads_alone(candidate) | {
        "reach.sort_of_text": _OF_ROLE[passage.role] + _OF_STYLE.get(passage.style, 0.0),
        "reach.rule_or_reason": _of_cues(candidate, _OF_CUE),
        "reach.file_often_changed": min(1.0, 0.25 * log1p(changes)),
        "reach.starts_midway": -0.6
        * bool(candidate.selection.before or (passage.style != "prose" and passage.position)),
        "reach.side_folder": -1.5 * bool(_SIDE_FOLDER.search(passage.path)),
        "reach.introduces_project": -3.0 * (bool(_BLURB.match(text)) + _opens_readme(passage)),
        "reach.upgrade_notes": -1.5 * (passage.style == "prose" and bool(_OLD_NEWS.search(passage.path))),
        "reach.usually_a_template": -5.0 * passage.path.endswith("ignore"),
        "reach.known_to_agents": -2.0 * bool(_INSTRUCTIONS.search(passage.path)),
    }


def reach_of_repeat(repeat: Repeat) -> Features:
    """The adjustments for a point that stands in several places."""
    # A message has to do without the bonuses of a file's text, and one echo is often chance.
    return {
        "reach.repeated": 2.0 * log1p(min(repeat.support, 6)) - 2.4,
        "reach.worded_by_a_test": -1.0 * (repeat.members[0].passage.role == "test"),
    }


def reach_of_message(candidate: ScoredPassage, commit: Commit) -> Features:
    """The adjustments for a passage of a message, which must be about the code as the commit left it."""
    text = candidate.selection.text
    return {
        **_reads_alone(candidate),
        **{f"reach.{name}": odds * min(2, len(re.findall(sign, text))) for name, (odds, sign) in _IN_MESSAGE.items()},
        "reach.constraint_or_choice": _of_cues(candidate, _OF_CUE_IN_MESSAGE),
        "reach.refactoring_or_feature": -0.6 * bool(_NO_CONSTRAINT.search(commit.subject)),
        "reach.large_commit": -0.5 * (len(commit.changes) > _LARGE_COMMIT),
        # A message tends to open with the fault, and to go on to the remedy and its reasons.
        "reach.later_paragraph": 0.3 * bool(candidate.passage.position),
    }


def reach_of_statement(proposal: Proposal, commit: Commit) -> Features:
    """The adjustments that need a message's whole proposal."""
    subject = plain_subject(commit.subject)
    cited = file_type(proposal.evidence[-1].path or "")
    return {
        "reach.needs_its_subject": -0.8 * bool(subject and proposal.statement.startswith(subject)),
        "reach.sort_of_lines": _OF_CITED_ROLE.get(cited.role, -1.0) if cited else 0.0,
    }


def reach_of_revert(candidate: ScoredPassage) -> Features:
    """The adjustments for the reason of a revert, which may well be in the past tense."""
    return {
        "reach.revert": 0.5 - 0.5 * candidate.log_odds,
        "reach.what_went_wrong": 2.0 * bool(_of_cues(candidate, dict.fromkeys(_WHAT_WENT_WRONG, 1.0))),
        "reach.no_lesson": -2.5 * bool(_NO_LESSON.search(candidate.passage.text)),
        "reach.personal": _of_cues(candidate, {"personal": -0.8}),
    }


def _reads_alone(candidate: ScoredPassage) -> Features:
    text = candidate.selection.text
    return {
        # Past a point, more cue words only mean a longer and more tangled passage.
        "reach.surplus_merit": -0.6 * max(0.0, candidate.log_odds - _ENOUGH_ODDS),
        "reach.long": -max(0, len(text) - _EASY_LENGTH) / 220,
        "reach.refers_back": -1.2 * (refers_back(text) or text[0].islower()),
        "reach.dangles": -1.2 * bool(_DANGLES.search(text) or text.endswith(":") or "?" in text),
        "reach.runs_on": -0.8 * bool(_RUNS_ON.search(text)),
        "reach.no_rule_or_harm": -0.8 * candidate.features.keys().isdisjoint(("theme.rule", "theme.harm")),
        "reach.speaks_to_users": -1.5 * bool(_TO_THE_USER.search(text)),
    }


def _of_cues(candidate: ScoredPassage, weights: Features) -> float:
    cues = {cue for sentence in candidate.selection.sentences for cue in sentence.cues}
    return sum(weight for cue, weight in weights.items() if cue in cues)


def _opens_readme(passage: ProsePassage) -> bool:
    return passage.path.lower().startswith("readme") and passage.position < 2
