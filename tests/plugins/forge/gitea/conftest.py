"""A real Gitea on loopback, a team on it, and a CI that runs the shell of contrib/action."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from git_knowledge.testing import Repo

PASSWORD = "only-for-this-test"
NOBODY = 65534
SCOPES = ["read:user", "write:issue", "write:repository"]
CONFIGURATION = """\
RUN_MODE = prod
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
"""


class Gitea:
    def __init__(self, url):
        self.url = url
        self._opener = build_opener(ProxyHandler({}))

    def call(self, user, method, path, **fields):
        headers = {"Authorization": basic(user, PASSWORD), "Content-Type": "application/json"}
        request = Request(f"{self.url}/api/v1{path}", json.dumps(fields).encode(), headers, method=method)
        with self._opener.open(request, timeout=60) as response:
            content = response.read()
            return json.loads(content or "null") if "json" in response.headers.get("Content-Type", "") else content

    def token(self, user, name, scopes):
        return self.call(user, "POST", f"/users/{user}/tokens", name=name, scopes=scopes)["sha1"]

    def page(self, url):
        assert url.startswith(f"{self.url}/")
        with self._opener.open(url, timeout=60) as response:
            return response.read().decode()


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def eventually(attempt, errors):
    """Gitea starts, and looks at a push or a pull request, in its own time."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(*errors):
            return attempt()
        time.sleep(0.2)
    return attempt()


@pytest.fixture(scope="session")
def gitea():
    program = shutil.which("gitea") or pytest.skip("gitea is not installed; .ci/install-tools installs it")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Gitea refuses to run as root, and pytest's folders are closed to other users.
    account = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as folder:
        settings = Path(folder, "app.ini")
        settings.write_text(CONFIGURATION.format(folder=folder, port=port))
        for path in (folder, settings) if account else ():
            os.chown(path, NOBODY, NOBODY)
        command = [program, "--config", str(settings), "--work-path", folder]
        # Each push starts Gitea again for every hook, and Go would spend a third of that on collecting garbage.
        env = {"PATH": os.environ["PATH"], "HOME": folder, "USER": "gitea", "GOGC": "800"}
        options = {"cwd": folder, "env": env, "stdout": subprocess.DEVNULL, **account}
        subprocess.run([*command, "migrate"], check=True, **options)
        admin = ["--username", "root", "--password", PASSWORD, "--email", "root@example.com", "--admin"]
        subprocess.run([*command, "admin", "user", "create", *admin], check=True, **options)
        with subprocess.Popen([*command, "web"], **options) as process:
            try:
                server = Gitea(f"http://127.0.0.1:{port}")
                eventually(lambda: server.call("root", "GET", "/version"), [URLError])
                for name in ("owner", "author", "reviewer", "stranger", "robot"):
                    fields = {"email": f"{name}@example.com", "password": PASSWORD, "must_change_password": False}
                    server.call("root", "POST", "/admin/users", username=name, **fields)
                yield server
            finally:
                process.kill()


class Team:
    """One repository, whose main takes only pull requests."""

    def __init__(self, gitea, name, start, run_action):
        self.gitea, self.name, self.path = gitea, f"owner/{name}", f"/repos/owner/{name}"
        self._start, self._run_action, self._serial = start, run_action, count()
        gitea.call("owner", "POST", "/user/repos", name=name, default_branch="main")
        for user, permission in (("author", "write"), ("reviewer", "write"), ("robot", "admin")):
            self.call("owner", "PUT", f"/collaborators/{user}", permission=permission)
        self.token = gitea.token("robot", name, SCOPES)
        start.git("-c", self._credentials("owner", PASSWORD), "push", "--quiet", self.url(), "main")
        self._pushed = start.git("rev-parse", "main")
        self.call("owner", "POST", "/branch_protections", rule_name="main", enable_push=False)
        eventually(self._check_not_empty, [AssertionError])

    def _check_not_empty(self):
        assert not self.call("owner", "GET", "")["empty"]

    def call(self, user, method, path, **fields):
        return self.gitea.call(user, method, self.path + path, **fields)

    def url(self, name=None):
        return f"{self.gitea.url}/{name or self.name}.git"

    def _credentials(self, user, password):
        return f"http.{self.gitea.url}/.extraheader=Authorization: {basic(user, password)}"

    def clone(self, user, password=PASSWORD, name=None):
        folder = self._start.path.parent / f"{user}-{next(self._serial)}"
        self._start.git("clone", "--quiet", "-c", self._credentials(user, password), self.url(name), str(folder))
        return Repo(folder)

    def open(self, user, head):
        made = eventually(lambda: self.call(user, "POST", "/pulls", head=head, base="main", title=head), [HTTPError])
        return made["number"]

    def await_tip(self, number, tip):
        def check():
            assert f"{tip}\trefs/pull/{number}/head" in self._start.git("ls-remote", self.url())

        eventually(check, [AssertionError])

    def merge(self, number, style="squash"):
        fields = {"Do": style, "delete_branch_after_merge": True}
        eventually(lambda: self.call("reviewer", "POST", f"/pulls/{number}/merge", **fields), [HTTPError])
        return self.call("reviewer", "GET", f"/pulls/{number}")["merge_commit_sha"]

    def say(self, user, number, body):
        self.call(user, "POST", f"/issues/{number}/comments", body=body)

    def robot_comments(self, number):
        comments = self.call("owner", "GET", f"/issues/{number}/comments")
        return [comment for comment in comments if comment["user"]["login"] == "robot"]

    def open_from(self, branch):
        pages = (self.call("owner", "GET", f"/pulls?state=open&page={page}") for page in (1, 2, 3))
        return [item for page in pages for item in page if item["head"]["ref"] == branch]

    def on_pull_request(self, number, name="pull_request"):
        return self.run_action(name, {"pull_request": self.call("owner", "GET", f"/pulls/{number}")})

    def on_comment(self, number):
        return self.run_action("issue_comment", {"issue": {"number": number, "pull_request": {"merged": False}}})

    def on_push(self):
        after = self._start.git("ls-remote", self.url(), "refs/heads/main").split()[0]
        before, self._pushed = self._pushed, after
        return self.run_action("push", {"before": before, "after": after})

    def run_action(self, name, event):
        url = self.gitea.url
        return self._run_action(name, event, server=url, api=f"{url}/api/v1", repository=self.name, token=self.token)


@pytest.fixture
def team(gitea, repo, run_action, tmp_path):
    return Team(gitea, tmp_path.name, repo, run_action)
