"""The merge conflict that two reviews on different days leave in a header. The later date stands."""

import re

DATE_LINE = r"""["']?last_reviewed["']?[ \t]*:.*\n"""
COMMON_ANCESTOR = rf"\|{{7}}.*\n(?:{DATE_LINE})?"  # git adds this part in its styles diff3 and zdiff3
CONFLICT = rf"(?m)^<{{7}}.*\n({DATE_LINE})(?:{COMMON_ANCESTOR})?={{7}}\r?\n({DATE_LINE})>{{7}}.*\n"
DATE = r"\d{4}-\d\d-\d\d"


def has_date_conflict(header: str) -> bool:
    return _find(header) is not None


def without_date_conflict(header: str, keep_line_numbers: bool = False) -> str:
    """Put the later date on the line where the conflict starts."""
    conflict = _find(header)
    if conflict is None:
        return header
    later = max(conflict.groups(), key=lambda line: re.findall(DATE, line)[:1])
    if keep_line_numbers:
        later += "\n" * (conflict[0].count("\n") - 1)
    return f"{header[: conflict.start()]}{later}{header[conflict.end() :]}"


def _find(header: str) -> re.Match[str] | None:
    return re.search(CONFLICT, header) if "<" in header else None
