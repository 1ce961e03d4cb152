"""Real SMTP and HTTP servers of the tests' own, on loopback."""

import asyncio
import re
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.installation import free_port


class MailServer:
    pause = 0
    """Seconds that it takes over each mail."""

    def __init__(self):
        self.port, self.received, self.refusing = free_port(), [], {}
        self.senders = set()
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusing:
            envelope.rcpt_tos.append(address)
        return self.refusing.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        self.senders.add(session.peer)
        await asyncio.sleep(self.pause)
        return "250 OK"

    def to(self, address):
        return [mail for mail in self.received if mail["To"] == address]

    def subjects(self, address):
        return [mail["Subject"] for mail in self.to(address)]

    def link(self, address):
        """The first link in the latest mail to somebody."""
        return re.search(r"http\S+", self.to(address)[-1].get_content())[0]


class FileServer(ThreadingHTTPServer):
    """`files` maps a path to its content, or to a function that writes the whole reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # Clients are expected to hang up on a reply that is too slow or too large.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if callable(content):
            content(self)
            return
        self.send_response(404 if content is None else 200)
        self.end_headers()
        self.wfile.write((content or "").encode())

    def log_message(self, *_):
        pass
