"""The four APIs on loopback, for the real SDKs. A request that breaks one of its provider's rules gets a 400.

Its model knows no game: it checks, calls or stands if it can, and otherwise fills in the first tool.
"""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "a-model-key-for-tests-only"
OUTPUT_TOKENS = 20
NEEDS_EFFORT = "To use function tools, use /v1/responses or set reasoning_effort to 'none'."


class MockProviders(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "ANTHROPIC_BASE_URL": self.url,
            "GOOGLE_GEMINI_BASE_URL": self.url,
        } | dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"), KEY)
        self.requests = []
        self.billed = []
        """The system prompt and the tokens of each call that was answered."""
        self.status = lambda number: 200
        """By the request's number, from 1. With None it is billed, and the connection is closed with no reply."""
        self.retry_after = 0
        self.call = lambda number: None
        """A tool's name and arguments, in place of the model's own choice."""
        self.refusal = None
        self.reasoning = "The cheapest play."
        self.seconds = 0
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, address):
        """A client that has stopped waiting is no fault."""


def _nodes(schema):
    yield schema
    for child in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")):
        yield from _nodes(child) if child else ()


def _check_function(function):
    # OpenAI's SDK, FunctionDefinition.name: letters, digits, underscores and dashes, 64 at most.
    assert re.fullmatch(r"[\w-]{1,64}", function["name"]), "Invalid function name"
    # The same SDK, _ensure_strict_json_schema: in strict mode an object is closed, and requires all that it has.
    for node in _nodes(function["parameters"]) if function.get("strict") else ():
        if "properties" in node:
            assert node.get("additionalProperties") is False, "additionalProperties must be false"
            assert set(node.get("required", ())) == set(node["properties"]), "Every property must be required"
    return function["name"], function["parameters"]


class _Chat:
    key_header, key = "Authorization", f"Bearer {KEY}"

    def read(self, body):
        # As gpt-5.6 answers, even with no reasoning_effort: https://github.com/BerriAI/litellm/pull/34569
        assert body["model"] != "needs-effort" or body.get("reasoning_effort") == "none", NEEDS_EFFORT
        system, user = (message["content"] for message in body["messages"])
        return system, user, dict(_check_function(tool["function"]) for tool in body["tools"])

    def write(self, call, text, refusal, tokens):
        calls = [] if refusal else [{"id": "1", "type": "function", "function": _as_openai(call)}]
        message = {"role": "assistant", "content": text, "refusal": refusal, "tool_calls": calls}
        usage = {"prompt_tokens": tokens, "completion_tokens": OUTPUT_TOKENS}
        usage["prompt_tokens_details"] = {"cached_tokens": 10}
        return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


class _Responses(_Chat):
    def read(self, body):
        # OpenAI's SDK, FunctionToolParam and ResponseCreateParams: a tool is flat, and Chat's names are not there.
        assert not body.keys() & {"messages", "max_tokens", "reasoning_effort"}, "Unsupported parameter"
        tools = [{"strict": True} | tool for tool in body["tools"]]  # FunctionToolParam.strict is true by default
        return body["instructions"], body["input"], dict(map(_check_function, tools))

    def write(self, call, text, refusal, tokens):
        output = [{"type": "reasoning", "id": "1", "summary": [{"type": "summary_text", "text": text}]}]
        refused = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": refusal}]}
        output.append(refused if refusal else {"type": "function_call", "call_id": "1", **_as_openai(call)})
        usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS, "input_tokens_details": {"cached_tokens": 10}}
        return {"status": "completed", "output": output, "usage": usage}


class _Anthropic:
    key_header, key = "x-api-key", KEY

    def read(self, body):
        # Anthropic's SDK, MessageCreateParams and ToolParam: max_tokens is required, and a schema is an object's.
        assert "max_tokens" in body, "max_tokens: Field required"
        assert all(tool["input_schema"]["type"] == "object" for tool in body["tools"]), "input_schema.type"
        tools = {tool["name"]: tool["input_schema"] for tool in body["tools"]}
        # Anthropic's 400 in https://github.com/danny-avila/LibreChat/issues/13162
        assert len(tools) == len(body["tools"]), "Tool names must be unique"
        return body["system"][0]["text"], body["messages"][0]["content"], tools

    def write(self, call, text, refusal, tokens):
        content = [{"type": "thinking", "thinking": text, "signature": ""}]
        content += [] if refusal else [{"type": "tool_use", "id": "1", "name": call[0], "input": call[1]}]
        # The same SDK, Message.usage: tokens read from the cache are counted apart from input_tokens.
        usage = {"input_tokens": tokens - 10, "cache_read_input_tokens": 10, "output_tokens": OUTPUT_TOKENS}
        ending = {"stop_reason": "refusal", "stop_details": {"type": "refusal", "explanation": refusal}}
        return {"content": content, "usage": usage} | (ending if refusal else {"stop_reason": "tool_use"})


