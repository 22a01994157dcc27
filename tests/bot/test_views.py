"""Views at their largest, read by the stand-in's strict parser of Telegram's HTML."""

from datetime import UTC

import pytest
from markupsafe import escape

from bot.domain.authors import Author
from bot.domain.records import Choices, Credit, Draft, Form, Purpose, StoredPoem
from bot.i18n import LANGUAGES, Texts
from bot.parsing.requests import with_known_style
from bot.parsing.settings import changed
from bot.playground.text import caption_text, message_text
from bot.views import choices, editor, gifts, poems, saved, settings
from bot.views.labels import value_label
from lingxi_core import Edit, Manuscript, limits
from lingxi_core.model.card import Card, Style, context_of
from tests.bot.samples import LINES, draft, stored, with_line

TITLE = "<b>&_🌸" + "𠮷" * 34
LONGEST = tuple("<i>" + "海" * 57 for _ in range(limits.MAX_LINES))
OWNER = -(10**12)
_ = Texts("zh-hans")
CARD = Card.of()


def shown(view):
    """Raises if Telegram would refuse the text."""
    read = caption_text if view.photo else message_text
    fields = read(str(escape(view.text)), "HTML", None)
    return fields.get("text") or fields["caption"]


def many(purpose):
    drafts = (with_line(draft(TITLE, LONGEST), 2, "新的一行"),) * limits.ALTERNATIVES
    return Choices(id=2**53, owner=OWNER, purpose=purpose, drafts=drafts, found=10**30)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_largest_poem_fits_every_view_and_stays_text(language):
    texts, poem = Texts(language), stored(2**53, title=TITLE, lines=LONGEST)
    whole = [
        poems.poem_view(texts, poem),
        editor.editor_view(texts, poem, OWNER),
        editor.line_view(texts, poem, 32, OWNER),
        saved.saved_poem(texts, poem, 62, OWNER),
        choices.list_view(texts, many(Purpose.ALTERNATIVES), 19, OWNER),
        choices.lattice_view(texts, many(Purpose.LATTICE), 0, OWNER, b"picture"),
    ]
    for view in whole:
        assert TITLE in shown(view)
        assert LONGEST[0] in shown(view)
    offers = editor.offers_view(texts, many(Purpose.REWRITE), poem, Edit(line=32), LONGEST[:5])
    assert LONGEST[0] in shown(offers)
    assert LONGEST[0] in shown(editor.words_view(texts, poem, 32, OWNER))


def test_three_of_the_longest_gifts_fit_one_message():
    drafts = (draft(TITLE, ("𠮷" * 16,) * limits.MAX_LINES),) * 3
    view = gifts.gifts_view(_, Choices(id=2**53, owner=OWNER, purpose=Purpose.GIFT, drafts=drafts))
    assert shown(view).count("𠮷" * 16 + "\n") >= 3 * limits.MAX_LINES


