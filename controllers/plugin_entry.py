"""Compiling a plug-in's `act`: afresh after any edit, and with numba's complaints cut short."""

import functools
import linecache
import re
from collections.abc import Callable
from typing import Any

from controllers.digests import code_digest
from controllers.snapshots import snapshot, uncopiable_code
from numerics.compiled import Entry
from storage.errors import InputError

_MATHS = "evogait.maths"
_ADVICE = {  # by what numba's message holds; the first that matches is given
    r"Untyped global name.*class 'function'": f"Mark a helper with @{_MATHS}.compiled",
    r"Untyped global name|Unknown attribute": "act can read only its arguments and numbers",
    r"NRT required|Only accept returning of array": (
        "act cannot make arrays or lists; keep what it needs in `memory`"
    ),
    r"from none to|none to (bool|Mask)": "End act with `return True`",
    r"(bool|not_|truth)\((Mask|Lanes)Type": (
        f"Lanes may differ, so write `where` from {_MATHS} for `if`, and & and | for `and` and `or`"
    ),
    r"LanesType|MaskType": f"In lanes, use + - * / %, abs and the functions of {_MATHS}",
}


class _PluginEntry(Entry):
    def _compile(self, signature: Any) -> Any:
        """Compile as `Entry` does, but turn any failure into a short `InputError` with its line."""
        try:
            return super()._compile(signature)
        except Exception as error:  # numba's own have no one base
            raise _explained(error, self.python, self._what) from None


def plugin_entry(act: Callable[..., Any], what: str) -> Entry:
    """The entry for this function, as it and all that it reads are now."""
    return _entry(act, what, code_digest(act), uncopiable_code(act))


@functools.cache
def _entry(act: Callable[..., Any], what: str, digest: str, uncopied: tuple[Any, ...]) -> Entry:
    """The entry for one version of `act`. Code that cannot be copied counts by its identity."""
    entry = _PluginEntry(snapshot(act, digest), what, ["controllers"])
    entry.cached = not uncopied  # the digest may miss an edit to such code
    return entry


def _explained(error: Exception, act: Callable[..., Any], what: str) -> InputError:
    """The line at fault, numba's innermost reason, and the usual cure."""
    said = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    file, line = act.__code__.co_filename, act.__code__.co_firstlineno
    name = re.escape(file.replace("\\", "/").rpartition("/")[2])
    if place := re.search(rf'{name}(?:", line | \()(\d+)', said):
        line = int(place[1])
    innermost = re.split(r"Failed in nopython mode pipeline.*\n", said)[-1]
    call = re.search(r">>> (.*)", innermost)
    reason = f"there is no {call[1]}" if call else innermost.strip().partition("\n")[0]
    advice = next((f" {cure}." for sign, cure in _ADVICE.items() if re.search(sign, said)), "")
    reason = re.sub(r"LanesType\d+", "lanes", re.sub(r"MaskType\d+", "a test of lanes", reason))
    source = linecache.getline(file, line).strip()
    problem = f"numba cannot compile {what} at `{source}`: {reason[:160].rstrip('.')}.{advice}"
    return InputError(problem.removesuffix("."), file=file, line=line)
