"""Picks a theme that suits the festival, the solar term or the season."""

import random
import tomllib
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from lunar_python import Solar

_SEASONS = ("spring", "summer", "autumn", "winter")


class Pick(NamedTuple):
    theme: str
    # The festival or solar term that it is for.
    occasion: str = ""


def pick(day: date, days: int, zone: str, used: Sequence[str]) -> Pick:
    """For so many days from `day`. None in `used` comes again while another suits."""
    is_south = zone in _southern_zones()
    fresh = {theme: age for age, theme in enumerate(used)}

    def stalest(themes: list[str]) -> str:
        return min(themes, key=lambda theme: fresh.get(theme, -1))

    if occasion := _occasion(day, days, is_south):
        return Pick(stalest(_themes_of(occasion)), occasion)
    return Pick(stalest(_in_season(day, is_south)))


def _occasion(day: date, days: int, is_south: bool) -> str | None:
    """A festival comes before a term. South of the equator the terms name the wrong weather."""
    almanacs = [_almanac(day + timedelta(later)) for later in range(days)]
    festivals = (name for each in almanacs for name in each.festivals)
    terms = (each.term for each in almanacs if each.begins_term and not is_south)
    return next(festivals, None) or next(terms, None)


def _themes_of(occasion: str) -> list[str]:
    if occasion in _lists()["festivals"]:
        return str(_lists()["festivals"][occasion]).split()
    return [occasion, *_lists()["terms"][occasion].split()]


def _in_season(day: date, is_south: bool) -> list[str]:
    """Days take turns at the term's, the season's and any themes, so that none runs out early."""
    term, lists = _almanac(day).term, _lists()
    season = _SEASONS[(list(lists["terms"]).index(term) // 6 + 2 * is_south) % 4]
    kinds: list[list[str]] = [
        [] if is_south else lists["terms"][term].split(),
        lists["seasons"][season].split(),
        lists["any"].split(),
    ]
    for themes in kinds[1:]:
        random.Random(day.toordinal()).shuffle(themes)
    turn = day.toordinal() % len(kinds)
    return [theme for themes in (*kinds[turn:], *kinds[:turn]) for theme in themes]


class _Almanac(NamedTuple):
    festivals: tuple[str, ...]
    term: str
    begins_term: bool


@lru_cache(maxsize=64)
def _almanac(day: date) -> _Almanac:
    solar = Solar.fromYmd(day.year, day.month, day.day)
    lunar = solar.getLunar()
    names = (*lunar.getFestivals(), *solar.getFestivals())
    festivals = tuple(name for name in names if name in _lists()["festivals"])
    return _Almanac(festivals, lunar.getPrevJieQi(True).getName(), bool(lunar.getJieQi()))


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("themes.toml").read_text("utf-8"))


@cache
def _southern_zones() -> set[str]:
    """Beyond the tropics. A row has the country, the latitude and longitude, and the zone."""
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8")
    rows = (row.split("\t") for row in table.splitlines() if not row.startswith("#"))
    return {zone for _country, place, zone, *_ in rows if int(place[:3]) <= -23}
