import ast
from collections import Counter
from string import Formatter

import pytest

from bot.i18n import ENGLISH, SIMPLIFIED, TRADITIONAL, Texts, catalogue, entries, language_of
from tests.bot.texts import marked_calls, source_texts

SOURCE = source_texts()


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_text_and_every_input_error_has_its_chinese():
    assert {name.split("/")[0] for name in SOURCE.values()} >= {"bot", "lingxi_core"}
    assert {text: name for text, name in SOURCE.items() if text not in catalogue(SIMPLIFIED)} == {}


@pytest.mark.parametrize("language", [SIMPLIFIED, ENGLISH])
def test_no_catalogue_keeps_a_text_that_is_gone(language):
    assert [text for text in catalogue(language) if text not in SOURCE] == []


@pytest.mark.parametrize("language", [SIMPLIFIED, TRADITIONAL, ENGLISH])
def test_translations_keep_their_fields(language):
    assert [key for key, text in catalogue(language).items() if fields(key) != fields(text)] == []


@pytest.mark.parametrize("language", [SIMPLIFIED, ENGLISH])
def test_no_text_is_translated_twice(language):
    counts = Counter(text for text, _ in entries(language))
    assert [text for text, count in counts.items() if count > 1] == []


def test_no_text_is_put_together_before_it_is_looked_up():
    def is_built(text):
        if isinstance(text, ast.IfExp):
            return ast.Constant in (type(text.body), type(text.orelse))
        return isinstance(text, ast.JoinedStr | ast.BinOp)

    assert [
        f"{name}:{call.lineno}" for name, call in marked_calls() if is_built(call.args[0])
    ] == []


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("zh-hans", SIMPLIFIED),
        ("zh-TW", TRADITIONAL),
        ("zh-hant", TRADITIONAL),
        ("pt-br", ENGLISH),
        (None, SIMPLIFIED),
    ],
)
def test_telegram_languages(code, language):
    assert language_of(code) == language


def test_values_are_not_converted_with_the_text():
    assert Texts(TRADITIONAL)("rhyme {name}", name="开{}") == "押开{}韻"
