"""A scripted chat-completions server on loopback, for the real SDKs to talk to."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    body: dict
    headers: dict
    attempt: int
    """How often this passage has been asked about, this time included."""

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def passage(self):
        return re.search(r"<(document-\w+)>\n(.*)\n</\1>", self.prompt, re.DOTALL)[2]


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = object()


def completion(content, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish}
    choice["message"] = {"role": "assistant", "content": content, **message}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return Response({"id": "1", "created": 1, "model": "m", "choices": [choice], "usage": usage})


def error(status, code, message="refused", headers=None, **fields):
    return Response({"error": {"code": code, "message": message, **fields}}, status, headers or {})


def claims_json(pairs):
    claims = [{"claim": claim, "quote": quote} for claim, quote in pairs]
    return json.dumps({"claims": claims}, ensure_ascii=False)


def sentence_claims(call):
    """A claim per sentence, worded a little differently from its quote."""
    lines = [line for line in call.passage.splitlines() if not line.startswith("#")]
    sentences = [s.strip() for s in re.findall(r"[^.。]+[.。]", "\n".join(lines))]
    return [(f"Also, {sentence}", sentence[:-1]) for sentence in sentences]


def well_behaved(call):
    return completion(claims_json(sentence_claims(call)))


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script=well_behaved):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.calls = script, []
        self.attempts, self.lock = {}, threading.Lock()
        self.in_flight = self.most_in_flight = 0
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(body, {name.lower(): value for name, value in self.headers.items()}, 0)
        with server.lock:
            call.attempt = server.attempts[call.prompt] = server.attempts.get(call.prompt, 0) + 1
            server.calls.append(call)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        try:
            response = server.script(call)
        finally:
            with server.lock:
                server.in_flight -= 1
        if response is HANG_UP:
            self.close_connection = True
            return
        is_text = isinstance(response.body, str)
        data = (response.body if is_text else json.dumps(response.body)).encode()
        headers = {"Content-Type": "text/html" if is_text else "application/json"}
        try:
            self.send_response(response.status)
            for name, value in {**headers, **response.headers, "Content-Length": len(data)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)
        except OSError:  # The client has timed out.
            self.close_connection = True

    def log_message(self, *_):
        pass
