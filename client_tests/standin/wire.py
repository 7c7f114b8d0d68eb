"""The HTTP requests and responses that all the protocols share."""

import json
from http import HTTPStatus
from typing import NamedTuple


class Request(NamedTuple):
    """What a client sent. The path has no query."""

    path: str
    body: dict


class Response(NamedTuple):
    content_type: str
    text: str
    status: HTTPStatus = HTTPStatus.OK


def json_response(value, status=HTTPStatus.OK):
    return Response("application/json", json.dumps(value), status)


def event(value):
    """A server-sent event with no name."""
    return f"data: {json.dumps(value)}\n\n"


def named_event(name, **fields):
    """A server-sent event whose data repeats its name as `type`."""
    return f"event: {name}\n" + event({"type": name, **fields})


def stream(events):
    return Response("text/event-stream", "".join(events))
