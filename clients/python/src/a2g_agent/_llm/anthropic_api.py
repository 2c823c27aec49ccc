"""Anthropic's Messages API."""

import json
from typing import Any

import anthropic

from .provider import NO_PROXY, Prompt, Provider, Reply, Usage, joined


class Messages(Provider):
    key_variables = ("ANTHROPIC_API_KEY",)
    url_variable = "ANTHROPIC_BASE_URL"
    tool_style = "anthropic"
    output_limits = ("max_tokens",)
    needs_output_limit = True

    def connect(self) -> Any:
        http = anthropic.DefaultAsyncHttpxClient(mounts=NO_PROXY)
        # With no timeout of ours, the SDK refuses a large max_tokens.
        return anthropic.AsyncAnthropic(
            api_key=self._key, base_url=self.base_url, max_retries=0, timeout=3600, http_client=http
        )

    async def ask(self, client: Any, prompt: Prompt) -> Reply:
        try:
            reply = await client.messages.create(
                model=self.model,
                max_tokens=self.options["max_tokens"],
                system=[{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}],
                messages=[{"role": "user", "content": prompt.user}],
                tools=[
                    {"name": tool["name"], "description": tool["description"], "input_schema": tool["inputSchema"]}
                    for tool in prompt.tools
                ],
                **self._passed_through(),
            )
        except anthropic.APIStatusError as error:
            raise self._refused(error.status_code, error.body, error.response.headers) from None
        except anthropic.APIConnectionError as error:
            raise self._disconnected(error.__cause__ or error) from None
        used = reply.usage
        read, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
        return Reply(
            [(block.name, json.dumps(block.input)) for block in reply.content if block.type == "tool_use"],
            joined(*(getattr(block, "thinking", "") or getattr(block, "text", "") for block in reply.content)),
            Usage(used.input_tokens + read + written, used.output_tokens, read, written),
            getattr(reply.stop_details, "explanation", "") or reply.stop_reason,
        )
