import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingxi_core import InputError
from lingxi_core.decoding import replacement
from lingxi_core.decoding.asks import Choice
from lingxi_core.decoding.lexicon import Lexicon
from lingxi_core.request import METHODS, SAMPLERS
from lingxi_core.text.rhyme import sound_class
from lingxi_core.text.tokens import NEWLINE
from tests.lingxi_core.table import (
    IDS,
    TableRunner,
    bigram_table,
    random_table,
    run,
    verse,
    walk_for,
)

DECODERS = [{"sampler": name} for name in SAMPLERS] + [
    *({"task": "search", "method": name, "budget": 300, "top": 2} for name in METHODS),
    *({"sampler": name, "drafts": 4} for name in ("mirostat", "ns-fh")),
]
FORMS = st.fixed_dictionaries(
    {"lines": st.integers(3, 4), "seed": st.integers(0, 999)},
    optional={
        "length": st.sampled_from([5, 7]),
        "longest": st.sampled_from([7, 9]),
        "acrostic": st.sampled_from(["我乡", "玥舟风"]),
        "keywords": st.sampled_from(["河流", "远方,鹭"]),
        "rhyme": st.just("ang"),
    },
)


@pytest.mark.parametrize("decoder", DECODERS, ids=lambda d: d.get("sampler") or d["method"])
@settings(derandomize=True, max_examples=6, deadline=None)
@given(form=FORMS)
@pytest.mark.slow
def test_every_decoder_obeys_forms_in_combination(decoder, form):
    for poem in run(random_table(form["seed"]), **decoder, **form).poems:
        lines = verse(poem)
        assert len(lines) == len(set(lines)) == form["lines"]
        assert all(len(line) == form.get("length", len(line)) for line in lines)
        assert all(len(line) <= form.get("longest", 22) for line in lines)
        assert "".join(line[0] for line in lines).startswith(form.get("acrostic", ""))
        assert all(word in poem.text for word in form.get("keywords", "").split(","))
        assert not re.search(r"\[|^，|，$|，，|(.+)\1\1", poem.text, re.MULTILINE)
        if "rhyme" in form:
            ends = [line[-1] for line in lines[1::2]]
            assert set(ends) <= set("光方乡")
            assert len(set(ends)) == len(ends)


@pytest.mark.parametrize("seed", range(5))
def test_b_is_found_and_differs_from_a(seed):
    lines = verse(run(random_table(seed), rhyme="ang", scheme="BAxA", lines=4).poems[0])
    b, a, _, again = map(sound_class, lines)
    assert a == again == "唐" != b


def test_auto_takes_the_rhyme_from_a_given_line():
    given_lines = ["Hi， 我的風！", "", "一片遠方…"]
    poem = run(random_table(0), given=given_lines, rhyme="auto", lines=4).poems[0]
    assert list(poem.lines[:3]) == given_lines
    assert poem.lines[-1][-1] in "光乡"


@pytest.mark.parametrize(
    ("word", "rhyme"),
    [("记得", None), ("舍不得", None), ("轻轻地", None), ("获得", "波"), ("大地", "齐")],
)
def test_a_toneless_ending_makes_no_rhyme(word, rhyme):
    scheme = walk_for(rhyme="auto", scheme="AA").layout.scheme
    assert scheme.ending(0, f"风{word}", word) == rhyme
    assert dict(scheme.begin([f"风{word}。"]).chosen).get("A") == rhyme


def test_a_greedy_loop_is_broken_unless_raw():
    table = bigram_table({"^": {"风": 1}, "/": {"风": 1}, "风": {"/": 0.9, "我": 0.1}})
    options = {"sampler": "top-k", "k": 1, "lines": 2, "penalty": 0}
    assert verse(run(table, **options, raw=True).poems[0]) == ["风", "风"]
    assert verse(run(table, **options).poems[0]) == ["风", "风我"]


@pytest.mark.parametrize("decoder", DECODERS[::2], ids=str)
def test_a_known_line_is_never_returned(decoder):
    options = {"lines": 2, **decoder}
    known = verse(run(random_table(1), **options).poems[0])
    for poem in run(random_table(1), known=known, **options).poems:
        assert not set(poem.lines) & set(known)


@pytest.mark.parametrize("decoder", DECODERS[::2], ids=str)
def test_a_blocked_word_is_never_written_even_raw_or_in_pieces(decoder):
    table = bigram_table(
        {start: {"月": 0.6, "月光": 0.3, "风": 0.1} for start in "^/"}
        | {"月": {"光": 0.6, "，": 0.3, "/": 0.1}, "，": {"光": 0.9, "风": 0.1}}
    )
    for poem in run(table, blocked=["月光"], raw=True, lines=3, **decoder).poems:
        assert "月光" not in poem.text.replace("，", "")
    with pytest.raises(InputError, match="does not write the word 月光"):
        run(table, blocked=["月光"], keywords="月光", **decoder)


