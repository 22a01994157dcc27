"""What a club's schedules come to at a given time. These are pure functions."""

from datetime import date, datetime

from bot.club import themes
from bot.domain.club import Club, Rhythm, Round, Schedule, State
from bot.parsing.times import DAY, HOUR
from lingxi_core import traditional
from lingxi_core.text.normalise import simplify

QUIET_DAYS = 14
# More than the built-in themes, so that all of them have their turn before one comes again.
_REMEMBERED_THEMES = 1000
_STAGES = ("seconds", "review_seconds", "vote_seconds")


def advanced(club: Club, rhythm: Rhythm, now: float, id: int) -> Club:
    """With the round that is due, if one is. The days before it are never made up."""
    schedule = club.schedules.get(rhythm)
    day = schedule and schedule.due(now, club.tz)
    if not schedule or not day or (schedule.round and schedule.round.messages):
        return club
    schedule = schedule.having_served(day)
    if schedule.round:
        # The last one has not reached the chat yet, so it serves for this day too.
        schedule = schedule.changed(round=schedule.round.changed(day=day, occasion=""))
    elif schedule.quiet * rhythm.days >= QUIET_DAYS:
        schedule = schedule.changed(state=State.PAUSED, round=Round(id=id, day=day))
    elif rhythm is Rhythm.DAILY or _room(club, schedule, now) >= DAY:
        club, (theme, occasion) = _take_theme(club, rhythm, day)
        round = Round(id=id, day=day, theme=theme, occasion=occasion)
        schedule = schedule.changed(round=round, quiet=schedule.quiet + 1)
    return club.with_schedule(rhythm, schedule)


def next_look(club: Club, now: float) -> float:
    times = (
        0 if each.round or each.due(now, club.tz) else next(each.upcoming(now, club.tz)).timestamp()
        for each in club.schedules.values()
        if each.round or each.state is State.ON
    )
    return min(times, default=0)


def contest_times(club: Club, day: date, now: float) -> tuple[dict[str, float], float]:
    """Its stages' lengths, and the seconds from now until entries close.

    One that opens on time closes on the minute. A late one shrinks to end before the next.
    """
    schedule = club.schedules[Rhythm.WEEKLY]
    stages = {name: float(schedule.terms[name]) for name in _STAGES}
    late = now - datetime.combine(day, schedule.at, club.tz).timestamp()
    if 0 <= late <= min(2 * HOUR, stages["seconds"] / 2):
        return stages, stages["seconds"] - late
    share = min(max(_room(club, schedule, now), DAY) / sum(stages.values()), 1)
    return {name: each * share for name, each in stages.items()}, stages["seconds"] * share


def _room(club: Club, schedule: Schedule, now: float) -> float:
    return next(schedule.upcoming(now, club.tz)).timestamp() - now


def _take_theme(club: Club, rhythm: Rhythm, day: date) -> tuple[Club, themes.Pick]:
    if queued := club.themes_for(rhythm):
        picked = themes.Pick(queued[0].title)
        club = club.changed(themes=tuple(theme for theme in club.themes if theme != queued[0]))
    else:
        coming = (simplify(theme.title) for theme in club.themes)
        picked = themes.pick(day, rhythm.days, club.zone, (*club.used, *coming))
        if club.schedules[rhythm].traditional:
            picked = themes.Pick(*map(traditional, picked))
    latest = simplify(picked.theme)
    used = (*(theme for theme in club.used if theme != latest), latest)
    return club.changed(used=used[-_REMEMBERED_THEMES:]), picked
