"""Calling off a poem that is being written, or a question that was asked."""

from bot.handlers.turn import Press, Turn


async def command(turn: Turn, _text: str) -> None:
    _, courier = turn.texts, turn.services.courier
    had_prompt = await turn.user.drop_prompt(turn.place.chat)
    here = [delivery for delivery in turn.pending() if delivery.place == turn.place]
    # Each delivery says for itself that it was cancelled.
    if not any([await courier.cancel(delivery) for delivery in here]):
        turn.say(_("Cancelled.") if had_prompt else _("There is nothing to cancel."))


async def button(press: Press) -> str | None:
    _, courier = press.texts, press.services.courier
    for delivery in courier.pending(press.place.chat):
        if delivery.id == press.button.number(0):
            if delivery.owner != press.person.id:
                return _("Only the person who asked can cancel this.")
            if await courier.cancel(delivery):
                return None
    return _("That one is already finished.")
