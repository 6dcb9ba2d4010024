"""One page that needs no other file: of a branch's report, or of all the knowledge.

Captures reach it only as JSON, which its script puts into text nodes. Its policy lets nothing else load or run.
"""

from __future__ import annotations

import base64
import hashlib
import html
import json
import os
from importlib.resources import files
from string import Template
from typing import Any

from git_knowledge.display.captures import record_facts, wording_facts
from git_knowledge.display.evidence import changed_lines, describe, quoted_lines, worth_quoting
from git_knowledge.display.highlight import highlight
from git_knowledge.display.provenance import provenance
from git_knowledge.model.captures import STATUSES, Capture, Evidence
from git_knowledge.report import advice
from git_knowledge.report.in_memory import in_memory_session
from git_knowledge.report.model import Disturbance, Report, Revised
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter
from git_knowledge.text.invisible import revealed
from git_knowledge.text.plain import one_line
from git_knowledge.tracking.citations.verify import DISTURBED, Verified, verify

Json = dict[str, Any]
_SCRIPTS = ("choosing.js", "elements.js", "filters.js", "captures.js", "page.js")


def knowledge_page(session: Session) -> str:
    """Renders a page of every capture that is neither private nor rejected, checked against HEAD."""
    with in_memory_session(session) as trial:
        captures = trial.catalog.select(
            Filter(statuses=[status for status in STATUSES if status not in ("rejected", "set-aside")])
        )
        verified = trial.console.progress(verify(trial, captures), "Laying out captures", len(captures))
        entries = [_verified_entry(verification) for verification in verified]
    at = " ".join(filter(None, (session.repo.branch(), session.head and f"at {session.head[:10]}")))
    return _page(f"What {_name(session)} knows", {"subtitle": at, "entries": entries, "sections": []})


def report_page(session: Session, report: Report) -> str:
    sections = [
        {
            "name": "disturbs",
            "heading": advice.disturbs_heading(report),
            "advice": "On the branch, reconfirm what still holds, or else reword, move or retire it.",
            "commands": [advice.REVIEW_STALE],
        },
        {"name": "revises", "heading": advice.revises_heading(report), "commands": []},
        {
            "name": "teaches",
            "heading": advice.teaches_heading(report),
            "advice": "To approve, run this in any clone, without the ids that you do not want.",
            "commands": advice.approval_commands(report, report.teaches),
        },
    ]
    entries = [
        *(_disturbed_entry(item) for item in report.disturbs),
        *map(_revised_entry, report.revises),
        *({**_entry(capture), "section": "teaches"} for capture in report.teaches),
    ]
    content = {"subtitle": advice.commit_range(report), "entries": entries, "sections": sections}
    notices = [
        {"change": advice.plain_notice(notice), "reason": notice.reason, "diff": advice.notice_diff(notice)}
        for notice in report.undoes
    ]
    undone = {"heading": advice.undoes_heading(report), "advice": advice.IF_MEANT, "notices": notices}
    return _page(f"A branch of {_name(session)}", {**content, "undone": undone, "nothing": advice.NOTHING})


def _name(session: Session) -> str:
    folder, name = os.path.split(session.repo.common_dir)
    return one_line(os.path.basename(folder) if name == ".git" else name.removesuffix(".git"))


def _verified_entry(verification: Verified) -> Json:
    capture, citation = verification.capture, verification.citation
    entry = {**_entry(capture), "freshness": _freshness(verification)}
    if citation in DISTURBED:
        pieces = verification.pieces()
        entry["change"] = "; ".join(f"{item.place} is {own}" for _, item, own in pieces if own in DISTURBED)
        hunks = f"\n{verification.diff}".split("\n--- a/")[1:]
        entry["diff"] = [line for hunk in hunks for line in changed_lines(Evidence(), hunk)]
    return entry


def _freshness(verification: Verified) -> str:
    capture = verification.capture
    if capture.flag or verification.citation in DISTURBED:
        return "stale"
    if not capture.applies or verification.citation == "unverifiable":
        return "unchecked"
    return "fresh" if capture.place else "uncited"


def _disturbed_entry(item: Disturbance) -> Json:
    place = item.after or item.before
    return {
        **_entry(item.capture),
        "section": "disturbs",
        "paths": [revealed(place.path or "")],
        "evidence": [],
        "change": advice.what_became(item, place.place),
        "diff": changed_lines(item.before, item.diff),
    }


def _revised_entry(item: Revised) -> Json:
    said = {"says": advice.earlier_wording(item), "change": advice.what_it_revises(item)}
    return {**_entry(item.shown), "section": "revises", **said}


def _entry(capture: Capture) -> Json:
    fields = {name: getattr(capture, name) for name in ("id", "kind", "status", "statement", "tags")}
    evidence = worth_quoting(capture)
    return {
        **fields,
        "title": capture.title,
        "provenance": provenance(capture),
        "paths": list(dict.fromkeys(revealed(item.path) for item in evidence if item.path)),
        "evidence": [_quote(item) for item in evidence],
        "says": wording_facts(capture),
        "record": [(label, text) for label, text in record_facts(capture) if label != "Tags"],
    }


def _quote(evidence: Evidence) -> Json:
    place = describe(evidence) + (" (inferred)" if evidence.inferred else "")
    if evidence.path and evidence.lines:
        return {"place": place, "first": evidence.lines[0], "code": highlight(evidence.path, quoted_lines(evidence))}
    return {"place": place, "quote": evidence.quote}


def _page(title: str, content: Json) -> str:
    """Fills in the HTML template. The result is all ASCII, so that no shell's redirection can spoil its encoding."""
    frame, style, script = _read("page.html"), _read("page.css"), "\n".join(map(_read, _SCRIPTS))
    policy = f"default-src 'none'; base-uri 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c").replace("##", "#\\u0023")
    heading = html.escape(title).encode("ascii", "xmlcharrefreplace").decode()
    return Template(frame).substitute(title=heading, policy=policy, style=style, script=script, data=data)


def _read(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="ascii")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
