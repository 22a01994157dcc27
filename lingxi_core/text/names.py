"""A title without its personal names and digits, which the model garbles when it copies them."""

import re
from collections.abc import Container

from lingxi_core.text import segmenter
from lingxi_core.text.normalise import HAN, canonical
from lingxi_core.text.numerals import NUMERALS

# The first hardly begin anything but a name. The others also begin 黄鹂 and 白露.
_PLAIN_SURNAMES = "王李张刘陈赵吴孙郭郑韩冯邓曹彭董袁潘蒋蔡魏吕沈姚卢崔谭廖贾韦邹邱尹薛闫郝龚邵"
SURNAMES = _PLAIN_SURNAMES + (
    "杨黄周徐马朱胡何高林罗梁谢宋唐许曾肖田于余杜叶程苏丁任姜钟陆汪范金石夏付方白孟熊秦江段雷侯龙"
    "史陶黎顾毛万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦"
    "俞左柳甘包宁尚符舒阮柯纪梅童凌毕季裴霍涂苗谷盛翁冉骆蓝辛靳柴鲍喻祁蒲滕饶牟艾穆卓缪褚娄窦戚岑"
    "晏瞿佟萧傅阎"
)
# Common in given names, and hardly found in other words.
_GIVEN = (
    "婷涵梓轩萱璐玥娜娟磊鑫斌彬莹倩颖琳瑶琪怡睿昊妍彤宸奕茜媛妮姗瑾瑜璇琦芷茹钰楠曦昕晗煜炜烨珂婧"
)
_SURE = re.compile(f"(?:[{_PLAIN_SURNAMES}]|欧阳|司马|上官|诸葛|慕容|司徒|皇甫|令狐).{{1,2}}")
_LIKELY = re.compile(f"[{SURNAMES}小阿].{{1,2}}|老[{SURNAMES}]")
# The tagger takes these for people.
_THINGS = ("李花", "李树", "陈皮", "陈醋", "陈酒", "陈酿")
_FOR_SOMEONE = re.compile("[给致祝贺赠送]|爱你|想念|生日|快乐|加油")
_ADDRESSED = re.compile(
    f"(?:^|(?<=[给致祝赠谢念送的]))(?!谢)[{SURNAMES}](?=老师|阿姨|叔叔|先生|女士|同学|医生|爷爷|奶奶|师傅)"
)
_BEFORE_OBJECT = re.compile("(?:[给致祝贺赠送爱想念等谢和与愿陪]|喜欢|[遇梦]见)$")
_NUMBER = re.compile(r"(第?)(\d+(?:[.:/-]\d+)*)(周[年岁]|[岁年届月日号天点级班个次分封]?)(的?)")
_NOTHING_LEFT = "送给你"


def find_names(text: str, known: Container[str]) -> list[str]:
    """In simplified text. A `known` word, such as 李白, is one token and is safe to copy."""
    found, for_someone = [], bool(_FOR_SOMEONE.search(text))
    for run in re.findall(f"{HAN.pattern}{{2,}}", text):
        # The tagger is slow to load, and most titles cannot hold a name.
        if any(_could_hold_a_name(word, known) for word in segmenter.cut(run)):
            # 祝 and 贺 are surnames too, but not at the head of a title.
            tagged = segmenter.tag(_ADDRESSED.sub("", run).lstrip("祝贺"))
            found += [
                w
                for w, kind in tagged
                if _is_new(w, known, for_someone) and _is_name(w, kind, for_someone)
            ]
    return found


def _could_hold_a_name(word: str, known: Container[str]) -> bool:
    return word not in known or (len(word) == 1 and word in SURNAMES + _GIVEN)


def _is_new(word: str, known: Container[str], for_someone: bool) -> bool:
    """丁香花 only extends a known word, though in 送给白露露 the like is a name."""
    extends = len(word) == 3 and word[:2] in known and not for_someone
    return word not in known and word not in _THINGS and not extends


def _is_name(word: str, kind: str, for_someone: bool) -> bool:
    given = 2 <= len(word) <= 3 and not set(word).isdisjoint(_GIVEN)
    if kind != "np":
        return given and kind != "ns" and (for_someone or bool(_SURE.fullmatch(word)))
    full = len(word) == 3 and word[0] in SURNAMES
    likely = _LIKELY.fullmatch(word) and (for_someone or given or full)
    return bool(likely or _SURE.fullmatch(word) or (given and for_someone))


def impersonal(title: str, known: Container[str]) -> str:
    """送给张璐 is read as 送给你, 18岁 as 十八岁, and 2027年的雪 as 雪."""
    text = canonical(title)
    names, text = find_names(text, known), _ADDRESSED.sub("", text)
    for name in names:
        before, _, after = text.partition(name)
        after = re.sub("^(?:同学|先生|女士)", "", after)
        needed = _BEFORE_OBJECT.search(before) or (not before and after[:1] in tuple("的和与"))
        text = before + ("你" if needed and "你" not in before + after else "") + after
    text = _NUMBER.sub(_spelled, text.rstrip("和与") if names else text)
    if HAN.search(text):
        return text
    return _NOTHING_LEFT if names else canonical(title)


def _spelled(found: re.Match[str]) -> str:
    ordinal, digits, unit, link = found.groups()
    numeral = NUMERALS.get(int(digits)) if digits.isdigit() else None
    if numeral == "二" and not ordinal and unit in tuple("岁年天个次"):
        numeral = "两"
    return f"{ordinal}{numeral}{unit}{link}" if numeral else ""
