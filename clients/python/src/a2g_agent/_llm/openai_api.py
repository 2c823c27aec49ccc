"""OpenAI's Responses API, and Chat Completions at any compatible endpoint."""

import os
from collections.abc import Awaitable, Mapping
from typing import Any
from urllib.parse import urlsplit

import openai

from .provider import NO_PROXY, Prompt, Provider, Reply, Usage, joined


class _OpenAI(Provider):
    key_variables = ("OPENAI_API_KEY",)
    url_variable = "OPENAI_BASE_URL"
    tool_style = "openai"

    def connect(self) -> Any:
        http = openai.DefaultAsyncHttpxClient(mounts=NO_PROXY)
        return openai.AsyncOpenAI(api_key=self._key or "none", base_url=self.base_url, max_retries=0, http_client=http)

    def _function(self, tool: Mapping[str, Any]) -> dict[str, Any]:
        function = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        return function | ({"strict": True} if self.tool_style == "openai" else {})

    async def _send(self, call: Awaitable[Any]) -> Any:
        try:
            return await call
        except openai.APIStatusError as error:
            raise self._refused(error.status_code, error.body, error.response.headers) from None
        except openai.APIConnectionError as error:
            raise self._disconnected(error.__cause__ or error) from None


class Responses(_OpenAI):
    output_limits = ("max_output_tokens",)

    async def ask(self, client: Any, prompt: Prompt) -> Reply:
        call = client.responses.create(
            model=self.model,
            instructions=prompt.system,
            input=prompt.user,
            tools=[{"type": "function", "strict": False, **self._function(tool)} for tool in prompt.tools],
            store=False,
            **self._passed_through(),
        )
        reply = await self._send(call)
        if reply.error:
            status = {"server_error": 500, "rate_limit_exceeded": 429}.get(reply.error.code, 200)
            raise self._refused(status, reply.error.message, {})
        said = [item for item in reply.output if item.type in ("reasoning", "message")]
        parts = [part for item in said for part in item.content or getattr(item, "summary", None) or ()]
        used = reply.usage
        return Reply(
            [(item.name, item.arguments) for item in reply.output if item.type == "function_call"],
            joined(*(getattr(part, "text", "") for part in parts)),
            used and Usage(used.input_tokens, used.output_tokens, _cached(used.input_tokens_details)),
            joined(*(getattr(part, "refusal", "") for part in parts))
            or getattr(reply.incomplete_details, "reason", reply.status),
        )


class Chat(_OpenAI):
    needs_key = False

    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        # OpenAI's reasoning models refuse max_tokens, and Ollama ignores the other name (ollama/ollama#7125).
        limits = "max_completion_tokens", "max_tokens"
        self.output_limits = limits if self._host.endswith((".openai.com", ".azure.com")) else limits[::-1]

    @property
    def _host(self) -> str:
        return urlsplit(self.base_url or "").hostname or ""

    def _usual_keys(self) -> list[str]:
        """A run may set OpenAI's model against another's, whose server must not be sent OpenAI's key."""
        is_usual = self._host == "api.openai.com" or self.base_url == os.environ.get(self.url_variable, "").strip()
        return super()._usual_keys() if is_usual else []

    async def ask(self, client: Any, prompt: Prompt) -> Reply:
        call = client.chat.completions.create(
            model=self.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            tools=[{"type": "function", "function": self._function(tool)} for tool in prompt.tools],
            **self._passed_through(),
        )
        reply = await self._send(call)
        if error := getattr(reply, "error", None):  # gateways report an upstream failure with HTTP 200
            code = error.get("code") if isinstance(error, dict) else None
            raise self._refused(code if isinstance(code, int) else 200, error, {})
        message, used = reply.choices[0].message, reply.usage
        thoughts = getattr(message, "reasoning", "") or getattr(message, "reasoning_content", "")
        return Reply(
            [(call.function.name, call.function.arguments) for call in message.tool_calls or ()],
            joined(thoughts, message.content),
            used and Usage(used.prompt_tokens, used.completion_tokens, _cached(used.prompt_tokens_details)),
            message.refusal or reply.choices[0].finish_reason,
        )


def _cached(details: object) -> int:
    return getattr(details, "cached_tokens", 0) or 0
