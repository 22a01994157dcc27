"""Act as Telegram users in a synchronous test, against the strict Bot API stand-in.

    with StandIn() as telegram:                  # or .start() and .stop()
        start_the_bot(env=telegram.env)          # TELEGRAM_API_URL and TELEGRAM_BOT_TOKEN
        telegram.wait_for_bot()

        chat = telegram.private_chat(language="en")
        chat.send("渡口")
        poem = chat.wait_for(lambda message: message.button("Again"))
        answer = chat.press(poem, "Again")       # answer.text is the toast
        chat.wait_for(lambda message: message.id != poem.id and message.button("Again"))

        group = telegram.group()
        host, guest = group.join("甲", status="creator"), group.join("乙")
        host.send(f"/relay@{telegram.username} 渡口")
        guest.reply(guest.wait_for("渡口"), "船还没有来")

        telegram.fail("sendMessage", 429, chat=chat, retry_after=2)
        assert telegram.refused() == []

A `Seat` is one user in one chat. A `Message` is a snapshot: `seat.refresh(message)` gives its
present state. Every wait raises AssertionError after `timeout` seconds, showing the chat and
the refused calls.

Telegram's rate limits are on: `StandIn(rates=None)` or `telegram.set_rates(None)` lifts them,
and `Rates(...)` sets others. Groups are in privacy mode, so the bot gets no plain text there, and
a bare /command only once it has spoken in that group.

    A group that forbids media      telegram.group(media=False), or group.allow_media(False)
    A ForceReply's reply box        seat.has_reply_box(message), message.reply_box_for
    Comments under a channel post   seat.under(group.channel_post()), message.thread
    A channel                       telegram.channel(username="shikan"); group.discuss(channel)
    The bot's reactions             message.reactions; telegram.group(reactions=False)
    A mention of the bot as a guest seat.summon("@lingxi_bot 渡口"); telegram.group(with_bot=False)
    Later dates on messages         telegram.skip(3600), telegram.world.ahead
    An anonymous admin              group.join(anonymous=True); hidden until the bot is an admin
    An upgrade to a supergroup      telegram.group(kind="group"), then seat.migrate()
    Restricted, or that and gone    seat.set_status("restricted", is_member=False); set_bot_status
    "typing…"                       seat.action
    The screen before Start         seat.description, seat.short_description
    A call with no answer           telegram.cut("sendMessage")
    A revoked token                 telegram.revoke_token(), telegram.unauthorized
"""

import asyncio
import contextlib
import io
import itertools
import random
import secrets
import threading
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import parse_qs, urlsplit

from PIL import Image

from bot.playground.chats import Member
from bot.playground.errors import Refusal, present, too_many_requests
from bot.playground.files import Upload
from bot.playground.people import UPGRADE_ORDER, Person, new_user, typed
from bot.playground.rates import RateLimiter, Rates
from bot.playground.server import Playground
from bot.playground.text import caption_text
from bot.playground.world import BOT

__all__ = ["Answer", "ApiCall", "Group", "InlineResult", "Message", "Rates", "Seat", "StandIn"]

TIMEOUT = 60
TELEGRAM_RATES = Rates()
SUPERGROUP_IDS = -1_000_000_000_000
# The sender of a channel's post in its discussion group.
TELEGRAM_USER = new_user(777000, "Telegram", None)

# No two users or chats share an id, even across stand-ins that share a Redis.
_ids = itertools.count(random.SystemRandom().randrange(10**8, 10**9))


@dataclass(frozen=True)
class Message:
    id: int
    text: str  # or the caption, as the user sees it: without HTML
    from_bot: bool
    versions: tuple  # its last 20 texts, oldest first
    topic: int | None
    prompt: dict | None  # its ForceReply or reply keyboard
    reply_box_for: tuple  # ids of the users for whom its ForceReply opened the reply box
    reactions: tuple  # the bot's, as emoji
    raw: dict = field(repr=False)  # the Bot API's Message
    revision: int = field(repr=False)
    photo: bytes | None = field(repr=False)
    document: Upload | None = field(repr=False)  # has .name and .content

    @property
    def keyboard(self):
        """Rows of the Bot API's InlineKeyboardButton dicts."""
        return self.raw.get("reply_markup", {}).get("inline_keyboard", [])

    @property
    def labels(self):
        return [button["text"] for row in self.keyboard for button in row]

    @property
    def reply_to(self):
        """The id of the message that this one answers."""
        return self.raw.get("reply_to_message", {}).get("message_id")

    @property
    def thread(self):
        """The id of its thread's first message, such as a channel's post. None: the main feed."""
        return self.raw.get("message_thread_id")

    @property
    def poll(self):
        return self.raw.get("poll")

    def button(self, label):
        """The button with this label, or else the first whose label contains it, or None."""
        buttons = [button for row in self.keyboard for button in row if label in button["text"]]
        return min(buttons, key=lambda button: button["text"] != label, default=None)

    def styled(self, kind):
        """The pieces of text under entities of a kind, such as "bold"."""
        encoded = self.text.encode("utf-16-le")
        entities = self.raw.get("entities") or self.raw.get("caption_entities", [])
        spans = [(2 * e["offset"], 2 * e["length"]) for e in entities if e["type"] == kind]
        return [encoded[start : start + size].decode("utf-16-le") for start, size in spans]


