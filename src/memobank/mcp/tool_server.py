"""What our MCP servers share: strict arguments, errors that reach the model, and one shape of reply."""

import functools
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import anyio
from mcp.server import MCPServer
from mcp.server.lowlevel import Server
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import ValidationError

from memobank import __version__
from memobank.base import paths
from memobank.base.errors import MemobankError, suggest
from memobank.base.text import compact_json, one_line

ToolFunction = TypeVar("ToolFunction", bound=Callable[..., Mapping[str, Any]])
Parameters = Mapping[str, inspect.Parameter]
JsonSchema = dict[str, Any]
Choices = Mapping[str, Sequence[str]]  # by the name of an argument

# Without this, Claude Code may hide a tool until the model searches for it.
ALWAYS_LOAD = {"anthropic/alwaysLoad": True}
ARGUMENTS_ADDED_BY_CLIENTS = ("wait_for_previous",)  # Gemini adds this to every tool, and passes it on
CLIENT_THAT_SHOWS_BOTH = "codex-mcp-client"  # it gives the model a reply's text and its data
NEEDLESS_SCHEMA_KEYS = ("title", "anyOf")

Incoming = SessionMessage | Exception


class ToolServer(MCPServer[Any]):
    """An MCP server whose tools are plain functions that return JSON data or raise `MemobankError`."""

    def __init__(
        self,
        name: str,
        instructions: str,
        log_level: Any = "WARNING",
        descriptions: Mapping[str, str] | None = None,
    ) -> None:
        """`descriptions` replace the docstrings of tools, by their names."""
        super().__init__(name, instructions=instructions, version=__version__, log_level=log_level)
        self._parameters: dict[str, Parameters] = {}  # by the name under which a tool is listed
        self._aliases: dict[str, str] = {}
        self._choices: dict[str, Choices] = {}
        self._descriptions = descriptions or {}

    def offer(
        self,
        name: str,
        annotations: ToolAnnotations,
        *,
        alias: str = "",
        always_load: bool = False,
        choices: Choices | None = None,
    ) -> Callable[[ToolFunction], ToolFunction]:
        """Make a decorator that registers a function as a tool.

        The function's docstring is what the model reads. `alias` is a second name, which is not listed.
        `choices` become enums in the schema. The function still checks them, since its errors say more.
        """

        def register(function: ToolFunction) -> ToolFunction:
            docstring = self._descriptions.get(name) or function.__doc__ or ""
            self.add_tool(
                _returning_results(function),
                name=name,
                description=" ".join(docstring.split()),
                annotations=annotations,
                meta=ALWAYS_LOAD if always_load else None,
                structured_output=False,
            )
            self._parameters[name] = inspect.signature(function).parameters
            self._choices[name] = choices or {}
            if alias:
                self._aliases[alias] = name
            return function

        return register

    async def run_stdio_async(self) -> None:
        await _serve_on_stdio(self._lowlevel_server)

    async def list_tools(self) -> list[Tool]:
        """List the tools with short schemas, since a model reads them in every conversation."""
        tools = []
        for tool in await super().list_tools():
            schema = _shorten_schema(tool.input_schema)
            for argument, values in self._choices[tool.name].items():
                schema["properties"][argument]["enum"] = list(values)
            tools.append(tool.model_copy(update={"input_schema": schema}))
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Call a tool. A wrong name or argument gives an error result that says what is right."""
        listed_name = self._aliases.get(name, name)
        if listed_name not in self._parameters:
            return _failure(f"unknown tool {name!r}; {suggest(name, self._parameters)}")
        parameters = self._parameters[listed_name]
        arguments = {key: value for key, value in arguments.items() if key not in ARGUMENTS_ADDED_BY_CLIENTS}

        # The SDK ignores an unknown argument, so a misspelled filter would give a wrong answer.
        complaints = []
        for key in arguments:
            if key not in parameters:
                complaints.append(f"unknown argument {key!r}; {suggest(key, parameters)}")
        if complaints:
            return _failure(" ".join(complaints))

        try:
            result = await super().call_tool(listed_name, _repair_arguments(arguments, parameters), context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            return _failure(f"bad arguments for {name}: {_describe(error.__cause__)}")

        if isinstance(result, CallToolResult) and _client_name(context) == CLIENT_THAT_SHOWS_BOTH:
            return result.model_copy(update={"structured_content": None})
        return result


def _client_name(context: Context[Any, Any] | None) -> str:
    client = context.session.client_params if context else None
    return client.client_info.name if client else ""


def _returning_results(function: Callable[..., Mapping[str, Any]]) -> Callable[..., CallToolResult]:
    """Wrap a tool's function, so that its reply and its errors become MCP results."""

    @functools.wraps(function)  # the SDK builds the schema from the signature
    def answer(**arguments: Any) -> CallToolResult:
        try:
            return _success(function(**arguments))
        except MemobankError as error:
            return _failure(str(error))
        except OSError as error:
            file = error.filename or "a file"
            return _failure(f"{file}: {error.strerror}; check it and its permissions")

    return answer


