"""From a request's parameters to a call of the function that serves its method."""

import contextlib
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from bot.playground.errors import Json, Refusal, bad_request
from bot.playground.files import Upload
from bot.playground.world import World

Uploads = dict[str, Upload]
Function = TypeVar("Function", bound=Callable[..., Any])

# By name in lower case, since Telegram ignores a method's case.
METHODS: dict[str, Callable[..., Any]] = {}
_MISSING = {
    "chat_id": "chat_id is empty",
    "text": "message text is empty",
    "message_id": "message identifier is not specified",
    "photo": "there is no photo in the request",
    "document": "there is no document in the request",
}


@dataclass
class Call:
    """One request of the bot's."""

    method: str
    parameters: Json
    uploads: Uploads = field(default_factory=dict)


def method(function: Function) -> Function:
    METHODS[function.__name__.replace("_", "")] = function
    return function


async def perform(world: World, call: Call) -> Any:
    if (function := METHODS.get(call.method.lower())) is None:
        raise Refusal(404, "Not Found")
    try:
        result = function(**_arguments(function, world, call))
    except KeyError as error:
        raise bad_request(f'can\'t find field "{error.args[0]}"') from None
    except (AttributeError, TypeError, ValueError) as error:
        # Nested objects are read as they come, so a wrong type shows only on use.
        raise bad_request(f"can't parse the request: {error}") from error
    return await result if inspect.isawaitable(result) else result


def _arguments(function: Callable[..., Any], world: World, call: Call) -> Json:
    arguments: Json = {}
    for name, parameter in inspect.signature(function).parameters.items():
        kind: Any = parameter.annotation
        if name in ("world", "uploads"):
            arguments[name] = world if name == "world" else call.uploads
        elif is_dataclass(kind) and callable(kind):
            arguments[name] = kind(**_arguments(kind, world, call))
        elif name in call.uploads and kind == Upload | str:
            arguments[name] = call.uploads[name]
        elif name in call.parameters:
            arguments[name] = _converted(name, call.parameters[name], kind)
        elif parameter.default is parameter.empty:
            raise bad_request(_MISSING.get(name, f'parameter "{name}" is required'))
    return arguments


def _converted(name: str, value: Any, kind: Any) -> Any:
    if kind in (str, str | None, Upload | str):
        return str(value)
    if isinstance(value, str):
        # In a form, every value that is not a string comes as JSON.
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError:
        reason = "chat not found" if name == "chat_id" else f'can\'t parse field "{name}"'
        raise bad_request(reason) from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
