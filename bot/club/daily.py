"""The poem of the day."""

import hashlib
import logging
from dataclasses import dataclass

from bot.delivery.orders import SEEDS
from bot.delivery.outcomes import drafts_of
from bot.delivery.scheduled import ScheduledJobs
from bot.domain.club import Round
from bot.domain.records import DAILY, Credit, Draft
from bot.parsing.options import Options
from bot.parsing.requests import build_request
from lingxi_core import InputError, Request
from worker.contract import Finished

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DailyPoems:
    jobs: ScheduledJobs
    namespace: str
    # How long it waits when there is no worker at all.
    patience: float

    async def write(self, round: Round, settings: Options, traditional: bool) -> Draft:
        """With no lines if none comes, so that the day still has its theme."""
        asked = {"title": round.theme, "seed": round.day.toordinal() % SEEDS}
        lines = await self._lines(settings, asked, traditional)
        if lines is None and settings:
            lines = await self._lines({}, asked, traditional)
        credit = Credit(game=DAILY, authors=(None,) * len(lines or ()))
        return Draft.credited(
            round.theme, lines or (), Request(title=round.theme), credit, traditional
        )

    async def _lines(
        self, settings: Options, asked: Options, traditional: bool
    ) -> tuple[str, ...] | None:
        """None if these settings cannot be met."""
        try:
            request = build_request(settings, asked)
        except InputError:
            return None
        # Chats that ask for the same poem share one job.
        digest = hashlib.blake2b(request.model_dump_json().encode(), digest_size=12).hexdigest()
        last = await self.jobs.run(f"{self.namespace}:daily:{digest}", request, self.patience)
        if isinstance(last, Finished):
            return drafts_of(last.result, traditional)[0].poem.lines
        log.warning("A daily poem failed: %s", last.reason)
        return None if last.reason == "input" else ()
