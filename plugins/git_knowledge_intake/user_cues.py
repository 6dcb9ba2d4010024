"""Sorts what a user says into buckets. Most sentences are orders for the task at hand, and belong in none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from git_knowledge.api import FUNCTION_WORDS, Turn, Wording, capitalised, title_for

_NAMED = r"(?!(?:i|you|it|this|that|if|when|the (?:pr|issue|error|comment|failure))\b)"
_LATER = (
    r"(?:^|(?<=we )|(?<=we should )|(?<=we could ))eventually"
    r"|some ?day|one day|at some point|down the (?:road|line)"
    r"|^in (?:the )?future(?! (?!we|it|i|the)\w)"
)
_OBJECT = r"(?!(?:\w+ ){1,2}(?:it|this|that|them)\b)"
_IDEA_LABEL = (
    r"^(?:(?:feature )?idea|future (?:improvement|work)|for later|for the backlog|todo(?= for))"
    r"(?: for (?:later|another \w+))?: "
)
_IDEA = re.compile(
    rf"(?i){_IDEA_LABEL}"
    rf"|later(?: on)?,? we (?:could|might) {_OBJECT}"
    rf"|(?:it )?(?:might|may|would) be worth \w+ing .{{8,}} (?:later|{_LATER})"
    r"|i wish (?!i\b|you\b|it\b|to\b)"
    # Without a "some day", "it would be nice to" is a polite order.
    r"|(?:it ?)?(?:would|'d) (?:also )?be (?:\w+ )?(?:nice|cool|useful|handy|helpful|great)"
    rf" (?:if (?!you\b|it\b|we can)|to .*\b(?:later|eventually|future|{_LATER})\b)"
    r"|.*\b(?:would help if|could be (?:better|faster|simpler) if|missing handling for|ux gap) (?!you\b)"
    rf"|(?=.*\b(?:{_LATER})\b).*\b(?:should|could|want to|'d like to|need to) {_OBJECT}"
    r"|(?:not (?:for )?now|unrelated|separately|side note)\b.*\b(?:should|could|is broken|silently)\b"
)
_FAULT = r"silently \w+|(?:is broken|breaks|fails|crashes|hangs|times out) (?:silently|when|whenever|if|on|for)"
_FLAW = re.compile(rf"(?i){_NAMED}[\w`'./ -]{{3,70}} (?:{_FAULT}|has no|ignores|swallows|drops|takes \d+)\b")
_REMEDY = re.compile(r"(?i)(?:[,;]| [-–—]) (?:so |and )?(?=(?:we|it|they) (?:should|could|would)\b|it'd\b)")
_DECISION = re.compile(
    r"(?i)(?:we|i|the team)(?:'ve| have| has)? (?:\w+ly )?(?:decided|chose|choosed|agreed|settled on|opted)\b"
    r"|(?:we|i) (?:deliberately|intentionally)\b|we\b.{10,}\b(?:on purpose|by design)\b|decision:"
    r"|we (?:picked|went with) .{2,60} (?:over|instead of|rather than)\b"
    r"|the reason (?:why )?we .{8,} is (?:that|because)\b"
    r"|we(?:'ve| have)? (?:switched|moved|migrated|dropped|replaced|removed) (?!it\b|th(?:is|at|em)\b).{5,} because\b"
    r"|we (?:tried|used to use) .{10,}\b(?:so|and) we (?:moved|switched|went|dropped|gave up)\b"
    r"|we(?:'re| are) (?:going to adopt|adopting|standardi[sz]ing|dropping support)\b"
)
_CHOICE = re.compile(
    r"(?i)(?:i'm )?(?:going|sticking) with (?!the\b)|(?:we'll|we will|let's) keep (?!it\b|th(?:is|at|em)\b|\w+ing\b)"
    r"|we(?:'re| are) not (?:supporting|using|adding)\b"
    r"|(?:let'?s|we'll|we will|we're|we are) (?:go(?:ing)? with|stick(?:ing)? (?:with|to)|stay(?:ing)? (?:on|with))\b"
    r"|(?:let'?s not|we won't|we're not going to) (?:add|use|support|build|adopt|introduce)\b"
    r"|(?:let'?s|we'll|we will|we(?:'re| are)(?: going to)?) (?:use|switch(?:ing)? to)\b|we (?:picked|went with)\b"
    r"|.*\bout of scope\b"
)
_OCCASION = re.compile(r"^After [^,]{3,40}, ")
_ADDRESS = r"https?://(?!localhost|127\.)|\b[\w-]+\.(?:internal|com|io|dev|net|org)/|\s#[a-z][\w-]+"
_SERVICE = r"\b(?:linear|jira|notion|confluence|grafana|datadog|sentry|slack|figma|wiki|1password|bitwarden|vault)\b"
_RESOURCE = r"docs?|documentation|reference|dashboards?|runbooks?|specs?|guide|board|designs?|logs|metrics|roadmap"
_KEPT = rf"{_RESOURCE}|credentials|secrets"
_OUTSIDE = re.compile(rf"(?i){_ADDRESS}|{_SERVICE}")
_WHEREABOUTS = re.compile(
    rf"(?i){_NAMED}.*\b(?:is|are|gets?) (?:all )?"
    r"(?:tracked|documented|discussed|kept|filed|posted|hosted) (?:at|in|on)\b"
    r"|.*\bwe (?:track|document|discuss|file) [\w ]{3,40} (?:at|in|on)\b"
    rf"|{_NAMED}.{{0,40}}\b(?:{_KEPT})\b[\w '-]{{0,50}}? (?:is|are|lives?|go) (?:\w+ed )?(?:(?:at|in|on|here)\b|\S+/)"
    r"|(?:you can find|you'll find|here(?:'s| is| are)) [\w '-]{3,50}\b(?:docs|documentation|guide|runbook|dashboard)\b"
    r"|ask (?:in|on) #"
    rf"|(?:our )?[\w -]{{2,30}}(?:s (?:are|live|go)| lives) (?:in|on|to) (?:the |our )?{_SERVICE}"
    rf"|see \S+ for our [\w -]{{0,30}}(?:{_RESOURCE})\b"
)
_DATE = (
    r"\d{4}-\d\d|end of (?:the )?(?:month|quarter|year)|Q[1-4]\b"
    r"|(?:jan|feb|march|april|june|july|aug|sept|oct|nov|dec)\w* \d|\w+day\b"
)
_MILESTONE = (
    r"deadline|freez(?:e|ing)|frozen|due(?! to)|launch(?:es|ing)"
    r"|ships?|shipping|go(?:es)? (?:live|out)|cutting|cut-?over"
)
_EVENT = r"(?:release|demo|launch|audit) is|on (?:leave|vacation|holiday)|is out|sprint ends|sunset|shut down"
_SOMEBODY = r"(?-i:(?!(?:It|This|That|Claude|Codex|Who|He|She)\b)(?:[A-Z][a-z]+|The [\w-]+ team))"
_CONTEXT = re.compile(
    rf"(?i){_NAMED}(?=.*\b(?:{_DATE})).*\b(?:{_MILESTONE}|{_EVENT})\b"
    rf"|{_NAMED}[\w' -]{{2,60}} (?:blocked|waiting) (?:on|by|until) .*\b(?:team|legal|vendor|approval|{_DATE})"
    rf"|we (?:launch|ship|release|go live|(?:need|have) to .{{8,}} by) .*(?:{_DATE})"
    rf"|we (?:migrated|moved|switched|upgraded) to .*(?:{_DATE})"
    rf"|{_SOMEBODY} (?:is (?:the one who|working on|taking over|handling|rewriting|migrating|responsible for)"
    r"|owns|maintains)\b"
    r"|.*\b(?:driven by|because|required by|the reason)\b.*\b(?:legal|compliance|auditors?|gdpr|hipaa|soc ?2)\b"
)
_INSIGHT = re.compile(
    r"(?i)(?:(?:it )?turn(?:s|ed) out,?|(?:i|we) (?:just )?(?:found out|learned|discovered)"
    rf"|the (?:catch|gotcha|trick) is) (?:that )?{_NAMED}(?!.*\b(?:i|my|your?|now)\b)"
    r"|(?:gotcha|til|lesson learned): "
)
_WARNING = re.compile(r"(?i)(?:heads[ -]up|(?:please )?note that|fyi|be aware|watch out|careful)\b")
_HABIT = re.compile(
    rf"(?i){_NAMED}.*\b(?:silently|by default|every (?:night|day|hour|week|\d+)|only (?:supports?|accepts?))\b"
)
_CONDITION = re.compile(
    rf"(?i){_NAMED}[\w`'./ -]{{3,60}} only (?:pass(?:es)?|works?|builds?|runs?) (?:with|if|on) .* because\b"
)
_SECOND_CLAUSE = re.compile(r"(?i), (?!(?:and|but|then|so|please|let's|i|can|just)\b)(?:\S+ ){5}")
_UNCLEAR = re.compile(
    r"(?i)\b(?:with|use|on|to) (?:[AB1-9]|it|that|this|your \w+)(?:[.,](?!\d)| because| then)"
    r"|\b(?:option \w|your (?:suggest|recommend)\w+|(?<!not )for now|as of now|for some reason|not sure)\b|:$|\? "
)
_LONGEST_TURN = 1_200
_FEWEST_WORDS = 3


def sort(turn: Turn) -> Iterator[tuple[str, Wording]]:
    correction = turn.correction()
    if correction:
        yield "feedback", correction
    if len(turn.text) > _LONGEST_TURN:
        return
    left = [item for item in turn.statements() if not correction or item.statement not in correction.statement]
    while left:
        wording = left.pop(0)
        flaw, *remedy = _REMEDY.split(wording.statement, maxsplit=1)
        if not _has_substance(wording):
            continue
        if _FLAW.match(flaw) and remedy:
            yield from _flaw_and_remedy(f"{flaw}.", capitalised(remedy[0]))
        elif _FLAW.match(flaw) and left and _is_remedy(left[0].statement):
            yield from _flaw_and_remedy(flaw, left.pop(0).statement)
        elif found := _sorted(wording):
            yield found
        elif _CONDITION.match(flaw) or (_WARNING.match(turn.text) and _HABIT.match(flaw)):
            yield "insight", replace(wording, kind="fact")


def _sorted(wording: Wording) -> tuple[str, Wording] | None:
    sentence = wording.statement
    if _IDEA.match(sentence):
        proposal = capitalised(re.sub(_IDEA_LABEL, "", sentence, flags=re.IGNORECASE))
        return "idea", replace(wording, statement=proposal, kind="idea")
    if _OUTSIDE.search(sentence) and _WHEREABOUTS.match(sentence):
        return "reference", Wording(statement=sentence, kind="reference")
    choice = _OCCASION.sub("", sentence)
    if _DECISION.match(choice) or (_CHOICE.match(choice) and (choice != sentence or _is_argued(wording))):
        is_told = wording.reason[1:] in sentence
        return "decision", replace(
            wording, statement=sentence if is_told else f"{sentence} {wording.reason}", kind="decision"
        )
    if _CONTEXT.match(sentence):
        return "project", Wording(statement=sentence, kind="fact")
    if opener := _INSIGHT.match(sentence):
        return "insight", Wording(statement=capitalised(sentence[opener.end() :]), kind="lesson")
    return None


def _flaw_and_remedy(flaw: str, remedy: str) -> Iterator[tuple[str, Wording]]:
    yield "insight", Wording(statement=flaw, kind="risk")
    # Alone, "it should warn" would not say what should.
    yield "idea", Wording(statement=f"{flaw} {remedy}", title=title_for(remedy), kind="idea", reason=flaw)


def _is_remedy(sentence: str) -> bool:
    return bool(re.match(r"(?:We|It|They) (?:should|could)\b", sentence) or _IDEA.match(sentence))


def _is_argued(wording: Wording) -> bool:
    """A choice with neither a reason nor a rival is just the next step."""
    if re.search(r"\b(?:because|since|so that)\b", wording.statement) or (wording.alternatives and wording.reason):
        return True
    # "Let's use" starts as many orders as choices, so only the other forms may give their reason loosely.
    return " use " not in wording.statement and bool(wording.reason or _SECOND_CLAUSE.search(wording.statement))


def _has_substance(wording: Wording) -> bool:
    words = set(re.findall(r"[\w']+", f"{wording.statement} {wording.reason}".lower())) - FUNCTION_WORDS
    return len(words) >= _FEWEST_WORDS and not _UNCLEAR.search(wording.statement)
