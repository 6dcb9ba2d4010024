#!/usr/bin/env python3
"""Count the secrets that the gate catches and the plain sentences that it damages (see README.md)."""

import argparse
import json
from pathlib import Path

from git_knowledge.capture.gate.wording import Refusal, Scrubber, prepare_wording
from git_knowledge.model.captures import Wording
from git_knowledge.text.secrets.redact import REDACTED

# A secret counts as missed if this many of its characters in a row are left.
LEAKED_RUN = 8


def stored(text: str) -> Wording:
    """What the gate would store for a statement. Of one that it refuses, nothing."""
    scrubber = Scrubber()
    scrubber.text(text)
    try:
        return prepare_wording(Wording(statement=text), scrubber)
    except Refusal:
        return Wording(statement=REDACTED)


def leaks(text: str, secret: str, wording: Wording) -> bool:
    kept = "\n".join([wording.statement, wording.title, *wording.tags]).lower()
    rest = text.replace(secret, "\n").lower()
    runs = {secret[start : start + LEAKED_RUN].lower() for start in range(max(len(secret) - LEAKED_RUN, 0) + 1)}
    return secret in wording.statement or any(run in kept and run not in rest for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='JSON lines: {"text": ..., "secret": its secret, or null}')
    parser.add_argument("-v", "--verbose", action="store_true", help="list what was missed or damaged")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.file.read_text(encoding="utf-8").split("\n") if line.strip()]
    secrets = missed = damaged = 0
    for case in cases:
        text, secret = case["text"], case["secret"]
        wording = stored(text)
        is_wrong = leaks(text, secret, wording) if secret else wording.statement.count(REDACTED) > text.count(REDACTED)
        secrets += bool(secret)
        missed += bool(secret) and is_wrong
        damaged += not secret and is_wrong
        if is_wrong and arguments.verbose:
            print(f"{'missed' if secret else 'damaged'}: {text!r}\n    stored: {wording.statement!r}")
    print(f"secrets caught: {secrets - missed} of {secrets}")
    print(f"plain sentences damaged: {damaged} of {len(cases) - secrets}")


if __name__ == "__main__":
    main()
