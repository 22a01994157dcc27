"""What handlers work with."""

from dataclasses import dataclass

from telegram import Bot

from bot.background import Background
from bot.delivery import Courier
from bot.gate.admission import Admission
from bot.gate.bans import Bans
from bot.outbox import Outbox
from bot.sessions.keeper import Keeper
from bot.settings import BotSettings
from bot.storage.store import Store
from lingxi_core.card import Card
from worker.client import JobClient


@dataclass(frozen=True)
class Services:
    # For asking Telegram things. Whatever the bot says goes through the outbox.
    bot: Bot
    store: Store
    jobs: JobClient
    outbox: Outbox
    courier: Courier
    sessions: Keeper
    background: Background
    settings: BotSettings
    admission: Admission
    bans: Bans
    # The model's, for its styles and ladders.
    card: Card
