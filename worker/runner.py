"""The task: take a job, hand it to the poet, and report on it until it ends.

A task's thread sleeps in `result`, which wakes it the moment that the job ends and otherwise twice
a second. So the engine's thread has the GIL almost to itself.
"""

import logging
import math
import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from lingxi_core import InputError, Progress, TimedOut
from worker.contract import Failed, Finished, Job, NewerVersion, Progressed, Unavailable
from worker.ledger import Lease, Ledger
from worker.logs import fields

if TYPE_CHECKING:
    from lingxi_core import Poet

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.5
RENEW_SECONDS = 1.0
# The engine checks deadlines between steps. One that misses a deadline by this much has hung.
HUNG_SECONDS = 60.0
HUNG_STATUS = 70

Outcome = Finished | Failed


class Runner:
    def __init__(self, poet: "Poet", ledger: Ledger) -> None:
        self._poet = poet
        self._ledger = ledger
        self._stop_at = math.inf

    def drain(self, seconds: float) -> None:
        """Take no more jobs, and hand back those that are still running after this long."""
        self._stop_at = min(self._stop_at, time.monotonic() + seconds)

    def run(self, job_id: str, payload: object) -> None:
        # Whatever cannot be written here, an expired lease or a repeated message makes good.
        with suppress(Unavailable):
            if self._stop_at < math.inf or not (lease := self._ledger.claim(job_id)):
                return
            if outcome := self._outcome(lease, payload):
                self._deliver(lease, outcome)
            else:
                self._ledger.hand_back(lease)

    def _outcome(self, lease: Lease, payload: object) -> Outcome | None:
        try:
            return self._write(lease, _read_job(payload))
        except NewerVersion:
            return Failed(reason="version")
        except InputError as error:
            return Failed.from_input_error(error)
        except TimedOut:
            return Failed(reason="timeout")
        except Exception:
            log.exception("Job %s failed.", lease.job_id)
            return Failed(reason="error")

    def _write(self, lease: Lease, job: Job) -> Finished | None:
        """None if the job is no longer this worker's to finish."""
        started, reporter = time.monotonic(), _Reporter(self._ledger, lease)
        writing = self._poet.submit(job.request, on_progress=reporter.note, timeout=job.timeout)
        while True:
            with suppress(TimeoutError):
                result = writing.result(REPORT_SECONDS)
                return Finished(result=result, seconds=time.monotonic() - started)
            if time.monotonic() >= self._stop_at or not reporter.report():
                writing.cancel()
                return None
            if time.monotonic() > started + job.timeout + HUNG_SECONDS and not writing.done():
                self._die_hung(lease)

    def _deliver(self, lease: Lease, outcome: Outcome) -> None:
        """A finished poem is kept through an outage of Redis, rather than written again."""
        while True:
            try:
                self._ledger.finish(lease, outcome)
                break
            except Unavailable:
                if time.monotonic() >= self._stop_at:
                    raise
                time.sleep(RENEW_SECONDS)
        if isinstance(outcome, Finished):
            details = fields(job=lease.job_id, outcome="done", seconds=round(outcome.seconds, 3))
            log.info("Job %s finished in %.2f s.", lease.job_id, outcome.seconds, extra=details)
        else:
            details = fields(job=lease.job_id, outcome=outcome.reason)
            log.info("Job %s failed: %s.", lease.job_id, outcome.reason, extra=details)

    def _die_hung(self, lease: Lease) -> None:
        """No thread can be killed, so only a new process brings a new engine."""
        log.critical("The engine has hung on job %s, so this worker exits.", lease.job_id)
        with suppress(Unavailable):
            self._ledger.finish(lease, Failed(reason="timeout"))
        os._exit(HUNG_STATUS)


class _Reporter:
    """Passes on a job's latest progress. Each report also renews its lease."""

    def __init__(self, ledger: Ledger, lease: Lease) -> None:
        self._ledger = ledger
        self._lease = lease
        self._latest = self._sent = Progress()
        self._renewed = time.monotonic()

    def note(self, progress: Progress) -> None:
        """Runs on the engine's thread."""
        self._latest = progress

    def report(self) -> bool:
        """False once the lease is lost."""
        latest = self._latest
        news = None if latest == self._sent else Progressed(lines=latest.lines, done=latest.done)
        if not news and time.monotonic() < self._renewed + RENEW_SECONDS:
            return True
        try:
            held = self._ledger.renew(self._lease, news)
        except Unavailable:
            return True
        self._sent, self._renewed = latest, time.monotonic()
        return held


def _read_job(payload: object) -> Job:
    try:
        return Job.from_payload(payload)
    except InputError as error:
        # Its sender accepted this request, so the sender knows options that this release lacks.
        raise NewerVersion from error
