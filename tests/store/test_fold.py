import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_knowledge.store import events
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.fold import fold
from git_knowledge.store.state import VISIBLE
from git_knowledge.store.view import EVERYWHERE, Viewpoint, view

ID = "3f9c2a1b7d4e"
A, B, C = "a" * 40, "b" * 40, "c" * 40


class Writer:
    """One clone's copy of a capture's folder."""

    def __init__(self, files=None):
        self.files = dict(files or {})

    def put(self, value, ending):
        content = events.encode(value)
        self.files[f"{events.name_of(content)}.{ending}"] = content
        return events.name_of(content)

    def add(self, kind, says=None, cites=None, **fields):
        if says:
            fields["wording"] = self.put({"statement": says, "title": says, "kind": "fact"}, "text")
        if cites:
            fields["evidence"] = self.put({"evidence": [{"type": "lines", "path": cites, "lines": [1, 1]}]}, "text")
        after = sorted(name[:24] for name in self.files if name.endswith(".event"))
        return self.put(
            {"type": kind, "capture": ID, "by": "T", "at": "2026-03-02T09:00:00Z", "after": after, **fields}, "event"
        )

    def fork(self):
        return Writer(self.files)

    def __or__(self, other):
        return Writer(self.files | other.files)

    @property
    def state(self):
        return fold(ID, events.decode(ID, self.files))

    def at(self, *commits, captures=()):
        viewpoint = Viewpoint()
        viewpoint.has_commit = commits.__contains__
        viewpoint.has_successor = lambda state, key: key in captures
        viewpoint.has_blobs = viewpoint.has_written = viewpoint.holds = lambda *_: False
        return view(as_of(self.state, viewpoint), viewpoint)


@pytest.fixture
def one():
    writer = Writer()
    writer.proposal = writer.add("propose", "first", "a.py", commit=A)
    return writer


@pytest.mark.parametrize(
    ("steps", "status", "says"),
    [
        ([], "staged", "first"),
        ([("approve", "first")], "approved", "first"),
        ([("approve", "first"), ("edit", "second")], "staged", "second"),
        ([("approve", "first"), ("edit", "second"), ("approve", "second")], "approved", "second"),
        ([("reject", "first"), ("edit", "second")], "rejected", "second"),
        ([("reject", "first"), ("propose", "again")], "rejected", "first"),
        ([("reject", "first"), ("approve", "first")], "approved", "first"),
    ],
)
def test_events_in_sequence(one, steps, status, says):
    for kind, text in steps:
        one.add(kind, text)
    assert (one.at(A).status, one.at(A).statement) == (status, says)


@pytest.mark.parametrize(
    ("ours", "theirs", "status", "says"),
    [
        (("approve", "first"), ("reject", "first"), "disputed", "first"),
        (("approve", "first"), ("edit", "second"), "staged", "second"),
        (("reject", "first"), ("edit", "second"), "rejected", "second"),
    ],
)
def test_concurrent_events(one, ours, theirs, status, says):
    two = one.fork()
    one.add(*ours)
    two.add(*theirs)
    assert ((one | two).at(A).status, (one | two).at(A).statement) == (status, says)


def test_order_does_not_rest_on_clocks(one):
    one.add("approve", "first", at="2030-01-01T00:00:00Z")
    one.add("reject", "first", at="1999-01-01T00:00:00Z")
    assert one.state.status == "rejected"


def test_retracting_a_proposal_cannot_lose_a_teammates_approval(one):
    two = one.fork()
    one.add("retract", events=[one.proposal])
    two.add("approve", "first")
    assert (one.state.status, (one | two).state.status) == ("absent", "approved")


def test_forget_cannot_be_retracted_and_keeps_the_keys(one):
    one.add("edit", "second", keys=["0" * 12])
    one.add("retract", events=[one.add("forget")])
    assert (one.state.status, one.state.keys, one.state.wordings) == ("forgotten", ["0" * 12, ID], {})


def test_supersession_takes_effect_only_where_the_successor_applies(one):
    one.add("approve", "first")
    one.add("supersede", successor="1" * 12)
    assert (one.at(A).status, one.at(A, captures=["1" * 12]).status) == ("approved", "superseded")
    one.add("approve", "first")
    assert one.at(A, captures=["1" * 12]).status == "approved"


def test_flags_and_reconfirmations_belong_to_a_branch(one):
    one.add("approve", "first")
    flag = one.add("flag", commit=B, cause="changed")
    one.add("recite", cites="b.py", commit=C, replaces=[one.proposal], clears=[flag])
    seen = [(capture.status, capture.place) for capture in (one.at(A), one.at(A, B), one.at(A, B, C))]
    assert seen == [("approved", "a.py:1"), ("stale", "a.py:1"), ("approved", "b.py:1")]
    assert one.at(A, B, C).commits == (A,)


def test_the_commit_shown_is_the_one_here_else_the_newest(one):
    one.add("relink", cites="b.py", commit=B, replaces=[one.proposal])
    seen = [(capture.commit, capture.place, capture.applies) for capture in (one.at(A), one.at(B), one.at())]
    assert seen == [(A, "a.py:1", True), (B, "b.py:1", True), (B, "b.py:1", False)]


def random_history(chance):
    writers = [Writer() for _ in range(3)]
    for _ in range(14):
        writer = chance.choice(writers)
        names = [name[:24] for name in writer.files if name.endswith(".event")]
        some = chance.sample(names, min(len(names), 2))
        kind = chance.choice(sorted(events.REQUIRED.keys() - {"forget", "cycle"}) + ["propose"] * 3)
        fields = {"events": some, "replaces": some, "clears": some, "cause": "gone", "patches": [A]}
        writer.add(kind, chance.choice("xyz"), "a.py", commit=chance.choice([A, B]), **fields)
        if chance.random() < 0.3:
            writer.files |= chance.choice(writers).files
    return (writers[0] | writers[1] | writers[2]).files


@settings(max_examples=50)
@given(chance=st.randoms())
def test_the_fold_depends_on_the_set_of_files_alone(chance):
    files = random_history(chance)
    shuffled = dict(chance.sample(sorted(files.items()), len(files)))
    assert Writer(shuffled).state == Writer(files).state


def test_no_missing_or_malformed_file_breaks_the_fold():
    junk = [None, 0, -1, 1.5, "", "x", "\ud800", [], [[]], ["x"], {}, {"a": {}}, True, [2, 1], [{"type": 3}]]
    shown = 0

    @settings(max_examples=60)
    @given(chance=st.randoms())
    def check(chance):
        nonlocal shown
        writer = Writer({name: data for name, data in random_history(chance).items() if chance.randrange(10) < 9})
        decoded = events.decode(ID, writer.files)
        for ending, values in (("event", decoded.events), ("text", decoded.texts)):
            for value in values.values():
                writer.put({**value, chance.choice(sorted(value)): chance.choice(junk)}, ending)
        if (state := writer.state).status in VISIBLE:
            shown += view(state, EVERYWHERE).to_json()["id"] == ID

    check()
    assert shown > 20
