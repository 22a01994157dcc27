import json
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


def test_an_update_is_repeated_until_an_offset_confirms_it(api, chat):
    chat.send("一")
    chat.send("二")
    first, second = api("getUpdates")
    assert api("getUpdates", limit=1) == [first]
    assert api("getUpdates", offset=second["update_id"]) == api("getUpdates") == [second]


def test_only_allowed_updates_are_kept(api, chat):
    api("getUpdates", allowed_updates=["edited_message"])
    chat.edit(chat.send("一"), "二")
    assert [update["edited_message"]["text"] for update in api.updates()] == ["二"]


def test_a_second_poller_ends_the_first(telegram, api, chat):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(api.refusal, "getUpdates", timeout=50)
        telegram.wait_for_bot()
        second = pool.submit(api, "getUpdates", timeout=50)
        assert first.result().startswith("409 Conflict: terminated by other getUpdates")
        chat.send("灯")
        assert second.result()[0]["message"]["text"] == "灯"


@pytest.fixture
def webhook():
    """A receiver that fails its first request. Gives its URL and each (secret, text) it got."""
    received, statuses = queue.Queue(), iter([500, 200, 200])

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            update = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response_only(next(statuses))
            self.end_headers()
            secret = self.headers["X-Telegram-Bot-Api-Secret-Token"]
            received.put((secret, update["message"]["text"]))

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", received
        server.shutdown()


def test_a_webhook_gets_its_secret_and_is_retried_in_order(telegram, api, chat, webhook):
    url, received = webhook
    assert "unallowed" in api.refusal("setWebhook", url=url, secret_token="a b")
    api("setWebhook", url=url, secret_token="s3cret")
    chat.send("一")
    chat.send("二")
    assert [received.get(timeout=60) for _ in range(3)] == [("s3cret", text) for text in "一一二"]
    assert "409 Conflict: can't use getUpdates" in api.refusal("getUpdates")
    telegram.wait_until_fetched()
    api("deleteWebhook")
    assert api.updates() == []


def test_a_webhook_must_be_a_web_address_on_this_machine(api):
    assert "bad webhook" in api.refusal("setWebhook", url="/hook")
    assert api("getWebhookInfo")["url"] == ""
