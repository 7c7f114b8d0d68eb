"""The fixtures of every scenario. A test module is one scenario, and is run once for each client."""

import pytest

from client_tests.isolation import require_sandbox
from client_tests.project import ScratchProject
from client_tests.recipes import RECIPES
from client_tests.recording import RECORDED_SCENARIOS, recording_file
from client_tests.scenario import Scenario


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="write the hook's payloads to tests/payloads")


@pytest.fixture(scope="session", autouse=True)
def sandbox():
    return require_sandbox()


@pytest.fixture(scope="module")
def scenario_name(request):
    return request.path.stem.removeprefix("test_")


@pytest.fixture(scope="module", params=RECIPES, ids=lambda recipe: recipe.name)
def client(request, sandbox, scenario_name):
    """A client's recipe, for a new scratch project."""
    recipe = request.param
    return recipe(ScratchProject(sandbox, f"{recipe.name}-{scenario_name}"))


@pytest.fixture(scope="module")
def project(client):
    return client.project


@pytest.fixture(scope="module")
def scenario(request, client, scenario_name):
    recording = None
    if request.config.getoption("--record") and scenario_name in RECORDED_SCENARIOS:
        recording = recording_file(client.name, scenario_name)
    return Scenario(client, recording)
