"""The bot's layout in Redis. Every key is `lingxi:bot:VERSION:NAMESPACE:` and one of these.

    serial                  counter     the last id given to a poem or to a set of choices
    inbox                   hash        Telegram's updates, by digest, until they are handled
    handled                 sorted set  the digests of the last updates, by time; expires
    bans                    set         the ids of banned people and groups
    quota:ID                string      lives until a person's allowance is full again
    quota:group:ID          string      the same for a group
    quota:sent:CHAT[:ID]    string      the same for what is sent to a group, or for one member
    deliveries              hash        Delivery records, by id, until they reach their chat
    sessions                hash        Session records, by id, until their game has ended
    clubs                   sorted set  chats that have a schedule, by when it next needs a look
    filled:ID               string      the message that a delivery's result is in; expires
    upgrades                hash        a supergroup's id, under that and under its earlier id
    retention:minutes       counter     how long the bot has run with LINGXI_RETENTION_DAYS set
    retention:active        sorted set  chats, by the minute of that count when they were last used
    chat:ID:preferences     string      a Preferences record
    chat:ID:poems           sorted set  StoredPoem records, scored by id
    chat:ID:steps           sorted set  StoredPoem records from the editor, scored by id
    chat:ID:forms           sorted set  Form records, scored by id
    chat:ID:choices         sorted set  Choices records, scored by id
    chat:ID:seen            sorted set  digests of the poems that search has shown, by time
    chat:ID:anthology       sorted set  StoredPoem records with authors, scored by id
    chat:ID:scores          string      a Scores record
    chat:ID:club            string      a Club record
    chat:ID:groups          set         the groups that have been linked to this channel
    chat:ID:tag:MESSAGE     string      what a reply to that message of the bot's means; expires
    user:ID:saved           sorted set  StoredPoem records, scored by id
    user:ID:offered         sorted set  StoredPoem records from inline mode, scored by id
    user:ID:script          string      1 for traditional characters, 0 for simplified
    user:ID:chats           set         the chats that hold something of this person's
    user:ID:prompt:CHAT     string      a Prompt record; expires
    user:ID:inline          string      an InlineOffer record; expires

The namespace is the bot's own id, or `playground`, so that bots can share a server.
"""

from dataclasses import dataclass

VERSION = 1


@dataclass(frozen=True)
class Keys:
    namespace: str

    def of(self, *parts: object) -> str:
        return ":".join(map(str, ("lingxi", "bot", VERSION, self.namespace, *parts)))

    def chat(self, chat: int, *parts: object) -> str:
        return self.of("chat", chat, *parts)

    def user(self, user: int, *parts: object) -> str:
        return self.of("user", user, *parts)
