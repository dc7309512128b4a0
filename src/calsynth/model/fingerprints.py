"""A digest of a user's function and of what it reads, so that a ledger is not resumed under a changed rule.

The rest of the user's program may change freely. What the function takes from files while it runs is not seen.
"""

import contextlib
import dataclasses
import dis
import functools
import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_LIBRARY_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), str(Path(__file__).parents[1]))


def fingerprint(function: object, also: str = "") -> str:
    """It is the same in every process."""
    describer = _Describer()
    text = describer.function(function) if inspect.isfunction(function) else describer.value(function)
    return hashlib.sha256(f"{also}{text}".encode(errors="backslashreplace")).hexdigest()[:16]


class _Describer:
    """Writes values as texts that hold no addresses, and no order that depends on hashing."""

    def __init__(self) -> None:
        self._functions: set[FunctionType] = set()
        self._within: set[int] = set()
        self._attributes = {"__call__", "__wrapped__"}
        """Those that the functions mention. Of a module or an object, no others count."""

    def function(self, function: FunctionType) -> str:
        if function in self._functions:
            return function.__name__
        self._functions.add(function)
        codes = list(_codes(function.__code__))
        self._attributes.update(name for code in codes for name in code.co_names)
        values = [function.__defaults__, function.__kwdefaults__, vars(function)]
        with contextlib.suppress(ValueError):  # A variable of the enclosing function may have no value yet.
            values += [cell.cell_contents for cell in function.__closure__ or ()]
        # inspect.getclosurevars would take attributes for globals, and overlook the code of a comprehension.
        steps = (step for code in codes for step in dis.get_instructions(code))
        values += map(function.__globals__.get, sorted({s.argval for s in steps if s.opname == "LOAD_GLOBAL"}))
        try:
            return self.value([inspect.getsource(function), values])
        except OSError:  # It was typed at a prompt.
            return self.value([[(code.co_code, code.co_names, code.co_consts) for code in codes], values])

    def value(self, value: Any) -> str:
        if isinstance(value, int | float | str | bytes | None):
            return repr(value)
        if id(value) in self._within or _is_library_code(value):
            return ""
        if inspect.isfunction(value):
            return self.function(value)
        self._within.add(id(value))
        texts = list(map(self.value, self._parts(value)))
        self._within.remove(id(value))
        return f"[{', '.join(sorted(texts) if isinstance(value, set | frozenset) else texts)}]"

    def _parts(self, value: Any) -> Iterator[object]:
        if isinstance(value, tuple | list | set | frozenset | dict):
            yield from value.items() if isinstance(value, dict) else value
        elif isinstance(value, functools.partial):
            yield from (value.func, value.args, value.keywords)
        elif inspect.ismethod(value):
            yield from (value.__func__, value.__self__)
        elif hasattr(type(value), "tolist"):  # numpy's `repr` leaves out the middle of an array.
            yield value.tolist()
        elif hasattr(value, "__dict__") or dataclasses.is_dataclass(value):
            yield None if inspect.isclass(value) else type(value)  # First, since its methods mention attributes.
            fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
            names = self._attributes.intersection(getattr(value, "__dict__", ())) | {each.name for each in fields}
            yield from (getattr(value, name, None) for name in sorted(names))
        elif " at 0x" not in (text := repr(value)):
            yield text


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _codes(inner)


def _is_library_code(value: object) -> bool:
    """An object of a library's class, such as a program's parsed arguments, is no code: it holds the user's values."""
    if not (inspect.isfunction(value) or inspect.isclass(value) or inspect.ismodule(value)):
        return False
    try:
        return inspect.getfile(value).startswith(_LIBRARY_FOLDERS)
    except (OSError, TypeError):  # It is built in, or a class that was typed at a prompt.
        return (value.__name__ if inspect.ismodule(value) else value.__module__) in sys.builtin_module_names
