"""Writing and removing the rule files that an export plan names."""

from memobank.authoring.files import line_end
from memobank.exports.plan import CHANGES, Step
from memobank.support.writing import RefusedError, Writer


def carry_out(writer: Writer, step: Step) -> Step:
    """Make one change. One that fails comes back as refused, so that the others can still be made."""
    if step.action not in CHANGES:
        return step

    try:
        if step.new:
            data = step.new.text.encode().replace(b"\n", line_end(step.old or b""))
            writer.write(step.path, data, replacing=step.old)
        else:
            writer.remove(step.path, holding=step.old)
    except RefusedError as error:
        return step._replace(action="refuse", reason=str(error).removeprefix(f"{writer.shown(step.path)}: "))
    except OSError as error:
        reason = f"it cannot be changed ({error.strerror}); check its folder, and export again"
        return step._replace(action="refuse", reason=reason)
    return step
