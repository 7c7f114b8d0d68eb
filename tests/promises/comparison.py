"""What a later release may change in a recorded result, and what it may not.

It may add keys and rows, reword text for people, and measure differently. All else must stay.
"""

import re
from dataclasses import dataclass

# Stands in a recording for a new id, a time, a version or wording: any text will do.
VARIES = "<varies>"

# The values of these keys keep only their type.
WORDING = {
    *("description", "error", "fix", "hint", "message", "notes", "notice", "reason", "snippet", "warnings"),
    *("additionalContext", "additional_context", "permissionDecisionReason"),
    *("not_run", "shortDescription", "fullDescription", "help", "next"),
}
MEASUREMENTS = {
    *("tokens", "used_tokens", "corpus_tokens", "median_tokens", "median_grep_tokens", "median_whole_tokens"),
    *("score", "mrr", "hit_at_1", "median_ms"),
}
DEPENDS_ON_TODAY = {"confidence", "old"}
FREE_KEYS = WORDING | MEASUREMENTS | DEPENDS_ON_TODAY


@dataclass(frozen=True)
class Comparison:
    """`closed` names the lists that may not gain rows, such as the results of a filter."""

    closed: tuple[str, ...] = ()
    any_order: bool = False

    def differences(self, old, new, where="result"):
        """One sentence for each way in which `new` breaks a program that was written against `old`."""
        if json_type(old) != json_type(new):
            return [f"{where}: {old!r} became {new!r}"]
        if isinstance(old, dict):
            return self._in_keys(old, new, where)
        if isinstance(old, list):
            return self._in_rows(old, new, where)
        if is_same_value(old, new):
            return []
        return [f"{where}: {old!r} became {new!r}"]

    def _in_keys(self, old, new, where):
        found = []
        for key, value in old.items():
            place = f"{where}.{key}"
            if key not in new:
                found.append(f"{place} is gone")
            elif key == "required":
                found += newly_required(value, new[key], place)
            elif is_free(key, where):
                found += shape_differences(value, new[key], place)
            else:
                found += self.differences(value, new[key], place)
        return found

    def _in_rows(self, old, new, where):
        key = where.rpartition(".")[2]
        if key in self.closed and len(new) > len(old):
            return [f"{where} may not gain rows: {old!r} became {new!r}"]
        found = []
        unused = list(range(len(new)))
        positions = []
        for number, row in enumerate(old):
            place = f"{where}[{number}]"
            if not unused:
                found.append(f"{place} is gone: {row!r}")
                continue
            candidates = {position: self.differences(row, new[position], place) for position in unused}
            closest = min(unused, key=lambda position: len(candidates[position]))
            found += candidates[closest]
            if not candidates[closest]:
                unused.remove(closest)
                positions.append(closest)
        if positions != sorted(positions) and not self.any_order:
            found.append(f"{where}: the rows changed their order, to {positions}")
        return found


def is_free(key, where):
    if ".frontmatter" in where:  # a header holds the user's own words
        return False
    if where.endswith((".keys", ".arguments")):  # here `message` is a name that is being described
        return False
    return key in FREE_KEYS


def without_wording(value, also=(), where="result", is_wording=False):
    """What a recording keeps of a result. Of text for people, that is only its shape.

    `also` names keys that hold such text in this result, and data in others.
    """
    if isinstance(value, dict):
        kept = {}
        for key, inner in value.items():
            starts_wording = key in also or (key in WORDING and is_free(key, where))
            kept[key] = without_wording(inner, also, f"{where}.{key}", is_wording or starts_wording)
        return kept
    if isinstance(value, list):
        rows = value[:1] if is_wording else value
        return [without_wording(row, also, f"{where}[]", is_wording) for row in rows]
    return VARIES if is_wording and isinstance(value, str) else value


def newly_required(old, new, where):
    """An argument may become optional, but an old caller cannot give a new one."""
    return [f"{where}: {name!r} is now required" for name in new if name not in old]


def shape_differences(old, new, where):
    if json_type(old) != json_type(new):
        return [f"{where}: {old!r} became {new!r}"]
    found = []
    if isinstance(old, dict):
        for key, value in old.items():
            found += shape_differences(value, new.get(key), f"{where}.{key}")
    elif isinstance(old, list) and old:
        if not new:
            return [f"{where}: {old!r} became empty"]
        found += shape_differences(old[0], new[0], f"{where}[0]")
    return found


def is_same_value(old, new):
    if not isinstance(old, str):
        return old == new
    # Git writes the UTC of a commit's date as `+00:00` or as `Z`, depending on its version.
    old = old.replace("+00:00", "Z")
    new = new.replace("+00:00", "Z")
    pattern = ".+".join(re.escape(part) for part in old.split(VARIES))
    return re.fullmatch(pattern, new, re.DOTALL) is not None


def json_type(value):
    """JSON has one type of number."""
    return float if type(value) is int else type(value)
