#!/usr/bin/env python3
"""Fit the history plugin's weights, and score it on projects that it was not fitted on (see README.md)."""

from __future__ import annotations

import argparse
import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from math import inf
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from score import find_clone, states
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.history import read_commits
from git_knowledge.git.process import GitError
from git_knowledge.git.repository import Repository
from git_knowledge.model.contracts import Proposal
from git_knowledge.text.prose.titles import title_for
from git_knowledge_history.bots import is_by_bot
from git_knowledge_history.candidates import HOPELESS, ScoredPassage, Scorer
from git_knowledge_history.kinds import describe_kind
from git_knowledge_history.ranges import propose_from_range
from git_knowledge_history.ranker import THRESHOLD, WEIGHTS_FILE, Model, Ranker
from git_knowledge_history.reading import read_commit
from git_knowledge_history.rerank import SERIOUS, rerank
from git_knowledge_history.titles import titles_for
from git_knowledge_history.trimming import describe_sentence, trimmed

HERE = Path(__file__).parent
FOLDERS = ("labels", "more", "train")
LONG_TITLE = 80
UNFITTED = Model({"bias": 0.0})
# Recall counts only `must` items, so missing one costs more than missing an `ok` item.
MUST_WEIGHT = 2.0
# What a sentence counts for if it was read and dropped, and if only an item's terms label it.
DROP_WEIGHT, WEAK_WEIGHT = 1.5, 0.3
# In models with a weight for each word, smaller weights are left out.
SLIGHT = 0.05
SHORTLIST = 0.08
SET_BY_JUDGEMENT = {
    # The labelled commits hold too few decision records to fit this on.
    "heading.decision": 3.0,
    # People can rely on this: a rule and its reason, plainly put, is proposed wherever they write it.
    "theme.short_rule_with_reason": 0.8,
    # Such a passage often matches a label's terms, but reads as a log entry.
    "theme.change_without_reason": -1.0,
    # Credits, review talk and test reports are too rare in the labelled projects to show how little they are worth.
    "theme.share_of_talk": -3.0,
}
# The labels do not say that a point is worth more if no file holds it. These log odds are added for that.
WOULD_BE_LOST = 0.3
# A statement never keeps talk, and it keeps what is done instead of something else.
SENTENCES_BY_JUDGEMENT = {"cue.talk": -4.0, "cue.test_report": -4.0, "cue.alternative": 1.0}
# A passage that opens with a rule is about that rule, whatever its commit's subject says.
TITLES_BY_JUDGEMENT = {"opens_with_rule": 2.0}
# No passage, label or error of these projects was read while the features and rules were chosen.
UNREAD = (
    *("Homebrew/brew", "cline/cline", "composer/composer", "etcd-io/etcd", "fmtlib/fmt", "jesseduffield/lazygit"),
    *("nodejs/undici", "phoenixframework/phoenix", "pytest-dev/pytest", "redis/redis", "sveltejs/svelte"),
)


class Example(NamedTuple):
    features: dict[str, float]
    label: bool | str
    importance: float = 1.0


class Known(NamedTuple):
    """A candidate with its labels."""

    candidate: ScoredPassage
    subject: str
    #: The items that it states.
    items: list[dict]
    #: Its row of wording.tsv, if it was read.
    reading: dict[str, str] | None


class Outcome(NamedTuple):
    proposal: Proposal
    #: The labelled items that it states and no better proposal has. With none, it is noise.
    items: list[dict]


