import re

import pytest

from lingxi_core import Edit, InputError, Manuscript, Poem, Request
from lingxi_core.text import shapes
from lingxi_core.text.rhyme import sound_class

OWN = "  我離開故鄉那年，\n行李裡裝著南方的雨。\n\n— 2020 —\n母親站在村口"
SONG = ("【主歌】", "一", "二", "", "【副歌】", "甲", "乙", "甲", "", "【副歌】", "甲", "乙", "甲")


def song():
    return Manuscript.of(Poem(title="歌", lines=SONG, seed=0, perplexity=1), Request(task="song"))


def sung(poem):
    return "".join(line.text for line in poem.verses)


def written(poet, **options):
    result = poet.run(Request(title="夏天", seed=1, drafts=2, **options))
    return Manuscript.of(result.poems[0], result.request)


def test_a_persons_text_is_kept_as_typed():
    poem = Manuscript.typed(OWN)
    assert ("\n".join(poem.texts), len(poem.verses), poem.traditional) == (OWN, 3, True)
    assert poem.marked() == list(poem.texts)
    assert poem.moved(1, 3).moved(3, 1) == poem.inserted(2, "新").deleted(3) == poem


def test_an_empty_stanza_goes_but_the_last_line_stays():
    poem = Manuscript.typed("一\n\n二\n\n三").deleted(2)
    assert poem.texts == ("一", "", "三")
    with pytest.raises(InputError, match="at least one line"):
        poem.deleted(1).deleted(1)
    with pytest.raises(InputError, match="no line 3"):
        poem.moved(1, 3)


def test_an_edit_to_a_chorus_changes_each_of_them():
    assert sung(song().replaced(3, "丙")) == "一二丙乙丙丙乙丙"
    assert sung(song().deleted(6)) == "一二乙甲乙甲"
    assert sung(song().inserted(4, "丙")) == "一二甲乙丙甲甲乙丙甲"
    assert sung(song().moved(3, 4)) == "一二乙甲甲乙甲甲"
    assert sung(Manuscript.typed(SONG).replaced(3, "丙")) == "一二丙乙甲甲乙甲"


def test_words_that_the_form_fixes_are_not_on_offer():
    poem = Poem(title="夏", lines=("荷塘的夏天", "平静的水面"), seed=0, perplexity=1)

    def words(number, **form):
        text = Manuscript.of(poem, Request(**form))
        return [edit.old_text(text) for edit in Edit.words(text, number)]

    assert "夏天" in words(1) and "夏天" not in words(1, shape="□□□夏天,5")
    assert words(2, acrostic="荷平") == ["的", "水面"]


@pytest.mark.slow
def test_a_gap_is_filled_by_the_words_on_both_sides(poet):
    def words(line):
        return poet.run(Request(task="word", given=line)).words

    assert "南方" in words("行李里装着__的雨")
    assert "星星" in set(words("我看见__挂在天上")) - set(words("我看见__在水里游"))
    assert set(map(len, words("月光落在□□上"))) == {2}


@pytest.mark.slow
def test_offers_change_one_place_and_keep_the_persons_script_and_marks(poet):
    poem = Manuscript.typed(OWN)
    [edit] = [edit for edit in Edit.words(poem, 2) if edit.old_text(poem) == "南方"]
    offers = poet.offer(poem, edit)
    assert len(offers) == 5 and "故鄉" in [offer.text for offer in offers]
    for text, changed in offers:
        assert "\n".join(changed.marked()) == OWN.replace("南方的雨。", f"{text}的雨。 ◇")
    for text, changed in poet.offer(poem, Edit(kind="reword", line=2), seed=1):
        assert len(text) == 10 and text.endswith("。")
        assert set(text) & set("行李裝南方雨")
        assert changed.texts[2:] == poem.texts[2:] and changed.texts[0] == poem.texts[0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["line", "reword", "word"])