def test_the_longest_lyric_fits_the_editor_with_a_button_for_each_line():
    lyric = ["海" * (limits.LYRIC_CHARS // limits.LYRIC_LINES - 1)] * limits.LYRIC_LINES
    typed = Draft.typed(Manuscript.typed(lyric, TITLE))
    view = editor.editor_view(_, StoredPoem(id=1, owner=1, draft=typed, before=1, after=1), OWNER)
    assert shown(view).count(lyric[0]) == limits.LYRIC_LINES
    assert sum(map(len, view.keyboard)) <= 100


def test_every_answer_on_a_gifts_buttons_has_its_english():
    for options in ({}, {"to": "妈妈"}):
        view = gifts.question_view(Texts("en"), Form(id=2**53, owner=OWNER, options=options))
        assert all(key.text.isascii() for row in view.keyboard for key in row)


def test_a_poem_with_its_footer():
    assert shown(poems.poem_view(_, stored(rhyme="ang", scheme="xAxA"))) == (
        "渡口\n\n船还没有来\n风先过了河\n\n我把名字\n留在水边\n\nns-fh q=0.4 · 押唐韵 xAxA · 种子 7"
    )


def test_lines_are_counted_without_stanza_breaks():
    assert with_line(draft(), 3, "新").poem.lines == (
        "船还没有来",
        "风先过了河",
        "",
        "新",
        "留在水边",
    )


def test_the_next_version_opens_as_the_poem_now_does():
    revised = with_line(with_line(draft(given=LINES[:4]), 3, "新"), 4, "后")
    assert revised.next_request.given == (*LINES[:3], "新")


def test_diversity_is_the_share_of_distinct_characters():
    assert choices.diversity(draft(lines=("山，山", "山水"))) == 0.5


def test_saved_poems_are_paged():
    middle = saved.saved_list(_, [stored(id) for id in range(1, 9)], page=1, total=17, owner=1)
    assert [key.text for row in middle.keyboard for key in row] == [
        *map(str, range(9, 17)),
        *"‹›",
    ]


@pytest.mark.parametrize("page", ["main", "advanced", "language", *settings.PAGES])
def test_every_page_of_the_panel_is_valid(page):
    view = settings.panel(_, page, {"sampler": "best-k", "rhyme": "唐"}, None, CARD)
    assert shown(view)
    assert all(0 < len(row) <= 8 for row in view.keyboard)


def test_every_value_that_the_panel_offers_can_be_set_and_is_then_ticked():
    card = CARD.for_style(None)
    for name in settings.PAGES:
        assert settings.offered(name, card)
        for value in settings.offered(name, card):
            options = changed({}, {name: str(value)}, CARD, context_of())
            keys = [k for row in settings.panel(_, name, options, None, CARD).keyboard for k in row]
            own = [key for key in keys if f"|{name}|{name}|" in key.callback_data]
            assert [key.text for key in own if "✓" in key.text] == [f"✓ {value_label(_, value)}"]


@pytest.mark.parametrize(
    ("page", "options", "texts"),
    [
        ("main", {}, ["··●·· 适中（默认）", "行数：8（默认）", "清新（默认）", "不押韵（默认）"]),
        ("advanced", {}, ["q：0.2（默认）", "扣题：0（默认）", "每行字数：不限（默认）"]),
        ("advanced", {"style": "plain"}, ["q：0.4（默认）", "每行最长：22（默认）"]),
        ("advanced", {"wildness": 5}, ["q：0.8\n"]),
        ("advanced", {"sampler": "best-k"}, ["预算：1600（默认）", "草稿数：未启用"]),
        ("main", {"q": 0.33}, ["大胆度：自定义\n"]),
        ("rhyme", {"rhyme": "唐", "lines": 2}, ["押韵：唐 ang", "韵式：AA（默认）", "字母相同"]),
        ("rhyme", {"rhyme": "off", "scheme": "ABAB"}, ["韵式：ABAB（暂不起作用）"]),
        ("rhyme", {"rhyme": "唐", "scheme": "xAxA", "lines": 2}, ["没有哪两行"]),
        # As the first release could store them.
        ("main", {"scheme": "ABAB"}, ["押韵：自动找韵"]),
        ("main", {"q": 0.5, "k": 200}, ["q：0.5\n", "k：200（暂不起作用）"]),
        ("main", {"style": "gone"}, ["风格：清新"]),
    ],
)
def test_the_panel_shows_what_the_next_poem_will_use(page, options, texts):
    text = shown(settings.panel(_, page, options, None, CARD))
    assert [each for each in texts if each not in text] == []


@pytest.mark.parametrize("style", CARD.styles)
def test_the_panel_offers_each_styles_ladders_and_defaults(style):
    card = CARD.for_style(style)
    offered = {name: settings.offered(name, card) for name in settings.PAGES}
    assert {knob: offered[knob] for knob in card.ladders} == card.ladders
    for name in ("sampler", "drafts", "guidance", "penalty", "style", "lines", "rhyme_threshold"):
        assert card.defaults[name] in offered[name]


@pytest.mark.parametrize(
    ("language", "label"), [("en", "ballad"), ("zh-hans", "民谣"), ("zh-hant", "民謠")]
)
def test_a_new_style_on_the_card_is_offered_in_the_readers_words(language, label):
    style = Style(names={"en": "ballad", "zh": "民谣"}, about={"en": "<sung>", "zh": "<唱的>"})
    card = CARD.model_copy(update={"styles": CARD.styles | {"folk": style}})
    typed = with_known_style({"style": label.upper()}, card)
    view = settings.panel(Texts(language), "style", typed, None, card)
    assert typed == {"style": "folk"}
    assert f"✓ {label}" in [key.text for row in view.keyboard for key in row]
    assert "<sung>" in shown(view) or "<唱的>" in shown(view)


def test_an_export_claims_no_line_whose_author_was_not_recorded():
    old = draft().model_copy(update={"revised": 2})
    edited = old.edited(old.manuscript.replaced(1, "新", "machine"))
    text = (
        saved.export_view(_, [StoredPoem(id=1, owner=1, draft=edited)], [], UTC)
        .document[1]
        .decode()
    )
    assert "\n新 ◆\n风先过了河\n" in text


def test_a_games_lines_keep_their_authors_when_continued():
    credit = Credit(game="relay", authors=(Author(id=5, name="甲"), None))
    played = draft(lines=LINES[:2]).model_copy(update={"credit": credit})
    longer = draft(given=LINES[:2]).following(played)
    assert [line.by for line in longer.manuscript.verses] == ["person", *["machine"] * 3]
