from datetime import UTC, datetime, timedelta

import pytest

SKIP_LIST = "## AI Suggestion Preferences\n\n### refactor-radar\nskip: build\n\n### knowledge-capture\nskip: {}\n"


def ago(minutes):
    return (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat()


def test_a_nudge_is_shown_once_starts_the_cooldown_and_leaves_the_tree_clean(either):
    either.configure(mode="normal")
    either.repo.commit()
    assert either.pending() is None
    capture = either.confuse()
    message = either.pending()
    for part in (capture, "Assumed: There is a column of `pots` named `owner`", "`authorId`", "nudge respond"):
        assert part in message
    later = either.confuse()
    assert either.pending() is None
    assert "cooldown has 30 minutes" in either.status()["silent_because"]
    assert either.repo.git("status", "--porcelain", "--ignored") == ""
    either.configure(promptCooldownMinutes=0)
    assert later in either.pending()
    assert either.pending() is None


def test_the_cooldown_counts_from_overdecks_own_last_prompt_under_either_folder_name(nudge):
    nudge.confuse()
    nudge.repo.write(".panopticon/knowledge-capture.json", f'{{"lastPromptTimestamp": "{ago(29)}"}}')
    assert nudge.pending() is None
    nudge.configure(lastPromptTimestamp=ago(31))
    assert nudge.pending()


def test_each_mode_asks_about_its_tiers(either):
    either.confuse()
    either.tell("Never use mocks in our tests.")
    either.tell("Always put fixtures for tests in conftest.")
    either.tell("From now on, always answer in British English.")
    asked = {}
    for mode in ("disabled", "silent", "minimal", "normal", "aggressive"):
        either.configure(mode=mode, promptCooldownMinutes=0)
        asked[mode] = [message.partition("(")[2].partition(",")[0] for message in iter(either.pending, None)]
    assert asked == {
        "disabled": [],
        "silent": [],
        "minimal": ["database"],
        "normal": ["testing", "testing"],
        "aggressive": ["preferences"],
    }


def test_the_medium_tier_is_raised_from_its_second_occurrence(either):
    assert either.tell("Never use mocks in our tests.")
    either.extract("--reread")
    either.tell("Never use default exports in this project.")
    assert either.pending() is None
    assert either.tell("Never use mocks in our tests.") == []
    assert "mocks" in either.pending()


def test_three_dismissals_silence_that_session_alone(either):
    either.configure(promptCooldownMinutes=0, sessionDismissals=3, team="kiln")
    for _ in range(3):
        either.confuse()
        assert either.pending()
        either.respond("not-now")
    either.confuse()
    assert either.pending() is None
    assert (either.config()["dismissedCount"], either.config()["team"]) == (3, "kiln")
    assert either.status()["session_dismissals"] == 3
    assert either.pending("session-2")


@pytest.mark.parametrize("path", [".overdeck/context/global.md", ".claude/CLAUDE.md"])
def test_a_skipped_category_is_staged_but_not_raised(either, home, path):
    (home / path).parent.mkdir(parents=True)
    (home / path).write_text(SKIP_LIST.format("style, Database"))
    either.confuse()
    assert either.pending() is None
    either.repo.run("nudge", "unskip", "database")
    assert (home / path).read_text() == SKIP_LIST.format("style")
    assert either.status()["skipped_categories"] == ["style"]
    assert either.pending()


@pytest.mark.parametrize(
    "text",
    [
        *("{", "[]", '{"mode": "loud"}', '{"promptCooldownMinutes": "x"}', '{"enabled": "no"}'),
        pytest.param('{"a":' * 5_000, id="deep"),
        pytest.param(f'{{"a": "{"x" * 100_000}"}}', id="huge"),
        pytest.param(f'{{"promptCooldownMinutes": {10**400}}}', id="vast number"),
    ],
)
def test_broken_settings_mean_silence_and_a_clear_error_until_reset(nudge, text):
    nudge.repo.write(nudge.CONFIG, text)
    nudge.confuse()
    assert nudge.pending() is None
    assert f"cannot use {nudge.CONFIG}" in nudge.repo.run("nudge", "status", status=1).err
    nudge.repo.run("nudge", "reset", "--yes")
    assert nudge.pending()


def test_a_bare_repository_has_no_nudge(make_repo):
    assert make_repo("bare.git", "--bare").json("nudge", "pending") == {"message": None}


def test_suggestions_follow_the_number_of_captures(nudge):
    nudge.confuse()
    assert "mode aggressive" in nudge.pending()
    nudge.repo.run("nudge", "mode", "aggressive")
    advice = [nudge.respond("skill")["suggestions"]]
    advice += [nudge.respond("skill", "--id", nudge.confuse())["suggestions"] for _ in range(6)]
    assert [len(lines) for lines in advice] == [0, 0, 0, 0, 1, 1, 2]
    assert "mode normal" in advice[-1][0]
    assert "consolidating" in advice[-1][1]
    assert nudge.config()["capturedCount"] == nudge.status()["captured"] == 7
