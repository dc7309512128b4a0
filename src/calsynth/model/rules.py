"""A rule: a named predicate on a piece or on a whole set, which is part of a question."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from calsynth.model.errors import CalsynthError, InputError, PlugInError, quote, unknown_name
from calsynth.model.grids import Cell
from calsynth.model.plugins import Registry, Settings, bare_name, file_digest, is_in_a_file, own_options, own_settings
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, Pieces, canonical, canonical_set

Predicate = Callable[..., object]
"""Its first parameter is one piece or, if it is named `pieces`, the whole set. A second one is given the puzzle.

Keyword-only parameters are its own options. A predicate on a piece may have an attribute `clauses`: a function of a
`Builder`, a variable for each cell of a drawn piece, and those options, which writes the rule as constraints.
"""

RULES = Registry[Predicate]("rule", "rules", {})


@dataclass(frozen=True)
class Rule:
    """Make one with `Rule.of`."""

    name: str
    options: tuple[tuple[str, Any], ...] = ()
    predicate: Predicate | None = field(default=None, repr=False)
    """None if a stored question names a rule that is not loaded."""
    digest: str = field(default="", repr=False)
    """Of the predicate and what it reads, so that a ledger is not resumed under a changed rule."""
    phrase: str = field(default="", repr=False)
    """A built-in rule in words."""

    @staticmethod
    def of(rule: "Rule | Predicate | str", **options: bool | int | float | str) -> "Rule":
        """From a function, which is then known by its name; from a registered name; or from `FILE.py:FUNCTION`."""
        if isinstance(rule, Rule):
            return rule
        if not isinstance(rule, str):
            if not (name := getattr(rule, "__name__", "")).isidentifier():
                raise InputError("a rule needs a name: write it with def, or give it one with register_rule")
            register_rule(name, rule)
            rule = name
        from calsynth.model.fingerprints import fingerprint  # Most commands have no rule of the user's.

        predicate = RULES[rule]
        digest = fingerprint(predicate, also=file_digest(rule) if is_in_a_file(rule) else "")
        return Rule(bare_name(rule), _all_options(predicate, rule, options), predicate, digest)

    @staticmethod
    def stored(name: str, options: Settings, digest: str) -> "Rule":
        """A file can name only a rule that is installed or already loaded. It never causes a file to be run."""
        predicate = RULES[name] if name in RULES.names() else None
        return Rule(name, tuple(sorted(options.items())), predicate, digest)

    def __str__(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in self.options)
        return self.phrase or f"the rule {self.name}{f' with {options}' if options else ''}"

    @property
    def flag(self) -> str:
        if not self.phrase:
            return f"--rule {self.name}"
        return "--ban" if self.name == "banned" else f"--{self.name.replace('_', '-')}"

    @property
    def is_on_sets(self) -> bool:
        return self.predicate is not None and _positional(self.predicate)[:1] == ["pieces"]

    @property
    def has_clauses(self) -> bool:
        return hasattr(self.predicate, "clauses") and not self.is_on_sets

    def allows(self, subject: Piece | Pieces, puzzle: Puzzle) -> bool:
        """The predicate sees each shape in one fixed drawing, so its verdict cannot depend on how a piece lies."""
        assert self.predicate
        rules = puzzle.grid, puzzle.flip
        drawn = canonical(subject, *rules) if isinstance(subject, Piece) else canonical_set(subject, *rules)
        predicate = partial(self.predicate, puzzle=puzzle) if _has_optional_puzzle(self.predicate) else self.predicate
        verdict = self._call(predicate, *(drawn, puzzle)[: len(_positional(self.predicate))])
        # A forgotten `return` would rule out every set, and a forgotten `all` none.
        is_many = isinstance(verdict, list) and any(isinstance(each, bool) for each in verdict)
        if verdict is None or is_many or isinstance(verdict, Iterator):
            gave = "None" if verdict is None else f"a {type(verdict).__name__}"
            raise PlugInError(f"{self} gave {gave}; it must return True or False")
        return bool(verdict)

    def write_clauses(self, builder: object, has: Mapping[Cell, int]) -> None:
        self._call(vars(self.predicate)["clauses"], builder, has)

    def _call(self, function: Callable[..., object], *arguments: object) -> object:
        try:
            return function(*arguments, **dict(self.options))
        except (CalsynthError, MemoryError):
            raise
        except Exception as error:
            raise PlugInError(f"{self} failed:\n{traceback.format_exc(-3).rstrip()}") from error


def register_rule(name: str, predicate: Predicate) -> None:
    """Makes a rule available under a name, in this process and those that it starts."""
    RULES.register(name, predicate)


@cache
def _positional(predicate: Predicate) -> list[str]:
    parameters = inspect.signature(predicate).parameters.values()
    return [each.name for each in parameters if each.kind != each.KEYWORD_ONLY and each.default is each.empty]


@cache
def _has_optional_puzzle(predicate: Predicate) -> bool:
    return "puzzle" in inspect.signature(predicate).parameters and "puzzle" not in _positional(predicate)


def _all_options(predicate: Predicate, name: str, given: Mapping[str, Any]) -> tuple[tuple[str, Any], ...]:
    """Defaults are stated too, so that a stored question still means the same when they change."""
    if len(_positional(predicate)) not in (1, 2):
        raise InputError(f"the rule {quote(name)} must take a `piece` or `pieces`, and at most a puzzle besides")
    defaults = own_options(predicate)
    for option in given.keys() - defaults.keys():
        raise unknown_name("option", option, defaults) if defaults else InputError(f"{quote(name)} has no options")
    options = defaults | own_settings(predicate, given)
    for option, value in options.items():
        if not isinstance(value, bool | int | float | str):
            raise InputError(f"the option {option} of {quote(name)} needs a number, a switch or a text as its default")
    return tuple(sorted(options.items()))
