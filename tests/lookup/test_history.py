import shlex

import pytest

from git_knowledge.lookup.definitions import definitions

REASON = "The gateway bans a client after five failures, so we stop at three."
RETRY = "def retry(request):\n    for attempt in range(3):\n        send_to_the_gateway(request, attempt, 'slowly')\n"


@pytest.fixture
def reasoned(kiln, source, once):
    return once(
        lambda: kiln.commit(f"Retry\n\n{REASON}\n\nSigned-off-by: A <a@b.c>", {"src/fire.py": source("fire") + RETRY})
    )


def told(repo, place, *flags):
    return [(item["commit"], item["via"]) for item in repo.json("why", place, *flags)["history"]]


def test_a_fresh_clone_gets_an_answer_and_a_command_that_keeps_it(kiln, reasoned):
    clone = kiln.clone("clone")
    shown = clone.run("why", "src/fire.py:retry")
    assert "unreviewed" in shown.out and REASON in shown.out and "Signed" not in shown.out
    assert (shown.err, clone.git("for-each-ref", "refs/knowledge", "refs/notes")) == ("", "")
    (capture,) = clone.json(*shlex.split(shown.out.partition("git knowledge ")[2]))["captures"]
    said, lines = sorted(capture["evidence"], key=lambda item: item["type"], reverse=True)
    assert (capture["statement"], said["commit"], lines["lines"]) == (REASON, reasoned, [41, 43])
    clone.run("approve", capture["id"], "--yes")
    assert told(clone, "src/fire.py:42") == []
    assert told(clone, "src/fire.py:42", "--history") == [(reasoned, "lines")]


def test_lines_are_counted_as_in_the_working_tree(kiln, reasoned, source):
    assert told(kiln, "src/fire.py:2") == []
    kiln.write("src/fire.py", "import os\n" * 9 + source("fire") + RETRY.replace("3", "4"))
    assert told(kiln, "src/fire.py:42") == told(kiln, "src/fire.py:1-9") == told(kiln, "src/fire.py:900") == []
    assert [item["lines"] for item in kiln.json("why", "src/fire.py:51")["history"]] == [[[51, 51]]]
    assert "no definition of missing" in kiln.run("why", "src/fire.py:missing", status=2).err


def test_it_passes_a_move_and_a_change_that_say_nothing(kiln, reasoned, source):
    kiln.commit("Move", {"src/fire.py": source("fire"), "src/glaze/mix.py": RETRY + source("mix")})
    kiln.commit("Tune", {"src/glaze/mix.py": RETRY.replace("slowly", "gently") + source("mix")})
    assert told(kiln, "src/glaze/mix.py:3") == [(reasoned, "earlier")]


def test_it_follows_a_copy_into_a_new_file(kiln, reasoned):
    kiln.commit("Copy", {"né w.py": RETRY})
    assert told(kiln, "né w.py") == [(reasoned, "earlier")]


def test_it_passes_reformatting_and_ignored_commits(kiln, reasoned, source):
    wrapped = source("fire") + RETRY.replace("(request, ", "(\n            request,\n            ")
    kiln.commit("Format\n\nWrap lines because the linter wants it.", {"src/fire.py": wrapped})
    assert told(kiln, "src/fire.py:44") == [(reasoned, "earlier")]
    renamed = kiln.commit(
        "Rename\n\nIt is shorter, so it reads better.", {"src/fire.py": wrapped.replace("attempt", "n")}
    )
    assert told(kiln, "src/fire.py:42")[0] == (renamed, "lines")
    kiln.write(".git-blame-ignore-revs", f"# Renames\n{renamed}\n{'1' * 40}\n")
    kiln.git("config", "blame.ignoreRevsFile", "no-such-file")
    assert told(kiln, "src/fire.py:42") == [(reasoned, "lines")]


def test_it_reads_a_revert_and_what_came_before(kiln, reasoned, source):
    removed = kiln.commit("Drop the retries", {"src/fire.py": source("fire")})
    message = f"Revert\n\nThis reverts commit {removed}.\n\nUploads fail without it."
    revert = kiln.commit(message, {"src/fire.py": source("fire") + RETRY})
    assert told(kiln, "src/fire.py:42") == [(revert, "lines"), (reasoned, "earlier")]


def test_it_reads_the_merge_around_a_silent_commit(kiln):
    kiln.git("switch", "-c", "topic")
    kiln.commit("wip", {"retry.py": RETRY})
    kiln.git("switch", "main")
    kiln.git("merge", "--no-ff", "topic", "-m", f"Merge branch 'topic'\n\n{REASON}")
    assert told(kiln, "retry.py:2") == [(kiln.git("rev-parse", "HEAD"), "merge")]


def test_a_shallow_clone_does_not_credit_its_oldest_commit(kiln, reasoned):
    kiln.commit("Other\n\nThe docs must say more.", {"README.md": "More\n"})
    clone = kiln.clone("clone", "--depth=1")
    assert told(clone, "src/fire.py:42") == []
    clone.git("fetch", "--unshallow")
    assert told(clone, "src/fire.py:42") == [(reasoned, "lines")]


def test_a_partial_clone_fetches_nothing(kiln, reasoned):
    kiln.git("config", "uploadpack.allowFilter", "true")
    clone = kiln.clone("clone", "--filter=blob:none")
    before = clone.git("count-objects", "-v")
    assert told(clone, "src/fire.py:42") == [(reasoned, "file")]
    assert clone.git("count-objects", "-v") == before
    assert clone.json("why", "src/fire.py:42", "--keep", reasoned)["captures"][0]["statement"] == REASON


@pytest.mark.parametrize(
    ("code", "name", "lines"),
    [
        ("class A:\n  def go(\n    x,\n  ):\n    go()\n\nclass B:\n  def go(): pass", "A.go", (2, 5)),
        ("int go(void);\nstatic int *go(void)\n{\n\tgo();\nout:\n\treturn 1;\n}\nint x;", "go", (2, 7)),
        ("func (k *Kiln) Go() {\n\tx()\n}\nfunc (o Oven) Go() {\n}", "Kiln.Go", (1, 3)),
        ("go(1);\nexport const go = () => {\n  x();\n};\n", "go", (2, 4)),
        ("app.go = function go() {\n  x();\n};\nself.go = 3;\n", "app.go", (1, 3)),
    ],
)
def test_a_definition_is_found_by_name(code, name, lines):
    assert definitions(code.split("\n"), name) == [lines]
