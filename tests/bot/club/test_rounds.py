"""Schedules, against a clock that is only a number."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.club import rounds, themes
from bot.domain.club import Club, Rhythm, Schedule, State, Theme
from bot.games.registry import GAMES
from lingxi_core.readers import read_title

DAILY, WEEKLY = Rhythm
DAY = 86400


def at(moment, zone="Asia/Shanghai"):
    return datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone)).timestamp()


def club_from(moment, rhythms=(DAILY,), hour=time(8), zone="Asia/Shanghai", **fields):
    terms = GAMES["contest"].setup_of({}, 4 * DAY).terms
    common = {"at": hour, "since": at(moment, zone), "set_by": 1, "language": "en", "terms": terms}
    schedules = {r: Schedule(weekday=4 if r is WEEKLY else None, **common) for r in rhythms}
    return Club(zone=zone, schedules=schedules, **fields)


def posts(club, times, is_attended=True):
    """Each round that is posted, with its time, and the club afterwards."""
    posted = []
    for now in times:
        for rhythm in club.schedules:
            was_due = rounds.next_look(club, now) == 0
            club = rounds.advanced(club, rhythm, now, 1)
            if round := club.schedules[rhythm].round:
                assert was_due
                posted.append((round, now))
                club = club.with_schedule(rhythm, club.schedules[rhythm].changed(round=None))
        club = club.with_each(quiet=0) if is_attended else club
    return posted, Club.model_validate_json(club.model_dump_json())


def every(seconds, start, days):
    return range(int(start), int(start) + days * DAY, seconds)


@pytest.mark.parametrize(
    ("start", "hour", "local"),
    [
        ("2027-03-13", time(2, 30), ["02:30 EST", "03:30 EDT", "02:30 EDT"]),
        ("2027-11-06", time(1, 30), ["01:30 EDT", "01:30 EDT", "01:30 EST"]),
        ("2027-11-06", time(8), ["08:00 EDT", "08:00 EST", "08:00 EST"]),
    ],
)
def test_daylight_saving_neither_skips_nor_repeats_a_day(start, hour, local):
    zone = "America/New_York"
    posted, _ = posts(club_from(start, hour=hour, zone=zone), every(600, at(start, zone), 3))
    assert [f"{datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M %Z}" for _, now in posted] == local


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(-3 * DAY, 5 * DAY) | st.integers(-400 * DAY, 400 * DAY), max_size=30))
def test_however_the_clock_is_set_no_day_comes_twice_and_only_the_latest(jumps):
    times = [at("2027-01-01") + sum(jumps[: n + 1]) for n in range(len(jumps))]
    posted, _ = posts(club_from("2027-01-01"), times)
    days = [round.day for round, _ in posted]
    assert len(set(days)) == len(days)
    assert all(0 <= now - at(f"{round.day} 08:00") < DAY for round, now in posted)
    assert set(days) == {
        datetime.fromtimestamp(now, UTC).date() for now in times if now >= at("2027-01-01 08:00")
    }


def test_a_clock_that_was_a_year_ahead_does_not_silence_the_schedule():
    times = [at("2027-01-01 09:00"), at("2028-01-01 09:00"), at("2027-01-02 09:00")]
    assert len(posts(club_from("2027-01-01"), times)[0]) == 3


def test_a_clock_set_back_past_what_is_remembered_repeats_nothing():
    times = [*every(DAY, at("2027-01-01 09:00"), 60), at("2027-01-05 09:00")]
    assert len(posts(club_from("2027-01-01"), times)[0]) == 60


def test_a_post_that_could_not_be_sent_serves_for_the_later_days():
    club = club_from("2027-01-01", themes=(Theme(title="甲"), Theme(title="乙")))
    for day in (1, 2, 3):
        club = rounds.advanced(club, DAILY, at(f"2027-01-0{day} 09:00"), day)
    assert (club.schedules[DAILY].round.theme, club.themes) == ("甲", (Theme(title="乙"),))
    assert club.schedules[DAILY].due(at("2027-01-03 10:00"), club.tz) is None


@pytest.mark.parametrize(("rhythm", "count"), [(DAILY, 14), (WEEKLY, 2)])
def test_two_silent_weeks_bring_one_notice_and_an_outage_is_not_silence(rhythm, count):
    times = [at("2027-01-01 09:00"), *every(DAY, at("2027-03-05 09:00"), 40)]
    posted, club = posts(club_from("2027-01-01", [rhythm]), times, is_attended=False)
    assert [bool(round.theme) for round, _ in posted] == [True] * count + [False]
    assert (club.schedules[rhythm].state, club.is_scheduled) == (State.PAUSED, False)


def test_queued_themes_are_the_contests_unless_marked_for_the_daily_post():
    queued = (Theme(title="甲"), Theme(title="乙", rhythm=DAILY), Theme(title="丙"))
    posted, _ = posts(
        club_from("2027-01-06", Rhythm, themes=queued), every(DAY, at("2027-01-06 09:00"), 10)
    )
    assert [(r.day.day, r.theme) for r, _ in posted if r.theme in "甲乙丙"] == [
        (6, "乙"),
        (8, "甲"),
        (15, "丙"),
    ]


@pytest.mark.parametrize(("late", "opens"), [(0.01, True), (3, True), (6.5, False)])
def test_a_late_contest_ends_before_the_next_or_gives_way_to_it(late, opens):
    now = at("2027-01-01 08:00") + late * DAY
    posted, club = posts(club_from("2027-01-01", [WEEKLY]), [now])
    assert bool(posted) == opens
    if opens:
        stages, left = rounds.contest_times(club, date(2027, 1, 1), now)
        assert now + left + stages["review_seconds"] + stages["vote_seconds"] <= at(
            "2027-01-08 08:00:01"
        )
        assert (now + left == at("2027-01-05 08:00")) == (late < 1)


@pytest.mark.parametrize("start", ["2027-01-01", "2029-08-15"])
def test_a_year_of_both_schedules_repeats_no_theme(start):
    posted, _ = posts(club_from(start, Rhythm), every(DAY, at(f"{start} 09:00"), 365))
    picked = [round.theme for round, _ in posted]
    assert len(set(picked)) == len(picked) >= 365 + 52


@pytest.mark.parametrize(
    ("day", "days", "zone", "theme"),
    [
        ("2027-02-05", 1, "Asia/Shanghai", "除夕"),
        ("2027-04-05", 1, "Asia/Shanghai", "清明"),
        ("2027-09-15", 1, "Europe/Paris", "中秋"),
        ("2027-09-12", 7, "Asia/Taipei", "中秋"),
        ("2027-08-08", 1, "Asia/Shanghai", "七夕"),
    ],
)
def test_a_theme_suits_its_day(day, days, zone, theme):
    assert themes.pick(date.fromisoformat(day), days, zone, ()).theme == theme


@pytest.mark.parametrize(
    ("zone", "fits", "jars"),
    [("Asia/Tokyo", "雪|冬", "夏|蝉"), ("Australia/Sydney", "夏|蝉", "雪|冬|寒")],
)
def test_january_is_summer_in_the_south(zone, fits, jars):
    used = []
    for day in range(31):
        used.append(themes.pick(date(2027, 1, 1) + timedelta(day), 1, zone, used).theme)
    assert re.search(fits, "".join(used))
    assert not re.search(jars, "".join(used))


def test_every_theme_is_a_title_and_stands_once():
    lists = themes._lists()
    groups = [
        lists["any"],
        *(text for name in ("seasons", "terms", "festivals") for text in lists[name].values()),
    ]
    titles = [*" ".join(groups).split(), *lists["terms"]]
    assert sorted(set(map(read_title, titles))) == sorted(titles)
