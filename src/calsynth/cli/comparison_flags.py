"""The flags that span a comparison. They are those of `synth`, but take several values."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, get_args, get_type_hints

from typer import Option

from calsynth.cli.flags import QuestionFlags
from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.questions import Question
from calsynth.synth.methods import method_named
from calsynth.synth.options import Options

_SWITCH_WORDS = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}

_Sizes = Annotated[list[str] | None, Option(metavar="CELLS,…", help="Greatest sizes of a piece.")]
_Subsets = Annotated[list[str] | None, Option(metavar="LIST|N,…", help="Dates, or how many to draw. May be repeated.")]
_Draws = Annotated[list[str] | None, Option(metavar="N,…", help="Seeds for drawing dates.  [default: 0]")]


@dataclass(frozen=True)
class CaseFlags(QuestionFlags):
    max_size: _Sizes = None  # type: ignore[assignment]
    dates: _Subsets = None  # type: ignore[assignment]
    date_seed: _Draws = None  # type: ignore[assignment]
    case: Annotated[
        list[str] | None, Option(metavar="CELLS:N,…", help="Pairs of a greatest size and a number of dates.")
    ] = None

    def questions(self, pieces: int) -> dict[str, Question]:
        shared = {field.name: getattr(self, field.name) for field in fields(QuestionFlags)}
        seeds = whole_numbers("--date-seed", self.date_seed) or [0]
        questions = {}
        for (size, dates), seed in itertools.product(self._cases(), seeds):
            drawn = dates is not None and dates.strip().isdecimal()
            name = ", ".join(
                [f"size ≤ {size}"] * (size is not None)
                + [f"{dates} date{'s' * (dates != '1')}" if drawn else dates or "all dates"]
                + [f"draw {seed}"] * (drawn and len(seeds) > 1)
            )
            chosen: dict[str, Any] = {"max_size": size, "dates": dates, "date_seed": seed}
            questions[name] = QuestionFlags(**shared | chosen).question(pieces)
        return questions

    def _cases(self) -> Iterable[tuple[int | None, str | None]]:
        if self.case:
            if self.max_size or self.dates:
                raise InputError("give either --case, or --max-size and --dates")
            return map(_case, _words(self.case))
        subsets: list[str | None] = []
        for text in self.dates or ():
            subsets += _words([text]) if re.fullmatch(r"[\d,\s]*\d[\d,\s]*", text) else [text]
        sizes: list[int | None] = [*whole_numbers("--max-size", self.max_size)]
        return itertools.product(sizes or [None], subsets or [None])


@dataclass(frozen=True)
class ContestantFlags:
    method: Annotated[list[str] | None, Option(metavar="NAME,…", help="How to search.  [default: cegar]")] = None
    encoding: Annotated[list[str] | None, Option(metavar="NAME,…", help="[default: catalogue,motions,grid]")] = None
    backend: Annotated[list[str] | None, Option(metavar="NAME,…", help="[default: cnf,cpsat]")] = None
    solver: Annotated[list[str] | None, Option(metavar="NAME,…", help="PySAT solvers, or programs on PATH.")] = None
    palette: Annotated[list[str] | None, Option(metavar="N,…", help="Use only the best N shapes of each size.")] = None
    eager: Annotated[bool, Option("--eager", help="Put every date in the formula from the start.")] = False
    fallback: Annotated[bool, Option("--fallback/--no-fallback", help="Let local search help.")] = False
    vary: Annotated[
        list[str] | None, Option(metavar="OPTION=A,B", help="Any other option of synth, such as eager=on,off.")
    ] = None

    def methods(self) -> dict[str, Options]:
        """Every combination, named by the values that tell it apart."""
        axes: dict[str, list[str]] = {
            "method": _words(self.method) or [Options.method],
            "encoding": _words(self.encoding) or ["catalogue", "motions", "grid"],
            "backend": _words(self.backend) or ["cnf", "cpsat"],
            "solver": _words(self.solver),
            "palette": _words(self.palette),
        }
        for text in self.vary or ():
            name, _, values = text.partition("=")
            if not _words([values]):
                raise InputError(f"--vary needs an option and its values, such as eager=on,off, not {quote(text)}")
            axes[name.strip().lstrip("-").replace("-", "_")] = _words([values])
        axes = {name: words for name, words in axes.items() if words}
        methods = {}
        for words in itertools.product(*axes.values()):
            chosen = dict(zip(axes, words, strict=True))
            if method_named(chosen["method"]).local:
                chosen = {name: chosen[name] for name in chosen.keys() - {"encoding", "backend", "solver"}}
            elif chosen["backend"] != "cnf":
                chosen.pop("solver", None)
            values_by_field = {name: _option_value(name, word) for name, word in chosen.items()}
            methods[_method_name(chosen)] = replace(
                Options(eager=self.eager, fallback=self.fallback), **values_by_field
            )
        return methods


def whole_numbers(flag: str, texts: list[str] | None) -> list[int]:
    return [_whole_number(flag, word) for word in _words(texts)]


def _whole_number(flag: str, word: str) -> int:
    if not re.fullmatch(r"\s*-?\d{1,18}\s*", word):
        raise InputError(f"{flag} takes whole numbers, not {quote(word)}")
    return int(word)


def _words(texts: list[str] | None) -> list[str]:
    return list(dict.fromkeys(word.strip() for text in texts or () for word in text.split(",") if word.strip()))


def _case(word: str) -> tuple[int, str]:
    size, _, dates = word.partition(":")
    if not dates.strip():
        raise InputError(f"--case takes a size and a number of dates, such as 10:5, not {quote(word)}")
    return _whole_number("--case", size), dates.strip()


def _option_value(name: str, word: str) -> Any:
    hints = {field: hint for field, hint in get_type_hints(Options).items() if field not in ("seed", "time_limit")}
    if name not in hints:
        raise unknown_name("option", name, [field.replace("_", "-") for field in hints])
    kinds = get_args(hints[name]) or (hints[name],)
    if word == "default":
        return getattr(Options, name)
    if bool in kinds:
        if word.lower() not in _SWITCH_WORDS:
            raise InputError(f"{name} is on or off, not {quote(word)}")
        return _SWITCH_WORDS[word.lower()]
    return _whole_number(name, word) if int in kinds else word


def _method_name(chosen: dict[str, str]) -> str:
    rest = dict(chosen)
    if rest["method"] == Options.method:
        del rest["method"]
    main = "/".join(rest.pop(name) for name in ("method", "encoding", "backend", "solver") if name in rest)
    return " ".join([main, *(f"{name.replace('_', '-')}={word}" for name, word in sorted(rest.items()))])
