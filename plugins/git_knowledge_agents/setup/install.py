"""Puts our entries and files among agents' settings in a repository, and takes them out."""

from __future__ import annotations

import json
import shutil
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files as package_files
from pathlib import Path, PurePosixPath
from typing import Any

from git_knowledge.api import Edit, Files, Finding, KnowledgeError, Project, count, write_state
from git_knowledge_agents.sdk import INSTALL_SDK, has_sdk
from git_knowledge_agents.settings import OFFER
from git_knowledge_agents.setup.agents import AGENTS, Agent
from git_knowledge_agents.setup.entries import Entry, Hook, Rule, Server
from git_knowledge_agents.setup.json_text import JsonText

_MARK = "Written by `git knowledge agents install`"
_NO_SDK = "An agent is set up to use our server, but the MCP SDK is not installed"
_PURPOSES = {"hook.sh": "what the hooks run", "skill.md": "how to use git knowledge"}
_NOUNS = ((Hook, "hook"), (Rule, "ask-first rule"), (Server, "MCP server"))

#: For each JSON file, what was there but empty: the whole "file", or some "containers". With our entries inside, they
#: look the same as those that we made, and which `uninstall` removes.
Receipt = dict[str, dict[str, Any]]


def install(project: Project, args: Namespace) -> None:
    project.console.data({"files": _install(project, _chosen(project, args))})


def uninstall(project: Project, args: Namespace) -> None:
    files, names = _working_files(project), _chosen(project, args)
    written = project.write([edit for name in names for edit in _removal(files, name, _read_receipt(project, name))])
    for name in names:
        _receipt_file(project, name).unlink(missing_ok=True)
    project.console.data({"files": written})
    titles = _titles(names)
    project.console.out(f"Took our set-up out of {titles}." if written else f"Nothing is set up here for {titles}.")


def offer(project: Project) -> None:
    """Asks, at the end of `init`, about the agents that are in use and not set up as this version would."""
    if project.root is None:
        return
    files, console = project.files(), project.console
    names = [name for name, agent in AGENTS.items() if _is_used(project.root, agent) and _outdated(files, agent)]
    if not names:
        return
    question = f"Set up {_titles(names)} to be told approved knowledge before an edit? You will see the diff first."
    if console.choose(question, {"y": "yes", "n": "no"}, flag="`git knowledge agents install`") != "y":
        project.configure(OFFER, False)
        console.note("To do that later: git knowledge agents install AGENT")
        return
    try:
        _install(project, names)
    except KnowledgeError as error:
        console.warn(str(error))


def findings(project: Project) -> Iterator[Finding]:
    if project.root is None:
        return
    files = project.files()
    agents = {name: agent for name, agent in AGENTS.items() if (project.root / agent.script).is_file()}
    if any(map(_has_server, agents.values())) and not has_sdk():
        yield Finding(problem=_NO_SDK, fix=INSTALL_SDK, serious=False)
    for name, agent in agents.items():
        fix = f"git knowledge agents install {name}"
        if b"\r\n" in (project.root / agent.script).read_bytes():
            yield Finding(problem=f"{agent.script} has CRLF line endings, so it cannot run", fix=f"delete it; {fix}")
        elif paths := _outdated(files, agent):
            yield Finding(problem=f"{paths[0]} is missing, or not as this version writes it", fix=fix, serious=False)


def _chosen(project: Project, args: Namespace) -> list[str]:
    files = _working_files(project)
    installed = [name for name, agent in AGENTS.items() if _is_ours(files, agent.script)]
    return [args.agent] if args.agent else installed or ["claude-code"]


def _install(project: Project, names: Sequence[str]) -> list[str]:
    files, receipts = _working_files(project), {name: _read_receipt(project, name) for name in names}
    written = project.write([edit for name in names for edit in _installation(files, AGENTS[name], receipts[name])])
    if written:
        project.console.out(f"Set up {_titles(names)} in {count(len(written), 'file')}.")
        for name in names:
            write_state(_receipt_file(project, name), json.dumps(receipts[name]))
            project.console.note(AGENTS[name].next_step)
        if set(written) - project.ignored(written):
            project.console.note("Commit the files to share them.")
    else:
        project.console.out(f"{_titles(names)} {'are' if names[1:] else 'is'} already set up.")
    if any(_has_server(AGENTS[name]) for name in names) and not has_sdk():
        project.console.warn(f"{_NO_SDK}: {INSTALL_SDK}")
    return written


