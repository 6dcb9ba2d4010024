"""GitHub's REST API."""

from __future__ import annotations

from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import quote

from git_knowledge_forge.forges.base import Comment, Forge, PullRequest, User

# Stands in for an account that has been deleted.
_GHOST = User(0, "ghost")


class GitHub(Forge):
    token_variables: ClassVar[tuple[str, ...]] = ("GITHUB_TOKEN", "GH_TOKEN")
    token_scheme, home_field = "token", "html_url"
    file_link, commit_link, source_query, lines_anchor = "blob", "commit", "?plain=1", "#L{}-L{}"

    @property
    def path(self) -> str:
        return f"/repos/{quote(self.repository)}"

    @cached_property
    def account(self) -> int | None:
        """None for an app's token, such as a workflow's, which may not ask."""
        user = self.client.find("/user", unless=403)
        return None if user is None else int(user["id"])

    def can_write(self, user: User) -> bool:
        answer = self.client.find(f"{self.path}/collaborators/{quote(user.login, safe='')}/permission", unless=404)
        # "maintain" is given as "write", and "triage" as "read". Only Gitea says "owner".
        return answer is not None and answer["permission"] in ("write", "admin", "owner")

    def comments(self, number: int) -> list[Comment]:
        found = []
        for item in self.client.pages(f"{self.path}/issues/{number}/comments", per_page=100):
            author = User(item["user"]["id"], item["user"]["login"]) if item["user"] else _GHOST
            found.append(Comment(item["id"], author, item["body"] or ""))
        return sorted(found, key=lambda comment: comment.id)

    def add_comment(self, number: int, body: str) -> None:
        self.client.call("POST", f"{self.path}/issues/{number}/comments", body=body)

    def edit_comment(self, number: int, comment: Comment, body: str) -> None:
        self.client.call("PATCH", f"{self.path}/issues/comments/{comment.id}", body=body)

    def delete_comment(self, number: int, comment: Comment) -> None:
        self.client.call("DELETE", f"{self.path}/issues/comments/{comment.id}")

    def pull_request(self, number: int) -> PullRequest:
        return self.read_pull_request(self.client.call("GET", f"{self.path}/pulls/{number}"))

    def open_pull_requests(self, branch: str) -> list[PullRequest]:
        head = f"{self.repository.partition('/')[0]}:{branch}"
        listed = self.client.pages(f"{self.path}/pulls", state="open", head=head, per_page=100)
        return [self.read_pull_request(item) for item in listed]

    def add_pull_request(self, branch: str, target: str, title: str, body: str) -> PullRequest:
        made = self.client.call("POST", f"{self.path}/pulls", head=branch, base=target, title=title, body=body)
        return self.read_pull_request(made)

    def describe_pull_request(self, number: int, body: str) -> None:
        self.client.call("PATCH", f"{self.path}/pulls/{number}", body=body)

    def close_pull_request(self, number: int) -> None:
        self.client.call("PATCH", f"{self.path}/pulls/{number}", state="closed")

    def read_pull_request(self, item: Any) -> PullRequest:
        head, base = item["head"], item["base"]
        return PullRequest(
            number=item["number"],
            url=item["html_url"],
            body=item["body"] or "",
            branch=head["ref"],
            tip=head["sha"],
            from_fork=(head["repo"] or {}).get("id") != base["repo"]["id"],
            target=base["ref"],
            merged_onto=base["sha"] if item["merged_at"] else None,
        )
