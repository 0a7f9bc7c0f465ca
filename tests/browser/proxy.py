"""A proxy on loopback that does as nginx does with `proxy_pass http://host/;` and `Host $host`."""

import re
import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread


def pour(read, target):
    with suppress(OSError, ValueError):
        while chunk := read(2**16):
            target.sendall(chunk)
        target.shutdown(socket.SHUT_WR)


@contextmanager
def stripping_proxy(prefix, port):
    """Gives its address, and a list of the paths that were asked for outside the prefix."""
    strays = []

    class Handler(StreamRequestHandler):
        def handle(self):
            head = ""
            while (line := self.rfile.readline().decode("latin-1")).strip():
                head += line
            if not head:
                return
            if not (path := head.split()[1]).startswith(f"{prefix}/"):
                strays.append(path)
                self.wfile.write(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n")
                return
            head = re.sub(r"(?m)^(Host: [^:]+):\d+", r"\1", head.replace(prefix, "", 1))
            # One request for each connection, so that every path passes through here.
            head = head.replace("Connection: keep-alive", "Connection: close")
            with socket.create_connection(("127.0.0.1", port)) as app:
                app.sendall(f"{head}\r\n".encode("latin-1"))
                Thread(target=pour, args=(self.rfile.read1, app), daemon=True).start()
                pour(app.recv, self.connection)

    class Proxy(ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 128

    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}{prefix}/", strays
        proxy.shutdown()
