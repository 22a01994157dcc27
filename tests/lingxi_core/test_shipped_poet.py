"""What the shipped poet promises by default, at the titles where it once went wrong."""

import re
from statistics import geometric_mean

import pytest

from lingxi_core import InputError, Request
from lingxi_core.decoding import acrostics
from lingxi_core.decoding.asks import Choice
from lingxi_core.decoding.defaults import resolve
from lingxi_core.decoding.layout import Assets
from lingxi_core.decoding.walk import Walk
from lingxi_core.text.numerals import stated
from tests.lingxi_core.table import verse

pytestmark = pytest.mark.slow

WILD = {"style": "lyrical", "wildness": 5, "drafts": 1}


@pytest.fixture(scope="module")
def walk_of(folder):
    assets = Assets.of(folder)
    return lambda **options: Walk(resolve(Request(**options), folder.card), assets)


def written(poet, count, **options):
    return [r.poems[0] for r in poet.run_all(Request(seed=s, **options) for s in range(count))]


def test_the_default_is_the_clear_style_chosen_by_its_own_critic(poet, folder):
    request = poet.run(Request(title="渡口", lines=2)).request
    assert (request.style, request.guidance) == ("clear", 0)
    assert request.drafts > 1
    assert folder.critic.outputs is not None


def test_a_search_is_guided_even_in_a_style_that_is_not(walk_of):
    assert (walk_of(title="母亲").guidance, walk_of(title="母亲", task="search").guidance) == (
        0,
        0.5,
    )


def test_each_style_has_its_own_defaults_and_names(poet):
    results = {
        name: poet.run(Request(title="渡口", lines=2, style=name, drafts=1))
        for name in ("清新", "歌詞", "LYRICAL", "口语", "any")
    }
    styles = [result.request.style for result in results.values()]
    assert styles == ["clear", "song", "lyrical", "plain", "any"]
    lyrical = results["LYRICAL"]
    assert (lyrical.request.q, lyrical.request.guidance, lyrical.ladder[0]) == (0.4, 0.5, 0.2)
    assert results["清新"].ladder != lyrical.ladder
    with pytest.raises(InputError, match="one of clear, song, lyrical, plain, any, not 史诗"):
        poet.write("渡口", style="史诗")


def test_choosing_leaves_wilder_wilder(poet):
    calm, usual, wild = (
        geometric_mean(p.perplexity for p in written(poet, 3, title="秋雨", lines=2, wildness=w))
        for w in (1, 3, 5)
    )
    assert calm < usual < wild / 1.5


def test_ten_seeds_give_ten_openings_even_where_the_model_would_recite_the_title(poet):
    poems = written(poet, 10, title="秋天的第一片落叶", lines=2)
    assert len({poem.lines[0] for poem in poems}) == 10


def test_the_form_refuses_what_does_not_fit_the_title(walk_of, folder):
    def may_write(title, word):
        walk = walk_of(title=title)
        return walk.step(walk.start(), Choice(folder.vocabulary.ids[word], 0, 0)) is not None

    assert [may_write(title, "死亡") for title in ("新婚快乐", "女儿", "悼念")] == [
        False,
        False,
        True,
    ]
    assert [may_write(title, "乳房") for title in ("女儿", "渡口", "情欲")] == [False, False, True]


def test_a_poem_has_no_space_no_digit_and_no_piece_of_a_name(poet):
    for poem in written(poet, 12, title="2027年写给张晓璐", **WILD):
        assert poem.title == "2027年写给张晓璐"
        assert not re.search(r"[ \u3000\d]|张晓|璐", poem.text)


def test_a_title_with_a_number_always_gets_its_poem(poet):
    titles = ["爷爷八十大寿", "儿子十二岁生日", "结婚二十周年", "外婆六十岁生日", "儿子一周岁"]
    requests = (Request(title=title, lines=2, wildness=1, drafts=1, seed=0) for title in titles)
    for title, result in zip(titles, poet.run_all(requests), strict=True):
        assert stated(result.poems[0].text) <= stated(title) | {"一"}


def test_a_length_is_cued_before_the_rhyme(walk_of, folder):
    walk = walk_of(title="渡口", length=9, rhyme="江阳", scheme="A")
    cues = [folder.vocabulary.tokens[cue] for cue in walk.start().poem.cues]
    # Further from eight than was asked, since the model goes only part of the way.
    assert cues == ["[CHARS-10]", "[RHYME-唐]"]
    [longest] = walk_of(title="渡口", length=20).start().poem.cues
    assert folder.vocabulary.tokens[longest] == "[CHARS-16]"


def test_length_cues_give_way_in_the_longest_poem(poet):
    poem = poet.write("长夜", lines=32, length=13, rhyme="auto", drafts=1, seed=0)
    assert [len(line) for line in verse(poem)] == [13] * 32


@pytest.mark.parametrize(
    ("acrostic", "title"),
    [("李婷", "送给李婷"), ("王小明", "送给王小明"), ("生日快乐", "生日快乐"), ("平安", "平安")],
)
def test_an_acrostic_with_no_title_gets_a_fitting_one(poet, acrostic, title):
    assert poet.write(acrostic=acrostic, drafts=1).title == title


def test_an_acrostics_character_opens_a_word_or_stands_alone(poet):
    for poem in written(poet, 4, acrostic="张丽璐", **WILD):
        zhang, li, lu = poem.lines
        assert zhang[:2] in ("张开", "张望", "张灯")
        assert li[:2] in ("丽日", "丽影", "丽人")
        assert lu[:2] == "璐，"


def test_a_surname_opens_its_words_but_not_the_names_of_novels(walk_of):
    lexicon = walk_of(title="渡口").form.lexicon
    assert "辛苦" in acrostics.openers(lexicon, "辛", 8).values()
    assert not {"冯世芬", "蒋淑英"} & {
        word for char in "冯蒋" for word in acrostics.openers(lexicon, char, 8).values()
    }


def test_the_model_can_read_every_listed_opener(folder):
    readings = {reading for words in acrostics.listed().values() for reading in words.values()}
    assert len(readings) > 250
    assert readings - folder.vocabulary.ids.keys() == set()


def test_offered_titles_are_no_near_copies(poet):
    given = ["外婆坐在门前", "外婆说天要下雨", "外婆家的炊烟", "比我先回到天上"]
    titles = [poem.title for poem in poet.run(Request(task="title", given=given)).poems]
    assert len(titles) == 5
    assert not any(one in other for one in titles for other in titles if one != other)