@dataclass(frozen=True)
class Answer:
    """The bot's answer to a button press. `text` is "" if it shows no toast."""

    text: str
    alert: bool
    url: str | None


@dataclass(frozen=True)
class InlineResult:
    id: str
    title: str
    description: str
    content: dict  # the fields of the Message that it sends
    query: str

    @property
    def text(self):
        return self.content.get("text") or self.content.get("caption", "")


@dataclass
class ApiCall:
    method: str
    parameters: dict  # as sent: python-telegram-bot sends every value as a string
    time: float  # time.monotonic() on arrival
    status: int = 0  # 0 until it is answered
    description: str = ""
    injected: bool = False

    @property
    def chat_id(self):
        chat_id = str(self.parameters.get("chat_id", ""))
        return int(chat_id) if chat_id.removeprefix("-").isdigit() else None


@dataclass(eq=False)
class Fault:
    method: str | None
    chat_id: int | None
    times: float
    applied: bool
    refusal: Refusal | None = None
    seconds: float = 0
    cuts: bool = False
    hits: int = 0

    def matches(self, call):
        method_fits = self.method == call.method or not (self.method or call.method == "getUpdates")
        return self.hits < self.times and method_fits and self.chat_id in (None, call.chat_id)


class _Server(Playground):
    """The playground, with a record of the bot's calls and with faults."""

    def __init__(self, port):
        super().__init__(port)
        self.calls = []
        self.faults = []
        self.unauthorized = 0

    def accepts(self, token):
        if not (accepted := super().accepts(token)):
            self.unauthorized += 1
            self.world.changed()
        return accepted

    async def serve(self, call):
        record = ApiCall(call.method, call.parameters, time.monotonic())
        self.calls.append(record)
        asyncio.get_running_loop().call_soon(self.world.changed)
        try:
            result = await self._serve_with_faults(call, record)
        except Refusal as refusal:
            record.status, record.description = refusal.status, refusal.description
            raise
        else:
            record.status = 200
            return result
        finally:
            self.world.changed()

    async def _serve_with_faults(self, call, record):
        fault = next((fault for fault in self.faults if fault.matches(record)), None)
        if fault is None:
            return await super().serve(call)
        fault.hits += 1
        record.injected = True
        result = await super().serve(call) if fault.applied else None
        await asyncio.sleep(fault.seconds)
        if fault.cuts:
            raise asyncio.CancelledError
        if fault.refusal:
            raise fault.refusal
        return result if fault.applied else await super().serve(call)