class _Gemini:
    key_header, key = "x-goog-api-key", KEY

    def read(self, body):
        functions = body["tools"][0]["functionDeclarations"]
        for function in functions:
            # Google's SDK, FunctionDeclaration.name: a letter or an underscore first, and 64 characters at most.
            assert re.fullmatch(r"[A-Za-z_][\w.:-]{0,63}", function["name"]), "Invalid function name"
            if "parameters" in function:
                # Gemini's 400 in https://github.com/agno-agi/agno/issues/2112
                assert function["parameters"].get("properties"), "properties: should be non-empty for OBJECT type"
                # The same SDK: Schema.enum holds strings.
                assert all(isinstance(v, str) for node in _nodes(function["parameters"]) for v in node.get("enum", ()))
        tools = {function["name"]: function.get("parameters", {}) for function in functions}
        return body["systemInstruction"]["parts"][0]["text"], body["contents"][0]["parts"][0]["text"], tools

    def write(self, call, text, refusal, tokens):
        # The same SDK, total_token_count: thoughts are counted apart from the candidates.
        usage = {"promptTokenCount": tokens, "cachedContentTokenCount": 10}
        usage |= {"candidatesTokenCount": 5, "thoughtsTokenCount": OUTPUT_TOKENS - 5}
        if refusal:
            return {"promptFeedback": {"blockReason": refusal}, "usageMetadata": usage}
        parts = [{"text": text, "thought": True}, {"functionCall": {"name": call[0], "args": call[1]}}]
        return {"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}], "usageMetadata": usage}


_APIS = {"completions": _Chat(), "responses": _Responses(), "messages": _Anthropic(), "generateContent": _Gemini()}


def _as_openai(call):
    return {"name": call[0], "arguments": call[1] if isinstance(call[1], str) else json.dumps(call[1])}


def _choose(system, tools):
    liked = ("hit", "stand") if "Be bold" in system else ("stand",)
    name = next(name for name in ("check", "call", *liked, "all_in", *tools) if name in tools)
    properties = tools[name].get("properties", {})
    return name, {key: _least(properties[key]) for key in tools[name].get("required", ())}


def _least(schema):
    """Strict tools require every parameter, and allow null for the optional ones."""
    if "null" in schema.get("type", ()) or "anyOf" in schema:
        return None
    return schema.get("minimum") or schema["enum"][-1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, api = self.server, _APIS[re.split("[/:]", self.path)[-1]]
        content = self.rfile.read(int(self.headers["Content-Length"]))
        with server.lock:
            server.requests.append(body := json.loads(content))
            number = len(server.requests)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        time.sleep(server.seconds)
        with server.lock:
            server.in_flight -= 1
        if self.headers[api.key_header] != api.key:
            return self._fail(401, f"Incorrect API key provided: {self.headers[api.key_header]}")
        if (status := server.status(number)) not in (200, None):
            return self._fail(status, "Try again later.")
        try:
            system, _, tools = api.read(body)
        except (AssertionError, LookupError) as error:
            return self._fail(400, str(error))
        call, tokens = server.call(number) or _choose(system, tools), len(content) // 4
        server.billed.append((system, tokens + OUTPUT_TOKENS))
        return status and self._send(200, api.write(call, server.reasoning, server.refusal, tokens))

    def _fail(self, status, message):
        error, headers = {"code": status, "message": message}, {}
        if (
            status == 429 and "generateContent" in self.path
        ):  # as in https://github.com/googleapis/python-genai/pull/2114
            kind = "type.googleapis.com/google.rpc.RetryInfo"
            error["details"] = [{"@type": kind, "retryDelay": f"{self.server.retry_after}s"}]
        elif status == 429:  # RFC 6585, section 4
            headers["Retry-After"] = str(self.server.retry_after)
        self._send(status, {"error": error}, headers)

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
