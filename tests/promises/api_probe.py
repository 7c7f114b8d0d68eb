"""Prints the value of one Python expression as JSON. The installation under test runs this file.

The expression may use the names in `memobank.__all__`, `Path`, and `describe_api()`.
"""

import inspect
import json
import sys
import typing
from pathlib import Path
from types import UnionType

import memobank


def describe_api():
    described = {}
    for name in memobank.__all__:
        public = getattr(memobank, name)
        if typing.is_typeddict(public):
            described[name] = {"keys": describe_keys(public)}
        elif inspect.isclass(public):
            described[name] = describe_class(public)
        elif callable(public):
            described[name] = describe_function(public)
        else:
            described[name] = {}
    return described


def describe_class(public):
    methods = {}
    for name, method in inspect.getmembers(public, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            methods[name] = describe_function(method)
    return {"is_exception": issubclass(public, Exception), "methods": methods}


def describe_function(function):
    arguments = {}
    required = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name == "self":
            continue
        facts = {"by_name": parameter.kind != parameter.POSITIONAL_ONLY}
        if parameter.kind != parameter.KEYWORD_ONLY:
            facts["position"] = position
        if parameter.default is not parameter.empty:
            facts["default"] = repr(parameter.default)
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            required.append(parameter.name)
        arguments[parameter.name] = facts
    return {"arguments": arguments, "required": required}


def describe_keys(typed_dict, prefix=""):
    """Names a nested key as `findings[].state`, since the names of the inner types are not public."""
    keys = {}
    for key, hint in typing.get_type_hints(typed_dict).items():
        path = prefix + key
        keys[path] = {"type": type_name(hint)}
        if key in typed_dict.__required_keys__:
            keys[path]["always_there"] = True
        if typing.get_origin(hint) is typing.Literal:
            keys[path]["values"] = sorted(typing.get_args(hint))
        if typing.get_origin(hint) is list:
            (hint,) = typing.get_args(hint)
            path += "[]"
        if typing.is_typeddict(hint):
            keys |= describe_keys(hint, f"{path}.")
    return keys


def type_name(hint):
    origin = typing.get_origin(hint)
    inner = typing.get_args(hint)
    if typing.is_typeddict(hint):
        return "dict"
    if origin is typing.Literal:
        return type(inner[0]).__name__
    if origin in (typing.Union, UnionType):
        return " | ".join(sorted(map(type_name, inner)))
    if origin is list:
        return f"list[{type_name(inner[0])}]"
    return (origin or hint).__name__


def evaluate(expression):
    names = {name: getattr(memobank, name) for name in memobank.__all__}
    names |= {"Path": Path, "describe_api": describe_api}
    try:
        return eval(expression, names)
    except memobank.MemobankError as error:
        return {"raises": "MemobankError", "exit_code": error.exit_code, "message": str(error)}


if __name__ == "__main__":
    print(json.dumps(evaluate(sys.argv[1])))
