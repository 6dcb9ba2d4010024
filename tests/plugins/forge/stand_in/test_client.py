"""Rate limits, faults, and where the token may go."""

import time
from types import SimpleNamespace

import pytest

from git_knowledge.api import Console, KnowledgeError
from git_knowledge_forge import client
from git_knowledge_forge.forges import FORGES


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=asked.append, time=lambda: 1000.0))
    return asked


def connect(stand_in):
    return FORGES["github"](stand_in.address, "team/kiln", stand_in.token, Console())


@pytest.mark.parametrize(
    ("status", "headers", "message", "seconds"),
    [
        (429, {"Retry-After": "7"}, "", 7),
        (429, {"Retry-After": time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(1009))}, "", 9),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1020"}, "", 21),
        (429, {"RateLimit-Remaining": "0", "RateLimit-Reset": "1030"}, "", 31),
        (403, {}, "You have exceeded a secondary rate limit", 60),
        (429, {"Retry-After": "soon"}, "", 60),
    ],
)
def test_it_waits_as_long_as_it_is_told(github, waits, status, headers, message, seconds):
    github.script = [(status, headers, {"message": message})]
    connect(github).add_comment(1, "Hello")
    assert (waits, github.ours()) == ([seconds], ["Hello"])


@pytest.mark.parametrize(("seconds", "requests"), [("3600", 1), ("1", 5)])
def test_a_lasting_limit_is_an_error_and_not_a_missing_permission(repo, github, waits, seconds, requests):
    github.script = [(403, {"Retry-After": seconds}, {})] * 9
    assert "rate limit" in repo.run("report", "--post", *github.flags, "--pr", "1", status=1).err
    assert len(github.requests) == requests


def test_a_fault_is_retried_unless_that_could_comment_twice(github, waits):
    github.script = [(502, {}, b"<html>")]
    assert connect(github).web_address == github.home
    github.script = [(502, {}, b"<html>")]
    with pytest.raises(KnowledgeError, match="502"):
        connect(github).add_comment(1, "Hello")


def test_a_redirect_is_followed_only_within_the_forge(github, serve):
    github.script = [(307, {"Location": f"{github.address}/repos/team/kiln/issues/1/comments"}, {})]
    connect(github).add_comment(2, "Hello")
    assert github.ours() == ["Hello"]

    other = serve("github")
    github.script = [(302, {"Location": f"{other.address}/repos/team/kiln"}, {})]
    with pytest.raises(KnowledgeError, match="token will not be sent"):
        connect(github).linker()
    assert other.requests == []


def test_a_repository_cannot_name_the_address(repo, github):
    repo.commit("Point elsewhere", {".knowledge.toml": f'[forge]\napi-url = "{github.address}"\n'})
    repo.git("remote", "add", "origin", f"{github.origin}/team/kiln.git")
    assert "cannot tell the address" in repo.run("report", "--post", "--pr", "1", status=2).err
    assert github.requests == []
    repo.git("config", "knowledge.forge.api-url", github.address)
    assert repo.json("report", "--post", "--pr", "1")["comment"] == "none"


def test_one_forge_is_not_sent_the_token_of_another(repo, serve, monkeypatch):
    gitlab = serve("gitlab")
    monkeypatch.delenv("GIT_KNOWLEDGE_TOKEN")
    monkeypatch.setenv("GITHUB_TOKEN", gitlab.token)
    assert "no token" in repo.run("forge", "verdicts", *gitlab.flags, "--pr", "1", status=1).err
    assert gitlab.requests == []


@pytest.mark.parametrize(("token", "cause"), [("plain-words", "401"), ("plain-words\nmore", "characters")])
def test_a_bad_token_is_not_repeated(repo, github, monkeypatch, token, cause):
    monkeypatch.setenv("GIT_KNOWLEDGE_TOKEN", token)
    result = repo.run("report", "--post", *github.flags, "--pr", "1", status=1)
    assert cause in result.err
    assert "plain-words" not in result.out + result.err


def test_bad_flags_name_their_cause(repo, github):
    for flags, cause in (
        (("--pr", "one"), "not the number"),
        ((), "cannot tell the pull request"),
        (("--repo", "team/../kiln"), "not a repository's name"),
        (("--api-url", github.origin), "which forge"),
        (("--api-url", github.address.replace("//", "//me:sesame@")), "without credentials"),
    ):
        error = repo.run("forge", "post", *github.flags, *flags, status=2).err
        assert cause in error
        assert "sesame" not in error
    assert github.requests == []


def test_an_answer_that_is_not_the_apis_is_refused_with_its_cause(github):
    for status, content, cause in (
        (200, b"<html>Sign in</html>", "not answer in JSON"),
        (200, {"name": "kiln"}, "has no html_url"),
        (200, [], "not shaped"),
        (200, b"[" * 100_000, "nested too deeply"),
        (200, b" " * 32_000_001, "larger than 32 MB"),
        (500, b'{"message":' + b"[" * 100_000, "with 500"),
    ):
        github.script = [(status, {}, content)]
        with pytest.raises(KnowledgeError, match=cause):
            connect(github).linker()
    github.script = [(200, {}, ["a comment"])]
    with pytest.raises(KnowledgeError, match="not shaped"):
        connect(github).comments(1)
