"""Times of day, weekdays, lengths of time and periods, as people type them."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta

from lingxi_core import InputError
from lingxi_core.readers import shown
from lingxi_core.text import numerals
from lingxi_core.text.normalise import canonical

HOUR, DAY = 3600, 24 * 3600
_UNITS = {
    name: seconds
    for seconds, names in (
        (1, "s sec secs second seconds 秒 秒钟"),
        (60, "m min mins minute minutes 分 分钟"),
        (HOUR, "h hr hour hours 时 小时 个小时"),
        (DAY, "d day days 天 日"),
        (7 * DAY, "w week weeks 周 星期 个星期 礼拜 个礼拜"),
    )
    for name in names.split()
}
_SPACED = re.compile(r"([=＝:：] ?[\d.一二两兩三四五六七八九十半]+)[^\S\n]+([^\s,，;；]+)")
_ENGLISH_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHINESE_DAYS = {name: day % 7 for day, name in enumerate("一二三四五六日1234567")} | {"天": 6}
_WEEKDAY = re.compile(
    r"(?:周|星期|礼拜)([一二三四五六日天1-7])"
    r"|(?<![a-z])(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?(?![a-z/])\.?"
)
_ANOTHER_DAY = re.compile(r"\s*[、,和/及到至]\s*[一二三四五六日天](?![点时一二三四五六七八九十])")
_MORNING, _LATER = "凌晨|清晨|早上|早晨|上午|早", "中午|下午|傍晚|晚上|夜里|晚"
_NIGHT = ("晚上", "夜里", "晚")
_TIME = re.compile(
    rf"(?:({_MORNING})|({_LATER}))?\s*(?<![\d+-])(\d{{1,2}}?)"
    r"(?:\s*(?:[:.。]|[点时]钟?)\s*(?:(\d{1,2})分?(?::00)?|(半)|整)?|(\d\d))?(?!\d)"
    r"(?:\s*([ap])\.?m\b\.?)?"
)
_FILLER = re.compile(r"每[天日]?|\b(?:at|on|every|day)\b|[,;、]")
_DATE = re.compile(
    r"(\d{4})(?:[-/.年](\d\d?)(?!\d)(?:[-/.月](\d\d?)(?!\d)[日号]?)?)?[年月]?|(\d\d?)月份?"
)
# The first month of 1-3月.
_BARE_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)(?=\s*[-~–—到至]\s*\d\d?月)")
# The first of each is how it is stored.
PERIODS = {
    "all": "all 全部 所有",
    "month": "month thismonth 本月 这个月",
    "last-month": "last-month lastmonth 上月 上个月",
    "year": "year thisyear 今年",
    "last-year": "last-year lastyear 去年",
}


def _in_digits(text: str) -> str:
    text = re.sub("零(?=[一二三四五六七八九])", "0", text).replace("零", "0")
    return re.sub("[一二两三四五六七八九十]+", lambda n: str(numerals.VALUES.get(n[0], "?")), text)


def read_seconds(typed: str, unit: int) -> float | None:
    """A bare number counts `unit` seconds. None if it is no length of time."""
    text = _in_digits(canonical(typed).lower()).replace("半", "0.5")
    found = re.fullmatch(r"(\d{1,6}(?:\.\d{1,3})?)(\D*)", text)
    each = found and (_UNITS | {"": unit}).get(found[2])
    return float(found[1]) * each if found and each else None


def join_units(text: str) -> str:
    """`time=7 days` becomes `time=7days`, so that no title takes the unit."""
    return _SPACED.sub(lambda m: m[1] + m[2] if canonical(m[2]).lower() in _UNITS else m[0], text)


def split_weekday(typed: str) -> tuple[int | None, str]:
    """From 0 for Monday, and the rest of the text."""
    text = canonical(typed).lower()
    if not (found := _WEEKDAY.search(text)):
        return None, text
    if _ANOTHER_DAY.match(text, found.end()):
        raise InputError("Give one day of the week.")
    day = _CHINESE_DAYS[found[1]] if found[1] else _ENGLISH_DAYS.index(found[2][:3])
    return day, f"{text[: found.start()]} {text[found.end() :]}"


def split_time(typed: str) -> tuple[time | None, str]:
    """From 08:00, 8pm or 晚上八点半, and the rest of the text."""
    text = canonical(typed).lower().replace("一刻", "15").replace("三刻", "45")
    text = re.sub("[零一二两三四五六七八九十]+(?=[点时分]|$)", lambda n: _in_digits(n[0]), text)
    if not (found := _TIME.search(text)):
        return None, " ".join(_FILLER.sub(" ", text).split())
    morning, later, hour, minutes, half, glued, meridiem = found.groups()
    hours = _hour(int(hour), bool(morning or meridiem == "a"), later or (meridiem == "p" and "pm"))
    try:
        at = time(hours, 30 if half else int(minutes or glued or 0))
    except ValueError:
        raise InputError("{value} is no time of day.", value=shown(found[0].strip())) from None
    rest = _FILLER.sub(" ", f"{text[: found.start()]} {text[found.end() :]}")
    return at, " ".join(rest.split())


def _hour(hour: int, is_morning: bool, later: str | bool) -> int:
    if hour == 12:
        return 0 if is_morning or later in _NIGHT else 12
    is_before_dawn = later in _NIGHT and hour < (6 if later == "夜里" else 5)
    is_as_said = is_before_dawn or (later == "中午" and hour == 11)
    return hour + 12 if later and 0 < hour < 12 and not is_as_said else hour


@dataclass(frozen=True)
class Period:
    first: date = date.min
    last: date = date.max
    # Reads as this period again. One such as "month" moves on with the calendar.
    name: str = "all"

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


def read_period(typed: str, today: date) -> Period:
    text = re.sub(r"\s*([年月])\s*", r"\1", _in_digits(canonical(typed).lower())).strip()
    for name, words in PERIODS.items():
        if (text.replace(" ", "") or "all") in words.split():
            return Period(*_named(name, today), name)
    text = _BARE_MONTH.sub(r"\1月", text)
    dates = list(_DATE.finditer(text))
    rest = re.sub(r"[\s~–—.-]|到|至|to|从|from", "", _DATE.sub("", text))
    with suppress(ValueError, OverflowError):
        if len(dates) == 1 and rest in ("since", "起", "以来", "今"):
            first = _span(dates[0], today)[0]
            return Period(first, name=f"since {first}")
        if 1 <= len(dates) <= 2 and not rest:
            first = _span(dates[0], today)[0]
            # A month with no year is the next such from the first, where alone it is the latest.
            last = _span(dates[-1], first.replace(day=1) + timedelta(340))[1]
            if first <= last:
                return Period(first, last, f"{first} {last}")
    raise InputError(
        "{value} is no period that I know. Try 2026, 2026-10, 本月 or 2026-10-01 2026-12-31.",
        value=shown(typed),
    )


def _named(name: str, today: date) -> tuple[date, date]:
    if name == "all":
        return date.min, date.max
    if name.endswith("year"):
        return _year(today.year - (name != "year"))
    day = today if name == "month" else today.replace(day=1) - timedelta(1)
    return _month(day.year, day.month)


def _span(found: re.Match[str], today: date) -> tuple[date, date]:
    year, month, day, lone_month = (int(part) if part else None for part in found.groups())
    if year is None:
        return _month(today.year - ((lone_month or 0) > today.month), lone_month or 0)
    if month is None:
        return _year(year)
    return _month(year, month) if day is None else (date(year, month, day),) * 2


def _year(year: int) -> tuple[date, date]:
    return date(year, 1, 1), date(year, 12, 31)


def _month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])
