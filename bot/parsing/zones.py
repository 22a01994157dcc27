"""A time zone, from its name, a city or an offset."""

import re
from functools import cache
from zoneinfo import available_timezones

from lingxi_core import InputError
from lingxi_core.readers import shown
from lingxi_core.text.normalise import canonical

# Besides the cities that zones are named after. The first of each is how the zone is shown.
PLACES = {
    "Asia/Shanghai": "北京 上海 中国 大陆 广州 深圳 成都 杭州 beijing china",
    "Asia/Hong_Kong": "香港 hk",
    "Asia/Macau": "澳门",
    "Asia/Taipei": "台北 台湾 taiwan",
    "Asia/Singapore": "新加坡",
    "Asia/Kuala_Lumpur": "吉隆坡 马来西亚 malaysia",
    "Asia/Bangkok": "曼谷 泰国",
    "Asia/Tokyo": "东京 日本 japan",
    "Asia/Seoul": "首尔 韩国 korea",
    "Asia/Dubai": "迪拜",
    "Asia/Kolkata": "印度 india",
    "Australia/Sydney": "悉尼 雪梨",
    "Australia/Melbourne": "墨尔本",
    "Pacific/Auckland": "奥克兰 新西兰",
    "Europe/London": "伦敦 英国 uk",
    "Europe/Paris": "巴黎 法国",
    "Europe/Berlin": "柏林 德国",
    "Europe/Amsterdam": "阿姆斯特丹 荷兰",
    "Europe/Moscow": "莫斯科",
    "America/New_York": "纽约 美东 波士顿 boston",
    "America/Toronto": "多伦多",
    "America/Chicago": "芝加哥 休斯顿 houston",
    "America/Los_Angeles": "洛杉矶 美西 旧金山 西雅图 sanfrancisco seattle",
    "America/Vancouver": "温哥华",
    "UTC": "UTC utc gmt",
}
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d\d?)(?::?00)?")
_NUMBERED = {"东八区": "+8", "东8区": "+8"}


def read_zone(typed: str) -> str:
    """Its IANA name. Abbreviations are refused: CST is in China and in Chicago."""
    text = re.sub(r"[\s_]|时间$|time$", "", canonical(typed).lower().replace("−", "-"))
    if offset := _OFFSET.fullmatch(_NUMBERED.get(text, text)):
        # These zones count the other way.
        text = f"etc/gmt{'-' if offset[1] == '+' else '+'}{int(offset[2])}"
    if zone := _zones().get(text):
        return zone
    raise InputError(
        "{value} is no time zone that I know. Name a city, such as 北京, 台北 or New York.",
        value=shown(typed),
    )


@cache
def _zones() -> dict[str, str]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone)
    names = {zone.lower().replace("_", ""): zone for zone in zones}
    cities = {
        name.rpartition("/")[2]: zone
        for name, zone in names.items()
        if name.startswith(("africa", "america", "asia", "atlantic", "europe", "pacific"))
        or (
            name.startswith("australia") and not re.search("/(act|lhi|nsw|north|south|west)$", name)
        )
    }
    return cities | names | {name: zone for zone, all in PLACES.items() for name in all.split()}
