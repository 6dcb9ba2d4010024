"""Small logistic models that weigh passages, and choose their sentences, titles and kinds."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from itertools import repeat
from math import exp, fsum
from operator import mul
from pathlib import Path
from typing import NamedTuple

from git_knowledge_history.features import Features

#: The default for `--threshold`. docs/measurements.md shows what others give.
THRESHOLD = 0.55
#: JSON, because every hook reads it, and TOML takes twenty times as long.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Model(NamedTuple):
    weights: Mapping[str, float]

    def log_odds(self, features: Features) -> float:
        return self.weights["bias"] + self.total(features)

    def total(self, features: Features) -> float:
        # An exact sum does not depend on the order of the features, so every run gives the same result.
        return fsum(map(mul, map(self.weights.get, features, repeat(0.0)), features.values()))

    def contributions(self, features: Features) -> Features:
        return {name: self.weights.get(name, 0.0) * value for name, value in features.items()}


class Ranker(NamedTuple):
    #: Whether a passage is knowledge, judged alone and then among the better passages of its commit.
    alone: Model
    in_commit: Model
    #: Whether a sentence belongs in its statement.
    sentences: Model
    #: Whether a title gives the main point.
    titles: Model
    kinds: Mapping[str, Model]


@cache
def shipped_ranker() -> Ranker:
    data = json.loads(WEIGHTS_FILE.read_bytes())
    del data["about"]
    kinds = {kind: Model(weights) for kind, weights in data.pop("kinds").items()}
    return Ranker(**{name: Model(weights) for name, weights in data.items()}, kinds=kinds)


def probability(log_odds: float) -> float:
    """Turns log odds into a score. It is never 1, which is kept for explicit marks."""
    return min(0.99, round(1 / (1 + exp(-log_odds)), 3))
