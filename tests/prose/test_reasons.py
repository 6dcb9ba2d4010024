from git_knowledge.text.prose.reasons import reasons

MESSAGE = """Close the handle first

<!-- Say why this is needed, because reviewers must know. -->
Rename the helper too. Windows locks open files. This means that the
rename fails there.

Thanks to Ann, because she found the crash.

## Test plan
The suite fails without this change.

## Checklist
- [x] My change does not break anything

Reported-by: Somebody who cannot be named <a@example.com>
"""
REASON = ["Windows locks open files.", "This means that the rename fails there."]


def test_it_keeps_the_reason_and_what_that_refers_to():
    assert reasons(MESSAGE) == reasons(MESSAGE.replace("\n", "\r\n")) == REASON
    assert reasons(MESSAGE, setting=True) == ["Rename the helper too.", *REASON]


def test_it_keeps_the_strongest_that_fit():
    assert reasons(MESSAGE, 45, setting=True) == REASON[1:]


def test_a_subject_counts_only_if_it_says_why():
    assert reasons("Fix the crash in the parser") == []
    assert reasons("Sort the keys to keep diffs small") == ["Sort the keys to keep diffs small"]


def test_a_heading_can_announce_a_reason():
    message = "Pool\n\nMotivation:\nOpening one takes a second.\n\nResult:\nThere is a pool now."
    assert reasons(message) == ["Opening one takes a second."]


def test_it_redacts_and_cleans():
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5"
    (reason,) = reasons(f"Rotate\n\nWe rotate because {token} was \x1b[31mleaked.")
    assert token not in reason and "\x1b" not in reason


def test_the_subjects_in_a_squash_count_as_subjects():
    message = "Add a sync API (#7)\n\n* Drop deprecated imports\n\n* Sort the keys to keep diffs small\n\n* Lint\n\n"
    assert reasons(f"{message}Windows cannot rename open files.") == [
        "Sort the keys to keep diffs small",
        "Windows cannot rename open files.",
    ]


def test_a_sentence_keeps_the_address_that_was_wrapped_off_its_end():
    message = (
        "Use which\n\nWe must give a full path, per the docs at\nhttps://docs.python.org/3/library/subprocess.html"
    )
    assert reasons(message) == [
        "We must give a full path, per the docs at https://docs.python.org/3/library/subprocess.html"
    ]
