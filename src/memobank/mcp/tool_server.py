"""What our MCP servers share: strict arguments, errors that reach the model, and one shape of reply."""

import functools
import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import ValidationError

from memobank import __version__
from memobank.support import paths
from memobank.support.errors import MemobankError, suggest
from memobank.support.text import compact_json

ToolFunction = TypeVar("ToolFunction", bound=Callable[..., Mapping[str, Any]])


class ToolServer(MCPServer[Any]):
    def __init__(self, name: str, instructions: str, log_level: Any = "WARNING") -> None:
        super().__init__(name, instructions=instructions, version=__version__, log_level=log_level)
        self._listed_as: dict[str, str] = {}
        self._parameters: dict[str, Mapping[str, inspect.Parameter]] = {}

    def offer(
        self, name: str, annotations: ToolAnnotations, *, alias: str = "", always_load: bool = False
    ) -> Callable[[ToolFunction], ToolFunction]:
        """Registers a tool. Its docstring is what the model reads; `alias` answers without being listed."""

        def register(function: ToolFunction) -> ToolFunction:
            @functools.wraps(function)
            def answer(**arguments: Any) -> CallToolResult:
                try:
                    return _success(function(**arguments))
                except MemobankError as error:
                    return _failure(str(error))
                except OSError as error:
                    return _failure(
                        f"{error.filename or 'a file'}: {error.strerror}; check it and its permissions"
                    )

            self.add_tool(
                answer,
                name=name,
                description=" ".join((function.__doc__ or "").split()),
                annotations=annotations,
                meta={"anthropic/alwaysLoad": True} if always_load else None,
                structured_output=False,
            )
            self._listed_as |= {name: name, alias or name: name}
            self._parameters[name] = inspect.signature(function).parameters
            return function

        return register

    async def list_tools(self) -> list[Tool]:
        """Without what a model does not need, since it reads this in every conversation."""
        return [
            tool.model_copy(update={"input_schema": _lean(tool.input_schema)})
            for tool in await super().list_tools()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if name not in self._listed_as:
            return _failure(f"unknown tool {name!r}; {suggest(name, self._parameters)}")
        parameters = self._parameters[self._listed_as[name]]
        # The SDK ignores an unknown argument, which would turn a misspelt filter into a wrong answer.
        if unknown := [
            f"unknown argument {key!r}; {suggest(key, parameters)}"
            for key in arguments
            if key not in parameters
        ]:
            return _failure(" ".join(unknown))
        given = {
            key: _as_meant(value, parameters[key]) for key, value in arguments.items() if value is not None
        }
        try:
            return await super().call_tool(self._listed_as[name], given, context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            faults = (
                f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.__cause__.errors()
            )
            return _failure(f"bad arguments for {name}: {'; '.join(faults)}")


def _lean(schema: dict[str, Any]) -> dict[str, Any]:
    def plain(field: dict[str, Any]) -> dict[str, Any]:
        keys = field.get("anyOf", [{}])[0] | field
        return {key: value for key, value in keys.items() if key not in ("title", "anyOf") and value}

    return plain(schema) | {
        "properties": {name: plain(field) for name, field in schema["properties"].items()}
    }


def _as_meant(value: Any, parameter: inspect.Parameter) -> Any:
    """Models send one item for a list, and a number for an id."""
    annotation = str(parameter.annotation)
    if isinstance(value, str) and ("list[" in annotation or "Sequence[" in annotation) and value[:1] != "[":
        return [value]
    return str(value) if parameter.annotation is str and type(value) is int else value


def _success(reply: Mapping[str, Any]) -> CallToolResult:
    text = compact_json(reply)
    if (clean := paths.printable(text)) != text:
        reply = json.loads(clean)
    return CallToolResult(content=[TextContent(type="text", text=clean)], structured_content=reply)


def _failure(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=paths.printable(message))], is_error=True)
