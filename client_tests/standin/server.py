"""The stand-in's server. It listens on loopback, follows a script, and keeps every request."""

import json
import threading
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from client_tests.json_values import text_of
from client_tests.standin import anthropic_messages, gemini_content, openai_chat, openai_responses
from client_tests.standin.script import INPUT_TOKENS, LAST_MESSAGE, MAIN_TASK, SUBAGENT_TASK, turn_for
from client_tests.standin.wire import Request, json_response

PROTOCOLS = (anthropic_messages, openai_responses, openai_chat, gemini_content)
SIDE_ANSWER = f"STANDIN-SUMMARY of the {MAIN_TASK}"


class Conversation:
    """One agent's script, and the bodies of the requests that the agent has sent."""

    def __init__(self, script):
        self.script = script
        self.requests = []

    def next_step(self, body):
        position = len(self.requests)
        self.requests.append(body)
        if position < len(self.script):
            return self.script[position]
        return LAST_MESSAGE


class StandIn(ThreadingHTTPServer):
    """A model that holds one conversation with the main agent, and one with its subagent."""

    def __init__(self, script, subagent_script, log):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.main = Conversation(script)
        self.subagent = Conversation(subagent_script)
        self._log = log
        self._request_count = 0
        self._lock = threading.Lock()

    def answer(self, request):
        with self._lock:
            self._request_count += 1
            with self._log.open("a", encoding="utf-8") as log:
                print(json.dumps(request._asdict()), file=log)

            for protocol in PROTOCOLS:
                if request.path.endswith(protocol.PATH_ENDINGS):
                    step = self._step_for(request.body)
                    return protocol.respond(request, turn_for(step, self._request_count))

        if "count" in request.path.lower():  # Anthropic's and Gemini's ways to count tokens
            return json_response({"input_tokens": INPUT_TOKENS, "totalTokens": INPUT_TOKENS})
        return json_response({}, HTTPStatus.NOT_FOUND)

    def _step_for(self, body):
        text = text_of(body)
        # Codex lists its tools in the input, as an item of the type `additional_tools`.
        offers_tools = body.get("tools") or "additional_tools" in text
        if not offers_tools:  # the client wants a title or a summary, which must not use up a step
            return SIDE_ANSWER
        if SUBAGENT_TASK in text and MAIN_TASK not in text:
            return self.subagent.next_step(body)
        return self.main.next_step(body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers.get("content-length", 0))
        body = json.loads(self.rfile.read(length) or "{}")
        path, _, _ = self.path.partition("?")
        response = self.server.answer(Request(path, body))

        data = response.text.encode()
        self.send_response(response.status)
        self.send_header("content-type", response.content_type)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        """Print nothing, since the server keeps a log of its own."""


@contextmanager
def serving(script, subagent_script, log):
    """Run a stand-in that writes each request to the file `log`."""
    with StandIn(script, subagent_script, log) as standin:
        threading.Thread(target=standin.serve_forever, daemon=True).start()
        try:
            yield standin
        finally:
            standin.shutdown()
