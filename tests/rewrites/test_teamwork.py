"""Histories of a team at work. The rules must be what the model in `conftest.py` says.

To explore: GIT_KNOWLEDGE_RANDOM=1 GIT_KNOWLEDGE_EXAMPLES=100 pytest tests/rewrites/test_teamwork.py -k random
"""

import itertools
import os
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

HISTORIES = {
    "two verdicts meet in each document": (
        "ann switch a; ann reword 0; ann move 1; bob adjust 0; bob replace 1; ann update mine"
    ),
    "a revert takes back rewordings, and not the rule": (
        "ann switch a; ann change 1; ann reword 1; ann reword 1; ann land rebase; bob revert merge"
    ),
    "either side may win a merge, or a revert": (
        "ann switch a; bob switch a; ann adjust 0; ann replace 1; bob adjust 0; ann land squash; bob rebase theirs; "
        "bob reword 0; bob switch main; bob reword 0; ann switch a; ann undo"
    ),
    "a retirement outranks what had not seen it": (
        "ann switch a; ann retire 0; bob switch a; bob reword 0; ann land rebase; bob land squash"
    ),
    "whoever resolves two rewordings decides": (
        "ann switch a; ann reword 0; bob reword 0; ann rebase theirs; bob switch a; bob reword 0; ann reword 0; "
        "ann land merge; bob update mine"
    ),
    "what is thrown away stays away": (
        "ann switch a; ann reword 0; ann abandon; ann switch a; ann reword 1; ann drop 0; ann restart; ann drop 1"
    ),
    "main waits for a branch's verdicts": "ann change 0; ann switch a; ann reword 0; ann drop 1; ann push",
    "a squash by hand keeps all on its branch, and publishes it": (
        "ann switch a; ann drop 1; ann add; ann rework 0; ann reword 0; ann fold; bob touch 1; ann update mine; "
        "ann land squash"
    ),
    "to drop a successor brings nothing back": "ann switch a; ann replace 0; ann retire 1; ann land squash",
    "two clones see a revert, and it is reverted": (
        "bob switch a; bob reword 0; bob drop 0; bob land merge; bob revert squash; ann pull; bob revert merge; "
        "bob touch 0; ann touch 0"
    ),
    "what was reverted lands again": (
        "ann switch a; ann drop 1; ann replace 0; ann land squash; bob revert squash; bob switch a; bob redo; "
        "bob land squash"
    ),
}


@pytest.mark.parametrize("history", HISTORIES)
def test_a_history_that_is_easy_to_get_wrong(repo, play, history):
    play(repo, HISTORIES[history].split("; "), thorough=False)


def test_random_histories(make_repo, tmp_path, play, every_step):
    numbers, examples = itertools.count(), int(os.environ.get("GIT_KNOWLEDGE_EXAMPLES", "1"))

    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.integers())
    def explore(seed):
        (folder := tmp_path / str(next(numbers))).mkdir()
        repo = make_repo(f"{folder.name}/repo")
        repo.commit("Start")
        middle = Random(seed).choices(every_step, k=8)
        steps = ["ann switch a", "bob switch a", *middle, "ann land squash", "bob land merge"]
        print("; ".join(steps))
        play(repo, steps, thorough=True)

    explore()
