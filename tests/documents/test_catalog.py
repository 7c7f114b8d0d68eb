"""What the catalog says about a document describes one version of it, even while the file is edited."""

import sqlite3
from contextlib import closing

import pytest

from memobank import MemobankError
from memobank.base.cache import CREATE_TABLE, VERSIONS_KEPT, Cache
from memobank.documents.catalog import load_catalog
from memobank.documents.files import DocumentFiles, Listing
from memobank.documents.registry import Registry
from memobank.documents.tables import OF_DISK, OF_GIT


class Files:
    """A folder of specs in a dictionary, with a cache in memory."""

    def __init__(self, root, cache):
        self.island = Registry(root, {"slices": [{"name": "top", "root": "."}]})
        self.cache = cache
        self.texts = {}
        self.lacking = False

    def write(self, name, text):
        self.texts[self.island.path(f"docs/specs/{name}.md")] = text

    def read(self, path):
        if self.lacking:
            raise FileNotFoundError(2, "not here")
        return self.texts[path].encode()

    def catalog(self, in_git=False):
        listing = Listing(stamps=dict(self.texts), links={}, refused={})
        files = DocumentFiles(self.island, self.cache, listing, self.read, in_git)
        return load_catalog(
            lambda imported: files, self.cache, lambda path, catalog: [], OF_GIT if in_git else OF_DISK
        )


@pytest.fixture
def files(home):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(CREATE_TABLE)
        files = Files(home.as_posix(), Cache(db, {}))
        files.write("pay", "## Old\n`old.py`")
        yield files


def drop_old_version_from_cache(files):
    """Read other versions of the file, as the git hook does for each one that is staged."""
    for number in range(VERSIONS_KEPT):
        files.write("pay", f"## Staged {number}")
        files.catalog(in_git=True)


def test_raw_gives_the_bytes_of_the_document(files):
    catalog = files.catalog()
    assert catalog.raw(catalog.find("pay")) == b"## Old\n`old.py`"


def test_raw_gives_nothing_after_an_edit(files):
    catalog = files.catalog()
    files.write("pay", "## New")
    assert catalog.raw(catalog.find("pay")) is None


def test_what_is_parsed_after_an_edit_describes_the_old_bytes(files):
    catalog = files.catalog()
    document = catalog.find("pay")
    files.write("pay", "## New\n`new.py`")

    assert catalog.content(document).body == "## Old\n`old.py`"
    assert catalog.outline(document).sections[0].name == "Old"
    assert catalog.citations(document)[0].text == "old.py"


def test_a_version_that_left_the_cache_is_read_again(files):
    files.catalog()
    drop_old_version_from_cache(files)
    files.write("pay", "## Old\n`old.py`")

    catalog = files.catalog()
    assert catalog.content(catalog.find("pay")).body == "## Old\n`old.py`"


@pytest.mark.parametrize("view", ["content", "outline", "citations"])
def test_a_version_that_left_both_the_cache_and_the_file_is_an_error(files, view):
    catalog = files.catalog()
    drop_old_version_from_cache(files)

    with pytest.raises(MemobankError, match="changed while it was being read"):
        getattr(catalog, view)(catalog.find("pay"))


def test_files_with_the_same_bytes_are_different_documents(files):
    files.write("copy", "## Old\n`old.py`")
    assert list(files.catalog().ids) == ["copy", "pay"]


def test_a_file_that_could_not_be_read_is_tried_again(files):
    files.lacking = True
    assert files.catalog(in_git=True).faults

    files.lacking = False
    assert list(files.catalog(in_git=True).ids) == ["pay"]


def test_a_file_that_still_cannot_be_read_is_not_a_change(files):
    files.lacking = True
    assert files.catalog().revision == files.catalog().revision


def test_the_order_of_edits_does_not_show(files):
    files.catalog()
    files.write("a", "Added later.")
    assert [document.id for document in files.catalog()] == ["a", "pay"]


def test_a_changed_id_is_forgotten(files):
    files.catalog()
    files.write("pay", "---\nid: billing\n---\n")
    assert list(files.catalog().ids) == ["billing"]
