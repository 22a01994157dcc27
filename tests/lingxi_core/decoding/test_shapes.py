"""Shapes, templates, songs and refilled lyrics, on the table model and on the shipped one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingxi_core import InputError, Request
from lingxi_core.decoding.guards import bare
from lingxi_core.decoding.rhyming import rhymes_in
from lingxi_core.text import lyrics, shapes
from lingxi_core.text.rhyme import sound_class
from tests.lingxi_core.decoding.test_form import DECODERS
from tests.lingxi_core.table import random_table, run, verse

TEMPLATES = st.sampled_from(["4", "5", "7", "□□河流", "我□□□□", "□□玥□", "月光月光"])
STANZAS = st.lists(st.lists(TEMPLATES, min_size=1, max_size=2), min_size=2, max_size=2)
LYRIC = """[ar:某人]
[00:00.00]晚风 - 某人
作词：某人
混音师：某人
[00:01.00][Verse 1]
[00:02.50]晚风吹过小巷 灯一盏盏亮
你骑着单车，经过我的窗

副歌：啦啦啦 想念是一条河
流过我心上 (Oh baby)
想念是一条河（重复）"""


@pytest.mark.parametrize(
    ("typed", "shape"),
    [
        ("７，５／七、9字", "7,5/7,9"),
        ([7, 5, "", "□□夏天"], "7,5/□□夏天"),
        ("＿＿＿夏天\n\n7 5\n", "□□□夏天/7,5"),
        ("7-5-7", "7,5,7"),
        (7, "7"),
    ],
)
def test_a_shape_as_people_type_it(typed, shape):
    assert Request(shape=typed).shape == shape


@pytest.mark.parametrize("typed", ["0", "7,31", "seven", "□" * 31, "5," * 33, "□□a"])
def test_what_is_no_shape_is_refused(typed):
    with pytest.raises(InputError):
        Request(shape=typed)


@pytest.mark.parametrize("decoder", DECODERS, ids=lambda d: d.get("sampler") or d["method"])
@settings(derandomize=True, max_examples=3, deadline=None)
@given(stanzas=STANZAS, seed=st.integers(0, 999))
def test_every_decoder_keeps_a_shape_and_its_stanzas(decoder, stanzas, seed):
    shape = "/".join(map(",".join, stanzas))
    for poem in run(random_table(seed), shape=shape, seed=seed, **decoder).poems:
        assert poem.lines.index("") == len(stanzas[0])
        for line, template in zip(verse(poem), shapes.templates(shape), strict=True):
            assert len(line) == len(template) and shapes.fits(line, template)


def test_a_templates_own_ending_sets_the_rhyme():
    poem = run(random_table(1), shape="5,□□远方,5,5", rhyme="auto").poems[0]
    assert poem.lines[3][-1] in "光乡"


def test_an_avoided_word_stays_out_even_across_two_tokens():
    texts = [run(random_table(seed), seed=seed, avoid="月光,風").poems[0].text for seed in range(8)]
    assert "月" in "".join(texts)
    assert not any("月光" in bare(text) or "风" in text for text in texts)


@pytest.mark.parametrize(
    ("endings", "rhymed"),
    [
        ("小河 远方 月亮 大海", [None, "唐", "唐", None]),
        ("小河 唱歌 远方 月亮", ["波", "波", "唐", "唐"]),
        ("小河 远方 大海 故乡 春天 回家 落叶 时候", [None] * 8),
        ("远方 远方 小河", [None] * 3),
        ("河 长 海 方 家 前 月 年 口 听 水 星", [c for a in "唐寒庚" for c in (None, a) * 2]),
    ],
)
def test_which_lines_of_a_text_rhyme(endings, rhymed):
    assert rhymes_in(endings.split()) == rhymed


@pytest.mark.parametrize(
    "label",
    ["【副歌】", "[Verse 1]", "主歌1：", "（副歌 x2）", "副歌重複一遍", "作詞：某人", "Oh yeah"],
)
def test_a_label_is_no_verse(label):
    assert not lyrics.is_verse(label)
    assert lyrics.is_verse("副歌响起的时候")


@pytest.mark.slow
def test_a_song_repeats_its_chorus_and_its_verses_match(poet):
    song = poet.song("夏天", seed=1, keywords="西瓜,晚风", drafts=2)
    first, chorus, second, again = (part.split("\n")[1:] for part in song.text.split("\n\n"))
    assert chorus == again and first != second
    assert [len(bare(line)) for line in first] == [len(bare(line)) for line in second]
    assert all(sound_class(part[1]) == sound_class(part[3]) for part in (first, chorus, second))
    assert "西瓜" in song.text and "晚风" in song.text


@pytest.mark.slow
def test_a_refill_keeps_labels_marks_repeats_and_rhyme(poet):
    lines = poet.song("故乡", lyric=LYRIC, seed=1).lines
    sung = ["".join("□" if any(a <= at < b for a, b in lyrics.phrases(line)) else char
                    for at, char in enumerate(line)) for line in lines]  # fmt: skip
    assert sung == [
        "[Verse 1]", "□□□□□□ □□□□□", "□□□□□，□□□□□", "",
        "副歌：□□□ □□□□□□", "□□□□□ (Oh baby)", "□□□□□□（重复）",
    ]  # fmt: skip
    assert lines[4] == f"副歌：啦啦啦 {lines[6][:6]}" and "想念是一条河" not in lines[4]
    assert {sound_class(text) for text in (lines[1], lines[2], lines[5][:5])} == {"唐"}


@pytest.mark.slow
def test_a_lyric_may_run_past_the_models_context(poet):
    lyric = [f"{a}{b}在很远很远的地方唱着歌" for a in "山水云风花月" for b in "鸟鱼马羊虫猫狗牛"]
    lines = poet.song("远方", lyric=lyric, seed=1, drafts=1, rhyme="off").lines
    assert [list(map(len, line.split())) for line in lines] == [[6, 7]] * 48


@pytest.mark.parametrize(
    ("text", "given", "found"),
    [
        ("《雨》/停了/风也停了", "", "《雨》"),
        ("[ti:晚风]/吹过小巷", "", "晚风"),
        ("故乡//我离开那年/母亲站在村口", "", "故乡"),
        ("故乡//我离开那年/母亲站在村口", "夏天", None),
        ("那一年/我离开了故乡/母亲站在村口", "", None),
        ("那一年//我离开了故乡//母亲站在村口", "", None),
        ("【主歌】//我离开了故乡/母亲站在村口", "", None),
    ],
)
def test_a_first_line_is_the_title_only_where_that_is_plain(text, given, found):
    lines = text.split("/")
    assert lyrics.with_title(lines, given) == ((found, lines[1:]) if found else (given, lines))


def test_a_shape_overrules_a_length():
    assert Request(length=5, shape="7,7", keywords="春暖花开的时节").keywords


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "sizes"), [(4, [4]), (8, [2] * 4), (11, [2, 3, 2, 4])])
def test_a_songs_sections_share_its_lines(poet, lines, sizes):
    sections = poet.song("夏天", lines=lines, seed=1, drafts=1).text.split("\n\n")
    sung = [list(filter(lyrics.is_verse, section.split("\n"))) for section in sections]
    assert list(map(len, sung)) == sizes
    assert all(any(rhymes_in(section, is_rhymed=True)) for section in sung)
