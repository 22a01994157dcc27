"""A tiny python-telegram-bot bot that uses each thing that the page can show."""

import asyncio
import contextlib
import io
import threading
from html import escape

from PIL import Image
from telegram import (
    BotCommandScopeAllGroupChats,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InlineQueryResultArticle,
    InputTextMessageContent,
)
from telegram.ext import (
    Application,
    CallbackQueryHandler,
    CommandHandler,
    InlineQueryHandler,
    MessageHandler,
    filters,
)

KEYBOARD = InlineKeyboardMarkup(
    [
        [InlineKeyboardButton(name, callback_data=name) for name in ("edit", "toast", "alert")],
        [
            InlineKeyboardButton("link", url="https://t.me/lingxi_bot?start=door"),
            InlineKeyboardButton("share", switch_inline_query_current_chat="灯"),
        ],
    ]
)


def png(width=300, height=200):
    picture = io.BytesIO()
    Image.new("RGB", (width, height), "teal").save(picture, "PNG")
    return picture.getvalue()


async def echo(update, _):
    user, message = update.effective_user, update.message
    text = f"<b>{escape(message.text)}</b>\n<i>{escape(user.first_name)} {user.language_code}</i>"
    await message.reply_html(text, reply_markup=KEYBOARD)


async def press(update, _):
    query = update.callback_query
    if query.data == "edit":
        await query.edit_message_text("edited", reply_markup=KEYBOARD)
    await query.answer(f"<b>{query.data}</b>", show_alert=query.data == "alert")


async def inline(update, _):
    words = update.inline_query.query
    content = InputTextMessageContent(f"shared {words}")
    result = InlineQueryResultArticle("1", f"result {words}", content, reply_markup=KEYBOARD)
    await update.inline_query.answer([result])


async def guest(update, context):
    message = update.guest_message
    result = InlineQueryResultArticle(
        "1", "guest", InputTextMessageContent(f"guest {message.text}")
    )
    await context.bot.answer_guest_query(message.guest_query_id, result)


COMMANDS = {
    "photo": lambda message: message.reply_photo(png(), "a picture"),
    "file": lambda message: message.reply_document("灯还亮着".encode(), filename="诗.txt"),
    "ask": lambda message: message.reply_text("well?", reply_markup=ForceReply(False, "a line")),
    "poll": lambda message: message.reply_poll("which?", ["rain", "snow"], is_anonymous=False),
    "html": lambda message: message.reply_document(
        b"<script>alert(1)</script>", filename="集.html"
    ),
    "like": lambda message: message.set_reaction("👍"),
    "typing": lambda message: message.reply_chat_action("typing"),
}


def build(telegram):
    app = Application.builder().token(telegram.token).base_url(f"{telegram.url}/bot").build()
    for name, reply in COMMANDS.items():
        app.add_handler(CommandHandler(name, lambda update, _, r=reply: r(update.message)))
    app.add_handler(
        MessageHandler(filters.UpdateType.MESSAGE & filters.TEXT & ~filters.VIA_BOT, echo)
    )
    app.add_handler(MessageHandler(filters.UpdateType.GUEST_MESSAGE, guest))
    app.add_handler(CallbackQueryHandler(press))
    app.add_handler(InlineQueryHandler(inline))
    return app


async def serve(telegram, stopping):
    async with build(telegram) as app:
        await app.bot.set_my_commands([(name, f"try {name}") for name in COMMANDS])
        await app.bot.set_my_commands([(name, f"试试 {name}") for name in COMMANDS], None, "zh")
        await app.bot.set_my_commands([("poll", "group poll")], BotCommandScopeAllGroupChats())
        await app.start()
        await app.updater.start_polling()
        await asyncio.to_thread(stopping.wait)
        await app.updater.stop()
        await app.stop()


@contextlib.contextmanager
def running(telegram):
    stopping = threading.Event()
    thread = threading.Thread(target=asyncio.run, args=[serve(telegram, stopping)], daemon=True)
    thread.start()
    try:
        telegram.wait_for_bot()
        yield
    finally:
        stopping.set()
        thread.join()
