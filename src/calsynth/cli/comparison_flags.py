"""The flags that span a comparison. They are those of `synth`, but take several values."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, get_args, get_type_hints

from typer import Option

from calsynth.backends.registry import BACKENDS
from calsynth.cli.flags import QuestionFlags
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.plugins import converted
from calsynth.model.questions import Question
from calsynth.synth.methods import SOLVER_METHODS
from calsynth.synth.options import AUTO, Options
from calsynth.synth.plugs import named_parts, own_option_names, parts_of, solver_methods

_PARTS = ("method", "encoding", "backend", "solver", "mode")
_PARTS_USED = {**dict.fromkeys((AUTO, *SOLVER_METHODS), _PARTS), "lns": ("method", "backend", "solver")}
_DEFAULT_METHOD = "cegar"
_FIELDS = {
    name: hint for name, hint in get_type_hints(Options).items() if name not in ("seed", "time_limit", "settings")
}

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
            name = f"{dates} {'date' if dates == '1' else 'dates'}" if drawn else dates or "all dates"
            if size is not None:
                name = f"size ≤ {size}, {name}"
            if drawn and len(seeds) > 1:
                name += f", draw {seed}"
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
        list[str] | None,
        Option(metavar="OPTION=A,B", help="Any other option of synth or of a plug-in."),
    ] = None
    mode: Annotated[
        list[str] | None,
        Option(metavar="NAME,…", help="eager, lazy, cuts, both or a refiner.  [default: lazy]"),
    ] = None

    def methods(self) -> dict[str, Options]:
        """Every combination, named by the values that tell it apart. Each has only the options that its parts take."""
        if self.eager and self.mode:
            raise InputError("give either --eager, or --mode with eager among its values")
        varied = dict(map(_varied, self.vary or ()))
        axes = {
            "method": _words(self.method) or [_DEFAULT_METHOD],
            "encoding": _words(self.encoding) or list(ENCODINGS.built_in),
            "backend": _words(self.backend) or list(BACKENDS.built_in),
            "solver": _words(self.solver),
            "mode": _words(self.mode),
            "palette": _words(self.palette),
        } | varied
        axes = {name: words for name, words in axes.items() if words}
        methods, known = {}, {*_PARTS, *_FIELDS}
        for words in itertools.product(*axes.values()):
            chosen = dict(zip(axes, words, strict=True))
            used = _PARTS_USED.get(chosen["method"], ("method",))
            chosen = {name: word for name, word in chosen.items() if name not in _PARTS or name in (*used, *varied)}
            if chosen.get("backend") == "cpsat":
                chosen.pop("solver", None)
            values: dict[str, Any] = {"eager": self.eager, "fallback": self.fallback}
            values |= {name: _field_value(name, word) for name, word in chosen.items() if name in _FIELDS}
            if mode := chosen.get("mode"):
                values |= _options_of_mode(mode)
            options = _with_method_of_refiner(Options(**values), "mode" in chosen or "refine" in chosen)
            parts = named_parts(options) if options.method == AUTO else parts_of(options.method, options)
            known.update(own := own_option_names(parts))
            settings = {name: word for name, word in chosen.items() if name in own and word != "default"}
            name = _method_name({name: word for name, word in chosen.items() if name in (*_PARTS, *_FIELDS, *own)})
            methods[name] = replace(options, settings=settings)
        for name in varied.keys() - known:
            raise unknown_name("option", name, sorted(option.replace("_", "-") for option in known))
        return methods


def _options_of_mode(mode: str) -> dict[str, Any]:
    return {"eager": True} if mode == "eager" else {"refine": "dates" if mode == "lazy" else mode}


def _with_method_of_refiner(options: Options, refiner_is_named: bool) -> Options:
    """A row that is named after its refiner runs the method to which that refiner belongs."""
    if not refiner_is_named or options.method != _DEFAULT_METHOD:
        return options
    methods = solver_methods(options)
    return replace(options, method=methods[0] if len(methods) == 1 else AUTO)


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


def _varied(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    if not _words([values]):
        raise InputError(f"--vary needs an option and its values, such as eager=on,off, not {quote(text)}")
    return name.strip().lstrip("-").replace("-", "_"), _words([values])


def _field_value(name: str, word: str) -> object:
    kinds = get_args(_FIELDS[name]) or (_FIELDS[name],)
    if word == "default":
        return getattr(Options, name)
    return _whole_number(name, word) if int in kinds else converted(name, word, kinds[0])


def _method_name(chosen: dict[str, str]) -> str:
    rest = {name: word for name, word in chosen.items() if (name, word) != ("method", _DEFAULT_METHOD)}
    parts = "/".join(rest.pop(name) for name in _PARTS if name in rest)
    return " ".join([parts, *(f"{name.replace('_', '-')}={word}" for name, word in sorted(rest.items()))])
