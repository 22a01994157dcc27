"""Days, times and lengths of time, as they read."""

import math
from datetime import date, datetime
from zoneinfo import ZoneInfo

from bot.i18n import N_, Texts
from bot.parsing.times import DAY, HOUR, Period
from bot.parsing.zones import PLACES

_WEEKDAYS = (N_("Mon"), N_("Tue"), N_("Wed"), N_("Thu"), N_("Fri"), N_("Sat"), N_("Sun"))


def duration(_: Texts, seconds: float) -> str:
    if seconds < 120 and seconds != 60:
        return _("{count} s", count=math.ceil(seconds))
    if seconds <= 2 * HOUR and seconds % HOUR:
        return _("{count} min", count=math.ceil(seconds / 60))
    if seconds % DAY or seconds == DAY:
        return _("{count} h", count=math.ceil(seconds / HOUR))
    return _("{count} days", count=int(seconds // DAY))


def weekday_name(_: Texts, weekday: int) -> str:
    return _(_WEEKDAYS[weekday])


def day_label(_: Texts, day: date) -> str:
    return _.pick({"en": f"{day.day} {day:%b %Y}", "zh": f"{day.year}年{day.month}月{day.day}日"})


def near_day(_: Texts, day: date) -> str:
    name = weekday_name(_, day.weekday())
    return _.pick({"en": f"{name} {day.day} {day:%b}", "zh": f"{day.month}月{day.day}日 {name}"})


def zone_label(_: Texts, zone: str) -> str:
    if zone.startswith("Etc/GMT"):
        return "UTC" + zone.removeprefix("Etc/GMT").translate(str.maketrans("+-", "-+"))
    city = zone.rpartition("/")[2].replace("_", " ")
    names = {"en": city, "zh": PLACES[zone].split()[0] if zone in PLACES else city}
    return zone if zone == "UTC" else _("{city} time", city=_.pick(names))


def moment_label(_: Texts, timestamp: float, zone: str) -> str:
    # A deadline that is a moment short of 20:00 is at 20:00.
    moment = datetime.fromtimestamp(timestamp + 1, ZoneInfo(zone))
    return _(
        "{day} {time} ({zone})",
        day=near_day(_, moment), time=f"{moment:%H:%M}", zone=zone_label(_, zone),
    )  # fmt: skip


def period_label(_: Texts, period: Period) -> str:
    if period.first == date.min:
        return _("all time")
    if period.last == date.max:
        return _("since {day}", day=day_label(_, period.first))
    return " – ".join(dict.fromkeys(day_label(_, day) for day in (period.first, period.last)))
