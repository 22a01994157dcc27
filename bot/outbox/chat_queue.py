"""One chat's calls, by priority and then in order. Whatever holds one up holds up no other chat."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import httpx
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError

from bot import limits, metrics
from bot.domain.place import Place, Slot
from bot.outbox.calls import Call, MediaRefused, MessageGone, QueuedCall
from bot.outbox.rates import ChatRate, Priority
from bot.runtime.connections import is_revoked
from bot.runtime.outages import pause_after
from bot.views.view import View

log = logging.getLogger(__name__)
# With waits of 1, 2, 4 ... 30 seconds, about ten minutes of errors.
MAX_FAILURES = 24
# Nothing was sent, and through no fault of the call's, so it waits for as long as these last.
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.PoolTimeout)
CROWDED_SECONDS = 0.5
# An answer that the rate holds for longer than this shows as "typing…", which lasts 5 s.
FELT_SECONDS, TYPING_SECONDS = 2, 4.5

Put = Callable[[Slot, View | Call], Awaitable[None]]


class ChatQueue:
    def __init__(
        self,
        rate: ChatRate,
        put: Put,
        is_crowded: Callable[[], bool],
        typing: Callable[[Place], Awaitable[None]],
    ) -> None:
        self.rate = rate
        self.calls: list[QueuedCall] = []
        self._put, self._is_crowded, self._typing = put, is_crowded, typing
        self._typing_until = 0.0
        self._changed = asyncio.Event()
        # Held while a call is with Telegram.
        self.calling = asyncio.Lock()

    def add(self, call: QueuedCall) -> QueuedCall:
        """Returns the call that will go: a newer view takes the place of one still waiting."""
        self._changed.set()
        for waiting in self.calls:
            if waiting.slot.is_same(call.slot):
                waiting.content, waiting.priority = (
                    call.content,
                    min(call.priority, waiting.priority),
                )
                return waiting
        if call.priority is Priority.RESULT or len(self.calls) < limits.OUTBOX_PER_CHAT:
            self.calls.append(call)
        else:
            call.settle(False)
        return call

    async def run(self) -> None:
        """Returns once the queue is empty and its rate has nothing left to remember."""
        while self.calls or time.monotonic() < self.rate.forgotten_at:
            call = min(self.calls, key=lambda waiting: waiting.priority, default=None)
            due = self._due(call) if call else self.rate.forgotten_at
            if call and due <= time.monotonic():
                await self._attempt(call)
            elif call and self._is_felt(call, due):
                await self._show_waiting(call, due)
            else:
                await self._sleep_until(due)

    @property
    def delay(self) -> float:
        """The seconds for which the rate holds up an answer that is waiting."""
        dues = [self._due(call) for call in self.calls if call.priority is not Priority.PROGRESS]
        return max(max(dues, default=0) - time.monotonic(), 0)

    def _is_felt(self, call: QueuedCall, due: float) -> bool:
        return call.priority is not Priority.PROGRESS and due - time.monotonic() > FELT_SECONDS

    async def _show_waiting(self, call: QueuedCall, due: float) -> None:
        if time.monotonic() < self._typing_until:
            await self._sleep_until(min(due, self._typing_until))
        else:
            self._typing_until = time.monotonic() + TYPING_SECONDS
            await self._typing(call.slot.place)

    def _due(self, call: QueuedCall) -> float:
        due = self.rate.next_time(call.priority)
        if call.priority is Priority.PROGRESS and self._is_crowded():
            return max(due, time.monotonic() + CROWDED_SECONDS)
        return due

    async def _sleep_until(self, due: float) -> None:
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(due - time.monotonic()):
                await self._changed.wait()

    async def _attempt(self, call: QueuedCall) -> None:
        content = call.content
        try:
            async with self.calling:
                await self._put(call.slot, content)
            delivered = True
        except MediaRefused:
            if call.content is content and isinstance(content, View) and content.in_words:
                call.content = content.in_words
            return
        except Exception as error:
            if self._will_retry(call, error):
                return
            _log_dropped(error)
            call.slot.is_refused = not _is_passing(error)
            delivered = False
        finally:
            self.rate.note_call(time.monotonic())
            self._typing_until = 0
        # A view that came during the call has still to be shown.
        if call.content is content:
            self.calls.remove(call)
            call.settle(delivered)

    def _will_retry(self, call: QueuedCall, error: Exception) -> bool:
        call.failures += 1
        metrics.TELEGRAM_ERRORS.labels(type(error).__name__).inc()
        again_at = time.monotonic() + pause_after(error, call.failures)
        if isinstance(error, RetryAfter):
            self.rate.hold(again_at)
            return True
        is_shut_out = isinstance(error.__cause__, _NOT_SENT) or is_revoked(error)
        call.errors += not is_shut_out
        if call.priority is Priority.PROGRESS or call.errors > MAX_FAILURES:
            return False
        if isinstance(error, MessageGone):
            call.slot.id = None
            return True
        # An edit can be repeated. A send that Telegram may have posted would be posted twice.
        if is_shut_out or (_is_passing(error) and (call.slot.id or not _may_have_arrived(error))):
            self.rate.hold(again_at)
            return True
        return False


def _is_passing(error: Exception) -> bool:
    return isinstance(error, NetworkError) and not isinstance(error, BadRequest)


def _may_have_arrived(error: Exception) -> bool:
    """Only an answer that says otherwise rules it out. python-telegram-bot keeps only its words."""
    return not re.match("(?i)bad gateway|internal server error|service unavailable", str(error))


def _log_dropped(error: Exception) -> None:
    if isinstance(error, TelegramError | MessageGone):
        log.warning("A message was not delivered: %r", error)
    else:
        log.error("A message was not delivered", exc_info=error)
