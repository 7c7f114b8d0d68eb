import pytest
from memory_support import CODE
from support import Project, remembering


@pytest.fixture
def project(make):
    return make({"src/db.py": CODE, "src/web.py": ""}, name="shop")


@pytest.fixture
def mcp(project):
    with remembering(project) as session:
        yield session


@pytest.fixture
def store(mcp, home):
    """The personal store, made by a message so that it has no entry."""
    mcp("msg_send", to="nobody", text="Hello")
    return Project(home / "memory/personal")
