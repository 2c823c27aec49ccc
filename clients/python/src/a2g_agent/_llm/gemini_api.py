"""Google's Gemini API."""

import json
import re
from collections.abc import Mapping
from typing import Any

import httpx
import pydantic
from google.genai import Client, errors, types

from .._errors import SettingError
from .provider import NO_PROXY, Prompt, Provider, Reply, Usage, joined


class Gemini(Provider):
    key_variables = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    tool_style = "gemini"
    output_limits = ("max_output_tokens",)

    def connect(self) -> Any:
        # On aiohttp, its other transport, the SDK sleeps for up to 10 s after a broken connection.
        http = httpx.AsyncClient(mounts=NO_PROXY, timeout=None)
        options = types.HttpOptions(base_url=self.base_url, httpx_async_client=http)
        return Client(api_key=self._key, http_options=options)

    def _read_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return types.GenerateContentConfig(**options).model_dump(exclude_none=True)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            raise SettingError(f"Gemini's option {'.'.join(map(str, first['loc']))} is wrong: {first['msg']}") from None

    async def ask(self, client: Any, prompt: Prompt) -> Reply:
        functions = [
            {"name": tool["name"], "description": tool["description"]}
            | ({"parameters": tool["inputSchema"]} if tool["inputSchema"].get("properties") else {})
            for tool in prompt.tools
        ]
        config = {
            "system_instruction": prompt.system,
            "tools": [{"function_declarations": functions}],
            "automatic_function_calling": {"disable": True},
        }
        try:
            reply = await client.aio.models.generate_content(
                model=self.model, contents=prompt.user, config=config | self.options
            )
        except errors.APIError as error:
            delay = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', json.dumps(error.details))
            raise self._refused(
                error.code, error.details, error.response.headers, float(delay[1]) if delay else 0
            ) from None
        except httpx.TransportError as error:
            raise self._disconnected(error) from None
        parts, used = reply.parts or (), reply.usage_metadata
        if used:
            output = (used.candidates_token_count or 0) + (used.thoughts_token_count or 0)
            used = Usage(used.prompt_token_count or 0, output, used.cached_content_token_count or 0)
        ending = reply.candidates[0].finish_reason if reply.candidates else reply.prompt_feedback.block_reason
        return Reply(
            [(call.name, json.dumps(call.args or {})) for part in parts if (call := part.function_call)],
            joined(*(part.text for part in parts)),
            used,
            getattr(ending, "value", ""),
        )
