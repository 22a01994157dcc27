"""What results become: each purpose stores them and returns the view. Each is safe to repeat."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from datetime import date

from bot.domain.records import Choices, Delivery, Draft, Purpose, StoredPoem
from bot.domain.turn import Turn
from bot.i18n import Texts
from bot.storage.store import Store
from bot.views import credits
from bot.views.choices import lattice_view, list_view
from bot.views.editor import offers_view
from bot.views.gifts import card_keyboard, gifts_view
from bot.views.pictures import Card, Lattice, NotDrawn, draw
from bot.views.pictures.lattice import lattice_of
from bot.views.poems import draft_text, poem_view
from bot.views.problems import NO_PHOTOS, NO_PICTURE
from bot.views.rhymes import rhymes_view
from bot.views.view import View, italic, paragraphs
from lingxi_core import Edit, Result
from lingxi_core.editing.script import in_script

log = logging.getLogger(__name__)
Outcome = Callable[[Store, Delivery, Sequence[Result]], Awaitable[View]]


def drafts_of(result: Result, traditional: bool) -> list[Draft]:
    poems = in_script(result, traditional).poems
    return [Draft.of(poem, result, traditional) for poem in poems]


async def adopted(store: Store, turn: Turn, draft: Draft, **links: int | None) -> StoredPoem:
    """A poem that is already written becomes this person's own. `links` are further fields."""
    fields = {"id": await store.next_id(), "owner": turn.person.id, "draft": draft}
    stored = StoredPoem.model_validate(fields | links)
    await store.chat(turn.place.chat).add(stored)
    return stored


async def presented(store: Store, turn: Turn, draft: Draft, **links: int | None) -> View:
    return poem_view(turn.texts, await adopted(store, turn, draft, **links))


async def page_view(_: Texts, choices: Choices, index: int, owner: int) -> View:
    if choices.purpose is not Purpose.LATTICE:
        return list_view(_, choices, index, owner)
    picture = await _picture(lattice_of(_, choices, index))
    return lattice_view(_, choices, index, owner, picture) if picture else View(_(NO_PICTURE))


async def card_view(_: Texts, stored: StoredPoem, design: str, owner: int, today: date) -> View:
    draft = stored.draft
    byline = credits.byline(_, draft.credit) if draft.credit else ""
    card = Card.of(
        draft.poem,
        draft.request,
        today,
        design=design,
        traditional=draft.traditional,
        byline=byline,
    )
    if not (picture := await _picture(card)):
        return View(_(NO_PICTURE))
    in_words = View(paragraphs(draft_text(_, draft), italic(_(NO_PHOTOS))))
    return View("", card_keyboard(_, stored, card.design, owner), picture, in_words=in_words)


async def _picture(subject: Card | Lattice) -> bytes | None:
    try:
        return await draw(subject)
    except NotDrawn as error:
        log.error("A picture was not drawn: %s", error)
        return None


def _drafts(delivery: Delivery, result: Result) -> list[Draft]:
    drafts = drafts_of(result, delivery.traditional)
    if delivery.source:
        drafts = [draft.following(delivery.source.draft) for draft in drafts]
    return [draft.model_copy(update={"heard": delivery.heard}) for draft in drafts]


def _choices(delivery: Delivery, results: Sequence[Result]) -> Choices:
    return Choices(
        id=delivery.id,
        owner=delivery.owner,
        purpose=delivery.purpose,
        drafts=tuple(draft for result in results for draft in _drafts(delivery, result)),
        found=results[0].found,
        lattice=results[0].lattice if delivery.purpose is Purpose.LATTICE else (),
    )


async def _poem(store: Store, delivery: Delivery, results: Sequence[Result]) -> View:
    if results[0].request.task == "search":
        return await _searched_poem(store, delivery, _choices(delivery, results))
    draft = _drafts(delivery, results[0])[0]
    stored = StoredPoem(id=delivery.id, owner=delivery.owner, draft=draft)
    await store.chat(delivery.place.chat).add(stored)
    return poem_view(Texts(delivery.language), stored)


async def _searched_poem(store: Store, delivery: Delivery, choices: Choices) -> View:
    """A title gets the search's best poem. A button gets the best that is new to its owner."""
    _, chat = Texts(delivery.language), store.chat(delivery.place.chat)
    if stored := await chat.poems.get(delivery.id):
        return poem_view(_, stored)
    unseen = await chat.first_unseen(choices.drafts, delivery.owner)
    draft = (unseen and choices.ranked(unseen)) if delivery.cause else choices.drafts[0]
    if draft is None:
        return View(_("You have seen all that this search finds. Try wilder, or another title."))
    stored = StoredPoem(id=delivery.id, owner=delivery.owner, draft=draft, search=choices.id)
    await chat.add(choices)
    await chat.add(stored)
    return poem_view(_, stored)


async def _first_page(store: Store, delivery: Delivery, results: Sequence[Result]) -> View:
    choices = _choices(delivery, results)
    await store.chat(delivery.place.chat).add(choices)
    return await page_view(Texts(delivery.language), choices, 0, delivery.owner)


async def _offers(store: Store, delivery: Delivery, results: Sequence[Result]) -> View:
    source, edit = delivery.source, delivery.edit or Edit(line=delivery.requests[0].line or 1)
    assert source
    offers = edit.offers(source.draft.manuscript, results[0])
    drafts = tuple(source.draft.edited(offer.manuscript, edit.line) for offer in offers)
    known = {"id": delivery.id, "owner": delivery.owner, "purpose": delivery.purpose}
    choices = Choices.model_validate(known | {"drafts": drafts, "source": source.id})
    await store.chat(delivery.place.chat).add(choices)
    return offers_view(Texts(delivery.language), choices, source, edit, [o.text for o in offers])


async def _gifts(store: Store, delivery: Delivery, results: Sequence[Result]) -> View:
    choices = _choices(delivery, results)
    await store.chat(delivery.place.chat).add(choices)
    return gifts_view(Texts(delivery.language), choices)


async def _rhymes(_store: Store, delivery: Delivery, results: Sequence[Result]) -> View:
    return rhymes_view(
        Texts(delivery.language), [in_script(r, delivery.traditional) for r in results]
    )


OUTCOMES: dict[Purpose, Outcome] = {
    Purpose.POEM: _poem,
    Purpose.ALTERNATIVES: _first_page,
    Purpose.COMPARISON: _first_page,
    Purpose.LATTICE: _first_page,
    Purpose.REWRITE: _offers,
    Purpose.GIFT: _gifts,
    Purpose.RHYMES: _rhymes,
}
