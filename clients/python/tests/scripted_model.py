"""An OpenAI-compatible endpoint that knows no game: it fills in a tool from its schema alone."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "a-model-key-for-tests-only"


class ScriptedModel(ThreadingHTTPServer):
    """Its first answer at a table is broken JSON for a tool that is not there; the rest are valid."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.fails_from = float("inf")
        """How many requests are answered before all get HTTP 500."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        if len(self.requests) == 2:  # the first request only checks the settings
            return {"name": "cheat", "arguments": '{"amount": '}
        tool = request["tools"][0]["function"]
        properties, required = tool["parameters"]["properties"], tool["parameters"].get("required", ())
        arguments = {name: _least(properties[name]) for name in required}
        return {"name": tool["name"], "arguments": json.dumps(arguments)}


def _least(schema):
    """Strict tools require every parameter, and allow null for the optional ones."""
    if "null" in schema.get("type", ()) or "anyOf" in schema:
        return None
    return schema.get("minimum") or schema["enum"][-1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if (self.path, self.headers["Authorization"]) != ("/v1/chat/completions", f"Bearer {KEY}"):
            self.send_error(401)
            return
        if len(self.server.requests) >= self.server.fails_from:
            self.send_error(500)
            return
        call = {"id": "call-1", "type": "function", "function": self.server.answer(request)}
        self.send_response(200)
        self.end_headers()
        message = {"role": "assistant", "content": "The cheapest play.", "tool_calls": [call]}
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, *_):
        pass
