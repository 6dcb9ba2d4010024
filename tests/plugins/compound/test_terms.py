"""A term is taken only with the definition that its ADR gives."""

import pytest

from git_knowledge_compound.proposing.terms import definition_in


@pytest.mark.parametrize(
    "sentence",
    [
        "A **lease** is the right to write one upload.",
        "The *lease* is the right to write one upload.",
        '"lease" means the right to write one upload.',
        "**lease**: the right to write one upload",
        "**lease:** the right to write one upload",
        "**lease** — the right to write one upload.",
        "We call the right to write one upload a **lease**.",
        "Clients take a **lease** (the right to write one upload) first.",
    ],
)
def test_definitions(sentence):
    assert definition_in(sentence)[:2] == ("lease", "the right to write one upload.")


@pytest.mark.parametrize("sentence", ["A `hold` is money reserved for a sale.", "**hold**: money reserved for a sale"])
def test_a_definition_without_an_article(sentence):
    assert definition_in(sentence)[:2] == ("hold", "money reserved for a sale.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Clients take a **lease** first.",
        "A **lease** is never renewed by the client.",
        "**Latency**: the API is too slow for phones.",
        "**Risk**: a second writer at the same time.",
        "The **lease** is renewed every hour.",
        "**This** is a serious problem for us.",
        "It calls `renew_lease` (a helper in the client).",
        "A retry is a good idea.",
        "`kilnd` is a second caller of the same functions.",
        "It reads `overlay` (the template's own copy).",
        "**Database:** a cluster with nightly backups.",
        "**external** — `Backend` and then the upstream host.",
        "The plan **lives in Redis** (a key for each user).",
    ],
)
def test_what_is_not_a_definition(sentence):
    assert definition_in(sentence)[0] == ""


def test_in_a_glossary_any_entry_is_a_definition():
    assert definition_in("**Lease**: right to write one upload", in_glossary=True)[0] == "Lease"


def test_known_terms_and_aliases_are_skipped_but_not_words_that_merely_occur(kiln, repo):
    kiln.write(
        "CONTEXT.md",
        "## Ubiquitous Language (core)\n\n* **Chunks**: held under a lease\n\n## Synonyms\n\nupload: push, put\n",
    )
    repo.commit()
    context = " ".join(f"A **{term}** is a thing that matters here." for term in ("chunk", "push", "lease"))

    kiln.cycle("leases", context=context)

    assert kiln.read("CONTEXT.md").count("a thing that matters") == 1
    assert "under a lease\n* **lease**: a thing that matters here." in kiln.read("CONTEXT.md")
