"""GitLab's REST API, in which pull requests are merge requests and comments are notes."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from git_knowledge_forge.forges.base import Comment, Forge, PullRequest, User

_DEVELOPER = 30


class GitLab(Forge):
    token_variables = ("GITLAB_TOKEN",)
    token_scheme, home_field = "Bearer", "web_url"
    file_link, commit_link, source_query, lines_anchor = "-/blob", "-/commit", "?plain=1", "#L{}-{}"

    @property
    def path(self) -> str:
        return f"/projects/{quote(self.repository, safe='')}"

    def can_write(self, user: User) -> bool:
        member = self.client.find(f"{self.path}/members/all/{user.id}", unless=404)
        return member is not None and member["access_level"] >= _DEVELOPER

    def comments(self, number: int) -> list[Comment]:
        notes = self.client.pages(self._notes(number), sort="asc", order_by="created_at", per_page=100)
        found = [
            Comment(note["id"], User(note["author"]["id"], note["author"]["username"]), note["body"])
            for note in notes
            # GitLab's own notes quote commits and titles, in the name of whoever pushed.
            if not note["system"]
        ]
        return sorted(found, key=lambda comment: comment.id)

    def add_comment(self, number: int, body: str) -> None:
        self.client.call("POST", self._notes(number), body=body)

    def edit_comment(self, number: int, comment: Comment, body: str) -> None:
        self.client.call("PUT", f"{self._notes(number)}/{comment.id}", body=body)

    def delete_comment(self, number: int, comment: Comment) -> None:
        self.client.call("DELETE", f"{self._notes(number)}/{comment.id}")

    def _notes(self, number: int) -> str:
        return f"{self.path}/merge_requests/{number}/notes"

    def pull_request(self, number: int) -> PullRequest:
        return _read(self.client.call("GET", f"{self.path}/merge_requests/{number}"))

    def open_pull_requests(self, branch: str) -> list[PullRequest]:
        listed = self.client.pages(f"{self.path}/merge_requests", state="opened", source_branch=branch, per_page=100)
        return [_read(item) for item in listed]

    def add_pull_request(self, branch: str, target: str, title: str, body: str) -> PullRequest:
        fields = {"source_branch": branch, "target_branch": target, "title": title, "description": body}
        return _read(self.client.call("POST", f"{self.path}/merge_requests", **fields))

    def describe_pull_request(self, number: int, body: str) -> None:
        self.client.call("PUT", f"{self.path}/merge_requests/{number}", description=body)

    def close_pull_request(self, number: int) -> None:
        self.client.call("PUT", f"{self.path}/merge_requests/{number}", state_event="close")


def _read(item: Any) -> PullRequest:
    return PullRequest(
        number=item["iid"],
        url=item["web_url"],
        body=item["description"] or "",
        branch=item["source_branch"],
        tip=item["sha"] or "",
        from_fork=item["source_project_id"] != item["target_project_id"],
        target=item["target_branch"],
        merged_onto=item["diff_refs"]["base_sha"] if item["state"] == "merged" else None,
    )
