"""A model behind an OpenAI-compatible chat endpoint."""

from __future__ import annotations

import json
import re
import time
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from git_knowledge.api import KnowledgeError, one_line
from git_knowledge_llm.answers import LARGEST_ANSWER, SCHEMA, check_size

_ATTEMPTS = 4
_LONGEST_WAIT = 60
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class _NoRedirects(HTTPRedirectHandler):
    """Following one would send the key and the prompt to an address that the user never named."""

    def redirect_request(self, *_: object) -> None:
        return None


class EndpointModel:
    def __init__(self, url: str, model: str, key: str, seconds: float, tokens: int) -> None:
        parts = _address(url)
        # A prompt for a model on this machine must not leave it through a proxy.
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if parts.hostname in _LOOPBACK else None))
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self._url = parts._replace(path=f"{path}/chat/completions").geturl()
        self._headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
        self._key, self._seconds = key, seconds
        self._model = {"model": model} if model else {}
        # These make a small model's answer steady and well formed, but not every server takes them.
        shape = {"type": "json_schema", "json_schema": {"name": "captures", "schema": SCHEMA}}
        self._extras: dict[str, Any] = {"temperature": 0, "max_tokens": tokens, "response_format": shape}
        self.name = f"{model or 'the model'} at {parts.hostname}"
        self.identity = f"{self._url} {model}"

    def ask(self, prompt: str) -> str:
        attempt = 0
        while True:
            try:
                return self._post({**self._model, **self._extras, "messages": [{"role": "user", "content": prompt}]})
            except HTTPError as error:
                attempt += 1
                with error:
                    said = one_line(error.read(2_000).decode(errors="replace"))
                if error.code in (400, 422) and self._extras:
                    self._extras = {}
                elif (error.code == 429 or error.code >= 500) and attempt < _ATTEMPTS:
                    time.sleep(_wait(error.headers.get("Retry-After", ""), attempt))
                else:
                    said = said.replace(self._key, "...") if self._key else said
                    raise KnowledgeError(f"{self.name} answered {error.code}: {said[:200]}") from None
            except (OSError, HTTPException) as error:
                raise KnowledgeError(f"{self.name} did not answer: {getattr(error, 'reason', error)}") from None

    def _post(self, body: dict[str, Any]) -> str:
        request = Request(self._url, json.dumps(body).encode(), self._headers)
        with self._opener.open(request, timeout=self._seconds) as response:
            content = response.read(LARGEST_ANSWER + 1)
        check_size(len(content), self.name)
        with suppress(ValueError, RecursionError):
            match json.loads(content):
                case {"choices": [{"message": {"content": str(text)}}, *_]}:
                    return text
        raise KnowledgeError(f"{self.name} did not answer with a chat completion")


def _address(url: str) -> SplitResult:
    """The error does not repeat it, since it may hold a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = "@" not in parts.netloc and not re.search("[^!-~]", url)
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    raise KnowledgeError("llm.url must be a plain http or https address", "a key goes through llm.key-variable")


def _wait(retry_after: str, attempt: int) -> float:
    return min(int(retry_after) if retry_after.isdecimal() else 2 ** (attempt - 1), _LONGEST_WAIT)
