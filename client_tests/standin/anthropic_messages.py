"""Anthropic's Messages protocol."""

import json

from client_tests.standin.script import INPUT_TOKENS, OUTPUT_TOKENS
from client_tests.standin.wire import json_response, named_event, stream

PATH_ENDINGS = ("/messages",)
USAGE = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}


def respond(request, turn):
    blocks = content_blocks(turn)
    stop_reason = "tool_use" if turn.calls else "end_turn"
    message = {
        "id": f"msg_{turn.number}",
        "type": "message",
        "role": "assistant",
        "model": request.body.get("model"),
        "usage": USAGE,
        "content": [],
    }
    if not request.body.get("stream"):
        return json_response(message | {"content": blocks, "stop_reason": stop_reason})

    events = [named_event("message_start", message=message)]
    for index, block in enumerate(blocks):
        events += block_events(index, block)
    events.append(named_event("message_delta", delta={"stop_reason": stop_reason}, usage=USAGE))
    events.append(named_event("message_stop"))
    return stream(events)


def content_blocks(turn):
    if not turn.calls:
        return [{"type": "text", "text": turn.text}]
    blocks = []
    for index, call in enumerate(turn.calls):
        call_id = f"toolu_{turn.number}_{index}"
        blocks.append({"type": "tool_use", "id": call_id, "name": call.name, "input": call.arguments})
    return blocks


def block_events(index, block):
    """The events that open an empty block, fill it and close it."""
    if block["type"] == "tool_use":
        empty = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty = block | {"text": ""}
        delta = {"type": "text_delta", "text": block["text"]}
    return [
        named_event("content_block_start", index=index, content_block=empty),
        named_event("content_block_delta", index=index, delta=delta),
        named_event("content_block_stop", index=index),
    ]
