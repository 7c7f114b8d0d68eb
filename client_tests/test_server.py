"""The client connects to the spec server, and passes its tools and its replies on to the model."""

import pytest

from client_tests.json_values import objects_in

FEWEST_TOOLS = 8
SCHEMA_KEYS = ("input_schema", "parameters", "parametersJsonSchema")


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    scenario.install()
    steps = {
        "wait": client.wait_for_servers(),
        "call": client.compose_context("src/mcp/a.py"),
    }
    if client.program == "gemini":
        steps["call that waits"] = client.compose_context("src/pair/a.py", wait_for_previous=True)
    if client.program == "codex":
        steps["list"] = client.list_our_tools()
    return scenario.play(steps)


@pytest.fixture
def tools(project):
    listed = project.spy.listed_tools()
    assert listed, "the server never listed its tools"
    return listed


def schemas_in(request):
    """The JSON Schema of each tool in a request, by the client's name for the tool."""
    schemas = {}
    for part in objects_in(request):
        for key in SCHEMA_KEYS:
            if key in part and "name" in part:
                schemas[part["name"]] = part[key]
    return schemas


def test_the_client_connects_and_lists_the_tools(project):
    assert len(project.spy.listed_tools()) >= FEWEST_TOOLS


def test_the_skill_is_discovered(transcript):
    assert transcript.shows_the_skill()


def test_every_tool_is_offered_to_the_model(transcript, tools):
    missing = [tool["name"] for tool in tools if tool["name"] not in transcript.last_context]
    assert missing == []


def test_the_schemas_are_unaltered(transcript, tools):
    pairs = []
    for name, offered in schemas_in(transcript.requests[-1]).items():
        for tool in tools:
            if name.endswith(tool["name"]):
                pairs.append((tool["inputSchema"], offered))

    if not pairs:  # Codex turns the schemas into TypeScript
        assert "paths?: Array<string>" in transcript.last_context
    for ours, offered in pairs:
        assert ours["properties"].items() <= offered["properties"].items()
        assert ours.get("required", []) == offered.get("required", [])


def test_a_tool_call_works(transcript):
    assert transcript.copies_added("call", "RULE-mcp") > 0


def test_a_reply_arrives_once(transcript):
    assert transcript.copies_added("call", "RULE-mcp") == 1


def test_a_call_with_wait_for_previous_works(transcript, client):
    if client.program != "gemini":
        pytest.skip("only Gemini adds this argument to every tool's schema")
    assert transcript.copies_added("call that waits", "RULE-pair") > 0
