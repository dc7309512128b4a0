"""The flags that span a comparison. They are those of `synth`, but take several values."""

import itertools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, get_args, get_type_hints

from typer import Option

from calsynth.backends.registry import BACKENDS
from calsynth.cli.flags import QuestionFlags, parse_range
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.errors import InputError, counted, quote, unknown_name
from calsynth.model.plugins import bare_name, converted
from calsynth.model.questions import Question
from calsynth.studies.ladder import ladder_rungs
from calsynth.synth.methods import SOLVER_METHODS
from calsynth.synth.options import AUTO, Options
from calsynth.synth.plugs import named_parts, own_option_names, parts_of, solver_methods

_PARTS = ("method", "encoding", "backend", "solver", "mode")
_DEFAULT_METHOD = "cegar"
_NOT_VARIED = ("heading", "seed", "time_limit", "settings")
_FIELDS = {name: hint for name, hint in get_type_hints(Options).items() if name not in _NOT_VARIED}

_Puzzles = Annotated[list[str] | None, Option(metavar="NAME|FILE,…", help="The boards.  [default: dragonfjord]")]
_Sizes = Annotated[list[str] | None, Option(metavar="CELLS,…", help="Greatest sizes of a piece.")]
_Subsets = Annotated[list[str] | None, Option(metavar="LIST|N,…", help="Dates, or how many to draw. May be repeated.")]
_Draws = Annotated[list[str] | None, Option(metavar="N,…", help="Seeds for drawing dates.  [default: 0]")]


@dataclass(frozen=True)
class CaseFlags(QuestionFlags):
    heading: ClassVar = "More questions"

    puzzle: _Puzzles = None  # type: ignore[assignment]
    max_size: _Sizes = None  # type: ignore[assignment]
    dates: _Subsets = None  # type: ignore[assignment]
    date_seed: _Draws = None  # type: ignore[assignment]
    ladder: Annotated[str | None, Option(metavar="A-B", help="Every board of the ladder that has A to B cells.")] = None
    held_out: Annotated[
        bool, Option("--held-out", help="Of the ladder, only the boards that nothing was tuned on.")
    ] = False
    case: Annotated[
        list[str] | None, Option(metavar="CELLS:N,…", help="Pairs of a greatest size and a number of dates.")
    ] = None

    def questions(self, pieces: list[str]) -> dict[str, Question]:
        """Every combination, named by the values that tell it apart."""
        shared = {field.name: getattr(self, field.name) for field in fields(QuestionFlags)}
        boards, counts = self._boards(), _words(pieces)
        seeds = whole_numbers("--date-seed", self.date_seed) or [0]
        questions = {}
        for board, word, (size, dates), seed in itertools.product(boards, counts, self._cases(), seeds):
            chosen: dict[str, Any] = {"puzzle": board, "max_size": size, "dates": dates, "date_seed": seed}
            question = QuestionFlags(**shared | chosen).question(_piece_count(word, board))
            drawn = dates is not None and dates.strip().isdecimal()
            parts = [
                board if len(boards) > 1 else None,
                counted(question.pieces, "piece") if len(boards) > 1 or len(counts) > 1 else None,
                None if size is None else f"size ≤ {size}",
                f"{dates} {'date' if dates == '1' else 'dates'}" if drawn else dates or "all dates",
                f"draw {seed}" if drawn and len(seeds) > 1 else None,
            ]
            questions[", ".join(filter(None, parts))] = question
        return questions

    def _boards(self) -> list[str | None]:
        boards: list[str | None] = []
        for text in self.puzzle or ():
            boards += [text] if os.path.exists(text) else _words([text])
        if self.ladder is None:
            if self.held_out:
                raise InputError("--held-out needs --ladder")
            return boards or [None]
        low, high = parse_range(self.ladder, "--ladder")
        rungs = [rung for rung in ladder_rungs() if low <= rung.cells <= (high or rung.cells)]
        if not (names := [rung.name for rung in rungs if rung.held_out or not self.held_out]):
            raise InputError(f"the ladder has no such board of {self.ladder} cells")
        return [*boards, *names]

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
    heading: ClassVar = "The methods"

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
        varied = self._varied()
        axes = {
            "method": _words(self.method) or [_DEFAULT_METHOD],
            "encoding": _words(self.encoding) or list(ENCODINGS.built_in),
            "backend": _words(self.backend) or list(BACKENDS.built_in),
            "solver": _words(self.solver),
            "mode": _words(self.mode),
            "palette": _words(self.palette),
        } | varied
        axes = {name: words for name, words in axes.items() if words}
        methods: dict[str, Options] = {}
        known = {*_PARTS, *_FIELDS}
        for words in itertools.product(*axes.values()):
            chosen = dict(zip(axes, words, strict=True))
            used = _PARTS if chosen["method"] in (AUTO, *SOLVER_METHODS) else ("method",)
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
            if methods.setdefault(name, made := replace(options, settings=settings)) != made and ".py:" in str(made):
                raise InputError(f"two files give a plug-in for the row {quote(name)}; rename one")
        for name in varied.keys() - known:
            raise unknown_name("option", name, sorted(option.replace("_", "-") for option in known))
        return methods

    def _varied(self) -> dict[str, list[str]]:
        """Refuses an option that another flag sets too, since a row would then not be what its name says."""
        varied: dict[str, list[str]] = {}
        for name, words in map(_option_and_values, self.vary or ()):
            varied[name] = _words([*varied.get(name, ()), *words])
        for name in varied:
            if (self.mode or "mode" in varied) and name in ("eager", "refine"):
                raise InputError(f"give either --mode or --vary {name}, which set the same thing")
            if name != "vary" and vars(self).get(name):
                raise InputError(f"give either --{name} or --vary {name}")
        return varied


