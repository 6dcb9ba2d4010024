"""A team that works through pull requests, and a model of what its rules should be at every commit.

The model knows nothing of events. Whoever decides something about a rule also writes the decision in a ledger, which is
committed with the work. So git itself carries the right answer through every merge, rebase, squash and revert.

A history is a list of steps such as `ann reword 0`. A step that makes no sense just then does nothing.
"""

import itertools
from pathlib import Path

import pytest

PEOPLE = ("ann", "bob")
TOPICS = ("gateway", "kettle", "mailer", "printer", "scanner", "turbine", "valve", "welder", "yacht", "zipper")
FILLER = "".join(f"def step_{name}():\n    return {name!r}\n\n\n" for name in "abc")
LINE = "{topic}_limit = configure(retries={value}, backoff=True, name='{topic}')"
WORDING = "Keep {topic} below mark{number}x, because {topic} jams past mark{number}x."
ABOUT_A_RULE = ("reword", "change", "confirm", "adjust", "move", "rework", "retire", "drop", "replace", "touch")
OF_A_PERSON = {
    **dict.fromkeys(ABOUT_A_RULE, ("0", "1", "2")),
    **dict.fromkeys(("add", "teach", "amend", "fold", "push", "pull", "abandon", "restart", "undo", "redo"), ("",)),
    "switch": ("a", "b", "main"),
    "rebase": ("mine", "theirs"),
    "update": ("mine", "theirs"),
    "land": ("merge", "squash", "rebase"),
    "revert": ("merge", "squash"),
}