class Sample:
    """One project's labelled range. It stands in for the plugin's `Project`, so that git is read only once."""

    own_paths = ()

    def __init__(self, labels_file: Path, repos: Path) -> None:
        labels = json.loads(labels_file.read_text(encoding="utf-8"))
        self.name, self.tip, self.folder = labels["repo"], labels["tip"], labels_file.parent.name
        self.items = {commit["commit"]: commit["items"] for commit in labels["commits"] if not commit["skipped"]}
        self.musts = sum(is_must(item) for items in self.items.values() for item in items)
        repo = Repository(str(find_clone(repos, self.name)))
        self.git, self.tree = repo.git, CommittedFiles(repo, self.tip)
        ids = self.git.lines("rev-list", "--reverse", "--topo-order", "--no-merges", f"{labels['base']}..{self.tip}")
        self.history = list(read_commits(self.git, ids))
        self.blob = cache(self._blob)

    def commits(self, _ids: Sequence[str]) -> list:
        return self.history

    def files(self, _revision: str | None = None) -> CommittedFiles:
        return self.tree

    def _blob(self, name: str) -> bytes | None:
        try:
            return self.git.run("cat-file", "blob", name)
        except GitError:
            return None

    @cached_property
    def passages(self) -> list[list[Known]]:
        """For each labelled commit, its candidates."""
        found = []
        for commit in self.history:
            if commit.id in self.items and not is_by_bot(commit):
                candidates = [
                    each for each in read_commit(commit, Scorer(UNFITTED, -inf)).candidates if not each.dropped
                ]
                found.append([self.known(each, commit.id, commit.subject) for each in candidates])
        return found

    def known(self, candidate: ScoredPassage, commit: str, subject: str) -> Known:
        text = candidate.selection.text
        return Known(candidate, subject, self.stated(text, "", [commit]), readings().get((commit[:12], digest(text))))

    @cached_property
    def wording_examples(self) -> dict[str, list[Example]]:
        known = [each for commit in self.passages for each in commit]
        return {
            "sentences": [example for each in known for example in sentence_examples(each)],
            "titles": [example for each in known for example in title_examples(each)],
            "kinds": [Example(describe_kind(each.candidate), each.items[0]["type"]) for each in known if each.items],
        }

    def stated(self, statement: str, title: str, commits: Sequence[str]) -> list[dict]:
        capture = {"title": title, "statement": statement}
        return [item for commit in commits for item in self.items.get(commit, ()) if states(capture, item)]

    def outcomes(self, ranker: Ranker) -> Iterator[Outcome]:
        """The proposals on the shortlist, best first."""
        source = SimpleNamespace(commits=(), revision=self.tip, threshold=SHORTLIST, explain=False)
        proposals = [each for each in propose_from_range(self, source, ranker) if isinstance(each, Proposal)]
        found: set[int] = set()
        for proposal in sorted(proposals, key=lambda each: -each.score):
            if commits := sorted({evidence.commit for evidence in proposal.evidence} & self.items.keys()):
                stated = self.stated(proposal.statement, proposal.title or title_for(proposal.statement), commits)
                new = [item for item in stated if id(item) not in found]
                found.update(map(id, new))
                yield Outcome(proposal, new)


def is_must(item: dict) -> bool:
    return item["grade"] == "must" and not item["gone_at_tip"]


def digest(text: str) -> str:
    return hashlib.sha1(text.encode(errors="replace")).hexdigest()[:8]


@cache
def readings() -> dict[tuple[str, str], dict[str, str]]:
    with (HERE / "wording.tsv").open(encoding="utf-8") as rows:
        return {(row["commit"], row["passage"]): row for row in csv.DictReader(rows, delimiter="\t")}


def passage_example(features: dict[str, float], items: list[dict], reading: dict[str, str] | None) -> Example:
    """Matching an item's terms is not enough if the passage was read, and found not worth keeping."""
    if any(map(is_must, items)):
        return Example(features, True, MUST_WEIGHT)
    return Example(features, bool(items) and not (reading and reading["worth"] == "no"))


def sentence_examples(known: Known) -> Iterator[Example]:
    """The sentences that were read. Of the others, one that holds none of its passage's terms is likely needless."""
    sentences = known.candidate.selection.sentences
    terms = {term for item in known.items for term in item["terms"]}
    for sentence in sentences:
        features = describe_sentence(known.candidate, sentence)
        held = sum(term in sentence.text.lower() for term in terms)
        if known.reading:
            if digest(sentence.text) in known.reading["keep"] + known.reading["drop"]:
                keep = digest(sentence.text) in known.reading["keep"]
                yield Example(features, keep, 1.0 if keep else DROP_WEIGHT)
        elif terms and len(sentences) > 1 and held != 1:
            yield Example(features, held > 1, WEAK_WEIGHT)


