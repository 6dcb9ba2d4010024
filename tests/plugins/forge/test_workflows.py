import shutil
import subprocess

import pytest


def test_actionlint_finds_nothing(workflows):
    program = shutil.which("actionlint") or pytest.skip("actionlint is not installed; .ci/install-tools installs it")
    done = subprocess.run([program, str(workflows / "github.yml")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_no_job_checks_out_a_pull_request_or_pastes_an_event_into_a_shell(workflow):
    github = workflow("github.yml")
    assert github["permissions"] == {}
    for job in github["jobs"].values():
        assert set(job["permissions"]) <= {"contents", "pull-requests"}
        for step in job["steps"]:
            assert "${{" not in step.get("run", "")
            assert step.get("with", {}).get("ref") in (None, "${{ github.event.repository.default_branch }}")


def test_adopting_a_workflow_stages_nothing(repo, workflows):
    repo.commit("Add CI", {f".ci/{path.name}": path.read_text() for path in workflows.iterdir()})
    assert repo.json("extract", "HEAD^!")["captures"] == []
