"""Parts that go by name: built in, registered in Python, declared by an installed package, or in a file."""

import hashlib
import inspect
import os
import pkgutil
import runpy
import traceback
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from calsynth.model.errors import InputError, PlugInError, quote, unknown_name

T = TypeVar("T")

Settings = Mapping[str, bool | int | float | str]
"""Values for the parts' own options, by name. Text is converted to the type of the option's default."""

_MODULE_OF_FILES = "<plug-in>"
_SWITCHES = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}


_registries: dict[str, "Registry[Any]"] = {}
_adopted: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class Undelivered:
    """Stands in a worker process for a registered part that could not be sent there."""

    cause: str


def registered_parts() -> dict[str, dict[str, Any]]:
    """All that was registered in Python, by entry point group and name."""
    return _adopted | {group: registry.registered for group, registry in _registries.items()}


def adopt_parts(parts: Mapping[str, dict[str, Any]]) -> None:
    """Puts another process's `registered_parts` in place of this one's, also for registries not yet imported."""
    _adopted.clear()
    _adopted.update(parts)
    for group, registry in _registries.items():
        registry.registered = _adopted.get(group, {})


class Registry(Generic[T]):
    """The parts of one kind. Each is imported when it is first chosen."""

    def __init__(self, kind: str, group: str, built_in: Mapping[str, str], base: type | None = None) -> None:
        """`built_in` says where each part is. A part is a subclass of `base` or, without one, anything callable."""
        self.kind, self.built_in = kind, built_in
        self._group, self._base = f"calsynth.{group}", base
        self.registered: dict[str, T] = _adopted.get(self._group, {})
        _registries[self._group] = self

    def register(self, name: str, part: T) -> None:
        if name in self.built_in:
            raise InputError(f"the name {quote(name)} belongs to a built-in {self.kind}")
        self.registered[name] = self._checked(name, part)

    def names(self) -> list[str]:
        from importlib.metadata import entry_points

        return list(dict.fromkeys([*self.built_in, *self.registered, *sorted(entry_points(group=self._group).names)]))

    def check(self, name: str) -> None:
        """Refuses an unknown name, without importing a built-in part."""
        if name not in self.built_in:
            self[name]

    def __getitem__(self, name: str) -> T:
        if name in self.built_in:
            return self._checked(name, pkgutil.resolve_name(self.built_in[name]))
        if name in self.registered:
            if isinstance(part := self.registered[name], Undelivered):
                raise InputError(f"the {self.kind} {quote(name)} cannot be sent to a worker process: {part.cause}")
            return part
        if is_in_a_file(name):
            part = self._checked(name, _from_file(name, self.kind))
            self.register(bare_name(name), part)  # Stored files know it by that name.
            return part
        from importlib.metadata import entry_points

        for entry in entry_points(group=self._group, name=name):
            try:
                loaded = entry.load()
            except Exception as error:
                cause = f"could not be loaded from {entry.value}: {error}"
                raise InputError(f"the {self.kind} {quote(name)} {cause}") from error
            return self._checked(name, loaded)
        if name.endswith(".py") or not self.names():
            raise InputError(f"unknown {self.kind} {quote(name)}; write FILE.py:NAME for one of your own")
        raise unknown_name(self.kind, name, self.names())

    def _checked(self, name: str, part: Any) -> T:
        if self._base and not (isinstance(part, type) and issubclass(part, self._base)):
            raise InputError(f"the {self.kind} {quote(name)} must be a subclass of calsynth.{self._base.__name__}")
        if not callable(part):
            raise InputError(f"the {self.kind} {quote(name)} must be a function or a class")
        if missing := sorted(getattr(part, "__abstractmethods__", ())):
            raise InputError(f"the {self.kind} {quote(name)} lacks the methods {', '.join(missing)}")
        checked: T = part
        return checked


def is_in_a_file(name: str) -> bool:
    """As `mine.py:Tally` is."""
    return name.rpartition(":")[0].endswith(".py")


def bare_name(name: str) -> str:
    """Without the file. Only this is stored, so that opening a result never runs a file that the result names."""
    return name.rpartition(":")[2] if is_in_a_file(name) else name


def file_digest(name: str) -> str:
    """Of the whole file of a name such as `mine.py:Tally`, since a part may use anything in it."""
    return hashlib.sha256(Path(name.rpartition(":")[0]).read_bytes()).hexdigest()[:16]


def _from_file(name: str, kind: str) -> object:
    path, _, attribute = name.rpartition(":")
    if not os.path.isfile(path):
        raise InputError(f"cannot read {path}: no such file")
    names = _names_in(os.path.realpath(path), os.stat(path).st_mtime_ns)
    if attribute not in names:
        own = [each for each, value in names.items() if getattr(value, "__module__", "") == _MODULE_OF_FILES]
        raise unknown_name(f"{kind} in {path}", attribute, own)
    return names[attribute]


@cache
def _names_in(path: str, changed: int) -> dict[str, Any]:
    """A file is run once, and again when it has changed. Its module cannot be imported, so its parts pickle whole."""
    try:
        return runpy.run_path(path, run_name=_MODULE_OF_FILES)
    except Exception as error:
        raise PlugInError(f"{path} could not be loaded:\n{traceback.format_exc(-1).rstrip()}") from error


@cache
def own_options(part: Callable[..., object]) -> dict[str, Any]:
    """A part's own options are its keyword-only parameters. Gives each with its default."""
    return {p.name: p.default for p in inspect.signature(part).parameters.values() if p.kind == p.KEYWORD_ONLY}


def check_option_names(settings: Settings, known: Collection[str]) -> None:
    for name in settings:
        if name not in known:
            raise unknown_name("option", name, known) if known else InputError(f"no part has the option {quote(name)}")


def own_settings(part: Callable[..., object], settings: Settings) -> dict[str, Any]:
    """The keyword arguments that the settings hold for a part."""
    defaults = own_options(part) if settings else {}
    return {name: converted(name, value, type(defaults[name])) for name, value in settings.items() if name in defaults}


def converted(name: str, value: object, kind: type) -> object:
    """Text as a switch or a number, if that is the kind wanted."""
    if not isinstance(value, str) or kind not in (bool, int, float):
        return value
    try:
        return _SWITCHES[value.lower()] if kind is bool else kind(value)
    except (KeyError, ValueError) as error:
        wanted = {bool: "on or off", int: "a whole number", float: "a number"}[kind]
        raise InputError(f"{name} is {wanted}, not {quote(value)}") from error
