"""Call the stand-in over HTTP, as a bot does."""

import json

import httpx


class Api:
    def __init__(self, telegram):
        base_url = f"{telegram.url}/bot{telegram.token}"
        self.http = httpx.Client(base_url=base_url, trust_env=False, verify=False, timeout=60)
        self._offset = 0

    def reply(self, method, files=None, **parameters):
        form = {k: v if isinstance(v, str) else json.dumps(v) for k, v in parameters.items()}
        response = self.http.post(method, data=form, files=files)
        body = response.json()
        assert response.status_code == body.get("error_code", 200)
        return body

    def __call__(self, method, **parameters):
        body = self.reply(method, **parameters)
        assert body["ok"], body
        return body["result"]

    def refusal(self, method, **parameters):
        body = self.reply(method, **parameters)
        assert not body["ok"]
        return f"{body['error_code']} {body['description']}"

    def updates(self):
        """The updates since the last call."""
        updates = self("getUpdates", offset=self._offset)
        if updates:
            self._offset = updates[-1]["update_id"] + 1
        return updates


def keyboard(*buttons):
    return {"inline_keyboard": [list(buttons)]}


def article(result_id="1", text="灯", **fields):
    content = {"input_message_content": {"message_text": text}}
    return {"type": "article", "id": result_id, "title": "灯"} | content | fields


LIKE = {"type": "emoji", "emoji": "👍"}
KEYBOARD = keyboard({"text": "go", "callback_data": "go"})
