"""Gemini's generateContent protocol."""

from client_tests.standin.script import INPUT_TOKENS, OUTPUT_TOKENS
from client_tests.standin.wire import event, json_response, stream

STREAMING_ENDING = ":streamGenerateContent"
PATH_ENDINGS = (":generateContent", STREAMING_ENDING)
USAGE = {
    "promptTokenCount": INPUT_TOKENS,
    "candidatesTokenCount": OUTPUT_TOKENS,
    "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
}


def respond(request, turn):
    content = {"role": "model", "parts": content_parts(turn)}
    candidate = {"index": 0, "content": content, "finishReason": "STOP"}
    reply = {"candidates": [candidate], "usageMetadata": USAGE}
    if request.path.endswith(STREAMING_ENDING):
        return stream([event(reply)])
    return json_response(reply)


def content_parts(turn):
    if not turn.calls:
        return [{"text": turn.text}]
    parts = []
    for call in turn.calls:
        parts.append({"functionCall": {"name": call.name, "args": call.arguments}})
    return parts
