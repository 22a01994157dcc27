"""/daily, /weekly, /timezone and /themes. Anyone may look, and admins change them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from typing import Any

from telegram import Bot

from bot.delivery.orders import Orders
from bot.domain.buttons import StaleButton
from bot.domain.club import Club, Rhythm, Schedule, State
from bot.domain.turn import Declined, Press, Turn
from bot.games.registry import GAMES
from bot.handlers.members import require_admin
from bot.outbox.outbox import Outbox
from bot.parsing.options import Options, split_options
from bot.parsing.themes import read_order
from bot.parsing.times import DAY, HOUR, join_units, split_time, split_weekday
from bot.parsing.zones import read_zone
from bot.runtime.clock import Clock
from bot.storage.store import Store
from bot.views import club as views
from bot.views.view import View
from lingxi_core import InputError
from lingxi_core.readers import key
from lingxi_core.text.normalise import canonical

_SWITCHES = dict.fromkeys(("off", "stop", "关", "关闭", "停", "停止", "取消", "暂停"), State.OFF)
_SWITCHES |= dict.fromkeys(("on", "resume", "start", "开", "开启", "恢复", "继续"), State.ON)
_WEEK, _ENTRY_SECONDS, _USUAL_OPENING = 7 * DAY, 4 * DAY, time(20)


@dataclass(frozen=True)
class Scheduling:
    bot: Bot
    store: Store
    outbox: Outbox
    orders: Orders
    clock: Clock

    async def command(self, turn: Turn, text: str, rhythm: Rhythm) -> None:
        if rhythm is Rhythm.WEEKLY and not turn.place.has_members:
            raise Declined(turn.texts("A contest needs a group. Here, try /daily."))
        club = await self.store.chat(turn.place.chat).club()
        if key(text) in _SWITCHES:
            club = await self._switch(turn, club, rhythm, _SWITCHES[key(text)])
        elif text:
            club = await self._set(turn, club, rhythm, text)
        self._show(turn, views.schedule_view(turn.texts, club, rhythm, self.clock.wall()))

    async def press(self, press: Press) -> None:
        if press.button.text(0) not in list(Rhythm):
            raise StaleButton
        await self.command(press, press.button.text(1), Rhythm(press.button.text(0)))

    async def zone(self, turn: Turn, text: str) -> None:
        club = await self.store.chat(turn.place.chat).club()
        if text:
            zone = read_zone(text)
            club = await self._change(turn, lambda club: self._in_zone(club, zone))
        self._show(turn, views.zone_view(turn.texts, club, self.clock.wall()))

    async def themes(self, turn: Turn, text: str) -> None:
        order, club = read_order(text), await self.store.chat(turn.place.chat).club()
        if order.titles or order.numbers or order.verb == "clear":
            club = await self._change(turn, order.applied)
        self._show(turn, views.themes_view(turn.texts, club, self.clock.wall()))

    def _show(self, turn: Turn, view: View) -> None:
        self.outbox.reply(turn, view, turn.panel_slot())

    async def _change(self, turn: Turn, change: Callable[[Club], Club]) -> Club:
        await require_admin(self.bot, turn)
        return await self.store.chat(turn.place.chat).change_club(
            lambda club: change(club.changed(is_channel=turn.place.is_channel))
        )

    def _in_zone(self, club: Club, zone: str) -> Club:
        """A time that has passed in the new zone is not made up."""
        return (
            club
            if zone == club.zone
            else club.changed(zone=zone).with_each(since=self.clock.wall())
        )

    async def _switch(self, turn: Turn, club: Club, rhythm: Rhythm, state: State) -> Club:
        def switched(club: Club) -> Club:
            schedule = club.schedules.get(rhythm)
            if not schedule or schedule.state is state:
                return club
            fresh = schedule.changed(state=state, since=self.clock.wall(), quiet=0, round=None)
            if schedule.state is State.OFF:
                fresh = fresh.changed(set_by=turn.person.id)
            return club.with_schedule(rhythm, fresh)

        is_paused = rhythm in club.schedules and club.schedules[rhythm].state is State.PAUSED
        if is_paused and state is State.ON:
            return await self.store.chat(turn.place.chat).change_club(switched)
        await self.store.chat(turn.place.chat).note_member(turn.person.id)
        return await self._change(turn, switched)

    async def _set(self, turn: Turn, club: Club, rhythm: Rhythm, text: str) -> Club:
        old = club.schedules.get(rhythm)
        fields, rest = _read_daily(text) if rhythm is Rhythm.DAILY else _read_weekly(text, old)
        self.orders.request(turn, fields.get("options", {}))  # a mistake is named now
        zone = read_zone(rest) if rest else club.zone
        new = Schedule(
            since=self.clock.wall(),
            set_by=turn.person.id,
            topic=turn.place.topic,
            language=turn.texts.language,
            traditional=turn.traditional,
            **fields,
        )

        def with_new(club: Club) -> Club:
            old = club.schedules.get(rhythm, new)
            kept = new.changed(served=old.served, round=old.round)
            return self._in_zone(club, zone).with_schedule(rhythm, kept)

        club = await self._change(turn, with_new)
        await self.store.chat(turn.place.chat).note_member(turn.person.id)
        return club


def _read_daily(text: str) -> tuple[dict[str, Any], str]:
    """Fields of the schedule, and what is left of the text."""
    at, rest = split_time(text)
    if at is None:
        raise InputError("Give a time of day, or off.")
    if split_weekday(rest)[0] is not None:
        raise InputError("This one comes every day. For a day of the week, use /weekly.")
    return {"at": at}, rest


def _read_weekly(text: str, old: Schedule | None) -> tuple[dict[str, Any], str]:
    """What is not given stays as it was. Options replace all the earlier ones."""
    rest, typed = split_options(join_units(" ".join(text.split())), GAMES["contest"].option_names)
    weekday, rest = split_weekday(rest)
    at, rest = split_time(rest)
    if weekday is None and old is None:
        raise InputError("Give a day of the week and a time, or off.")
    if split_weekday(rest)[0] is not None:
        raise InputError("Give one day of the week.")
    fields = old.model_dump(include={"weekday", "at", "options", "terms"}) if old else {}
    if typed or not old:
        fields |= _read_terms(typed)
    given = {name: value for name, value in (("weekday", weekday), ("at", at)) if value is not None}
    return {"at": _USUAL_OPENING} | fields | given, rest


def _read_terms(typed: Options) -> dict[str, Any]:
    for name in ("time", "vote", "review"):
        # For a single contest a bare number is minutes, which nobody means here.
        if re.fullmatch(r"[\d.]*[1-9][\d.]*", canonical(typed.get(name, ""))):
            raise InputError("{option} needs a unit, such as 12h or 3d.", option=name)
    setup = GAMES["contest"].setup_of(typed, _ENTRY_SECONDS)
    terms = dict(setup.terms)
    left = _WEEK - terms["seconds"] - terms["review_seconds"]
    if "vote" not in typed and left >= HOUR:
        terms["vote_seconds"] = min(terms["vote_seconds"], left)
    if terms["vote_seconds"] > left:
        raise InputError("The entries, the review and the vote must fit in a week together.")
    return {"options": setup.options, "terms": terms}
