"""The whole library on the shipped model. No test here pins a poem."""

import io
import re
from functools import partial
from itertools import combinations, islice
from statistics import mean
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypinyin import Style, lazy_pinyin

from lingxi_core import InputError, Poet, Request
from lingxi_core.decoding.variety import overlap, pairs
from lingxi_core.io.drawing import lattice_png, lattice_svg
from lingxi_core.io.poem_files import read_poems
from lingxi_core.request import SAMPLERS
from tests.lingxi_core.table import verse

pytestmark = pytest.mark.slow

OWN = ("我把故乡折好", "放進左邊的口袋！", "火车开动的时候", "它轻轻地响了一下")


def write_many(poet, count, **options):
    requests = (
        Request(title="渡口", seed=seed, **{"drafts": 4} | options) for seed in range(count)
    )
    return [result.poems[0] for result in poet.run_all(requests)]


def final(line):
    return lazy_pinyin(line, Style.FINALS)[-1]


def test_a_seed_repeats_a_poem_however_the_title_was_typed(poet):
    write = partial(poet.write, lines=4, drafts=1)
    poem = write("母亲", seed=1)
    assert write("《母親》", seed="１").lines == poem.lines
    assert write("母亲", seed=2).lines != poem.lines


def test_a_results_request_repeats_it_and_progress_shows_its_lines(poet):
    seen = []
    result = poet.submit(Request(title="雪", lines=4), seen.append).result(120)
    assert poet.run(result.request) == result
    assert [progress.done for progress in seen] == [0.25, 0.5, 0.75, 1]
    assert all(result.poems[0].lines[: len(p.lines)] == p.lines for p in seen)


def test_every_sampler_writes_whole_clean_poems_at_both_ends_of_its_ladder(poet):
    requests = [
        Request(title="海", seed=3, sampler=s, wildness=w, drafts=drafts)
        for s in SAMPLERS
        for w, drafts in ((1, 2), (5, 1))
    ]
    for result in poet.run_all(requests):
        lines = verse(result.poems[0])
        assert len(lines) == len(set(lines)) == 8
        assert all(re.fullmatch(r"[一-鿿]([^\[\]A-Z]*\w)?", line) for line in lines)


def test_rhyme_holds_in_context_and_no_character_serves_twice(poet):
    for poem in write_many(poet, 4, rhyme="江阳", scheme="AABB"):
        lines = verse(poem)
        assert all(final(lines[i]).endswith("ang") for i in (0, 1, 4, 5))
        assert not any(final(lines[i]).endswith("ang") for i in (2, 3, 6, 7))
        assert len({line[-1] for line in lines}) == 8


def test_forms_combine(poet):
    form = {"acrostic": "璐玥𠮷安", "length": 7, "keywords": "冰箱，鸬鹚", "rhyme": "an"}
    for poem in write_many(poet, 4, **form):
        assert [(line[0], len(line)) for line in poem.lines] == [(char, 7) for char in "璐玥𠮷安"]
        assert "冰箱" in poem.text
        assert "鸬鹚" in poem.text
        assert all(final(line).endswith("an") for line in poem.lines[1::2])


def test_the_longest_poem_is_whole(poet):
    assert len(verse(poet.write("长夜" * 20, lines=32, seed=0, drafts=2))) == 32


def test_given_lines_are_continued_rewritten_and_named(poet):
    poem = poet.write(given=OWN, lines=6, seed=0)
    assert poem.lines[:4] == OWN
    assert len(verse(poem)) == 6
    assert poem.title
    options = {"given": OWN, "seed": 0, "top": 3}
    rewritten = poet.run(Request(task="lines", line=4, rhyme="auto", **options)).poems
    assert {poem.lines[:3] for poem in rewritten} == {OWN[:3]}
    assert len({poem.lines[3] for poem in rewritten}) == 3
    assert all(final(poem.lines[3]).endswith("ai") for poem in rewritten)
    assert len({poem.lines[4] for poem in poet.run(Request(task="lines", **options)).poems}) == 3
    assert len({poem.title for poem in poet.run(Request(task="title", **options)).poems}) == 3


def test_search_gives_different_poems_that_are_more_fluent_than_samples(poet):
    poems = poet.search("渡口", lines=4, seed=0, style="lyrical").poems
    assert len({poem.lines[0] for poem in poems}) == 5
    assert mean(overlap(pairs(a.lines), pairs(b.lines)) for a, b in combinations(poems, 2)) < 0.15
    samples = write_many(poet, 10, lines=4, drafts=1, style="lyrical")
    assert mean(p.perplexity for p in poems) < mean(p.perplexity for p in samples)


def test_a_lattice_is_drawn_with_its_best_poem_marked(poet):
    result = poet.search("雪<b>&", method="lattice", lines=3, budget=300, top=2, seed=0)
    assert result.found > 100
    assert [edge.text for edge in result.lattice if edge.best] == verse(result.poems[0])
    texts = list(ElementTree.fromstring(lattice_svg(result)).findall("{*}text"))
    assert texts[0].text == "《雪<b>&》"
    red = "".join(text.text for text in texts if text.get("fill") == "#b5352a")
    assert red == "".join(result.poems[0].lines)
    assert min(Image.open(io.BytesIO(lattice_png(result))).size) > 300


def test_score_counts_what_the_card_counts(poet):
    text = "\n".join(OWN)
    score = poet.score([("故乡", OWN), (None, text), ("故乡", OWN[0]), ("故乡", text * 99)])
    assert (score.poems, score.skipped) == (1, 3)
    assert 2 < score.bits_per_char < poet.score([("故乡", text[::-1])]).bits_per_char
    with pytest.raises(InputError, match="no Chinese poem"):
        poet.score([])


def test_int8_costs_little_on_held_out_poems(poet, corpus):
    poems = list(islice(read_poems(corpus / "poems.valid.jsonl.xz"), 6))
    with Poet.load(device="cpu", precision="float") as exact:
        assert abs(poet.score(poems).bits_per_char - exact.score(poems).bits_per_char) < 0.01