def title_examples(known: Known) -> Iterator[Example]:
    if reading := known.reading:
        for title, features in titles_for(known.candidate, known.subject):
            if digest(title) in reading["good_titles"] + reading["bad_titles"]:
                yield Example(features, digest(title) in reading["good_titles"])


def regress_each(examples: Sequence[Example], strength: float, rarest: int = 0) -> dict[bool | str, Model]:
    """A model for each label, or for True alone. A word counts only if at least `rarest` examples have it."""
    counts = Counter(name for example in examples for name in example.features)
    rare = {name for name, count in counts.items() if count < rarest and name.startswith("word.")}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: value for name, value in example.features.items() if name not in rare} for example in examples
    )
    fitted = LogisticRegression(C=1 / strength, max_iter=1000)
    fitted.fit(matrix, [each.label for each in examples], sample_weight=[each.importance for each in examples])
    models = {}
    labels = fitted.classes_.tolist()[-len(fitted.coef_) :]
    for label, bias, row in zip(labels, fitted.intercept_, fitted.coef_, strict=True):
        weights = {name: round(float(weight), 2) for name, weight in zip(vectorizer.feature_names_, row, strict=True)}
        telling = {name: weight for name, weight in weights.items() if abs(weight) >= (SLIGHT if rarest else 0)}
        models[label] = Model({"bias": round(float(bias), 2), **telling})
    return models


def regress(examples: Sequence[Example], strength: float) -> Model:
    return regress_each(examples, strength)[True]


def rerank_examples(commit: list[Known], alone: Model) -> Iterator[Example]:
    """Yields a commit's passages as examples for reranking. One is right only if no better one has stated its item."""
    labels = {}
    for known in commit:
        each = known.candidate
        if (log_odds := alone.log_odds(each.features)) >= HOPELESS:
            labels[ScoredPassage(each.passage, each.selection, each.topic, each.features, log_odds)] = known
    found: set[int] = set()
    for candidate in rerank(list(labels), UNFITTED):
        known = labels[candidate]
        new = [item for item in known.items if id(item) not in found]
        yield passage_example(candidate.rank_features, new, known.reading)
        if candidate.log_odds > SERIOUS:
            found.update(map(id, known.items))


def fit(samples: Sequence[Sample]) -> Ranker:
    commits = [commit for sample in samples for commit in sample.passages]
    passages = [passage_example(each.candidate.features, each.items, each.reading) for part in commits for each in part]
    alone = Model({**regress(passages, strength=8).weights, **SET_BY_JUDGEMENT})
    in_commit = regress([example for commit in commits for example in rerank_examples(commit, alone)], strength=1)
    in_commit = Model({**in_commit.weights, "only_in_message": in_commit.weights["only_in_message"] + WOULD_BE_LOST})
    sentences, titles, kinds = (
        [example for sample in samples for example in sample.wording_examples[name]]
        for name in ("sentences", "titles", "kinds")
    )
    return Ranker(
        alone,
        in_commit,
        sentences=Model({**regress(sentences, strength=4).weights, **SENTENCES_BY_JUDGEMENT}),
        titles=Model({**regress(titles, strength=6).weights, **TITLES_BY_JUDGEMENT}),
        kinds=regress_each(kinds, strength=20, rarest=25),
    )


def cross_validate(samples: Sequence[Sample], folds: int) -> tuple[dict[Sample, list[Outcome]], Counter[str]]:
    outcomes, wording = {}, Counter[str]()
    for fold in range(folds):
        ranker = fit([sample for index, sample in enumerate(samples) if index % folds != fold])
        for sample in samples[fold::folds]:
            outcomes[sample] = list(sample.outcomes(ranker))
            wording += tally_wording(sample, ranker)
    return outcomes, wording


