"""The API of Gitea and Forgejo, where it departs from GitHub's."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from git_knowledge_forge.client import Refused
from git_knowledge_forge.forges.base import Forge, PullRequest, User
from git_knowledge_forge.forges.github import GitHub


class Gitea(GitHub):
    token_variables = ("GITEA_TOKEN", "FORGEJO_TOKEN")
    file_link, source_query = "src/commit", "?display=source"

    # Here a refusal means that the token lacks a scope.
    account = Forge.account

    def can_write(self, user: User) -> bool:
        try:
            return super().can_write(user)
        except Refused as refusal:
            if refusal.status == 403:
                refusal.hint = "only an administrator of the repository may ask who can write; use the token of one"
            raise

    def open_pull_requests(self, branch: str) -> list[PullRequest]:
        listed = self.client.pages(f"{self.path}/pulls", state="open", limit=50)
        return [self.read_pull_request(item) for item in listed]

    def read_pull_request(self, item: Any) -> PullRequest:
        found = super().read_pull_request(item)
        return replace(
            found,
            # Here the base's commit moves on with its branch.
            merged_onto=item["merge_base"] if item["merged_at"] else None,
            # Anybody who can read may open one by pushing to refs/for/. It has no branch, and so no label.
            from_fork=found.from_fork or not item["head"]["label"],
        )
