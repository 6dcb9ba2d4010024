"""Whatever names the model is the user's own to set, so that a cloned repository cannot run or send anything."""

from typing import Any

from git_knowledge.api import Setting

COMMAND = Setting(
    "llm.command", "", "A command that takes a prompt on standard input, such as `claude -p`", personal=True
)
URL = Setting("llm.url", "", "An OpenAI-compatible endpoint, such as http://localhost:11434/v1", personal=True)
MODEL = Setting("llm.model", "", "The model to ask that endpoint for", personal=True)
KEY_VARIABLE = Setting("llm.key-variable", "", "The environment variable that holds that endpoint's key", personal=True)
BATCH = Setting("llm.batch-characters", 24_000, "The most to put in one request")
ANSWER = Setting("llm.answer-tokens", 4096, "The longest answer to ask an endpoint for")
TIMEOUT = Setting("llm.seconds", 180.0, "How long to wait for one answer")
VETO = Setting("llm.veto", False, "Drop offline captures that the model read and did not draft")

SETTINGS: tuple[Setting[Any], ...] = (COMMAND, URL, MODEL, KEY_VARIABLE, BATCH, ANSWER, TIMEOUT, VETO)
