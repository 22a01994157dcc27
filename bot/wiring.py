"""Gives each handler the parts that it needs."""

from telegram import Bot

from bot.club.daily import DailyPoems
from bot.club.posting import Posting
from bot.club.scheduler import Scheduler
from bot.delivery.manager import DeliveryManager
from bot.delivery.orders import Orders
from bot.delivery.scheduled import ScheduledJobs
from bot.games.manager import GameManager
from bot.handlers.asking import Asking
from bot.handlers.cancelling import Cancelling
from bot.handlers.cards import Cards
from bot.handlers.club.curating import Curating
from bot.handlers.club.linking import Linking
from bot.handlers.club.scheduling import Scheduling
from bot.handlers.club.submitting import Submitting
from bot.handlers.club.tables import club_buttons, club_commands
from bot.handlers.commands import Commands, Handler, command_table
from bot.handlers.editing import Editing
from bot.handlers.entering import Entering
from bot.handlers.errors import Errors
from bot.handlers.forgetting import Forgetting
from bot.handlers.giving import Giving
from bot.handlers.inline import Inline
from bot.handlers.judging import Judging
from bot.handlers.keeping import Keeping
from bot.handlers.lyrics import Lyrics
from bot.handlers.membership import Membership
from bot.handlers.mentions import Mentions
from bot.handlers.messages import Messages
from bot.handlers.operating import Operating
from bot.handlers.playing import Playing
from bot.handlers.presses import Presses, button_table
from bot.handlers.prompts import ENTRY, Prompts
from bot.handlers.quoting import Quoting
from bot.handlers.routes import Router
from bot.handlers.settings import Settings
from bot.handlers.starting import Starting
from bot.handlers.turns import Turns
from bot.handlers.versions import Versions
from bot.handlers.writing import Writing
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.settings import BotSettings
from bot.storage.bans import Bans
from bot.storage.compaction import Compaction
from bot.storage.quotas import Quotas
from bot.storage.refusals import Refusals
from bot.storage.retention import Retention
from bot.storage.store import Store
from lingxi_core.model.card import Card, context_of
from worker.client import JobClient


def build_router(
    settings: BotSettings,
    bot: Bot,
    store: Store,
    jobs: JobClient,
    outbox: Outbox,
    deliveries: DeliveryManager,
    games: GameManager,
    bans: Bans,
    refusals: Refusals,
    background: Background,
) -> Router:
    blocklist, card = settings.read_blocklist(), Card.of(settings.lingxi_model)
    quotas = Quotas(
        store, settings.lingxi_user_limit, settings.lingxi_group_limit, settings.lingxi_group_rate
    )
    orders = Orders(store, deliveries, quotas, blocklist, card, settings.lingxi_queue_limit)
    turns, prompts = Turns(store, blocklist), Prompts(store, outbox, games)

    quoting = Quoting(store, bot.id)
    writing = Writing(store, outbox, orders, prompts, quoting)
    editing = Editing(store, outbox, orders, prompts)
    cards = Cards(store, outbox, orders, prompts, background, games.clock)
    giving = Giving(store, outbox, orders, prompts, cards)
    lyrics = Lyrics(store, orders, prompts, quoting)
    versions = Versions(store, outbox, orders, background, editing, giving)
    asking = Asking(store, outbox, prompts, quoting, writing, versions, editing, giving, lyrics)
    keeping = Keeping(store, outbox, orders)
    options = Settings(bot, store, outbox, prompts, card, context_of(settings.lingxi_model))
    starting = Starting(bot, outbox, orders, prompts, games)
    playing = Playing(bot, store, outbox, orders, games)
    judging = Judging(bot, outbox, games, playing)
    entering = Entering(bot, store, outbox, games, playing, judging)
    cancelling = Cancelling(store, outbox, deliveries, games, playing)
    forgetting = Forgetting(store, outbox, deliveries, games, Compaction(store.redis), background)
    operating = Operating(outbox, jobs, deliveries, bans, settings.lingxi_admins, bot.id)
    submitting = Submitting(store, outbox, orders, quoting, games.clock)
    curating = Curating(bot, store, outbox, orders, games.clock)
    scheduling = Scheduling(bot, store, outbox, orders, games.clock)
    club = (scheduling, Linking(bot, store, outbox), submitting, curating)
    mentions = Mentions(bot.username)

    table = command_table(
        writing, asking, giving, lyrics, starting, playing, keeping, options, cancelling,
        forgetting, operating, club_commands(*club),
    )  # fmt: skip
    commands = Commands(table, outbox, entering, curating, bot.username)
    buttons = button_table(
        writing, versions, asking, editing, giving, lyrics, cards, starting, playing, keeping,
        options, cancelling, forgetting,
    ) | club_buttons(*club, entering, judging)  # fmt: skip
    answers: dict[str, Handler] = {
        "line": editing.take_text,
        "name": cards.take_name,
        "gift": giving.take_answer,
        "value": options.typed_value,
        ENTRY: entering.hand_in,
    }
    messages = Messages(
        bot, outbox, turns, prompts, games, commands, asking, starting, playing, submitting,
        mentions, answers,
    )  # fmt: skip
    return Router(
        messages,
        Presses(bot, store, outbox, turns, deliveries, buttons),
        Inline(store, outbox, turns, orders, jobs, background, mentions),
        Membership(store, outbox, turns, deliveries, games, background),
        Errors(outbox, turns, prompts, commands),
        refusals,
        Retention(store, settings.lingxi_retention_days),
    )


def build_scheduler(
    settings: BotSettings,
    store: Store,
    jobs: ScheduledJobs,
    outbox: Outbox,
    games: GameManager,
    bans: Bans,
) -> Scheduler:
    def serves(chat: int, member: int) -> bool:
        allowed = settings.lingxi_allowed
        is_let_in = not allowed or bool({chat, member} & (allowed | settings.lingxi_admins))
        return is_let_in and chat not in bans.ids

    poems = DailyPoems(jobs, store.keys.namespace, settings.lingxi_job_wait)
    return Scheduler(store, games, Posting(store, outbox, games, poems), serves)
