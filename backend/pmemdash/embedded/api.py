"""The API's port, and the process that serves it: `python -m pmemdash.embedded.api FD`.

`up` holds the socket itself. So a busy port shows before anything starts, and requests wait while the API restarts.
"""

import errno
import http.client
import itertools
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from pmemdash.embedded.errors import StartError
from pmemdash.startup import collect_garbage_less_often

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartError(
                f"Port {port} is already in use. Stop the program that has it, "
                "or choose another with --port (0 takes any free one)."
            ) from error
        reason = os.strerror(error.errno or 0)
        raise StartError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from error


def readiness_probe(port: int) -> Callable[[], bool]:
    # /readyz waits out its own limit for a worker that began to listen just after it asked. Asking again is quicker.
    timeouts_s = (min(0.2 + 0.05 * attempt, 2) for attempt in itertools.count())
    return lambda: _answers(port, "/healthz", 0.5) and _answers(port, "/readyz", next(timeouts_s))


def _answers(port: int, path: str, timeout_s: float) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=timeout_s)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def serve(fd: int) -> None:
    import uvicorn
    from uvicorn.supervisors import ChangeReload

    from pmemdash.serving import configure

    reload = bool(os.environ.get("PMEMDASH_RELOAD"))
    config = configure(
        timeout_graceful_shutdown=2,  # a page that follows a run never closes its stream
        reload=reload,
        reload_dirs=[str(Path(__file__).parents[1])] if reload else None,
    )
    server = uvicorn.Server(config)
    # uvicorn's own --fd takes the socket for a Unix one, which loses TCP_NODELAY.
    sockets = [socket.socket(fileno=fd)]
    if reload:
        ChangeReload(config, target=server.run, sockets=sockets).run()
    else:
        server.run(sockets)


if __name__ == "__main__":
    collect_garbage_less_often()
    serve(int(sys.argv[1]))