def test_a_shape_and_its_rhyme_hold_after_a_move_and_a_revision(poet, kind):
    poem = written(poet, shape="7,□□的□□,7,9", rhyme="ang").moved(2, 3)
    for number, template in ((3, "□□的□□"), (4, "□" * 9)):
        edit = Edit.words(poem, number)[-1] if kind == "word" else Edit(kind=kind, line=number)
        lines = [offer.manuscript.verses[number - 1].text for offer in poet.offer(poem, edit, 1)]
        assert lines and {sound_class(line) for line in lines} == {"唐"}
        assert all(len(line) == len(template) and shapes.fits(line, template) for line in lines)


@pytest.mark.slow
def test_a_new_line_keeps_its_acrostic_and_a_line_of_phrases_their_lengths(poet):
    offers = poet.offer(written(poet, acrostic="平安樂").deleted(1), Edit(line=2), seed=1)
    assert {offer.text[0] for offer in offers} == {"樂"}
    lyric = written(poet, task="song", lyric="男：晚风吹过小巷 灯亮了\n你经过我的窗")
    offers = poet.offer(lyric, Edit(line=1), seed=1)
    assert {(o.text[:2], *map(len, o.text[2:].split())) for o in offers} == {("男：", 6, 3)}


@pytest.mark.slow
def test_a_line_far_down_a_long_text_gets_offers(poet):
    poem = Manuscript.typed([f"第{number}天，" + "雨落在很远的山上" * 2 for number in range(96)])
    for edit in (Edit(line=96), Edit(kind="below", line=50), Edit(kind="title")):
        assert poet.offer(poem.deleted(1) if edit.kind == "below" else poem, edit, seed=1)


@pytest.mark.slow
def test_rhymes_are_the_commonest_or_those_that_fit(poet, folder):
    common = poet.rhymes("醫院")
    counts = [folder.vocabulary.counts[word] for word in common]
    assert counts == sorted(counts, reverse=True)
    assert {sound_class(word) for word in common} == {"寒"}
    assert (
        "吃饭" in poet.rhymes("医院", given="母亲病了\n我陪她去医院", seed=1)
        and "吃饭" not in common
    )
    assert Request(rhyme="银行").rhyme == "唐"


def test_the_opening_follows_its_lines_through_edits():
    lines = ("一", "二", "三", "四")
    poem = Manuscript.of(
        Poem(title="数", lines=lines, seed=0, perplexity=1), Request(given=lines[:2])
    )
    assert poem.inserted(1, "零", "machine", below=False).opening == ["一", "二"]
    assert poem.inserted(1, "半").moved(3, 5).opening == ["一", "半", "二"]
    assert poem.deleted(1).opening == ["二"]


def test_a_templates_own_words_are_the_persons():
    poem = Poem(title="海", lines=("等你回来", "今年夏天", "海边"), seed=0, perplexity=1)
    marked = Manuscript.of(poem, Request(shape="等你回来,□□夏天,2")).marked()
    assert marked == ["等你回来", "今年夏天 ◇", "海边 ◆"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("2020年的那场大雪", ""),
        ("我在KTV", ""),
        ("男：“下雪了。”", "男：“。”"),
        ("下雪了 (oh)", " (oh)"),
    ],
)
def test_a_new_line_keeps_the_old_ones_marks_and_none_of_its_words(poet, line, frame):
    offer = poet.offer(Manuscript.typed(line, "Snow"), Edit(), seed=1)[0]
    assert re.sub("[^男\\W\\da-zA-Z]|，", "", offer.text) == frame


@pytest.mark.slow
def test_each_section_of_a_song_keeps_its_own_rhyme(poet):
    song = written(poet, task="song")
    for number in (2, 8, 12):
        offers = poet.offer(song, Edit(line=number), seed=1)
        assert {sound_class(o.text) for o in offers} == {sound_class(song.verses[number - 1].text)}


@pytest.mark.slow
def test_a_line_of_one_word_gets_new_lines(poet):
    poem = Manuscript.typed("故乡\n很远")
    assert poet.offer(poem, *Edit.words(poem, 1), seed=1)