class Person:
    def __init__(self, team, repo):
        self.team, self.repo, self.git = team, repo, repo.git

    @property
    def branch(self):
        return self.git("branch", "--show-current")

    @property
    def has_work(self):
        return self.branch != "main" and bool(self.git("rev-list", "origin/main..HEAD"))

    def ledger(self):
        """For each rule that this commit should have: its `wording`, its `confirmed` line, and whether `retired`."""
        rules = {}
        for file in sorted(Path(self.repo.path, "ledger").glob("*.*")):
            rules.setdefault(file.stem, {})[file.suffix[1:]] = bytes.fromhex(file.read_text()).decode()
        return {topic: rule for topic, rule in rules.items() if "wording" in rule}

    def line(self, topic):
        """The path, the number and the text of the line that a rule is about, if that stands."""
        found = self.repo.spawn("git", "grep", "-n", f"^{topic}_limit", "--", "*.py").out
        return found.splitlines()[0].split(":", 2) if found else None

    def note(self, topic, **fields):
        """In hex, or it would be taken for code that has moved there."""
        for name, text in fields.items():
            self.repo.write(f"ledger/{topic}.{name}", f"{text.encode().hex()}\n")

    def commit(self, message):
        if self.git("status", "--porcelain"):
            self.repo.commit(message)

    def approve(self, topic, message):
        self.repo.run("approve", self.team.ids[topic], "--yes")
        self.team.approved.add((self.ledger()[topic]["wording"], *self.line(topic)[::2]))
        self.commit(message)

    def is_confirmed(self, topic):
        return (self.line(topic) or [None])[-1] == self.ledger()[topic]["confirmed"]

    def wording(self, topic):
        return WORDING.format(topic=topic, number=next(self.team.numbers))

    def begin(self, message):
        topic = TOPICS[len(self.team.ids)]
        line, wording = LINE.format(topic=topic, value=1), self.wording(topic)
        self.repo.write(f"lib/{topic}.py", f"import os\n\n{FILLER}{line}\n\n\n{FILLER.replace('step', 'stop')}")
        self.commit(message.format(topic=topic, wording=wording))
        self.note(topic, wording=wording, confirmed=line)
        return topic, wording, ":".join(self.line(topic)[:2])

    def add(self):
        if len(self.team.ids) < len(TOPICS):
            topic, wording, place = self.begin("Add the {topic}")
            self.team.ids[topic] = self.repo.add(wording, "--cite", place)
            self.approve(topic, f"Write down the {topic}")
            return topic
        return None

    def teach(self):
        if len(self.team.ids) < len(TOPICS):
            topic, _, place = self.begin("Add the {topic}\n\nDecision: {wording}")
            (capture,) = self.repo.json("extract", "HEAD~..HEAD")["captures"]
            self.team.ids[topic] = capture["id"]
            self.repo.run("edit", capture["id"], "--cite", place)
            self.approve(topic, f"Write down the {topic}")

    def reword(self, topic):
        wording = self.wording(topic)
        for text in (f"A draft about the {topic}, since it jams.", wording):
            self.repo.run("edit", self.team.ids[topic], "--statement", text)
        self.note(topic, wording=wording, confirmed=self.line(topic)[2])
        self.approve(topic, f"Reword the {topic}")

    def change(self, topic, confirming=False):
        path, _, old = self.line(topic)
        new = LINE.format(topic=topic, value=next(self.team.numbers))
        self.repo.write(path, self.repo.read(path).replace(old, new))
        if confirming:
            self.note(topic, confirmed=new)
        self.commit(f"Tune the {topic}")

    def confirm(self, topic):
        if not self.is_confirmed(topic):
            self.note(topic, confirmed=self.line(topic)[2])
            self.commit(f"Look again at the {topic}")
            self.approve(topic, f"Confirm the {topic}")

    def adjust(self, topic):
        self.change(topic, confirming=True)
        self.approve(topic, f"Confirm the {topic}")

    def move(self, topic):
        path, _, line = self.line(topic)
        self.git("mv", path, f"lib/{topic}{next(self.team.numbers)}.py")
        self.note(topic, confirmed=line)
        self.commit(f"Move the {topic}")
        self.approve(topic, f"Follow the {topic}")

    def rework(self, topic):
        self.git("mv", self.line(topic)[0], f"lib/{topic}{next(self.team.numbers)}.py")
        self.commit(f"Move the {topic}")
        self.adjust(topic)

    def touch(self, topic):
        path = self.line(topic)[0]
        self.repo.commit("Import more", {path: f"import m{next(self.team.numbers)}\n{self.repo.read(path)}"})

    def retire(self, topic):
        path, _, line = self.line(topic)
        self.repo.write(path, self.repo.read(path).replace(f"{line}\n", ""))
        self.note(topic, retired="yes")
        self.commit(f"Drop the {topic}")
        self.repo.run("reject", self.team.ids[topic])
        self.repo.run("apply", "--yes")
        self.commit(f"Retire the {topic}")

    def drop(self, topic):
        self.note(topic, retired="yes")
        self.repo.run("reject", self.team.ids[topic])
        self.repo.run("apply", "--yes")
        self.commit(f"Do without the {topic}")

    def replace(self, topic):
        if len(self.team.ids) < len(TOPICS):
            self.note(topic, retired="yes")
            self.repo.run("supersede", self.team.ids[topic], self.team.ids[self.add()])
            self.repo.run("apply", "--yes")
            self.commit(f"Replace the {topic}")

    def switch(self, name):
        name = name if name == "main" else f"{self.repo.path.name}-{name}"
        if not self.git("branch", "--list", name):
            self.git("switch", "-q", "main")
            self.pull()
            self.git("branch", name)
        self.git("switch", "-q", name)

    def restart(self):
        """Begins a branch again from what the remote has, which runs no hook of ours."""
        if self.branch != "main":
            self.git("fetch", "-q")
            self.git("switch", "-q", "--no-track", "-C", self.branch, "origin/main")

    def pull(self):
        self.git(*(("pull", "-q") if self.branch == "main" else ("fetch", "-q")))

    def push(self):
        if self.branch == "main":
            self.pull()
            self.git("push", "-q")
        elif self.has_work:
            self.git("push", "-q", "--force", "origin", self.branch)

    def amend(self):
        if self.has_work:
            self.repo.write(f"notes/{next(self.team.numbers)}", "More\n")
            self.git("add", "notes")
            self.git("commit", "-q", "--amend", "--no-edit")

    def fold(self):
        if self.has_work:
            self.git("reset", "-q", "--soft", self.git("merge-base", "HEAD", "origin/main"))
            self.commit("Do it all at once")

    def abandon(self):
        if (branch := self.branch) != "main":
            self.git("switch", "-q", "main")
            self.git("branch", "-qD", branch)

    def rebase(self, side):
        if self.branch != "main":
            self.git("fetch", "-q")
            status = self.repo.spawn("git", "rebase", "origin/main").status
            while status:
                self.resolve("--theirs" if side == "mine" else "--ours")
                status = self.repo.spawn("git", "-c", "core.editor=true", "rebase", "--continue").status

    def update(self, side):
        if self.branch != "main":
            self.git("fetch", "-q")
            if self.repo.spawn("git", "merge", "--no-edit", "origin/main").status:
                self.resolve("--ours" if side == "mine" else "--theirs")
                self.git("commit", "-q", "--no-edit")

    def resolve(self, side, *by_hand):
        """Takes one side's code and ledger, and its document where both reworded a rule. `apply` does the rest."""
        paths = self.git("diff", "--name-only", "--diff-filter=U").split()
        assert paths, self.git("status")
        reworded = [self.team.ids[Path(path).stem][:6] for path in paths if path.endswith(".wording")]
        chosen = [
            path
            for path in paths
            if not path.startswith(".claude") or any(key in path for key in (*reworded, *by_hand))
        ]
        for path in chosen:
            if self.repo.spawn("git", "checkout", side, "--", path).status:
                self.git("rm", "-qf", path)
        if chosen != paths:
            self.repo.run("apply", "--yes")
        self.git("add", "--all")
        assert not (left := self.repo.spawn("git", "grep", "-l", "^<<<<<<<").out), f"conflict left: {left}"

    def land(self, how):
        if self.has_work:
            self.push()
            if not self.team.merge(self.branch, how):
                self.rebase("mine") if how == "rebase" else self.update("mine")
                self.push()
                assert self.team.merge(self.branch, how)
            self.abandon()
            self.pull()

    def revert(self, how):
        self.team.revert(how)
        self.pull()

    def redo(self):
        self.undo("cherry-pick", back=2)

    def undo(self, command="revert", back=1):
        """Reverts a recent pull request on a branch of one's own, or picks it again, and resolves any conflict."""
        commits = self.team.landed[-back] if len(self.team.landed) >= back else []
        if self.branch != "main" and not self.has_work and len(commits) == 1:
            self.restart()
            failed = self.repo.spawn("git", command, "--no-edit", "-m1", *commits).status
            if failed and self.git("status", "--porcelain"):
                self.resolve("--theirs", ".claude/docs")
            if failed:
                self.git("commit", "-q", "--no-edit", "--allow-empty")

    def check(self):
        """What agents are told comes first, since the other commands may bring the record up to date."""
        ledger, ids = self.ledger(), self.team.ids
        behind = self.behind()
        live = {topic: rule for topic, rule in ledger.items() if "retired" not in rule}
        sound = {topic for topic in live if self.is_confirmed(topic)}
        said = self.repo.run("context", "lib", "--budget", "9000").out.splitlines()
        told = "\n".join(line for line in said if "[reverted; check]" not in line)
        listed = {item["id"]: item for item in self.repo.captures("--status", "all")}
        verified = {item["id"]: item["citation"] for item in self.repo.json("verify", status=None)["captures"]}
        for topic in sorted(ids.keys() - behind):
            item = listed.get(ids[topic], {})
            if item.get("status") == "disputed" and topic in dict(self.team.on_main):
                # Somebody rejected it on main while another approved it, and they must settle that.
                return
            is_live = item.get("applies", False) and item["status"] == "approved"
            if topic not in live:
                assert not is_live, f"live but should not be: {topic}"
                assert f"Keep {topic}" not in told, f"told but should not be: {topic}"
                continue
            assert item.get("statement") == live[topic]["wording"], f"wrong wording: {topic}"
            assert is_live or (topic not in sound and item["status"] == "stale"), f"not live: {topic} {item['status']}"
            is_intact = verified[ids[topic]] in ("intact", "moved")
            # Where a merge has put together what nobody saw together, another look may be asked for.
            wording, (path, _, line) = live[topic]["wording"], self.line(topic) or [""] * 3
            places = {place for text, place, code in self.team.approved if (text, code) == (wording, line)}
            if topic in sound and path in places:
                assert is_intact, f"false alarm: {topic}"
                assert wording in told, f"not told: {topic}"
            # Lines that were confirmed for an earlier wording may pass, but not those for a later one.
            was_confirmed = any(code == line and text <= wording for text, _, code in self.team.approved)
            assert was_confirmed or not is_intact, f"no alarm: {topic}"
        if not behind and all(verified[ids[topic]] in ("intact", "moved") for topic in live):
            status = self.repo.json("status")
            assert not status["drift"], f"drift: {status['drift']}"
            assert not status["unwritten"], f"unwritten: {status['unwritten']}"

    def behind(self):
        """The rules about which something was decided on the default branch itself, in a commit that is not here."""
        history = self.git("rev-list", "HEAD")
        return {topic for topic, commit in self.team.on_main if commit not in history}


