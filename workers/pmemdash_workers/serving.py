"""Runs a Celery worker in this process."""

import os
import socket

# Celery would import these at its start. Here, workers that are forked from one process share them.
import celery.apps.worker
import celery.bin.celery
import celery.worker.components
import celery.worker.consumer  # noqa: F401
import kombu.transport.redis  # noqa: F401
from celery.signals import heartbeat_sent, setup_logging

from pmemdash.core.queue import get_celery
from pmemdash_workers.pulse import beat
from pmemdash_workers.tasks import register_tasks


def serve(kind: str, queues: list[str], pool: str, concurrency: int) -> None:
    app = get_celery()
    register_tasks(app)
    setup_logging.connect(lambda **_: None, weak=False)  # with a receiver, Celery leaves logging as it is
    heartbeat_sent.connect(lambda **_: beat(kind), weak=False)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={','.join(queues)}",
            f"--pool={pool}",
            f"--concurrency={concurrency}",
            f"--hostname={kind}.{os.getpid()}@{socket.gethostname()}",
            "--heartbeat-interval=5",
            "--without-gossip",
            "--without-mingle",
        ]
    )
