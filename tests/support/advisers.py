"""Two schemas whose names tell ari nothing, and a mock of an OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import object_schema, write_json

SHARED = "email", "phone", "city", "country", "website", "currency"
CODED = {"KUNNR": "customer_number", "ZTERM": "payment_terms", "BRSCH": "industry"}
ROWS = [
    {"source": f"$.{source}", "target": f"$.{target}", "confidence": 0.95}
    for source, target in ({name: name for name in SHARED} | CODED).items()
]


def write_schemas(folder, source=(), target=()):
    """`source` and `target` are further properties."""
    sources, targets = (dict.fromkeys([*SHARED, *names], "string") for names in (CODED, CODED.values()))
    return (
        write_json(folder / "source.json", object_schema(**sources | dict(source))),
        write_json(folder / "target.json", object_schema(**targets | dict(target))),
    )


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": 50}}


@contextmanager
def mock_server(*replies):
    """Yields its URL and the requests. A reply is (status, body), or None for none; the last one repeats."""
    requests, ended = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body | {"path": self.path, "key": self.headers["Authorization"]})
            reply = replies[min(len(requests), len(replies)) - 1]
            if reply is None:
                ended.wait()
                return
            status, content = reply
            text = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(text)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            ended.set()
            server.shutdown()
