"""Finding a program by its name, but never in the working folder, whose files may be a stranger's.

Windows looks there before PATH. So does any system whose PATH has an empty or a relative entry.
"""

import os
import sys

WINDOWS_ENDINGS = ".COM;.EXE;.BAT;.CMD"


def find_program(name: str) -> str | None:
    """Give the absolute path of the program on PATH. A name that is an absolute path stands for itself."""
    for folder in os.get_exec_path():
        for file_name in _file_names(name):
            path = os.path.join(folder.strip('"'), file_name)
            if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def _file_names(name: str) -> list[str]:
    if sys.platform != "win32":
        return [name]
    endings = (os.environ.get("PATHEXT") or WINDOWS_ENDINGS).lower().split(";")
    if os.path.splitext(name)[1].lower() in filter(None, endings):
        return [name]
    return [name + ending for ending in endings if ending]
