"""`forbid_import`: an import of a module that a glob matches, or of anything below it."""

import os
from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import Kind, Setting
from memobank.languages.patterns.code import Code, Hit, as_files
from memobank.languages.patterns.imports import IMPORT_SYNTAXES, imports_of
from memobank.languages.patterns.module_names import names_of
from memobank.languages.patterns.syntaxes import BY_NAME, is_written_in
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.glob_syntax import has_wildcard
from memobank.support.globs import Globs, compile_globs

MOST_EXAMPLE_FOLDERS = 8


class ForbidImport(NamedTuple):
    modules: dict[str, Globs]  # for each language, with `/` between the parts of a name
    bases: tuple[str, ...]  # a module's path may start at any of these
    example_folders: tuple[str, ...]  # where a relative import in an example may start

    def reads(self, path: str) -> bool:
        return any(is_written_in(path, language) for language in self.modules)

    def may_fire(self, code: Code) -> bool:
        return any(self._may_import(code, language) for language in self.modules)

    def hits(self, code: Code) -> list[Hit]:
        for language, forbidden in self.modules.items():
            if self._may_import(code, language):
                return self._hits_in(code, language, forbidden)
        return []

    def fires_on(self, example: str) -> bool:
        for language, forbidden in self.modules.items():
            for folder in self.example_folders:
                files = as_files(example, BY_NAME[language], f"{folder}/example")
                if any(self._hits_in(file, language, forbidden) for file in files):
                    return True
        return False

    def _hits_in(self, code: Code, language: str, forbidden: Globs) -> list[Hit]:
        hits = {}
        for number, hit, module in imports_of(code, BY_NAME[language]):
            if any(forbidden.matches(f"/{name}") for name in names_of(module, language, code, self.bases)):
                hits[number] = hit
        return sorted(hits.values(), key=lambda hit: hit.line)

    def _may_import(self, code: Code, language: str) -> bool:
        """A file names the last plain part of the module, unless its own path does."""
        if not is_written_in(code.path, language):
            return False
        for pattern in self.modules[language].includes:
            parts = [part for part in (*pattern.prefix.split("/"), *pattern.rest) if not has_wildcard(part)]
            word = parts[-1].removeprefix("node:").partition(".")[0]
            if word in code.text or word in code.path:
                return True
        return False


def _read(setting: Setting) -> ForbidImport:
    languages = [name for name in IMPORT_SYNTAXES if name not in ("c", "javascript")]  # others cover these
    if setting.language:
        languages = [setting.language.name]
        if setting.language.name not in IMPORT_SYNTAXES:
            raise MemobankError(f"we do not read the imports of {languages[0]}; use `forbid` instead")

    modules = {language: _module_globs(setting.texts(), language) for language in languages}
    if not all(globs.includes for globs in modules.values()):
        raise MemobankError("every glob excludes; add one such as `**` to exclude from")

    folders = []
    for pattern in setting.files.includes[:MOST_EXAMPLE_FOLDERS]:
        is_file = not pattern.rest and os.path.splitext(pattern.prefix)[1]
        folders.append(paths.parent(pattern.prefix) if is_file else pattern.prefix)
    return ForbidImport(modules, (setting.base, setting.slice_root), tuple(dict.fromkeys(folders)))


def _module_globs(written: list[str], language: str) -> Globs:
    globs = []
    for glob in written:
        glob = glob.replace(IMPORT_SYNTAXES[language].separator, "/").rstrip("/")
        if glob.endswith("/**"):
            glob = glob.removesuffix("/**")  # `import "src/db"` loads a file below that folder
        globs += [glob, f"{glob}/**"]
    return compile_globs("", globs)


KIND = Kind("files", _read, ForbidImport.fires_on, language="optional")
