"""The server's guards and bounds."""

import json
import logging

import httpx
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from bot.playground import chats, files, updates, world
from bot.playground.access import REFUSAL
from bot.playground.files import Files, Upload
from bot.playground.server import Playground
from tests.standin import StandIn


async def open_page(telegram, origin):
    url = telegram.page_url.replace("http", "ws").replace("/?", "/live?")
    return await websocket_connect(HTTPRequest(url, headers={"Origin": origin}))


@pytest.mark.parametrize("path", ["/", "/app.js", "/bot{token}/getMe"])
def test_only_its_own_host_and_origin_are_answered(telegram, api, path):
    def status(**headers):
        url = telegram.page_url.replace("/?", path.format(token=telegram.token) + "?")
        return api.http.get(url, headers=headers).status_code

    assert status() == status(Origin=telegram.url) == status(Host="localhost:1") == 200
    assert status(Host="127.0.0.1.example") == status(Host="example.test") == 403
    assert status(Origin="http://127.0.0.1:1") == status(Origin="null") == 403


@pytest.mark.parametrize("query", ["", "?token=", "?token=灯"])
def test_without_the_token_everything_says_what_to_do(telegram, api, chat, query):
    file_id = chat.send_photo().raw["photo"][0]["file_id"]
    for path in ("/", "/app.js", "/live", "/token", f"/files/{file_id}"):
        response = api.http.get(telegram.url + path + query)
        assert (response.status_code, response.text) == (403, REFUSAL)
    assert not api.http.cookies


async def test_the_cookie_which_other_ports_also_get_opens_no_chat(telegram, api):
    cookie = api.http.get(telegram.page_url).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert telegram.page_url.partition("=")[2] not in cookie
    assert api.http.get(telegram.url).status_code == 200
    headers = {"Origin": telegram.url, "Cookie": cookie.partition(";")[0]}
    with pytest.raises(HTTPClientError, match="403"):
        await websocket_connect(HTTPRequest(f"ws{telegram.url[4:]}/live", headers=headers))


def test_two_playgrounds_keep_their_cookies_apart(telegram, api):
    with StandIn() as other:
        api.http.get(telegram.page_url)
        assert api.http.get(other.url).status_code == 403
        api.http.get(other.page_url)
        assert [api.http.get(each.url).status_code for each in (telegram, other)] == [200, 200]


async def test_another_origin_cannot_open_the_pages_connection(telegram):
    with pytest.raises(HTTPClientError, match="403"):
        await open_page(telegram, "http://example.test")


@pytest.mark.parametrize(
    "action",
    [
        "not json",
        {"name": "view", "arguments": {}},
        {"name": "send", "arguments": {"text": "灯" * 4097}},
        {"name": "send", "arguments": {"words": "灯"}},
        {"name": "press", "arguments": {"message": 1, "data": ""}},
        {"name": "skip", "arguments": {"hours": -1}},
        {"name": "crowd_reply", "arguments": {"message": 1}},
        {"name": "crowd_open", "arguments": {"parameter": "x" * 4097}},
        {"name": "choose", "arguments": {"result": "1"}},
        {"name": "look", "arguments": {"chat": "group", "member": 1, "language": "en"}},
    ],
)
async def test_a_bad_action_gets_a_message_and_the_page_goes_on(telegram, api, action):
    page = await open_page(telegram, telegram.url)
    await page.write_message(json.dumps(action))
    assert json.loads(await page.read_message())["error"]
    assert json.loads(await page.read_message())["view"]["messages"] == []
    assert api.updates() == []
    page.close()
    while await page.read_message():
        pass


def test_a_wrong_token_is_refused_and_no_token_is_logged(telegram, api, caplog):
    caplog.set_level(logging.DEBUG, "tornado")
    response = api.http.get(f"{telegram.url}/bot{telegram.token}x/getMe")
    assert (response.status_code, response.json()["description"]) == (401, "Unauthorized")
    api.http.put("getMe")
    api.http.post("getMe", headers={"Content-Type": "multipart/form-data"}, content=b"cut")
    api.refusal("sendMessage")
    api.http.put(telegram.page_url)
    assert telegram.token not in caplog.text
    assert telegram.page_url.partition("=")[2] not in caplog.text


def test_a_document_is_served_as_a_download_and_never_as_a_page(telegram, api, chat):
    upload = {"document": ("诗.html", b"<p>")}
    file_id = api("sendDocument", chat_id=chat.id, files=upload)["document"]["file_id"]
    api.http.get(telegram.page_url)
    headers = api.http.get(f"{telegram.url}/files/{file_id}").headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"] == "attachment; filename*=UTF-8''%E8%AF%97.html"


async def test_it_serves_on_loopback_until_stopped_and_says_when_its_port_is_taken():
    playground = Playground(port=0)
    await playground.start()
    assert playground.url == f"http://127.0.0.1:{playground.port}"
    with pytest.raises(OSError, match="in use"):
        await Playground(playground.port).start()
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        assert "灵犀" in (await client.get(playground.page_url)).text
        await playground.stop()
        with pytest.raises(httpx.TransportError):
            await client.get(playground.url)


def test_ids_do_not_repeat_after_a_restart(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_000_000)
    before = [next(ids) for ids in [updates.Ids()] * 50]
    monkeypatch.setattr("time.time", lambda: 1_800_000_060)
    assert next(updates.Ids()) > max(before)


def test_old_messages_updates_and_queries_are_forgotten(telegram, api, chat, monkeypatch):
    monkeypatch.setattr(chats, "KEPT_MESSAGES", 2)
    monkeypatch.setattr(world, "KEPT_QUERIES", 2)
    for text in "一二三":
        chat.inline(text, wait=False)
        chat.send(text)
    assert [message.text for message in chat.messages] == ["二", "三"]
    oldest = api.updates()[0]["inline_query"]["id"]
    assert "too old" in api.refusal("answerInlineQuery", inline_query_id=oldest, results=[])
    queue = updates.Updates()
    for _ in range(updates.KEPT_UPDATES + 1):
        queue.push("message", {})
    assert len(queue.pending) == updates.KEPT_UPDATES


def test_old_files_are_forgotten(monkeypatch):
    monkeypatch.setattr(files, "KEPT_BYTES", 10)
    store = Files()
    sent = [store.attach("document", Upload("a", b"1234"))["document"] for _ in range(3)]
    assert [bool(store.get(document["file_id"])) for document in sent] == [False, True, True]
