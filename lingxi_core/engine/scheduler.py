"""Decides which jobs run, and which of their nodes go into the next step. No tensors here."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from lingxi_core.decoding.asks import Ask, Node
from lingxi_core.engine.job import Job
from lingxi_core.engine.slots import SlotLease, SlotPool
from lingxi_core.errors import LingxiError

AnyJob = Job[Any]
# Heavy jobs together may hold this share of the slots, so a plain poem always has a way in.
HEAVY_SHARE = 0.75
# Beside a poem, it takes this many bulk jobs to fill the heavy ones' rows. So a lone one, such as
# a scheduled poem, is hardly felt.
_BULK_JOBS = 3


@dataclass(frozen=True)
class RowLimits:
    """How many nodes go into one step."""

    each_light_job: int = 64
    heavy_jobs: int = 128
    # Few enough that a poem's steps stay short, and enough that searches still move.
    heavy_jobs_beside_light: int = 12


@dataclass
class ScheduledJob:
    """One job's part of a step."""

    job: AnyJob
    nodes: list[Node] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return max(len(self.nodes), len(self.asks))


class Scheduler:
    def __init__(self, slots: int, rows: RowLimits) -> None:
        self.pool = SlotPool(slots)
        self._rows = rows
        self.waiting: deque[AnyJob] = deque()
        self.running: dict[AnyJob, SlotLease] = {}

    def add(self, job: AnyJob) -> None:
        if job.slots > self.pool.size * (HEAVY_SHARE if job.heavy else 1):
            job.end(LingxiError("This job needs more memory than the engine has: ask for less."))
        else:
            self.waiting.append(job)

    def end(self, job: AnyJob, outcome: BaseException) -> None:
        if job in self.running:
            self.running.pop(job).close()
        else:
            self.waiting.remove(job)
        job.end(outcome)

    def jobs(self) -> list[AnyJob]:
        return [*self.running, *self.waiting]

    def plan(self) -> list[ScheduledJob]:
        for job in self.jobs():
            if reason := job.reason_to_stop():
                self.end(job, reason)
        self._admit()
        light = [job for job in self.running if not job.heavy]
        parts = [self._schedule(job, self._rows.each_light_job) for job in light]
        # Beside a crowd, heavy jobs keep a quarter of the step, or they would never end.
        beside = max(self._rows.heavy_jobs_beside_light, sum(part.rows for part in parts) // 3)
        room = beside if light else self._rows.heavy_jobs
        for job in [job for job in self.running if job.heavy]:
            if room > 0:
                self.running[job] = self.running.pop(job)  # to the back, so that they take turns
                share = beside // _BULK_JOBS if job.bulk and light else room
                parts.append(self._schedule(job, min(room, share)))
                room -= parts[-1].rows
        return [part for part in parts if part.job in self.running]

    def _admit(self) -> None:
        """First come, first served, among light jobs and among heavy ones."""
        blocked: set[bool] = set()
        for job in list(self.waiting):
            if job.heavy not in blocked and self._fits(job, heavy_waits=True in blocked):
                self.waiting.remove(job)
                self._start(job)
            elif blocked | {job.heavy} == {True, False}:
                break
            else:
                blocked.add(job.heavy)

    def _fits(self, job: AnyJob, heavy_waits: bool) -> bool:
        held = sum(other.slots for other in self.running)
        alike = sum(other.slots for other in self.running if other.heavy == job.heavy)
        # While a heavy job waits, later poems keep to their own share, or it would wait for ever.
        quota = HEAVY_SHARE if job.heavy else 1 - HEAVY_SHARE if heavy_waits else 1
        return held + job.slots <= self.pool.size and alike + job.slots <= self.pool.size * quota

    def _start(self, job: AnyJob) -> None:
        self.running[job] = SlotLease(self.pool, job.slots)
        try:
            job.start()
        except Exception as outcome:
            self.end(job, outcome)

    def _schedule(self, job: AnyJob, limit: int) -> ScheduledJob:
        try:
            return _fill(ScheduledJob(job), self.running[job], limit)
        except Exception as error:
            self.end(job, error)
            return ScheduledJob(job)


def _fill(part: ScheduledJob, lease: SlotLease, limit: int) -> ScheduledJob:
    """The job's next asks, as far as their nodes fit. A long prompt takes several steps."""
    answered = len(part.job.answers)
    for ask in part.job.asks[answered : answered + limit]:
        for node in (ask.node, ask.untitled):
            if node and node.slots is None:
                part.nodes += lease.place(node, limit - len(part.nodes))
                if node.slots is None:
                    return part
        part.asks.append(ask)
    return part
