from git_knowledge.opening import open_session
from git_knowledge.store.word_search import matching


def test_look_alikes_are_sought_by_their_rarer_words(kiln, monkeypatch):
    glaze, _, _ = (kiln.add(f"The kiln needs {thing}") for thing in ("glaze", "wood", "air"))
    monkeypatch.setattr("git_knowledge.store.word_search._COMMON", 2)
    with open_session(kiln.path) as session:
        index = session.store.index
        assert matching(index, ["kiln", "glaze"]) == [glaze]
        assert len(matching(index, ["kiln", "needs"])) == 3


def test_a_search_for_a_very_common_word_puts_titles_first(kiln, monkeypatch):
    titled = kiln.add("Nobody opens the kiln while it glows.", "--title", "Keep the kiln shut")
    rest = [kiln.add(f"The kiln needs {thing}.", "--title", f"Bring {thing}") for thing in ("glaze", "wood", "air")]
    monkeypatch.setattr("git_knowledge.store.word_search._COMMON", 2)
    found = [item["id"] for item in kiln.json("search", "kiln")["captures"]]
    assert found[0] == titled and sorted(found[1:]) == sorted(rest)
