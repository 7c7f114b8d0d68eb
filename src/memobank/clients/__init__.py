"""The agent clients that memobank works with.

Each file here, except `base.py`, is one client: `claude_code.py` is the client `claude-code`.
To add a client, add a file that defines `CLIENT`. No list needs an edit.
"""

from importlib import import_module

from memobank.base.package import module_names
from memobank.clients.base import Client, Hooks


def client_names() -> list[str]:
    """List the clients without importing them."""
    names = []
    for module in module_names(__name__):
        if module != "base":
            names.append(module.replace("_", "-"))
    return names


def load_client(name: str) -> Client:
    module = name.replace("-", "_")
    client: Client = import_module(f"{__name__}.{module}").CLIENT
    return client


def all_clients() -> dict[str, Client]:
    return {name: load_client(name) for name in client_names()}


def hooks_by_client() -> dict[str, Hooks]:
    """The hooks of each client that can run our agent hook."""
    found = {}
    for name, client in all_clients().items():
        if client.hooks:
            found[name] = client.hooks
    return found
