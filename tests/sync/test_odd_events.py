"""Anyone who can push can put anything in the record. None of it may keep a command from serving the other captures."""

import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from git_knowledge.opening import open_session
from git_knowledge.store import events

RULE = "Always use pnpm, because npm rewrites the lock file."
ODD_TEXTS = [
    "",
    "a\ud800.py",
    "a\udc80.py",
    "a\nb",
    "a\0b",
    ":(glob)*",
    "-x",
    "a/",
    "./a",
    ".",
    "[",
    "{a,b" * 9,
    "x" * 5000,
]
COMMANDS = (
    ["context", "README.md"],
    ["why", "."],
    ["status"],
    ["verify"],
    ["list"],
    ["search", "pnpm"],
    ["report", "HEAD"],
)


@st.composite
def odd_capture(draw, objects, key):
    """A proposal and its approval that would be sound, with a few fields made odd, and one more event."""
    files = {}
    odd = st.sampled_from([*ODD_TEXTS, *objects, 0, -1, 2**70, 1e400, True, None, [], {}, [1, 2**40], [2, 9], [[]]])
    odd |= st.dictionaries(st.sampled_from(ODD_TEXTS), st.sampled_from(objects), min_size=1, max_size=1)

    def made_odd(value, *more):
        return value | draw(st.dictionaries(st.sampled_from([*value, *more]), odd, max_size=1))

    head = objects[0]
    wording = {"statement": "Use tabs.", "title": "Use tabs", "kind": "fact", "scope": "project"}
    cited = {"type": "lines", "commit": head, "path": "README.md", "lines": [1, 1], "quote": "# Kiln"}
    base = {"capture": key, "by": "Bob", "at": "2026-01-01T00:00:00Z", "commit": head}
    base["wording"] = events.put(files, made_odd(wording, "reason", "details", "tags"), "text")
    base["evidence"] = events.put(files, {"evidence": [made_odd(cited, "blob", "digest", "source")]}, "text")
    after = []
    last = draw(st.sampled_from(["relink", "recite", "flag", "trace", "edit", "supersede", "later"]))
    for kind in ("propose", "approve", last):
        more = {"targets": ["dex"], "cause": "changed", "patches": [head], "replaces": after}
        event = made_odd(base | more | {"type": kind, "after": after}, "base", "blobs", "restates", "cycle", "options")
        after = [*after, events.put(files, event, "event")]
    return {f"captures/ab/{key}/{name}": content for name, content in files.items()}


def test_an_odd_capture_blocks_no_command(team):
    one = team.member("one")
    one.run("approve", one.add(RULE), "--yes")
    one.run("push")
    one.git("config", "knowledge.agents.merged-only", "false")
    sound = team.origin.git("rev-parse", "refs/knowledge/main")
    objects = [*one.git("rev-parse", "HEAD", "HEAD^{tree}", "HEAD:README.md").split(), "1" * 40, "2" * 64]
    numbers = itertools.count()

    # Several at a time, since the commands cost far more than the captures.
    @settings(max_examples=8, suppress_health_check=list(HealthCheck))
    @given(st.tuples(*(odd_capture(objects, f"abcdefabcde{number}") for number in range(4))))
    def check(captures):
        with open_session(team.origin.path) as session:
            store = session.store.objects
            nodes = {path: store.add_blob(content) for files in captures for path, content in files.items()}
            commit = store.add_commit(store.edit_tree(store.tree_of(sound), nodes), [sound], "By hand")
            store.flush()
        team.origin.git("update-ref", "refs/knowledge/main", commit)
        clone = one.clone(f"clone{next(numbers)}")
        clone.git("remote", "set-url", "origin", str(team.origin.path))
        clone.git("config", "knowledge.agents.merged-only", "false")
        clone.run("pull")
        for command in COMMANDS:
            assert "error" not in clone.run(*command, status=None).err
        assert RULE in clone.run("context").out
        assert "pnpm" in clone.run("apply", "--yes").out
        clone.run("sync")
        clone.run("doctor", "--repair")

    check()