def _options_of_mode(mode: str) -> dict[str, Any]:
    return {"eager": True} if mode == "eager" else {"refine": "dates" if mode == "lazy" else mode}


def _with_method_of_refiner(options: Options, refiner_is_named: bool) -> Options:
    """A row that is named after its refiner runs the method to which that refiner belongs."""
    if not refiner_is_named or options.method != _DEFAULT_METHOD:
        return options
    methods = solver_methods(options)
    return replace(options, method=methods[0] if len(methods) == 1 else AUTO)


def _piece_count(word: str, board: str | None) -> int:
    """A number or, on the ladder, `fewest`, `fewest-1` and so on."""
    if not (relative := re.fullmatch(r"fewest *([-+] *[0-9]{1,3})?", word)):
        return _whole_number("--pieces", word)
    for rung in ladder_rungs():
        if rung.name == board:
            return rung.fewest + int((relative[1] or "0").replace(" ", ""))
    raise InputError(f"--pieces {word} needs a board whose fewest pieces are known; choose boards with --ladder")


def whole_numbers(flag: str, texts: list[str] | None) -> list[int]:
    return [_whole_number(flag, word) for word in _words(texts)]


def _whole_number(flag: str, word: str) -> int:
    if not re.fullmatch(r"\s*-?\d{1,18}\s*", word):
        raise InputError(f"{flag} takes whole numbers, not {quote(word)}")
    return int(word)


def _words(texts: list[str] | None) -> list[str]:
    words = [word.strip() for text in texts or () for word in text.split(",") if word.strip()]
    if texts and not words:
        raise InputError("a flag is given an empty list; give it a value, or leave it out")
    return list(dict.fromkeys(words))


def _case(word: str) -> tuple[int, str]:
    size, _, dates = word.partition(":")
    if not dates.strip():
        raise InputError(f"--case takes a size and a number of dates, such as 10:5, not {quote(word)}")
    return _whole_number("--case", size), dates.strip()


def _option_and_values(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    if not values.strip(", "):
        raise InputError(f"--vary needs an option and its values, such as eager=on,off, not {quote(text)}")
    return name.strip().lstrip("-").replace("-", "_"), _words([values])


def _field_value(name: str, word: str) -> object:
    kinds = get_args(_FIELDS[name]) or (_FIELDS[name],)
    if word == "default":
        return getattr(Options, name)
    return _whole_number(name, word) if int in kinds else converted(name, word, kinds[0])


def _method_name(chosen: dict[str, str]) -> str:
    rest = {name: word for name, word in chosen.items() if (name, word) != ("method", _DEFAULT_METHOD)}
    parts = "/".join(bare_name(rest.pop(name)) for name in _PARTS if name in rest)
    return " ".join([parts, *(f"{name.replace('_', '-')}={word}" for name, word in sorted(rest.items()))])
