"""A sentence that runs on into a list is read with that list."""

import pytest

from git_knowledge_history.paragraphs import paragraphs


def test_an_item_that_ends_in_a_conjunction_takes_its_own_list_and_no_more():
    lines = [
        "- It was hard to choose, but",
        "  - Egret is stricter.",
        "  -\xa0Heron starts",
        "    faster",
        "- It is free",
    ]

    assert [(item.text, item.first, item.last) for item in paragraphs(lines)] == [
        ("It was hard to choose, but Egret is stricter; Heron starts faster", 0, 3),
        ("It is free", 4, 4),
    ]


LEAD = "Uploads must never be retried here, because the proxy fails in two ways:"
ITEMS = (
    "It buffers the whole request in memory before it sends the first byte on, which doubles what every upload costs",
    "It drops the connection without a word whenever the upstream server takes more than a minute to answer it",
)


def extracted(repo, message, files=None):
    repo.commit(message, files or {"kiln/upload.py": "retries = 0\n"})
    return [each["statement"] for each in repo.json("extract", "HEAD~..HEAD", "--threshold", "0.05")["captures"]]


@pytest.mark.parametrize("label", ["", "Decision: "])
def test_a_message_keeps_the_list_after_its_colon(repo, label):
    found = extracted(repo, f"Stop retrying uploads\n\n{label}{LEAD}\n\n1. {ITEMS[0]}.\n2. {ITEMS[1]}.\n")

    assert [text[text.index(LEAD) :] for text in found if "two ways" in text] == [f"{LEAD} {ITEMS[0]}; {ITEMS[1]}."]


@pytest.mark.parametrize("label", ["", "Decision: "])
def test_a_comment_keeps_the_list_after_its_colon(repo, label):
    code = f"# {label}{LEAD}\n#\n#  - {ITEMS[0]}.\n#  - {ITEMS[1]}.\nretries = 0\n"

    found = extracted(repo, "Stop retrying", {"kiln/upload.py": code})

    assert any(text.endswith(f"{LEAD} {ITEMS[0]}; {ITEMS[1]}.") for text in found)
    assert not any(text.endswith(("ways.", "ways:")) or f"ways: {ITEMS[1]}" in text for text in found)


def test_a_mark_that_stops_at_a_conjunction_takes_its_list(repo):
    found = extracted(
        repo, "Stop retrying\n\nDecision: Uploads are not retried because\n- they are large\n- they are slow\n"
    )

    assert found == ["Uploads are not retried because they are large; they are slow"]


def test_a_list_that_is_too_long_shows_that_it_goes_on(repo):
    items = "".join(f"- {ITEMS[0]} in region {number}.\n" for number in range(9))

    (found, *_) = extracted(repo, f"Stop retrying uploads\n\nDecision: {LEAD}\n{items}")

    assert found.startswith(f"{LEAD} {ITEMS[0]} in region 0; ")
    assert found.endswith("in region 3; …")
