"""Once a second, a worker says that it is alive and recovers the jobs of those that are not."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from worker.contract import Unavailable, WorkerInfo
from worker.ledger import Ledger

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
# The beats over which a worker's speed is taken.
SPEED_BEATS = 10


class Heartbeat(threading.Thread):
    def __init__(self, ledger: Ledger, describe: Callable[[], WorkerInfo]) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self._ledger = ledger
        self._describe = describe
        # Unlike an Event, this is safe in a signal handler that interrupts another.
        self._stops: SimpleQueue[bool] = SimpleQueue()
        self._connected = True
        self._counts: deque[tuple[float, int]] = deque(maxlen=SPEED_BEATS + 1)

    def run(self) -> None:
        self._beat()
        while not self._stopped_within(BEAT_SECONDS):
            self._beat()
        with suppress(Unavailable):
            self._ledger.leave()

    def stop(self) -> None:
        self._stops.put(True)

    def _stopped_within(self, seconds: float) -> bool:
        try:
            return self._stops.get(timeout=seconds)
        except Empty:
            return False

    def _with_speed(self, info: WorkerInfo) -> WorkerInfo:
        now = time.monotonic()
        self._counts.append((now, info.tokens))
        then, tokens = self._counts[0]
        speed = (info.tokens - tokens) / max(now - then, BEAT_SECONDS)
        return info.model_copy(update={"tokens_per_second": round(speed, 1)})

    def _beat(self) -> None:
        try:
            self._ledger.sweep()
            self._ledger.beat(self._with_speed(self._describe()))
        except Unavailable as error:
            if self._connected:
                log.warning("%s The worker keeps trying.", error)
            self._connected = False
        else:
            if not self._connected:
                log.warning("Redis is back.")
            self._connected = True
