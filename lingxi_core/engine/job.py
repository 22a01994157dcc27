"""A job: a decoder on its way through the engine."""

import threading
import time
from concurrent.futures import Future
from typing import Generic, TypeVar

from lingxi_core.decoding.asks import Ask, Choice, Steps
from lingxi_core.errors import Cancelled, LingxiError, TimedOut

T = TypeVar("T")


class Job(Generic[T]):
    """`result`, `done` and `cancel` are for any thread; the rest belongs to the engine's."""

    def __init__(
        self, decoder: Steps[T], slots: int, heavy: bool = False, timeout: float | None = None
    ) -> None:
        self._decoder = decoder
        # The most nodes that it holds at once.
        self.slots = slots
        # A heavy job, such as a search, takes only the room that plain poems leave.
        self.heavy = heavy
        # One of many that come at once. It is heavy too.
        self.bulk = False
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._cancelled = threading.Event()
        self._outcome: Future[T] = Future()
        self.asks: list[Ask] = []
        self.answers: list[list[Choice]] = []

    def result(self, timeout: float | None = None) -> T:
        """Wait for the job. If it raises TimeoutError, the job goes on."""
        return self._outcome.result(timeout)

    def done(self) -> bool:
        return self._outcome.done()

    def cancel(self) -> None:
        """Stop before the next step. `result` then raises Cancelled."""
        self._cancelled.set()

    def reason_to_stop(self) -> LingxiError | None:
        if self._cancelled.is_set():
            return Cancelled("The job was cancelled.")
        if self._deadline is not None and time.monotonic() > self._deadline:
            return TimedOut("The job ran past its deadline.")
        return None

    def start(self) -> None:
        """Like `resume`, it raises StopIteration with the result once there is nothing to ask."""
        self.asks = next(self._decoder)

    def resume(self) -> None:
        """If every ask has its answer, fetch the next ones."""
        if len(self.answers) == len(self.asks):
            answers, self.answers = self.answers, []
            self.asks = self._decoder.send(answers)

    def end(self, outcome: BaseException) -> None:
        """Settle the job with the StopIteration that carries its result, or with its error."""
        self._decoder.close()
        self.asks, self.answers = [], []
        if isinstance(outcome, StopIteration):
            self._outcome.set_result(outcome.value)
        else:
            self._outcome.set_exception(outcome)
