"""A sentence that introduces code is staged only if it stands without that code."""

import json

import pytest

from git_knowledge.api import standing_alone

RULE = "We never use wildcard imports, because they hide where a name comes from"
CODE = "\n\n```sh\nkiln send --once\n```\n"


@pytest.mark.parametrize(
    "lead",
    [
        "The parser keeps the old errno, so the user gets:",
        "Sort with the following command to keep our own crates at the bottom:",
        "To build it on Linux while relying on the system's zlib on macOS:",
        "You can push it to a new repository by running (from any folder):",
        "Add this line at the top of the file:",
        "The default layout looks like this...",
        "It can be set up as follows.",
        "Check that the disk is mounted with",
    ],
)
def test_a_sentence_that_needs_its_code_is_left_out(lead):
    assert standing_alone(f"{RULE}. {lead}", before_code=True) == f"{RULE}."


@pytest.mark.parametrize("tail", [", like this:", ", for example:", ", e.g.", ", as shown below.", " — like so..."])
def test_a_pointer_at_the_end_is_cut(tail):
    assert standing_alone(RULE + tail) == f"{RULE}."


@pytest.mark.parametrize(
    "whole",
    [
        "The shell reads `@` as an operator, so it has to be quoted:",
        "To avoid the race we take the lock first:",
        "It returns the errors rather than throwing:",
        "A short read corrupts the following frame.",
        "This is the only file that we deal with",
        "The copy goes stale if another process crashed, for example.",
    ],
)
def test_a_whole_sentence_stays(whole):
    assert standing_alone(whole) == whole


def extracted(repo, message, files):
    repo.commit(message, files)
    return [each["statement"] for each in repo.json("extract", "HEAD~..HEAD", "--threshold", "0.05")["captures"]]


@pytest.mark.parametrize(("end", "code"), [(":", CODE), ("", CODE), ("", "\n\n    kiln send --once\n")])
def test_a_message_and_a_document(repo, end, code):
    lead = f"Uploads must never be retried, because the proxy stores chunks twice, so always send them with{end}{code}"

    assert extracted(repo, f"Explain uploads\n\n{lead}", {"docs/uploads.md": lead}) == []


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ('Revert "Retry uploads"\n\nIt makes half of the tests fail with:', '"Retry uploads" was reverted: It makes'),
        ("Send once\n\nLesson: half of the tests fail with:", ""),
    ],
)
def test_a_revert_and_a_mark_take_their_code(repo, message, said):
    assert extracted(repo, message + CODE, {"send.py": "x = 1\n"}) == [
        f"{said} half of the tests fail with: `kiln send --once`".strip()
    ]


def test_a_decision_record(repo):
    text = f"# 1. Send once\n\n## Decision\n\nWe will send each upload once. To do so, run:{CODE}"

    assert "We will send each upload once." in extracted(repo, "Decide", {"docs/adr/0001-send-once.md": text})


@pytest.mark.parametrize(("said", "kept"), [(f"{RULE}, like this:", [f"{RULE}."]), ("We always do it like this:", [])])
def test_a_review_comment(repo, said, kept):
    address = "https://forge.example/acme/kiln/pull/1#discussion_r1"
    comment = {"id": 1, "body": said + CODE, "path": "README.md", "html_url": address, "author_association": "MEMBER"}

    result = repo.json("extract", "--reviews", "-", "--threshold", "0.1", stdin=json.dumps([comment]))

    assert [capture["statement"] for capture in result["captures"]] == kept