def _installation(files: Files, agent: Agent, receipt: Receipt) -> Iterator[Edit]:
    for path, entries in agent.entries.items():
        yield _with_entries(files, path, entries, receipt)
    for path, source in agent.own_files.items():
        if files.exists(path) and not _is_ours(files, path):
            raise KnowledgeError(f"{path} exists, and we did not write it", "move it away; nothing was changed")
        yield Edit(path, _packaged(source), summary=_PURPOSES[source])
    for path, line in agent.git_lines.items():
        # At the top it leaves the user's last line as it is, and their own lines overrule it.
        if line not in (text := files.read(path) or "").split("\n"):
            yield Edit(path, _marked(line) + text)


def _removal(files: Files, name: str, receipt: Receipt) -> list[Edit]:
    agent = AGENTS[name]
    edits = [Edit(path, None) for path in agent.own_files if _is_ours(files, path)]
    for path, entries in agent.entries.items():
        edits += _without_entries(files, path, entries, receipt.get(path, {}))
    for path, line in agent.git_lines.items():
        if _marked(line) in (text := files.read(path) or ""):
            edits.append(Edit(path, text.replace(_marked(line), "") or None))
    folders = {str(folder) for path in agent.own_files for folder in PurePosixPath(path).parents[:-1]} if edits else ()
    return edits + [Edit(f"{path}/", None) for path in sorted(folders, reverse=True) if not files.link_target(path)]


def _outdated(files: Files, agent: Agent) -> list[str]:
    """The files that installing would change, or the agent's folder if it would be refused."""
    try:
        return [edit.path for edit in _installation(files, agent, {}) if edit.text != files.read(edit.path)]
    except KnowledgeError:
        return [agent.folder]


def _is_used(root: Path, agent: Agent) -> bool:
    # Our own outputs write into `.claude`, so that folder alone shows nothing.
    signs = (agent.instructions, *(path for path in agent.entries if "/" in path), f"{agent.folder}/rules")
    return any((root / sign).exists() for sign in signs) or bool(shutil.which(agent.program))


def _has_server(agent: Agent) -> bool:
    return any(isinstance(entry, Server) for entries in agent.entries.values() for entry in entries)


def _titles(names: Sequence[str]) -> str:
    return " and ".join(AGENTS[name].title for name in names)


def _marked(line: str) -> str:
    return f"# {_MARK}.\n{line}\n"


def _with_entries(files: Files, path: str, entries: Sequence[Entry], receipt: Receipt) -> Edit:
    """Also notes in the receipt what was empty."""
    text = files.read(path)
    file = JsonText(path, text or "")
    if not any(entry.find(file) for entry in entries):
        empty = {route: blank for entry in entries for route, blank in file.empty_containers(entry.route).items()}
        receipt[path] = {"containers": list(empty.items()), "file": None if file.get(()) else text}
    for entry in entries:
        entry.add_to(file)
    kinds = Counter(map(type, entries))
    return Edit(path, file.text, summary=", ".join(count(kinds[kind], noun) for kind, noun in _NOUNS if kinds[kind]))


def _without_entries(files: Files, path: str, entries: Sequence[Entry], was_empty: dict[str, Any]) -> Iterator[Edit]:
    file = JsonText(path, files.read(path) or "")
    before = file.text
    keep = {tuple(route): blank for route, blank in was_empty.get("containers", ())}
    for entry in entries:
        while route := entry.find(file):
            file.remove(route, keep)
    if file.text != before:
        yield Edit(path, file.text if file.get(()) else was_empty.get("file"))


def _working_files(project: Project) -> Files:
    if project.root is None:
        raise KnowledgeError("this repository has no working tree", "run this in a clone that has one")
    return project.files()


def _is_ours(files: Files, path: str) -> bool:
    return _MARK in (files.read(path) or "")


def _packaged(name: str) -> str:
    return package_files("git_knowledge_agents.setup").joinpath(name).read_text(encoding="utf-8")


def _receipt_file(project: Project, name: str) -> Path:
    return project.state_folder("agents") / f"{name}.json"


def _read_receipt(project: Project, name: str) -> Receipt:
    try:
        return dict(json.loads(_receipt_file(project, name).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}
