from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.playground.errors import Refusal
from bot.playground.text import read

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def spans(source, mode="HTML"):
    return [(e["type"], e["offset"], e["length"]) for e in read(source, mode).entities]


def test_offsets_are_utf16_units_of_the_trimmed_text():
    source = "\n 🌙<b>渡<i>口</i> </b>\n<u></u>"
    assert read(source, "html").plain == "🌙渡口"
    assert spans(source) == [("bold", 2, 2), ("italic", 3, 1)]


def test_only_telegrams_escapes_are_read():
    assert read("&lt;&#28783;&#x706f;&quot;&nbsp; & >", "HTML").plain == '<灯灯"&nbsp; & >'


def test_attributes_are_read():
    text = read("<a href='tg://a?b=>&amp;c'>一</a><blockquote expandable>二</blockquote>", "HTML")
    assert text.entities[0]["url"] == "tg://a?b=>&c"
    assert text.entities[1]["type"] == "expandable_blockquote"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("灯<br>", 'Unsupported start tag "br" at byte offset 3'),
        ("1 < 2", 'Unsupported start tag "" at byte offset 2'),
        ("灯<b", "Unclosed start tag at byte offset 3"),
        ("<b>灯", 'Can\'t find end tag corresponding to start tag "b"'),
        ("灯</b>", "Unexpected end tag at byte offset 3"),
        ("<b>x</b", "Unclosed end tag at byte offset 4"),
        ("<b>x</i>", 'Unmatched end tag at byte offset 4, expected "</b>", found "</i>"'),
        ("<span>x</span>", 'Tag "span" must have class "tg-spoiler" at byte offset 0'),
    ],
)
def test_bad_html_is_refused(source, reason):
    with pytest.raises(Refusal) as refusal:
        read(source, "HTML")
    assert refusal.value.description == f"Bad Request: can't parse entities: {reason}"


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("/poem 渡口", [(0, 5)]),
        ("/poem@lingxi_bot\n渡口", [(0, 16)]),
        ("🌙 /q0.4", [(3, 3)]),
        ("/poem渡口", []),
        ("and/or /a/b", []),
    ],
)
def test_commands_are_marked_where_telegram_marks_them(text, commands):
    assert spans(text, None) == [("bot_command", *command) for command in commands]


@seeded
@given(st.text("<>&\"'b/#;x3灯🌙"))
def test_escaped_text_comes_back_as_it_was(text):
    assert read(f"<b>{escape(text)}</b>", "HTML").plain == text


@seeded
@given(st.lists(st.sampled_from(["<b>", "</b>", "<", ">", '"', "<a ", "&#", "55357;", "🌙", " "])))
def test_any_markup_is_refused_or_gives_entities_inside_the_text(pieces):
    try:
        text = read("".join(pieces), "HTML")
    except Refusal as refusal:
        assert refusal.status == 400
    else:
        size = len(text.plain.encode("utf-16-le")) // 2
        assert all(0 <= e["offset"] < e["offset"] + e["length"] <= size for e in text.entities)
