"""A project with one approved capture, and a real browser."""

import fcntl
import json
import os
import select
import shutil
import subprocess

import pytest

UPLOAD = """\
def upload(store, manifest, chunks):
    store.put(manifest)
    for chunk in chunks:
        store.put(chunk, retries=3)
"""
RETRY = """\
def retry(call):
    # Never retry a 409 here, because the server has already applied the write and a retry would duplicate it.
    if call().status == 409:
        return "conflict"
"""


@pytest.fixture
def kiln(repo, once):
    """On the branch `topic`, level with main, where `kiln.known` is approved and cites kiln/upload.py:2-4."""

    def prepare():
        repo.commit("Upload", {"kiln/upload.py": UPLOAD})
        statement = "Write the manifest first, because the sweeper deletes chunks that no manifest names."
        known = repo.add(statement, "--kind", "risk", "--cite", "kiln/upload.py:2-4")
        repo.run("approve", known, "--no-write")
        repo.git("switch", "--quiet", "--create", "topic")
        return known

    repo.known = once(prepare)
    repo.teach = lambda: repo.commit("Retry", {"kiln/retry.py": RETRY})
    repo.disturb = lambda: repo.commit("Defer", {"kiln/upload.py": UPLOAD.replace("put(manifest)", "defer(manifest)")})
    return repo


@pytest.fixture
def hostile():
    """A statement that tries every kind of markup."""
    return (
        "::error::Ask @octocat or @org/team about #12, GH-7 and !3 :tada: <img src=x onerror=alert(1)> "
        "</script><script>window.hacked=1</script> [a](https://example.com) ![b](https://example.com/b.png) "
        "www.example.com [[wiki]] **bold** $x$ ##[error]no ``` <!-- and `a<b>` 100%0A"
    )


class Browser:
    """Chromium, driven through its DevTools protocol on two pipes."""

    def __init__(self, program, profile):
        commands, self._commands = os.pipe()
        self._answers, answers = os.pipe()

        def connect():
            # Chromium reads descriptor 3 and writes 4, and either pipe may have one of those numbers now.
            for target, source in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, answers)], 3):
                os.dup2(source, target)

        flags = [
            *("--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe", f"--user-data-dir={profile}"),
            *("--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen([program, *flags], preexec_fn=connect, close_fds=False, **quiet)
        os.close(commands)
        os.close(answers)
        self._buffer, self._calls, self._session, self.events = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self._commands)
        try:
            self._process.wait(20)
        finally:
            self._process.kill()
            os.close(self._answers)

    def _receive(self):
        while b"\0" not in self._buffer:
            assert select.select([self._answers], [], [], 120)[0], "Chromium does not answer"
            chunk = os.read(self._answers, 1 << 20)
            assert chunk, "Chromium has ended"
            self._buffer += chunk
        message, _, self._buffer = self._buffer.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(request).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, address):
        for url in ("about:blank", address):
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.seen("Page.loadEventFired"):
                self._receive()

    def value(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map((item) => item.textContent)")

    def click(self, selector):
        """With the mouse, so that what is hidden or covered cannot be clicked."""
        found = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"{found}.scrollIntoView({{block: 'center'}}), {found}.getBoundingClientRect().toJSON()")
        middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for event in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **middle)

    def type(self, text):
        for key in text:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    started = Browser(program, tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()
