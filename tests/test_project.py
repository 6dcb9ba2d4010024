"""Mistakes that a program can make with the API."""

import pytest

from git_knowledge.api import Filter, KnowledgeError, open_project


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda project: Filter(statuses="approved"), "statuses must be a list"),
        (lambda project: Filter(statuses=["aproved"]), "'aproved' is not one of"),
        (lambda project: Filter(kinds=["lessons"]), "'lessons' is not one of"),
        (lambda project: project.context("README.md"), "paths must be a list"),
        (lambda project: project.approve([], to="dex"), "to must be a list"),
        (lambda project: project.import_holdings("nope"), "no output plugin named nope"),
    ],
)
def test_a_wrong_argument_is_refused_and_not_answered(repo, mistake, cause):
    with open_project(repo.path) as project, pytest.raises(KnowledgeError, match=cause):
        mistake(project)
