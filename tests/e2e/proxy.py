"""An HTTP and SOCKS5 proxy on loopback. Whatever host is asked for, it leads to one local port."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            if self.request.recv(1, socket.MSG_PEEK) == b"\x05":
                self._greet_socks()
                self._pipe(far, lambda data: data)
            else:
                self._pipe(far, _without_host)

    def _greet_socks(self):
        self.request.recv(512)
        self.request.sendall(b"\x05\x00")
        self.request.recv(512)
        self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))

    def _pipe(self, far, rewrite):
        while True:
            source = select.select([self.request, far], [], [])[0][0]
            if not (data := source.recv(65536)):
                return
            if source is far:
                self.request.sendall(data)
            else:
                far.sendall(rewrite(data))


def _without_host(data):
    """A proxy is asked for `POST http://host/path`, and a server for `POST /path`."""
    if not data.startswith(b"POST http://"):
        return data
    return b"POST /" + data.split(b"/", 3)[3]


@contextmanager
def proxy_to(port):
    """Yields its host:port."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay) as server:
        server.target, server.daemon_threads = port, True
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()
