import pytest

from git_knowledge.api import Turn


@pytest.mark.parametrize(
    ("said", "is_rule"),
    [
        ("One bundled migration is the right approach for the billing module.", True),
        ("I'm not sure if one bundled migration is the right approach for the billing module.", False),
    ],
)
def test_a_doubt_is_not_a_confirmation(said, is_rule):
    assert bool(Turn(speaker="user", text=said).correction()) == is_rule


def correction(said):
    found = Turn(speaker="user", text=said).correction()
    return found and found.statement


@pytest.mark.parametrize(
    "said",
    [
        "Always show the totals row on the orders page.",
        "The close button should never appear in the sidebar.",
        "I prefer the rounder icon on the settings card.",
        "I don't want you to write code, just explain the flow.",
        "Keep in mind that some products will have no price.",
        "That part is finished. Please remember that for your summary.",
    ],
)
def test_the_form_of_a_rule_does_not_make_one_of_a_task(said):
    assert correction(said) is None


@pytest.mark.parametrize("mark", ["Remember that", "From now on,", "Add to CLAUDE.md:", "Going forward,"])
def test_what_the_user_asks_to_have_remembered_is_kept_whatever_it_is_about(mark):
    assert correction("the close button shows on every page") is None
    assert correction(f"{mark} the close button shows on every page") == "The close button shows on every page."


@pytest.mark.parametrize(
    "said", ["Never touch the vendor folder.", "Use pnpm, never npm.", "The table is called app_users, not users."]
)
def test_a_short_plain_rule_is_kept(said):
    assert correction(said) == said
