"""Times, zones, periods, themes and poems, as people type them."""

from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.club import Club
from bot.games.registry import GAMES
from bot.parsing.poems import read_poem
from bot.parsing.themes import read_order, read_themes
from bot.parsing.times import read_period, split_time, split_weekday
from bot.parsing.zones import PLACES, read_zone
from lingxi_core import InputError

TODAY = date(2027, 3, 15)
TIMES = {
    "08:00": "08:00|8:00|０８：００|8|0800|8.00|8点|八點|早上八点"
    "|每天早上8点整|8am|8 A.M.|at 8|08:00:00|早8点",
    "20:30": "20:30|8:30pm|8.30 PM|晚上八点半|晚上8:30|二十点三十分|2030|晚8点30|20时30分",
    "08:05": "八点零五|8点5分|805",
    "08:15": "八点一刻",
    "12:00": "12pm|中午12点|12:00|中午十二点",
    "13:00": "中午1点|下午一点",
    "01:00": "晚上1点|凌晨一点",
    "00:00": "12am|零点|0:00|晚上12点|凌晨12点",
}


@pytest.mark.parametrize(
    ("typed", "meant"), [(t, m) for m, all in TIMES.items() for t in all.split("|")]
)
def test_times_of_day(typed, meant):
    at, rest = split_time(typed)
    assert (f"{at:%H:%M}", rest) == (meant, "")


@pytest.mark.parametrize(
    "typed",
    [
        "周五 20:00",
        "每週五晚上八點",
        "星期五20点",
        "禮拜五，２０：００",
        "Friday 8pm",
        "every FRI at 20",
        "20:00 fri",
        "周5 20:00",
    ],
)
def test_a_weekday_and_a_time(typed):
    day, rest = split_weekday(typed)
    at, rest = split_time(rest)
    assert (day, at.hour, at.minute, rest) == (4, 20, 0, "")


@pytest.mark.parametrize("typed", ["周日", "星期天", "Sun", "sundays", "周7"])
def test_sunday_ends_the_week(typed):
    assert split_weekday(typed)[0] == 6


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("Asia/Taipei", 8),
        ("asia/hong kong", 8),
        ("臺北", 8),
        ("北京时间", 8),
        ("東八區", 8),
        ("ＵＴＣ＋８", 8),
        ("GMT-05:00", -5),
        ("+9", 9),
        ("New York", -5),
        ("utc", 0),
        ("UTC+0", 0),
        ("Kathmandu", 5.75),
    ],
)
def test_zones(typed, hours):
    assert (
        ZoneInfo(read_zone(typed)).utcoffset(datetime(2027, 1, 1)).total_seconds() == hours * 3600
    )


@pytest.mark.parametrize("typed", ["CST", "EST", "美国", "+25", "../../etc/passwd", ""])
def test_a_zone_in_doubt_is_refused(typed):
    with pytest.raises(InputError, match="no time zone"):
        read_zone(typed)


def test_every_named_place_has_its_zone():
    assert [str(ZoneInfo(read_zone(zone))) for zone in PLACES] == list(PLACES)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2026", "2026-01-01", "2026-12-31"),
        ("去年", "2026-01-01", "2026-12-31"),
        ("２０２６年１０月", "2026-10-01", "2026-10-31"),
        ("十月", "2026-10-01", "2026-10-31"),
        ("上個月", "2027-02-01", "2027-02-28"),
        ("This Month", "2027-03-01", "2027-03-31"),
        ("2026/10/1～2026.12.31", "2026-10-01", "2026-12-31"),
        ("2026年10月1日至2027年1月", "2026-10-01", "2027-01-31"),
        ("2025年1月到6月", "2025-01-01", "2025-06-30"),
        ("2025年11月至2月", "2025-11-01", "2026-02-28"),
        ("2026年1-3月", "2026-01-01", "2026-03-31"),
        ("十月到十二月", "2026-10-01", "2026-12-31"),
        ("2025-2026", "2025-01-01", "2026-12-31"),
        ("since 2026-10", "2026-10-01", "9999-12-31"),
        ("2026年10月至今", "2026-10-01", "9999-12-31"),
    ],
)
def test_periods(typed, first, last):
    period = read_period(typed, TODAY)
    assert (str(period.first), str(period.last)) == (first, last)
    assert read_period(period.name, TODAY) == period


