"""Once a second, a worker says that it is alive and recovers the jobs of those that are not."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from worker.contract import Unavailable, WorkerInfo
from worker.ledger import Ledger

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0


class Heartbeat(threading.Thread):
    def __init__(self, ledger: Ledger, describe: Callable[[], WorkerInfo]) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self._ledger = ledger
        self._describe = describe
        self._stopping = threading.Event()
        self._connected = True

    def run(self) -> None:
        self._beat()
        while not self._stopping.wait(BEAT_SECONDS):
            self._beat()
        with suppress(Unavailable):
            self._ledger.leave()

    def stop(self) -> None:
        self._stopping.set()

    def _beat(self) -> None:
        try:
            self._ledger.sweep()
            self._ledger.beat(self._describe())
        except Unavailable as error:
            if self._connected:
                log.warning("%s The worker keeps trying.", error)
            self._connected = False
        else:
            if not self._connected:
                log.warning("Redis is back.")
            self._connected = True
