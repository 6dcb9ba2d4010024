"""A repository that uses the plugin, and records written in each style."""

import re
from datetime import UTC, datetime

import pytest

BASE = "docs/superskills"

HEADER = """\
> **DPS VERSION:** `5.0`
> **DPS STATUS:** `{status}` *(one of `DRAFT`, `IMPLEMENTATION-ACTIVE`, `LIVING-SPEC`)*
> **PROMOTED BY:** Storage team · **PROMOTED AT:** 2026-01-05
> **PROMOTION BASIS:** design review
"""

BLUEPRINT = """\
## 1. SYSTEM OVERVIEW

### SYSTEM INTENT

```
PROBLEM      : Large uploads fail on poor connections.
ASSUMING     : Uploads arrive from a single region.
               Clients keep their clocks right.
WILL_DRIFT_IF: Files grow past 50 GB.
NON-GOALS    : Downloads.
```

### SCOPE BOUNDARY LOG

| Version | Date | Change | Rationale | Impact ADRs | Review Status |
|---|---|---|---|---|---|
| v1.0 | 2026-01-05 | Initial scope | — | — | — |
{scope}
## 2. COMPONENT REGISTRY

| Component | File/Module |
|---|---|
| **Uploader** | `kiln/upload.py` |
| **Sweeper** | `kiln.sweep` |

## 5. COMPONENT SPECIFICATIONS

### Uploader

Sends chunks.

### Sweeper

Deletes orphans.

---

## 8. SCAFFOLDING & BUILD ORDER

```
PHASE 1
  SPEC NOTES
  | Date | Author | Ref | Type | Observation | Gate Action |
  |------|--------|-----|------|-------------|-------------|

  LEARNING LOOP
    Q1: What was unexpected?
```

## 9. OBSERVABILITY

Logs only.
"""

SPEC_ADRS = """\
## ADR-001 — Upload in chunks

**Status:** ✅ ACCEPTED
**Date:** 2026-01-05
**Supersedes:** —
**Superseded by:** —
**CONFIDENCE :** `HIGH`
**VOLATILITY :** `STABLE`
**LAST CONFIRMED:** 2026-01-05 — `INITIAL`

### Decision

Uploads are cut into chunks of 8 MB.

**IMPACT RADIUS:**
```
BLAST RADIUS: MODERATE
Components  : Uploader
```

---

## ADR-2: Sweep hourly
<!-- dps:id=ADR-2 -->
<!-- dps:type=adr -->

**DATE:** 2026-01-06
**STATUS:** ACCEPTED

### Decision
The sweeper runs once an hour.

### CONFIDENCE: HIGH
### VOLATILITY: STABLE
### LAST CONFIRMED: 2026-01-06 (INITIAL)

### IMPACT RADIUS
Components: Sweeper
"""


class Kiln:
    def __init__(self, repo):
        self.repo = repo
        self.today = datetime.now(UTC).date().isoformat()

    @staticmethod
    def ten_part(name, *, context="It was slow.", decision="", consequences="It is quicker.", retrospective=()):
        """With a retrospective of None, that part is missing."""
        parts = {
            "1. Title": name,
            "2. Context": context,
            "3. Decision": decision or f"The branch builds {name}.",
            "4. Status": "ACCEPTED",
            "5. Consequences": consequences,
            "6. Alternatives Considered": "- Doing nothing: users complained.",
            "7. Evidence": "The tests pass.",
            "8. Owner": "storage-team",
            "8b. Known Debts (PATTERN-DEBT)": "None.",
            "9. Next Cycle Trigger": "When queue depth exceeds 500",
        }
        if retrospective is not None:
            parts["10. Cycle Retrospective"] = "\n".join(f"- {point}" for point in retrospective or ["No surprises."])
        return f"# ADR: {name}\n" + "".join(f"\n## {title}\n\n{text}\n" for title, text in parts.items())

    def spec(self, status="IMPLEMENTATION-ACTIVE", scope=""):
        bodies = {"README": "", "CONTRACTS": "", "BLUEPRINT": BLUEPRINT.format(scope=scope), "ADR": SPEC_ADRS}
        header = HEADER.format(status=status)
        self.repo.commit(
            "Add the spec", {f".dps/spec/{name}.md": f"# {name}\n\n{header}\n{body}" for name, body in bodies.items()}
        )

    def merge(self, branch, files=None, message="Do the work", **adr):
        """Merges a branch that changes the files and, if any of its parts is given, adds a ten-part ADR."""
        files = dict(files or {f"kiln/{branch}.py": "x = 1\n"})
        if adr:
            files[f"{BASE}/adrs/2026-03-02-{branch}.md"] = self.ten_part(branch, **adr)
        self.repo.git("switch", "--quiet", "--create", branch)
        for path, text in files.items():
            self.repo.write(path, text)
        self.repo.git("add", "--", *files)
        self.repo.git("commit", "--quiet", "--message", message)
        self.repo.git("switch", "--quiet", "-")
        self.repo.git("merge", "--quiet", "--no-ff", "--no-edit", branch)

    def extract(self, branch, *args, **adr):
        self.merge(branch, *args, **adr)
        return self.repo.json("extract", "--merged")["captures"]

    def cycle(self, branch, *args, **adr):
        self.merge(branch, *args, **adr)
        return self.repo.run("compound", "run", "--yes", "--commit")

    def approve(self, *captures):
        return self.repo.run("approve", *(capture["id"] for capture in captures), "--yes")

    def read(self, name):
        return self.repo.read(f"{BASE}/{name}")

    def write(self, name, text):
        self.repo.write(f"{BASE}/{name}", text)

    @property
    def version(self):
        return int(re.search(r"<!-- Version: (\d+)", self.read("CONTEXT.md"))[1])

    @property
    def cycles(self):
        return re.findall(r"^## Cycle: (.*?)\r?$", self.read("compound-wiki.md"), re.MULTILINE)

    def is_settled(self):
        result = self.repo.json("apply", "--check", status=None)
        return not result["files"] and not result["drift"]


@pytest.fixture
def bare_kiln(repo):
    """`compound init` has not run here."""
    return Kiln(repo)


@pytest.fixture
def kiln(repo, once):
    def prepare():
        repo.run("compound", "init", "--yes")
        repo.commit("Set up the wiki", {"kiln/upload.py": "def upload():\n    return send()\n"})

    once(prepare)
    return Kiln(repo)
