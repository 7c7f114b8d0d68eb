"""OpenAI's Chat Completions protocol."""

import json

from client_tests.standin.script import INPUT_TOKENS, OUTPUT_TOKENS
from client_tests.standin.wire import event, json_response, stream

PATH_ENDINGS = ("/chat/completions",)
END_OF_STREAM = "data: [DONE]\n\n"
USAGE = {
    "prompt_tokens": INPUT_TOKENS,
    "completion_tokens": OUTPUT_TOKENS,
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}


def respond(request, turn):
    message = assistant_message(turn)
    finish_reason = "tool_calls" if turn.calls else "stop"
    header = {"id": f"chat_{turn.number}", "created": 1, "model": request.body.get("model")}
    if not request.body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        return json_response(header | {"object": "chat.completion", "choices": [choice], "usage": USAGE})

    chunk = header | {"object": "chat.completion.chunk"}
    content = {"index": 0, "delta": message, "finish_reason": None}
    ending = {"index": 0, "delta": {}, "finish_reason": finish_reason}
    first = event(chunk | {"choices": [content]})
    last = event(chunk | {"choices": [ending], "usage": USAGE})
    return stream([first, last, END_OF_STREAM])


def assistant_message(turn):
    if not turn.calls:
        return {"role": "assistant", "content": turn.text}
    tool_calls = []
    for index, call in enumerate(turn.calls):
        call_id = f"call_{turn.number}_{index}"
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        tool_calls.append({"index": index, "id": call_id, "type": "function", "function": function})
    return {"role": "assistant", "tool_calls": tool_calls}