def _shorten_schema(schema: JsonSchema) -> JsonSchema:
    properties = {}
    for name, field in schema["properties"].items():
        properties[name] = _shorten_field(field)
    return _shorten_field(schema) | {"properties": properties}


def _shorten_field(field: JsonSchema) -> JsonSchema:
    """Drop the title and an empty default, and write "this type or null" as just this type."""
    if "anyOf" in field:
        field = field["anyOf"][0] | field
    short = {}
    for key, value in field.items():
        if value and key not in NEEDLESS_SCHEMA_KEYS:
            short[key] = value
    return short


def _repair_arguments(arguments: Mapping[str, Any], parameters: Parameters) -> dict[str, Any]:
    """Accept what models often send: null for "not given", one item for a list, and a number for an id."""
    repaired = {}
    for key, value in arguments.items():
        if value is None:
            continue
        annotation = parameters[key].annotation
        if annotation is str and type(value) is int:
            value = str(value)
        elif _is_list_type(annotation) and _is_one_item(value):
            value = [value]
        repaired[key] = value
    return repaired


def _is_list_type(annotation: object) -> bool:
    written = str(annotation)
    return "list[" in written or "Sequence[" in written


def _is_one_item(value: object) -> bool:
    """Text that starts with a bracket is a list in JSON, which the SDK reads by itself."""
    return isinstance(value, str) and not value.startswith("[")


def _describe(error: ValidationError) -> str:
    problems = []
    for problem in error.errors():
        argument = ".".join(str(step) for step in problem["loc"])
        problems.append(f"{argument}: {problem['msg']}")
    return "; ".join(problems)


def _success(reply: Mapping[str, Any]) -> CallToolResult:
    """Send a reply both as text and as data: most clients read only one of them."""
    text = compact_json(reply)
    printable = paths.printable(text)
    if printable != text:
        reply = json.loads(printable)
    return CallToolResult(content=[TextContent(type="text", text=printable)], structured_content=reply)


def _failure(message: str) -> CallToolResult:
    text = one_line(paths.printable(message))
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=True)


async def _serve_on_stdio(server: Server[Any]) -> None:
    """Serve a client that may change its protocol.

    It opens with `server/discover`. If we start too slowly to answer, it falls back to `initialize`, which
    the SDK refuses on a connection that has seen the newer protocol. So that request opens a new connection.
    """
    async with stdio_server() as (from_client, to_client), to_client:
        fallback = await _serve_connection(server, from_client, to_client, opening=None)
        if fallback:
            await _serve_connection(server, from_client, to_client, opening=fallback)


async def _serve_connection(
    server: Server[Any], from_client: Any, to_client: Any, opening: Incoming | None
) -> Incoming | None:
    """Serve until the client leaves or falls back. In the second case, give its `initialize`."""
    to_server, server_input = anyio.create_memory_object_stream[Incoming]()
    server_output = to_client.clone()  # the server closes it when its connection ends
    fallback = None
    async with anyio.create_task_group() as tasks, to_server:
        tasks.start_soon(server.run, server_input, server_output, server.create_initialization_options())
        if opening:
            await to_server.send(opening)

        has_discovered = False
        async for message in from_client:
            method = getattr(getattr(message, "message", None), "method", "")
            if method == "initialize" and has_discovered and not opening:
                fallback = message
                break
            has_discovered = has_discovered or method == "server/discover"
            await to_server.send(message)
    return fallback