def test_a_poem_is_finished_inside_the_context():
    words = {"远方": 0.3, "河流": 0.3, "风": 0.2, "我": 0.2}
    runner = bigram_table(dict.fromkeys(["^", "/", *words], words))
    depths = []

    def table(tokens):
        depths.append(len(tokens))
        return runner(tokens)

    assert len(verse(run(table, lines=6, context=80, raw=True).poems[0])) == 6
    assert max(depths) <= 80


def test_given_lines_that_overfill_the_context_are_kept_and_the_latest_are_read():
    given, seen = ["风" * 20] * 5 + ["月光"], []
    runner = random_table(0)

    def table(tokens):
        seen.append(tokens)
        return runner(tokens)

    poem = run(table, given=given, lines=7, context=80, raw=True).poems[0]
    assert (verse(poem)[:6], len(verse(poem))) == (given, 7)
    assert max(map(len, seen)) <= 80
    assert all(IDS["月光"] in tokens for tokens in seen)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lines": 32, "length": 30}, "more than the model can hold"),
        ({"lines": 2, "length": 5, "keywords": "远方河流,河流远方,月光远方"}, "does not fit"),
        ({"acrostic": "我乡", "given": "风"}, "does not begin with 我"),
        ({"task": "search", "budget": 20, "lines": 32}, "budget of 20"),
    ],
)
def test_an_impossible_form_is_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        run(random_table(0), **options)


@pytest.mark.parametrize(
    ("typed", "printed"), [("遠鄉", "远乡"), ("乾昇", "乾昇"), ("著書夢裏", "著书梦里")]
)
def test_an_acrostic_is_simplified_but_a_name_is_not_changed(typed, printed):
    lines = verse(run(random_table(0), acrostic=typed).poems[0])
    assert "".join(line[0] for line in lines) == printed


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("threshold", [8, 1000])
def test_replacement_finds_the_pair_that_brute_force_does(monkeypatch, seed, threshold):
    monkeypatch.setattr(replacement, "AT_ONCE", 1)
    table, walk = random_table(seed), walk_for(rhyme="ang", scheme="A", rhyme_mode="replace")
    before = walk.step(walk.start(), Choice(IDS["我"], 0, 0))
    missed, prefix = walk.step(before, Choice(IDS["风"], 0, 0)), before.node.tokens()
    perplexities = {
        word: math.exp(-(table(prefix)[IDS[word]] + table([*prefix, IDS[word]])[NEWLINE]) / 2)
        for word in ("光", "月光", "远方", "乡")
    }
    best = min(perplexities, key=perplexities.get)
    found = TableRunner(table).drive(replacement.replace_ending(walk, missed, threshold))
    wanted = ("我" + best,) if perplexities[best] < threshold else None
    assert (found and found.poem.lines) == wanted


def test_the_papers_mode_leaves_a_miss_that_is_over_its_threshold():
    table = bigram_table({"^": {"风": 0.99, "乡": 0.01}, "/": {"我": 1}})
    options = {"rhyme": "ang", "scheme": "Ax", "rhyme_mode": "replace", "lines": 2, "raw": True}
    # 乡 and its line break have a perplexity of 10.
    assert run(table, **options, rhyme_threshold=9).poems[0].lines[0] == "风"
    assert run(table, **options, rhyme_threshold=11).poems[0].lines[0] == "乡"


def test_a_rewritten_line_is_ranked_by_both_neighbours():
    def table(tokens):
        fits = {"河流": 0.9, "我": 0.1} if IDS["舟"] in tokens else {"河流": 0.001, "我": 0.999}
        second = tokens.count(NEWLINE) == 1
        return bigram_table({"/": {"风": 0.6, "舟": 0.4} if second else fits})(tokens)

    options = {"task": "lines", "given": ["远方", "月", "河流"], "line": 2, "top": 2, "p": 1}
    found = [poem.lines for poem in run(table, **options).poems]
    assert found == [("远方", "舟", "河流"), ("远方", "风", "河流")]


def test_a_dash_is_printed_whole_and_reads_back_as_one_token(folder):
    dash = folder.vocabulary.ids["—"]
    assert Lexicon(folder.vocabulary).printed(dash) == "——"
    assert folder.vocabulary.encode("风——雨").count(dash) == 1
