import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

STATEMENTS = {
    "camel": "Call sendChunkHeader before the body goes out",
    "snake": "The max_retry_count setting is read only at start",
    "dash": "The foo-bar flag is ignored on Windows",
    "plus": "The c++ bindings need a newer compiler",
    "plain": "The c bindings are generated nightly by foo",
    "quote": "Don't reuse a socket after a timeout",
    "chinese": "清单必须先写入，否则分块会被删除",
    "japanese": "マニフェストを先に書き込む必要がある",
    "often": "The sweeper is slow, so run the sweeper when no other sweeper runs",
    "once": "Uploads write a manifest first and then many chunks, which keeps them away from the sweeper",
}


@pytest.fixture
def found(kiln, once):
    def prepare():
        lines = [
            {"statement": text, "kind": "risk" if name == "once" else "fact", "tags": [f"tag{place}"]}
            | {"evidence": [{"path": "src/glaze/mix.py" if name == "once" else "src/fire.py", "lines": [place, place]}]}
            for place, (name, text) in enumerate(STATEMENTS.items(), 1)
        ]
        kiln.run("add", "--from", "-", stdin="\n".join(map(json.dumps, lines)))

    once(prepare)
    names = {text: name for name, text in STATEMENTS.items()}
    return lambda *args: [names[capture["statement"]] for capture in kiln.json("search", *args)["captures"]]


def test_words_identifiers_and_scripts(found):
    expected = {
        **dict.fromkeys(("chunk header", "sendChunkHeader", "send_chunk_header", "sendchunkheader"), "camel"),
        "maxRetryCount": "snake",
        "retries": "snake",
        "foo-bar": "dash",
        "c++": "plus",
        "don't": "quote",
        "清单": "chinese",
        "块": "chinese",
        "清单删除": "chinese",
        "書き込む": "japanese",
        "compil": "plus",
        "why is the socket closed": "quote",
    }
    assert {text: found(text) for text in expected} == {text: [name] for text, name in expected.items()}


def test_ranking_and_filters(kiln, found, ids):
    assert found("sweeper") == ["often", "once"]
    assert found("sweeper", "--limit", "1") == ["often"]
    for narrowed in (["--kind", "risk"], ["--tag", "tag10"], ["--path", "src/glaze"]):
        assert found("sweeper", *narrowed) == ["once"]
    kiln.run("reject", ids("search", "sweeper")[0])
    assert found("sweeper") == ["once"]
    assert found("sweeper", "--status", "rejected") == ["often"]


def test_no_text_is_taken_for_syntax(kiln, found):
    assert found("zebra") == found('"*') == []
    assert "nothing to search for" in kiln.run("search", " ", status=2).err
    pieces = ['"', "*", "(", ")", " ", "NEAR", "OR", "NOT", "title:", "^", "-", "\\", "'", "%", "\udcff", "²", "ั", "の"]

    @settings(max_examples=25)
    @given(text=st.lists(st.sampled_from(pieces), min_size=6, max_size=6).map("".join))
    def check(text):
        assert "quote" in found("socket", "timeout", "z" + text)

    check()
