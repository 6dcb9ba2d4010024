import pytest
from ruamel.yaml import YAML

from git_knowledge.testing import Repo

CONTEXT = """\
knowject_version: "0.1"
project: {name: kiln, description: Upload service, type: backend-only, locale: en}
stack: {package_manager: pip, backend: {framework: flask, language: python}}
"""
UPLOAD = """\
MAX_ATTEMPTS = 5


def upload(manifest, chunks):
    write_manifest(manifest)
    write_chunks(chunks)
"""
WRITTEN_BY_HAND = """\
# Kept by the storage team.
version: '0.1'
project:
  name: kiln
  captured_at: "2020-03-02"   # bump me
  source_summary: {mode: git-range, refs: [{path: "commits 1a2b..3c4d", note: retry rework}]}
items:
- id: mem-20200302-001
  type: lesson
  title: Cap upload retries   # the big outage
  summary: >-
    Endless retries filled
    the queue.
  source_refs:
  - {path: kiln/upload.py, line_start: 1, line_end: 1}
  confidence: high
  status: active
  tags: [Uploads, retry_queue]
  owner: storage
  created_at: "2020-03-02"
  updated_at: "2020-03-02"

# From the handoff.
- {id: mem-20200302-002, type: workflow, title: Flush caches, summary: Always flush the cache before a deploy.,
   source_refs: [{path: docs/handoff/march.md, note: lost}], confidence: medium, status: active,
   created_at: "2020-03-02", updated_at: "2020-03-02"}
reviewers:   [ann,   bo]
"""


class Kiln(Repo):
    """A repository that uses knowject."""

    FILE = "knowject/memory/project-memory.yaml"
    BY_HAND = WRITTEN_BY_HAND

    def remember(self, statement, *args):
        capture = self.add(statement, *args)
        self.approve(capture)
        return capture

    def approve(self, *captures, status=0):
        return self.run("approve", *captures, "--to", "memory", "--yes", status=status)

    @property
    def text(self):
        return self.read(self.FILE)

    @property
    def memory(self):
        """As a YAML 1.1 loader sees it, which is how knowject's validator does."""
        return YAML(typ="safe", pure=True).load("%YAML 1.1\n---\n" + self.text.removeprefix("\ufeff"))

    @property
    def items(self):
        return self.memory["items"]

    def assert_settled(self):
        self.run("memory", "validate")
        assert self.json("apply", "--check")["drift"] == []


@pytest.fixture
def kiln(make_repo, once, tmp_path):
    files = {"knowject/context.yaml": CONTEXT, "kiln/upload.py": UPLOAD, ".knowledge.toml": 'outputs = ["memory"]\n'}
    once(lambda: make_repo("kiln").commit("Start", files))
    return Kiln(tmp_path / "kiln")


@pytest.fixture
def old_kiln(kiln, once):
    """With a memory file that somebody else wrote."""
    once(lambda: kiln.commit("Remember", {kiln.FILE: WRITTEN_BY_HAND, "knowject/memory/README.md": "Ours.\n"}))
    return kiln
