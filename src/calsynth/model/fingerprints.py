"""A digest of a user's function and of what it reads, so that a ledger is not resumed under a changed rule.

The rest of the user's program may change freely. What the function imports or reads while it runs is not seen.
"""

import contextlib
import dataclasses
import dis
import functools
import hashlib
import inspect
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_LIBRARY_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), str(Path(__file__).parents[1]))
_NOT_BEHAVIOUR = ("__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "__dataclass_fields__")


def fingerprint(function: object, also: str = "") -> str:
    """It is the same in every process."""
    texts = [also, *sorted(_Walk(function).texts())]
    return hashlib.sha256(str(texts).encode(errors="backslashreplace")).hexdigest()[:16]


class _Walk:
    """Describes all that a function can reach, in texts that hold no address and no order that depends on hashing.

    Plain data is written out where it stands. Code and other objects may refer to each other, so each gets one text.
    """

    def __init__(self, start: object) -> None:
        self._met: dict[int, object] = {id(start): start}
        self._waiting = deque([start])
        self._within: set[int] = set()
        self._mentioned = {"__wrapped__"}
        """The attributes that the functions name. Of a module or of a library's object, no others count."""

    def texts(self) -> Iterator[str]:
        while self._waiting:
            value = self._waiting.popleft()
            yield self._text([getattr(value, "__name__", None), *self._contents(value)])

    def _contents(self, value: Any) -> Iterable[object]:
        if inspect.isfunction(value):
            return self._function(value)
        if isinstance(value, functools.partial):
            return value.func, value.args, value.keywords
        if inspect.ismethod(value):
            return value.__func__, value.__self__
        if isinstance(value, property | functools.cached_property | staticmethod | classmethod):
            return [getattr(value, name, None) for name in ("fget", "func", "__func__")]
        if inspect.isclass(value):
            own = {name: each for name, each in vars(value).items() if name not in _NOT_BEHAVIOUR}
            return value.__bases__, own
        if _is_library_code(type(value)):
            return [{name: each for name, each in getattr(value, "__dict__", {}).items() if name in self._mentioned}]
        return type(value), getattr(value, "__dict__", None)

    def _function(self, function: FunctionType) -> Iterator[object]:
        codes = list(_codes(function.__code__))
        self._mentioned.update(name for code in codes for name in code.co_names)
        try:
            yield inspect.getsource(function)
        except OSError:  # It was typed at a prompt.
            yield [(code.co_code, code.co_names, code.co_consts) for code in codes]
        yield function.__defaults__, function.__kwdefaults__, vars(function)
        with contextlib.suppress(ValueError):  # A variable of the enclosing function may have no value yet.
            yield [cell.cell_contents for cell in function.__closure__ or ()]
        # inspect.getclosurevars would take attributes for globals, and overlook the code of a comprehension.
        steps = (step for code in codes for step in dis.get_instructions(code))
        yield {step.argval: function.__globals__.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"}

    def _text(self, value: Any) -> str:
        if isinstance(value, int | float | str | bytes | None):
            return repr(value)
        if id(value) in self._within or _is_library_code(value):
            return ""
        if (parts := _plain_parts(value)) is not None:
            self._within.add(id(value))
            texts = list(map(self._text, parts))
            self._within.remove(id(value))
            return f"[{', '.join(sorted(texts) if isinstance(value, set | frozenset | dict) else texts)}]"
        if not (hasattr(value, "__dict__") or isinstance(value, property) or " at 0x" in repr(value)):
            return repr(value)
        if id(value) not in self._met:
            self._met[id(value)] = value
            # Code goes first, so that the attributes which it mentions are known.
            (self._waiting.appendleft if callable(value) else self._waiting.append)(value)
        return str(getattr(value, "__name__", type(value).__name__))


def _plain_parts(value: Any) -> Iterable[object] | None:
    """Those of a collection, an array or table, or a frozen value such as a piece. None for anything else."""
    if isinstance(value, tuple | list | set | frozenset | dict):
        return value.items() if isinstance(value, dict) else value
    if hasattr(type(value), "__array__"):
        return [value.__array__().tolist()]
    if dataclasses.is_dataclass(type(value)) and _is_library_code(type(value)):
        return [getattr(value, each.name) for each in dataclasses.fields(value)]
    return None


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _codes(inner)


def _is_library_code(value: object) -> bool:
    if not (inspect.isfunction(value) or inspect.isclass(value) or inspect.ismodule(value)):
        return False
    try:
        return inspect.getfile(value).startswith(_LIBRARY_FOLDERS)
    except (OSError, TypeError):  # It is built in, or a class that was typed at a prompt.
        return (value.__name__ if inspect.ismodule(value) else value.__module__) in sys.builtin_module_names
