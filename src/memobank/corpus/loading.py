"""Making a catalog: listing the files and reading them, until all that they import is listed too."""

from collections.abc import Callable

from memobank.corpus.catalog import Catalog, FormerPaths
from memobank.corpus.files import CorpusFiles
from memobank.corpus.tables import imported_last_time, load_tables
from memobank.model.document import MOST_IMPORT_HOPS
from memobank.support.cache import Cache

# Lists the corpus, with these imported pages.
ListFiles = Callable[[tuple[str, ...]], CorpusFiles]


def load_catalog(list_files: ListFiles, cache: Cache, former_paths: FormerPaths, *, in_git: bool) -> Catalog:
    """Bring the cached catalog up to date.

    The cache holds one catalog of the disk and one of git. Once that is loaded again, do not use the old one.
    """
    files = list_files(imported_last_time(cache, in_git))
    catalog_tables = load_tables(files)
    # A page shows what it imports only once it has been read.
    for _ in range(MOST_IMPORT_HOPS + 1):
        if catalog_tables.imported == files.listing.imported:
            break
        files = list_files(catalog_tables.imported)
        catalog_tables = load_tables(files)
    return Catalog(files, catalog_tables, former_paths)
