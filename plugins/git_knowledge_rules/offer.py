"""The question that `init` asks about rule files."""

from __future__ import annotations

from git_knowledge.api import Filter, Project, Setting
from git_knowledge_rules.clients import AGENTS, seen, served

_OUTPUTS = Setting("outputs", AGENTS.default, "")


def offer(project: Project) -> None:
    files, console = project.files(), project.console
    unserved = [client for client in seen(files) if client not in served(project, files)]
    if not unserved or project.is_set(AGENTS):
        return
    console.note("Agents load rule files by themselves, so those reach teammates who have not installed this.")
    question = f"Also write what you approve as rules ({', '.join(client.home for client in unserved)})?"
    agreed = console.choose(question, {"y": "yes", "n": "no"}, flag="`git knowledge config rules.agents`") == "y"
    project.configure(AGENTS, tuple(client.name for client in unserved if agreed))
    if agreed and project.captures(Filter(statuses=("approved",))):
        console.note("For what is approved already: git knowledge approve --status approved --to rules")
    outputs = project.setting(_OUTPUTS)
    if agreed and outputs and "rules" not in outputs:
        project.configure(_OUTPUTS, (*outputs, "rules"))
