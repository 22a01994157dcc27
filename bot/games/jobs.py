"""What games ask of the model. Every job of every session is submitted here."""

import logging
import math
from dataclasses import dataclass
from typing import Any

from bot.delivery.outcomes import drafts_of
from bot.delivery.scheduled import ScheduledJobs
from bot.games.events import ModelAnswer
from bot.games.rules import WAIT_SECONDS, JobSpec
from bot.games.session import Session
from bot.runtime.outages import through_outage
from bot.views import problems
from lingxi_core import InputError, Request
from lingxi_core.limits import MAX_SEED
from worker.client import JobClient
from worker.contract import Failed, Finished, QueueFull

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GameJobs:
    client: JobClient
    scheduled: ScheduledJobs
    namespace: str

    async def run(self, session: Session[Any], job: JobSpec) -> ModelAnswer:
        """The queue ignores an id that it knows, so after a restart the same job is followed."""
        try:
            last = await self._outcome(session, job)
        except InputError as error:
            return _failed(session, job, Failed.from_input_error(error))
        except QueueFull:
            return ModelAnswer(job.number, trouble=session.texts(problems.BUSY))
        if isinstance(last, Failed):
            return _failed(session, job, last)
        drafts = drafts_of(last.result, session.traditional)
        lines = tuple(draft.verses[-1] for draft in drafts) if job.offers else drafts[0].poem.lines
        return ModelAnswer(job.number, lines, step=drafts[0].step + 1)

    async def _outcome(self, session: Session[Any], job: JobSpec) -> Finished | Failed:
        job_id, request = self._job_id(session, job), request_for(session.request, job)
        if session.is_scheduled:
            return await self.scheduled.run(job_id, request, WAIT_SECONDS)
        await through_outage(lambda: self.client.submit(job_id, request, wait=WAIT_SECONDS))
        return await self.client.outcome(job_id)

    async def drop(self, session: Session[Any], job: JobSpec) -> None:
        await through_outage(lambda: self.client.forget(self._job_id(session, job)), math.inf)

    def _job_id(self, session: Session[Any], job: JobSpec) -> str:
        return f"{self.namespace}:{session.id}:wish{job.number}"


def request_for(base: Request, job: JobSpec) -> Request:
    seed = None if base.seed is None else (base.seed + job.number) % MAX_SEED
    base = base.changed(**job.options)
    if not job.offers:
        return base.changed(task="poem", lines=job.size, seed=seed)
    request = base.changed(task="lines", given=job.given, lines=job.size, top=job.offers, seed=seed)
    if job.scheme and base.rhyme != "off" and not base.scheme:
        request = request.changed(scheme=job.scheme)
    if job.wildness:
        request = request.changed(wildness=job.wildness, **{request.knob: None})
    return request


def _failed(session: Session[Any], job: JobSpec, failure: Failed) -> ModelAnswer:
    _ = session.texts
    if failure.reason == "input" and failure.template:
        trouble = problems.input_problem(_, failure.template, failure.values)
    else:
        log.warning("A game's job failed: %s", failure.reason)
        trouble = _("No line came to me this time.")
    return ModelAnswer(job.number, trouble=trouble)