@pytest.mark.parametrize("typed", ["01/02/2026", "2026-13", "2027 2026", "2026-02-30", "春天"])
def test_a_period_in_doubt_is_refused(typed):
    with pytest.raises(InputError, match="no period"):
        read_period(typed, TODAY)


@pytest.mark.parametrize(
    "typed",
    [
        "故乡 渡口 初雪",
        "故乡，渡口、初雪。",
        "《故乡》《渡口》《初雪》",
        "1. 故乡\r\n\r\n2、渡口\n３）初雪",
        "故乡；渡口/初雪",
        "1.故乡 2.渡口 3.初雪",
        "一、故乡\n二、渡口\n三、初雪",
        "「故乡」【渡口】“初雪”",
        "故乡 渡口\n初雪",
    ],
)
def test_themes(typed):
    assert read_themes(typed) == ["故乡", "渡口", "初雪"]


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("添加 初雪", "故乡 渡口 晚风 初雪"),
        ("刪除故鄉", "渡口 晚风"),
        ("每周 删除 2", "故乡 晚风"),
        ("remove daily 1", "故乡 渡口"),
        ("每日 删除 晚风", "故乡 渡口"),
        ("清空 每日", "故乡 渡口"),
        ("Clear", ""),
        ("加油", "故乡 渡口 晚风 加油"),
    ],
)
def test_orders_for_the_queue_of_themes(typed, left):
    club = read_order("每日：晚风").applied(read_order("故乡 渡口").applied(Club()))
    assert [theme.title for theme in read_order(typed).applied(club).themes] == left.split()


@pytest.mark.parametrize("typed", ["删除 1", "每日 删除 2", "清空的房间", "清空 故乡"])
def test_an_order_in_doubt_is_refused(typed):
    club = read_order("daily 晚风").applied(read_order("故乡").applied(Club()))
    with pytest.raises(InputError):
        read_order(typed).applied(club)


@pytest.mark.parametrize("typed", ["周二、四", "周一到五 20:00"])
def test_two_weekdays_are_refused(typed):
    with pytest.raises(InputError, match="one day"):
        split_weekday(typed)


@pytest.mark.parametrize("typed", ["时限=7 天", "time=7 Days", "時限：一 週", "time=7d"])
def test_a_unit_may_follow_a_space(typed):
    setup = GAMES["contest"].read_setup(f"故乡 {typed}")
    assert (setup.options["title"], setup.terms["seconds"]) == ("故乡", 7 * 86400)


def test_a_theme_may_hold_a_comma_or_a_year():
    assert (
        read_themes("《你好，明天》 2027年的雪")
        == read_themes("你好，明天\n2027年的雪")
        == ["你好，明天", "2027年的雪"]
    )


@pytest.mark.parametrize(
    "line",
    ["https://a.b", "加 ＠shop_88", "t.me/abc", "bit.ly/x", "电话138 0013 8000", "ｗｗｗ．ａ．ｂ"],
)
def test_an_advertisement_is_refused(line):
    with pytest.raises(InputError, match="link"):
        read_poem(f"好货不贵\n{line}", guesses_title=True)


def test_a_date_under_a_poem_is_no_phone_number():
    assert read_poem("雨\n\n落在渡口\n2026.12.31 20261231", True)[1][-1] == "2026.12.31 20261231"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "0",
                    "12",
                    "2026",
                    "99999",
                    "-",
                    ":",
                    ".",
                    "点",
                    "半",
                    "月",
                    "年",
                    "十",
                    "零",
                    "周",
                    "五",
                    "pm",
                    "《",
                    "》",
                    "²",
                    "٣",
                ],
                " ",
                "\n",
            ]
        ),
        max_size=8,
    ).map("".join)
)
def test_anything_is_read_or_explained(text):
    readers = (split_time, split_weekday, read_zone, read_order)
    for read in (*readers, lambda t: read_period(t, TODAY), lambda t: read_poem(t, True)):
        with suppress(InputError):
            assert read(text) is not None
