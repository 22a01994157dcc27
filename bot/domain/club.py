"""What a chat keeps in order to run as a club: its schedules, themes, channel and book."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field

from bot.domain.authors import NOBODY, Frozen
from bot.domain.records import Record

# Telegram does not say where a chat is, and most readers of Chinese are here.
DEFAULT_ZONE = "Asia/Shanghai"
_SERVED_DAYS = 32


class Rhythm(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"

    @property
    def days(self) -> int:
        return 1 if self is Rhythm.DAILY else 7


class State(StrEnum):
    ON = "on"
    PAUSED = "paused"
    OFF = "off"


class Round(Frozen):
    """A post that has fallen due, kept until it is in its chat."""

    # Also that of its poem or its contest, so that making them twice does no harm.
    id: int
    day: date
    # With none, it is the notice of a pause.
    theme: str = ""
    # The festival or solar term that the theme was picked for.
    occasion: str = ""
    # The message that it fills, by chat.
    messages: dict[int, int] = Field(default_factory=dict)


class Schedule(Frozen):
    at: time
    # From 0 for Monday. None is every day.
    weekday: int | None = None
    state: State = State.ON
    # Nothing is made up from before this time.
    since: float
    # Who set it, which may be why the bot is open to this chat.
    set_by: int
    topic: int | None = None
    language: str
    traditional: bool = False
    # For a contest: its options, and its game's own fields.
    options: dict[str, Any] = Field(default_factory=dict)
    terms: dict[str, Any] = Field(default_factory=dict)
    # Local days, and not times: so no change of the clock, the zone or the hour repeats a post.
    served: tuple[date, ...] = ()
    # Rounds since anyone took part. An outage has none, so it pauses nothing.
    quiet: int = 0
    round: Round | None = None

    def due(self, now: float, zone: ZoneInfo) -> date | None:
        """The latest day whose time has come, if it is still owed its post."""
        latest = next(each for each in self._times(now, zone, -1) if each.timestamp() <= now)
        return latest.date() if self.state is State.ON and self._is_owed(latest) else None

    def upcoming(self, now: float, zone: ZoneInfo) -> Iterator[datetime]:
        later = (each for each in self._times(now, zone, 1) if each.timestamp() > now)
        return (each for each in later if each.date() not in self.served)

    def having_served(self, day: date) -> Self:
        return self.changed(served=(*self.served, day)[-_SERVED_DAYS:])

    def _is_owed(self, moment: datetime) -> bool:
        is_forgotten = len(self.served) == _SERVED_DAYS and moment.date() < min(self.served)
        is_served = moment.date() in self.served or is_forgotten
        return moment.timestamp() > self.since and not is_served

    def _times(self, now: float, zone: ZoneInfo, step: int) -> Iterator[datetime]:
        """From today. A time that a day has twice is its first; one it skips, an hour later."""
        day = datetime.fromtimestamp(now, zone).date()
        while True:
            if self.weekday in (None, day.weekday()):
                yield datetime.combine(day, self.at, zone)
            day += timedelta(step)


class Theme(Frozen):
    title: str
    # With none, it is for the weekly contest if there is one, and else for the daily post.
    rhythm: Rhythm | None = None


class Link(Frozen):
    """The channel that a group publishes in."""

    channel: int
    title: str
    with_daily: bool = True


class Section(StrEnum):
    """The parts of an anthology, in their order."""

    WINNERS = "winners"
    ENTRIES = "entries"
    OWN = "own"
    DAILY = "daily"
    TOGETHER = "together"
    LINGXI = "lingxi"


class Club(Record):
    zone: str = DEFAULT_ZONE
    is_channel: bool = False
    schedules: dict[Rhythm, Schedule] = Field(default_factory=dict)
    themes: tuple[Theme, ...] = ()
    # The themes that it has had, oldest first.
    used: tuple[str, ...] = ()
    link: Link | None = None
    # What its admins have chosen for the anthology. The period is as `read_period` reads it.
    sections: tuple[Section, ...] | None = None
    period: str = ""

    @property
    def tz(self) -> ZoneInfo:
        return ZoneInfo(self.zone)

    @property
    def is_scheduled(self) -> bool:
        return any(each.state is State.ON or each.round for each in self.schedules.values())

    def day_of(self, moment: float) -> date:
        return datetime.fromtimestamp(moment, self.tz).date()

    def is_set(self, rhythm: Rhythm) -> bool:
        return rhythm in self.schedules and self.schedules[rhythm].state is not State.OFF

    def themes_for(self, rhythm: Rhythm) -> list[Theme]:
        has_only_daily = self.is_set(Rhythm.DAILY) and not self.is_set(Rhythm.WEEKLY)
        usual = Rhythm.DAILY if has_only_daily or self.is_channel else Rhythm.WEEKLY
        return [theme for theme in self.themes if (theme.rhythm or usual) is rhythm]

    def with_schedule(self, rhythm: Rhythm, schedule: Schedule) -> Self:
        return self.changed(schedules=self.schedules | {rhythm: schedule})

    def with_each(self, **changes: Any) -> Self:
        """The same change to every schedule."""
        return self.changed(schedules={r: s.changed(**changes) for r, s in self.schedules.items()})

    def without(self, member: int) -> Self:
        theirs = {r: s for r, s in self.schedules.items() if s.set_by == member}
        unsigned = {rhythm: each.changed(set_by=NOBODY.id) for rhythm, each in theirs.items()}
        return self.changed(schedules=self.schedules | unsigned)
