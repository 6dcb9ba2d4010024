"""Reads the event logs of GitHub Copilot's command line. Of tokens, only its output's are counted."""

from __future__ import annotations

import re

from git_knowledge.capture.transcripts.lines import record_in
from git_knowledge.capture.transcripts.parser import Found, Identity, Record, RecordParser, mapping, number, string
from git_knowledge.capture.transcripts.speech import without_injected

_SHELLS = ("bash", "powershell")
# A command that fails is still a success of the tool. Only the last line of its output tells.
_EXIT_STATUS = re.compile(r"\n?<[^<>\n]{0,100} with exit code (-?\d{1,10})>\s*\Z")
_REFUSAL = "The user rejected this tool call"
_REASON_FOR_REFUSAL = "User feedback:"


class CopilotParser(RecordParser):
    agent = "copilot"

    def read_head(self, head: list[bytes]) -> Identity:
        starts = (record for record in map(record_in, head) if record and record.get("type") == "session.start")
        start = mapping(next(starts, {}).get("data"))
        return Identity(string(start.get("sessionId")), string(mapping(start.get("context")).get("cwd")))

    def parse_record(self, record: Record) -> Found:
        kind, event = record.get("type"), mapping(record.get("data"))
        # A subagent's events are among its parent's.
        if record.get("agentId") or event.get("parentToolCallId"):
            return
        if kind == "user.message":
            # Skills and the autopilot speak in the user's name.
            if (event.get("source") or "user") == "user" and not event.get("isAutopilotContinuation"):
                yield from self.said("user", without_injected(string(event.get("content"))))
        elif kind == "assistant.message":
            self.tokens += number(event.get("outputTokens")) if self.new else 0
            yield from self.said("agent", string(event.get("content")))
        elif kind == "tool.execution_start":
            name, given = event.get("toolName"), event.get("arguments")
            arguments = {"input": given} if isinstance(given, str) else mapping(given)
            command = string(arguments.get("command")) if name in _SHELLS else ""
            self.called(event.get("toolCallId"), name, arguments, command)
        elif kind == "tool.execution_complete":
            yield from self._result(event)

    def _result(self, event: Record) -> Found:
        error = string(mapping(event.get("error")).get("message"))
        output = error or string(mapping(event.get("result")).get("content"))
        failed, refused = event.get("success") is False, error.startswith(_REFUSAL)
        if status := _EXIT_STATUS.search(output, max(len(output) - 200, 0)):
            output, failed = output[: status.start()], failed or bool(int(status[1]))
        yield from self.answered(event.get("toolCallId"), output, failed=failed, refused=refused)
        if refused:
            yield from self.said("user", error.partition(_REASON_FOR_REFUSAL)[2])
