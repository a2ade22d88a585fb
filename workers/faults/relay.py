"""A TCP relay on loopback: the network between the workers and a host."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, to_port):
        self.to_port = to_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.refusing = False
        self.flowing = threading.Event()  # clear it, and connections stay open but carry nothing
        self.flowing.set()
        self.on_packet = None  # called with each piece of data, before that goes on
        self.sockets = set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.cut()
        self.flowing.set()

    def cut(self):
        """End every open connection."""
        for each in self.sockets.copy():
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self.listener.accept()[0],), daemon=True).start()

    def _serve(self, near):
        with near, socket.socket() as far:
            if self.refusing or far.connect_ex(("127.0.0.1", self.to_port)):
                return
            self.sockets |= {near, far}
            back = threading.Thread(target=self._carry, args=(far, near), daemon=True)
            back.start()
            self._carry(near, far)
            back.join()
            self.sockets -= {near, far}

    def _carry(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**16):
                if on_packet := self.on_packet:
                    on_packet(data)
                self.flowing.wait()
                sink.sendall(data)
        self.flowing.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
