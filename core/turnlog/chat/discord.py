"""A channel that DiscordChatExporter has saved as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from turnlog.chat.messages import post_of
from turnlog.errors import InputError
from turnlog.registry.readers import Chat, ChatPost, hookimpl


@hookimpl
def turnlog_read_chat(text: str) -> Chat | None:
    if not text.lstrip().startswith(("{", "[{")):
        return None
    try:
        export = json.loads(text)
        return Chat("DiscordChatExporter's JSON", [post for each in export["messages"] for post in _posts(each)])
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise InputError("it is JSON, but not a channel's messages as DiscordChatExporter saves them") from None


def _posts(message: Any) -> Iterator[ChatPost]:
    poster, time = str(message["author"].get("nickname") or message["author"]["name"]), str(message["timestamp"])
    if message.get("content"):
        yield post_of(poster, time, message["content"].splitlines())
    for embed in message.get("embeds") or ():
        fields = (each[key] for each in embed.get("fields") or () for key in ("name", "value"))
        parts = (embed.get("title"), embed.get("description"), *fields, (embed.get("footer") or {}).get("text"))
        yield post_of(poster, time, "\n".join(filter(None, parts)).splitlines())