def tally_wording(sample: Sample, ranker: Ranker) -> Counter[str]:
    counts = Counter[str]()
    for known in (each for commit in sample.passages for each in commit):
        if known.reading and known.reading["worth"] == "yes":
            kept = trimmed(known.candidate, ranker.sentences)
            titles = {title: ranker.titles.log_odds(features) for title, features in titles_for(kept, known.subject)}
            counts.update(
                read=1,
                titled=digest(max(titles, key=titles.__getitem__, default="")) in known.reading["good_titles"],
                clean=not any(digest(text) in known.reading["drop"] for text in kept.selection.texts),
            )
    return counts


def tally(outcomes: dict[Sample, list[Outcome]], threshold: float) -> Counter[str]:
    counts = Counter(musts=sum(sample.musts for sample in outcomes))
    for found in outcomes.values():
        for proposal, items in found:
            if proposal.score >= threshold:
                counts.update(
                    captures=1,
                    right=bool(items),
                    recalled=sum(map(is_must, items)),
                    same_kind=bool(items) and items[0]["type"] == proposal.kind,
                    long_title=len(proposal.title or title_for(proposal.statement)) > LONG_TITLE,
                )
    return counts


def share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{counts[part] / max(counts[whole], 1):.2f} ({counts[part]}/{counts[whole]})"


def report(name: str, counts: Counter[str]) -> None:
    print(f"{name}: precision {share(counts, 'right', 'captures')}, recall {share(counts, 'recalled', 'musts')}")


def weights_text(ranker: Ranker, projects: int) -> str:
    def table(model: Model) -> dict[str, float]:
        return {name: weight + 0.0 for name, weight in model.weights.items()}

    about = f"Written by contrib/eval/fit.py from model-labelled commits of {projects} projects. Weights are log odds."
    tables = {name: table(model) for name, model in ranker._asdict().items() if name != "kinds"}
    kinds = {kind: table(model) for kind, model in ranker.kinds.items()}
    return json.dumps({"about": about, **tables, "kinds": kinds}, indent=1) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, help="folder of clones, each named OWNER+NAME")
    parser.add_argument("--folds", type=int, default=10, help="groups of projects to leave out in turn")
    parser.add_argument("--write", action="store_true", help="replace the plugin's weights.json")
    parser.add_argument("-v", "--verbose", action="store_true", help="give each project's figures")
    args = parser.parse_args()

    samples = [Sample(path, args.repos) for folder in FOLDERS for path in sorted(HERE.glob(f"{folder}/*.json"))]
    outcomes, wording = cross_validate(samples, args.folds)
    for sample in samples if args.verbose else ():
        report(sample.name, tally({sample: outcomes[sample]}, THRESHOLD))
    for threshold in sorted({SHORTLIST, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, THRESHOLD}):
        report(f"all {len(samples)} projects at {threshold:.2f}", tally(outcomes, threshold))
    for folders in (("train", "labels"), ("more",)):
        part = {sample: found for sample, found in outcomes.items() if sample.folder in folders}
        report(f"the {len(part)} in {' and '.join(folders)} at {THRESHOLD}", tally(part, THRESHOLD))
    counts = tally(outcomes, THRESHOLD)
    print(f"kinds that agree with the label: {share(counts, 'same_kind', 'right')}")
    print(f"titles over {LONG_TITLE} characters: {share(counts, 'long_title', 'captures')}")

    print(f"read passages worth keeping whose title is a good one: {share(wording, 'titled', 'read')}")
    print(f"and that keep no sentence which should go: {share(wording, 'clean', 'read')}")

    without_unread = fit([sample for sample in samples if sample.name not in UNREAD])
    unread = {sample: list(sample.outcomes(without_unread)) for sample in samples if sample.name in UNREAD}
    report(f"the {len(unread)} unread, fitted on the others, at {THRESHOLD}", tally(unread, THRESHOLD))
    if args.write:
        WEIGHTS_FILE.write_text(weights_text(fit(samples), len(samples)), encoding="utf-8")


if __name__ == "__main__":
    main()
