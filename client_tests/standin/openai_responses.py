"""OpenAI's Responses protocol."""

import json

from client_tests.standin.script import INPUT_TOKENS, OUTPUT_TOKENS
from client_tests.standin.wire import json_response, named_event, stream

PATH_ENDINGS = ("/responses",)
USAGE = {
    "input_tokens": INPUT_TOKENS,
    "output_tokens": OUTPUT_TOKENS,
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 0},
}


def respond(request, turn):
    items = output_items(turn)
    started = {
        "id": f"resp_{turn.number}",
        "object": "response",
        "created_at": 1,
        "model": request.body.get("model"),
        "status": "in_progress",
        "output": [],
    }
    completed = started | {"status": "completed", "output": items, "usage": USAGE}
    if not request.body.get("stream"):
        return json_response(completed)

    events = [named_event("response.created", response=started)]
    for index, item in enumerate(items):
        events.append(named_event("response.output_item.done", output_index=index, item=item))
    events.append(named_event("response.completed", response=completed))
    return stream(events)


def output_items(turn):
    if not turn.calls:
        return [message_item(turn)]
    items = []
    for index, call in enumerate(turn.calls):
        items.append(call_item(call, f"{turn.number}_{index}"))
    return items


def message_item(turn):
    return {
        "id": f"msg_{turn.number}",
        "status": "completed",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": turn.text, "annotations": []}],
    }


def call_item(call, suffix):
    item = {"id": f"item_{suffix}", "status": "completed", "call_id": f"call_{suffix}", "name": call.name}
    if isinstance(call.arguments, str):
        item.update(type="custom_tool_call", input=call.arguments)
    else:
        item.update(type="function_call", arguments=json.dumps(call.arguments))
    if call.namespace:
        item["namespace"] = call.namespace
    return item