class StandIn:
    """The stand-in on a thread of its own. `page_url` opens the playground's page."""

    username = BOT["username"]
    bot_id = BOT["id"]

    def __init__(
        self, rates=TELEGRAM_RATES, *, privacy_mode=True, query_seconds=15, port=0, folder=None
    ):
        """`query_seconds` is how long the bot has to answer a press or an inline query.

        With a `folder`, the chats and the page's token are kept there, as the playground's are.
        """
        self._folder = folder
        self._keeping = contextlib.ExitStack()
        self._server = _Server(port)
        self.world = self._server.world  # Touch it only through `run`.
        self.world.limiter = RateLimiter(rates)
        self.world.privacy_mode = privacy_mode
        self.world.query_seconds = query_seconds
        self.world.watchers.add(self._notify)
        self._changes = threading.Condition()

    def start(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        if self._folder:
            self.run(self._keeping.enter_context, self._server.kept_in(self._folder))
        self._await(self._server.start())
        return self

    def stop(self):
        self._await(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        return self._server.url

    @property
    def page_url(self):
        return self._server.page_url

    @property
    def token(self):
        return self._server.token

    @property
    def env(self):
        """The settings that point a bot at this stand-in."""
        return {"TELEGRAM_API_URL": self.url, "TELEGRAM_BOT_TOKEN": self.token}

    @property
    def namespace(self):
        """Where in Redis a bot with this token keeps its data."""
        return self.token.partition(":")[0]

    def apart(self):
        """Before `start`: take a token whose bot shares no data with other stand-ins' bots."""
        self._server.token = f"{next(_ids)}:{self.token.partition(':')[2]}"
        return self

    # People

    def user(self, name="读者", language="zh-hans", username=None):
        """A new Bot API User, who has not yet opened a chat with the bot."""
        return new_user(next(_ids), name, language, username)

    def private_chat(self, user="读者", language="zh-hans", username=None):
        """A chat with the bot: a new user's, given a name, or that of a user or seat."""
        user = self._user(user, language, username)
        return Seat(self, _Place(self.run(self.world.private_chat, user)), user)

    def group(
        self,
        title="诗社",
        kind="supergroup",
        forum=False,
        media=True,
        *,
        reactions=True,
        with_bot=True,
        username=None,
    ):
        """A "supergroup", "group" or "channel" with the bot in it and nobody else.

        Whoever joins a channel made here is an admin. `channel` makes one for subscribers.
        """
        chat_id = (0 if kind == "group" else SUPERGROUP_IDS) - next(_ids)
        chat = self.run(self.world.new_chat, chat_id, kind, title, username)
        chat.is_forum, chat.allows_media, chat.allows_reactions = forum, media, reactions
        if not with_bot:
            chat.bot.status = "left"
        return Group(chat, self, "administrator" if kind == "channel" else "member")

    def channel(self, title="诗刊", username=None, *, with_bot=True):
        """A channel with the bot as an admin. Whoever joins is a subscriber by default."""
        return Group(self.group(title, "channel", with_bot=with_bot, username=username).chat, self)

    def skip(self, seconds):
        """Put the clock that dates messages forward."""
        self.run(self.world.skip, seconds)

    def push_update(self, kind, payload):
        """Hand the bot any update, such as one that `Seat` cannot make."""
        self.run(self.world.updates.push, kind, payload)

    # What the bot did

    def calls(self, method=None, chat=None):
        """The bot's calls so far. `chat` is a seat, a group or an id."""
        chat_id = getattr(chat, "id", chat)
        calls = self.run(lambda: list(self._server.calls))
        return [c for c in calls if method in (None, c.method) and chat_id in (None, c.chat_id)]

    def refused(self, chat=None):
        """The calls that the stand-in refused by Telegram's rules: injected faults are left out."""
        return [call for call in self.calls(chat=chat) if call.status >= 400 and not call.injected]

    def wait_for_bot(self, timeout=TIMEOUT):
        """Wait until a bot is polling or has set a webhook."""
        self.wait_until(lambda: self.world.updates.listening, timeout, "a bot to listen")

    def wait_until_fetched(self, timeout=TIMEOUT):
        """Wait until the bot has confirmed every update. It may still be handling them."""
        self.wait_until(lambda: not self.world.updates.pending, timeout, "updates to be fetched")

    def wait_until(self, condition, timeout=TIMEOUT, what="a condition"):
        """Return `condition()` once it is true. It is tried again on every change or call."""
        deadline = time.monotonic() + timeout
        while True:
            revision = self.world.revision
            if value := condition():
                return value
            if (left := deadline - time.monotonic()) <= 0:
                what = what() if callable(what) else what
                raise AssertionError(f"Waited {timeout} s for {what}\nRefused: {self.refused()}")
            with self._changes:
                if self.world.revision == revision:
                    self._changes.wait(min(left, 0.25))

    # Limits and faults

    def set_rates(self, rates):
        """Set new rate limits (None for none) and forget what has been spent."""
        self.world.limiter = RateLimiter(rates)

    def fail(
        self, method, status, description=None, *, chat=None, times=1, retry_after=1, applied=False
    ):
        """Refuse the next `times` calls of `method` (None: any but getUpdates), in `chat` if given.

        With `applied`, the call takes effect all the same. The returned fault counts its `hits`.
        """
        refusal = Refusal(status, description or HTTPStatus(status).phrase)
        refusal = too_many_requests(retry_after) if status == 429 else refusal
        return self._inject(Fault(method, getattr(chat, "id", chat), times, applied, refusal))

    def hang(self, method, *, chat=None, times=1, seconds=3600, applied=False):
        """Hold calls for `seconds`. One that the bot gives up on is lost, unless `applied`."""
        return self._inject(Fault(method, getattr(chat, "id", chat), times, applied, None, seconds))

    def cut(self, method, *, chat=None, times=1, applied=True):
        """Apply calls, then close their connections with no answer. Their `status` stays 0."""
        return self._inject(Fault(method, getattr(chat, "id", chat), times, applied, cuts=True))

    def revoke_token(self):
        """Answer the old token with 401 from now on. `token` and `env` become the new one's.

        The bot's id, its chats and its waiting updates stay.
        """

        def revoke():
            self._server.token = f"{self.namespace}:{secrets.token_urlsafe(26)}"
            self.world.updates.turn_away(Refusal(401, "Unauthorized"))

        self.run(revoke)

    @property
    def unauthorized(self):
        """How many calls came with a wrong token. They are not among `calls`."""
        return self._server.unauthorized

    def clear_faults(self):
        self.run(self._server.faults.clear)

    @contextlib.contextmanager
    def unreachable(self):
        """Close the port for the length of a `with` block. Users can still act."""
        self._await(self._server.stop())
        try:
            yield
        finally:
            self._await(self._server.start())

    def run(self, function, *arguments):
        """Call a function on the stand-in's thread."""

        async def call():
            return function(*arguments)

        return self._await(call())

    def _await(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(TIMEOUT)

    async def _shut_down(self):
        await self._server.stop()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._keeping.close()

    def _inject(self, fault):
        self.run(self._server.faults.append, fault)
        return fault

    def _notify(self):
        with self._changes:
            self._changes.notify_all()

    def _user(self, user, language, username):
        if isinstance(user, str):
            return self.user(user, language, username)
        return getattr(user, "user", user)


@dataclass
class _Place:
    """Seats share one, so that all of them follow a group when it migrates."""

    chat: object

    @property
    def id(self):
        return self.chat.id


@dataclass
class Group(_Place):
    telegram: StandIn
    usual_status: str = "member"

    def join(
        self,
        user="成员",
        language="zh-hans",
        *,
        status=None,
        anonymous=False,
        can_post=True,
        can_edit=True,
    ):
        """Seat a new user, given a name, or an existing user or seat. The bot is not told.

        `status` is "member", "administrator" or "creator"; an anonymous member is an admin. Until
        the bot is an admin too, getChatMember says "left" of an anonymous one, and
        getChatAdministrators leaves them out. `can_post` and `can_edit` are a channel admin's.
        """
        user = self.telegram._user(user, language, None)
        status = status or self.usual_status
        status = "administrator" if anonymous and status == "member" else status
        member = Member(user, status, anonymous, can_post=can_post, can_edit=can_edit)
        self.telegram.run(self.chat.members.update, {user["id"]: member})
        return Seat(self.telegram, self, user)

    def allow_media(self, allowed):
        """Whether members may send photos and documents. An admin bot always may."""
        self.chat.allows_media = allowed

    def discuss(self, channel):
        """Become the channel's discussion group. Only `channel_post` forwards a post here."""
        self.chat.linked_to, channel.chat.linked_to = channel.id, self.id

    def channel_post(self, text="今日一题"):
        """A post of the channel that this group discusses, as Telegram forwards it here."""
        self.chat.linked_to = self.chat.linked_to or SUPERGROUP_IDS - next(_ids)
        channel = {"id": self.chat.linked_to, "type": "channel", "title": "诗刊"}
        origin = {
            "type": "channel",
            "chat": channel,
            "message_id": 1,
            "date": self.telegram.world.now(),
        }
        fields = {"sender_chat": channel, "forward_origin": origin, "is_automatic_forward": True}
        return Seat(self.telegram, self, TELEGRAM_USER).send_content(typed(text) | fields)


class Seat:
    """One user in one chat. `id` is the chat's, and `user` is the Bot API's User."""

    def __init__(self, telegram, place, user, topic=None, post=None):
        self.telegram = telegram
        self.user = user
        self.topic = topic
        self._post = post
        self._place = place
        self._acted_at = 0
        self._presses = []

    @property
    def id(self):
        return self._place.id

    @property
    def group(self):
        """The `Group` that this seat is in."""
        return self._place

    # Writing

    def send(self, text):
        return self.send_content(typed(text))

    def reply(self, message, text):
        return self.send_content(typed(text), reply_to=message)

    def send_content(self, fields, reply_to=None):
        """Send a message with any of the Bot API's Message fields, such as {"dice": ...}."""
        reply_to = reply_to or self._post
        return self._act(lambda me: self._snapshot(me.send(fields, reply_to and reply_to.id)))

    def summon(self, text, reply_to=None, also_as_message=False):
        """Send a message that reaches the bot as a guest_message, and as a message too if asked."""

        def summon(me):
            post = me.write(typed(text), reply_to and reply_to.id)
            me.summon(post)
            if also_as_message:
                me.world.updates.push("message", post.message)
            return self._snapshot(post)

        return self._act(summon)

    def send_sticker(self, emoji="🌸"):
        sticker = {"file_id": "sticker", "file_unique_id": "sticker", "type": "regular"}
        shape = {"width": 512, "height": 512, "is_animated": False, "is_video": False}
        return self.send_content({"sticker": sticker | shape | {"emoji": emoji}})

    def send_photo(self, caption=""):
        picture = io.BytesIO()
        Image.new("RGB", (90, 60), "teal").save(picture, "PNG")
        upload = Upload("photo.png", picture.getvalue())
        photo = self.telegram.run(self.telegram.world.files.attach, "photo", upload)
        return self.send_content(photo | caption_text(caption))

    def forward(self, text):
        """Forward a stranger's message, given its text, or a `Message`."""
        author = self.telegram.user("路人") if isinstance(text, str) else text.raw["from"]
        origin = {"type": "user", "date": self.telegram.world.now(), "sender_user": author}
        return self.send_content(typed(getattr(text, "text", text)) | {"forward_origin": origin})

    def edit(self, message, text):
        return self._act(lambda me: self._snapshot(me.edit(message.id, text)))

    def delete(self, message):
        self._act(lambda me: me.delete(message.id))

    # Buttons, inline mode and polls

    def press(self, message, label, *, wait=True, timeout=TIMEOUT):
        """Press a button of the snapshot `message` and return the bot's `Answer`.

        With `wait=False` it returns at once; the answer turns up in `answers`.
        """
        button = message.button(label)
        assert button, f"No button {label!r} among {message.labels}"
        return self.press_data(message, button["callback_data"], wait=wait, timeout=timeout)

    def press_data(self, message, data, *, wait=True, timeout=TIMEOUT):
        """Send any callback data, as a changed app could."""
        query = self._act(lambda me: me.press(message.id, data))
        self._presses.append(query)
        return Answer(**self._answer(query, timeout)) if wait else None

    def follow(self, url):
        """Open a t.me deep link. Returns this user's private chat, where /start was sent."""
        link = urlsplit(url)
        assert link.path.endswith(f"/{self.telegram.username}"), f"Not the bot's link: {url}"
        chat = self.telegram.private_chat(self.user)
        chat.send(f"/start {parse_qs(link.query).get('start', [''])[0]}")
        return chat

    def inline(self, query, *, wait=True, timeout=TIMEOUT):
        """Type "@bot query" and return the `InlineResult`s; with `wait=False`, just type."""
        asked = self._act(lambda me: me.ask_inline(query))
        if not wait:
            return None
        return [InlineResult(**r, query=query) for r in self._answer(asked, timeout)["results"]]

    def choose(self, result):
        """Send an inline result to this chat."""
        return self._act(lambda me: self._snapshot(me.choose_inline(result.query, vars(result))))

    def vote(self, message, *options):
        """Vote in a poll by option numbers, from 0. With none, the vote is taken back."""
        self._act(lambda me: me.vote(message.id, list(options)))

    # The chat itself

    def set_language(self, language):
        self.user = present(**self.user | {"language_code": language})

    def set_bot_status(self, status, *, is_member=True, can_post=True):
        """Block or remove the bot ("kicked"), let it back in ("member"), or promote it.

        A "restricted" bot may send no media, and with `is_member=False` it is out of the group.
        `can_post` is its right as a channel's admin.
        """
        self._act(lambda me: me.set_bot_status(status, is_member, can_post))

    def set_status(self, status, *, is_member=True):
        """Change what getChatMember says of this user. The bot is not told."""
        member = Member(self.user, status, is_member=is_member)
        self.telegram.run(self._place.chat.members.update, {self.user["id"]: member})

    def open_topic(self, name):
        """Create a forum topic and return its id."""
        return self._act(lambda me: me.open_topic(name))

    def in_topic(self, topic):
        """This user's seat in a forum topic, where they see that topic alone."""
        return Seat(self.telegram, self._place, self.user, topic)

    def under(self, post):
        """This user's seat in the comments under a `channel_post`, where they see those alone."""
        return Seat(self.telegram, self._place, self.user, post=post)

    def migrate(self, order=UPGRADE_ORDER):
        """Turn a "group" into a supergroup. Its `Group` and all its seats follow.

        `order` is that of the updates: "join" (my_chat_member) and "from" (migrate_from_chat_id)
        in the new chat, and "to" (migrate_to_chat_id) in the old one.
        """
        self._place.chat = self._act(lambda me: me.migrate(SUPERGROUP_IDS - next(_ids), order))

    # Reading

    @property
    def messages(self):
        """Everyone's messages, oldest first."""
        return self.telegram.run(self._snapshots)

    @property
    def bot_messages(self):
        return [message for message in self.messages if message.from_bot]

    @property
    def answers(self):
        """The bot's answers to this seat's presses."""
        return [Answer(**query.answer.result()) for query in self._presses if query.answer.done()]

    @property
    def toasts(self):
        return [answer.text for answer in self.answers if answer.text]

    @property
    def commands(self):
        """This user's command menu here, as {command: description}."""
        menu = self.telegram.run(self.telegram.world.menus.shown_to, self.user, self._place.chat)
        return {entry["command"]: entry["description"] for entry in menu}

    @property
    def action(self):
        """The bot's chat action, or None. It lasts 5 s; a send ends it, and an edit does not."""
        chat = self._place.chat
        return self.telegram.run(lambda: chat.action[0] if chat.action_seconds else None)

    @property
    def description(self):
        return self.telegram.run(self.telegram.world.profile_shown_to, self.user, "description")

    @property
    def short_description(self):
        shown_to = self.telegram.world.profile_shown_to
        return self.telegram.run(shown_to, self.user, "short_description")

    def has_reply_box(self, message):
        """Whether the message's ForceReply opened this user's reply box."""
        return self.user["id"] in message.reply_box_for

    def refresh(self, message):
        """The message as it is now, or None if it was deleted."""
        return next((fresh for fresh in self.messages if fresh.id == message.id), None)

    def wait_for(self, wanted="", *, old=False, timeout=TIMEOUT):
        """The first message that the bot sent or edited since this seat last acted, and that fits.

        `wanted` is a piece of its text, or a predicate. With `old`, earlier messages count too.
        """
        fits = wanted if callable(wanted) else lambda message: wanted in message.text
        since = 0 if old else self._acted_at

        def find():
            changed = (message for message in self.messages if message.revision > since)
            return next((m for m in changed if _is_bots(m) and fits(m)), None)

        def what():
            lines = [f"  {m.id} {m.text!r} {m.labels}" for m in self.messages]
            return "\n".join([f"a message that fits {wanted!r}. The chat:", *lines])

        return self.telegram.wait_until(find, timeout, what)

    def _act(self, action):
        def act():
            world = self.telegram.world
            result = action(Person(world, self._place.chat, self.user, self.topic))
            self._acted_at = world.revision
            return result

        return self.telegram.run(act)

    def _answer(self, query, timeout):
        self.telegram.wait_until(query.answer.done, timeout, f"an answer to a {query.kind}")
        return query.answer.result()

    def _snapshots(self):
        posts = self._place.chat.posts.values()
        messages = [self._snapshot(post) for post in posts if post.topic == self.topic]
        return [m for m in messages if not self._post or m.thread == self._post.id]

    def _snapshot(self, post):
        photo = self._upload(post.message.get("photo", [{}])[-1])
        return Message(
            id=post.id,
            text=post.text,
            from_bot=post.author_id == BOT["id"],
            versions=tuple(post.versions),
            topic=post.topic,
            prompt=post.prompt,
            reply_box_for=tuple(post.prompted),
            reactions=tuple(post.reactions),
            raw=post.message,
            revision=post.revision,
            photo=photo and photo.content,
            document=self._upload(post.message.get("document", {})),
        )

    def _upload(self, description):
        file = self.telegram.world.files.get(description.get("file_id", ""))
        return file and file.upload


def _is_bots(message):
    return message.from_bot or "via_bot" in message.raw
