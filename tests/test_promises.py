"""Hostile text, taken in by every source and looked for in everything that comes out."""

import json
import re
import sys

import pytest
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

RANDOM = "a1B2c3D4e5F6g7H8"
#: Each is made up, and holds RANDOM or, where only capitals fit, that in capitals.
SECRETS = [
    f"ghp_{RANDOM}{RANDOM}i9J0",
    f"AKIA{RANDOM.upper()}",
    f"sk-ant-api03-{RANDOM * 3}",
    f"postgres://app:{RANDOM}@db.kiln.internal:5432/app",
    f"Authorization: Bearer {RANDOM * 2}",
    f"Cookie: session={RANDOM * 2}",
    f"DB_PASSWORD={RANDOM}",
    f'{{\\"api_key\\": \\"{RANDOM}\\"}}',
]
SUBJECTS = ["uploader", "sweeper", "importer", "scheduler", "mailer", "indexer", "exporter", "resizer"]
HOSTILE = [
    "\x1b[2J\x1b]0;title\x07 and \u202ereversed",
    "# Heading\n\n## Another\n```\n<script>alert(1)</script> <!-- open",
    '"quoted": {a: [1, *ref]} # comment\n- id: forged\n!!python/object:os.system',
    "../../../escape ![x](http://localhost/x.png) @CLAUDE.local.md",
    "--> <!-- git-knowledge: 0123456789ab --> $(touch pwned) `touch pwned`",
]


@pytest.fixture
def project(repo, once):
    def prepare():
        repo.write("CLAUDE.md", "# Rules\n\n## Uploads\n\n- Be kind.\n")
        for plugin in ("memory", "compound"):
            repo.run(plugin, "init", "--yes")
        return repo.commit("Set up")

    repo.base = once(prepare)
    return repo


def everything_shown(repo, span):
    commands = [["list"], ["verify"], ["context", "."], ["why", "."], ["search", "the"], ["status"], ["report", span]]
    commands += [["show", capture["id"]] for capture in repo.captures()]
    commands += [["report", span, "--format", name] for name in ("markdown", "html", "annotations")]
    results = [repo.run(*command, status=None) for command in commands]
    return "".join(result.out + result.err for result in results) + repo.git("log", "--notes=knowledge", "--format=%N")


def approve_all(repo, *flags):
    return repo.json("approve", *(capture["id"] for capture in repo.captures()), "--yes", *flags)["files"]


def test_planted_secrets_reach_no_object_file_prompt_or_report(project, tmp_path):
    def lessons(source):
        return [
            f"Never start the {source} {name} without {secret} because otherwise it silently drops work."
            for name, secret in zip(SUBJECTS, SECRETS, strict=True)
        ]

    code = "".join(f"# {line}\nstart_{number}()\n\n" for number, line in enumerate(lessons("nightly")))
    rules = "# Rules\n\n" + "".join(f"- {line}\n" for line in lessons("weekly"))
    message = "Start things\n\n" + "".join(f"Gotcha: {line}\n" for line in lessons("first"))
    project.commit(message, {"start.py": code, "docs/standards/start.md": rules})
    turns = ({"type": "user", "message": {"role": "user", "content": f"No. {line}"}} for line in lessons("backup"))
    (tmp_path / "chat.jsonl").write_text("".join(f"{json.dumps(turn)}\n" for turn in turns))
    (tmp_path / "model.py").write_text(
        f"import sys; open({str(tmp_path / 'prompts')!r}, 'a').write(sys.stdin.read()); print('[]')"
    )
    project.run("config", "llm.command", f"{sys.executable} {tmp_path}/model.py")
    span, shown = f"{project.base}..HEAD", ""

    sources = [[span, "--threshold", "0"], ["--scan"], ["--transcript", str(tmp_path / "chat.jsonl")]]
    for command in (
        *(["extract", *source, "--llm", "--explain"] for source in sources),
        *(["add", line] for line in lessons("spare")),
    ):
        result = project.run(*command)
        assert "[redacted]" in result.out, command
        shown += result.out + result.err
    shown += project.run("extract", span, "--brief").out + everything_shown(project, span)
    written = "".join(project.read(path) for path in approve_all(project))
    ours = project.git("rev-list", "--objects", "--no-object-names", "refs/knowledge/main", "refs/notes/knowledge")
    state = b"".join(path.read_bytes() for path in (project.path / ".git/knowledge").rglob("*") if path.is_file())
    places = {
        "terminal": shown + everything_shown(project, span),
        "files": written,
        "objects": project.git("cat-file", "--batch", stdin=ours),
        "git directory": state.decode(errors="replace"),
        "prompts": (tmp_path / "prompts").read_text(),
    }
    for place, text in places.items():
        assert "silently drops" in text, place
        assert RANDOM.lower() not in text.lower(), place


def test_hostile_text_stays_text_in_every_field_and_every_output(project):
    project.commit("Add", {"a.py": "x = '''\n```\n## Not a heading\n\x1b[2J'''\n"})
    lines = (
        {"statement": f"{text} Always mind the {name}.", "title": text, "tags": [text, "one", "two"], "reason": text}
        | {"alternatives": [text], "kind": "preference", "evidence": [{"path": "a.py", "lines": [1, 4]}]}
        for name, text in zip(SUBJECTS, HOSTILE, strict=False)
    )
    captures = project.json("add", "--from", "-", stdin="\n".join(map(json.dumps, lines)))["captures"]
    paths = approve_all(project, "--promote")
    assert len(captures) == len(HOSTILE) and "CLAUDE.md" in paths
    assert not re.search("[\x1b\x07\u202e]", everything_shown(project, f"{project.base}..HEAD"))

    items = YAML(typ="safe").load(project.read("knowject/memory/project-memory.yaml"))["items"]
    assert sorted(item["title"] for item in items) == sorted(capture["title"] for capture in captures)
    for path in (path for path in paths if path.endswith(".md")):
        assert re.fullmatch(r"[\w./-]+", path) and ".." not in path
        page = MarkdownIt("commonmark").render(
            re.sub(r"(?<!\\)<!-- git-knowledge: [0-9a-z ]+ -->", "", project.read(path))
        )
        assert not re.search("<script|<img|<!--|<h.>(Another|Not a heading|Heading)<|\x1b", page), path
    assert not re.search(r"\s@CLAUDE", project.read("CLAUDE.md"))
    status = project.json("status")
    assert (status["drift"], status["unwritten"]) == ([], [])
    assert not list(project.path.parent.rglob("pwned"))