class Team:
    """Two people with hooks, and a forge that merges without them. They begin with two rules."""

    def __init__(self, repo):
        self.ids, self.numbers, self.landed = {}, itertools.count(10), []
        #: Each wording, path and line that anybody has approved together, on any branch.
        self.approved = set()
        #: What is decided on the default branch may count at once on branches that lack its commit.
        self.on_main = []
        repo.commit("Start our rules", {".claude/rules/own.md": "# Ours\n"})
        self.origin = repo.clone("origin.git", "--bare")
        self.forge = self.origin.clone("forge")
        self.people = {"ann": self.join("ann")}
        for step in ("add", "teach", "push"):
            getattr(self.people["ann"], step)()
        self.people["bob"] = self.join("bob")

    def join(self, name):
        repo = self.origin.clone(name)
        repo.git("config", "user.name", name.capitalize())
        repo.run("init")
        return Person(self, repo)

    def merge(self, branch, how):
        """Whether the branch could be merged without a conflict."""
        git, number = self.forge.git, next(self.numbers)
        git("fetch", "-q")
        git("switch", "-qC", "main", "origin/main")
        before = git("rev-parse", "HEAD")
        command = {
            "merge": ("merge", "--no-ff", "-m", f"Merge pull request #{number} from {branch}", f"origin/{branch}"),
            "squash": ("merge", "--squash", f"origin/{branch}"),
            "rebase": ("rebase", "--force-rebase", "--onto", "main", "main", f"origin/{branch}"),
        }[how]
        if self.forge.spawn("git", *command).status:
            self.forge.spawn("git", "rebase", "--abort")
            git("reset", "-q", "--hard")
            return False
        if how == "squash":
            # It drops the messages, but for the words by which a revert is known.
            reverts = [
                line for line in git("log", "--format=%B", f"..origin/{branch}").split("\n") if "reverts" in line
            ]
            self.forge.commit("\n\n".join([f"Improve things (#{number})", *reverts]))
        self.landed.append(git("rev-list", "--first-parent", f"{before}..HEAD").split())
        git("push", "-q", "origin", "HEAD:main", f":{branch}")
        return True

    def revert(self, how):
        """Reverts the last pull request, by another."""
        git = self.forge.git
        git("fetch", "-q")
        git("switch", "-qC", "revert", "origin/main")
        if not self.landed or not self.landed[-1]:
            return
        if self.forge.spawn("git", "revert", "--no-edit", "-m1", *self.landed[-1]).status:
            self.forge.spawn("git", "revert", "--abort")
        elif how == "squash":
            message = git("log", "--format=%B", "origin/main..")
            git("reset", "-q", "--soft", "origin/main")
            self.landed.append([self.forge.commit(message)])
            git("push", "-q", "origin", "HEAD:main")
        else:
            git("push", "-q", "origin", "revert")
            self.merge("revert", how)

    def take(self, step, checking=True):
        name, action, *arguments = step.split()
        person = self.people[name]
        is_direct = person.branch == "main" and action in (*ABOUT_A_RULE, "add", "teach")
        if is_direct:
            person.pull()
        if action in ABOUT_A_RULE:
            ledger = person.ledger().items()
            live = {topic for topic, rule in ledger if "retired" not in rule and person.line(topic)} - person.behind()
            if not live:
                return
            arguments = [sorted(live, key=TOPICS.index)[int(arguments[0]) % len(live)]]
        known = set(self.ids)
        getattr(person, action)(*arguments)
        if is_direct:
            person.push()
            head = person.git("rev-parse", "HEAD")
            self.on_main += [(topic, head) for topic in {*arguments, *self.ids.keys() - known}]
        if checking:
            person.check()

    def finish(self):
        """Everybody catches up, and somebody new joins."""
        for person in self.people.values():
            person.switch("main")
            person.pull()
            person.check()
        self.join("cat").check()


@pytest.fixture
def play():
    """Takes a team through some steps, and checks the rules after each, or after those that rewrite or join history."""

    def play(repo, steps, *, thorough):
        team = Team(repo)
        for step in steps:
            team.take(step, thorough or step == steps[-1] or step.split()[1] not in (*ABOUT_A_RULE, "add", "switch"))
        team.finish()

    return play


@pytest.fixture
def every_step():
    return [f"{name} {action} {word}" for name in PEOPLE for action, words in OF_A_PERSON.items() for word in words]
