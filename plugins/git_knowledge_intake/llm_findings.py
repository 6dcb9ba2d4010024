"""Findings as the user's language model drafts them, for `intake extract --llm`."""

from __future__ import annotations

from dataclasses import replace

from git_knowledge.api import Conversation, Project, Proposal, Skip, Source
from git_knowledge_intake.findings import Find, findings_in
from git_knowledge_intake.items import day_in

_BUCKETS = {
    "decision": "decision",
    "idea": "idea",
    "reference": "reference",
    "preference": "feedback",
    "workflow": "feedback",
}


def drafted_findings(project: Project, conversation: Conversation) -> tuple[list[Find], bool]:
    """The findings, and whether the model read everything. What it only reworded stays in its bucket."""
    offline = {finding.proposal.evidence: finding for finding in findings_in(conversation)}
    findings, is_whole = [], True
    for item in project.gather(Source(kind="conversation", conversation=conversation, llm=True)):
        if isinstance(item, Skip):
            is_whole &= item.reason not in ("model failed", "plugin failed")
        elif item.origin in ("intake", "llm"):
            known = offline.get(item.evidence)
            is_same = known and (known.proposal.kind == "idea") == (item.kind == "idea")
            findings.append(replace(known, proposal=item) if known and is_same else _sorted(item))
    return findings, is_whole


def _sorted(proposal: Proposal) -> Find:
    day = day_in(proposal.evidence[0].source.rpartition(" of ")[2])
    return Find(_BUCKETS.get(proposal.kind, "insight"), proposal, day)
