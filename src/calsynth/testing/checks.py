"""Runs a part on small questions, and compares all that it finds and claims with brute force."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from calsynth.backends.registry import open_solver
from calsynth.encodings.encoding import ENCODINGS, Encoding
from calsynth.encodings.formula import build_formula
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.collections import size_profile
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.plugins import Registry
from calsynth.model.questions import Question
from calsynth.model.rules import Predicate, Rule
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.cegar.refinements import Ban, Cut
from calsynth.synth.cegar.refiners import REFINERS, Refiner
from calsynth.synth.methods import METHODS, Finding, Search, run_method
from calsynth.synth.options import Options
from calsynth.synth.plugs import check_parts, solver_methods
from calsynth.testing.brute_force import answering_sets, targets_by_set, values
from calsynth.testing.questions import small_questions
from calsynth.verify import set_problems

T = TypeVar("T")

_METHOD_FINDINGS, _METHOD_SECONDS = 200, 2


class Mismatch(AssertionError):
    """What a part got wrong, and on which question. `pieces` is a set that it lost or invented, if there is one."""

    def __init__(self, question: Question, fault: str, pieces: Pieces = ()) -> None:
        self.question, self.pieces = question, pieces
        fault = fault.replace("{set}", " ".join(map(str, pieces)))
        super().__init__(f"{fault}\nThe question: {question.describe()}\n{question.puzzle.board_text()}".rstrip())


def check_encoding(encoding: type[Encoding] | str, *, boards: int = 6, **options: Any) -> int:
    """Its models must be exactly the sets that answer: in the whole formula, and in the loop by dates and by cuts.

    `options` are fields of `Options`, such as `backend`. Gives the number of questions that it did not refuse.
    """

    def check(question: Question) -> None:
        if not (question.forbidden or question.maximize or how.connectivity == "cuts"):
            _check_whole_formula(question, how)
        _check_search(question, replace(how, eager=True, refine="dates"))
        _check_search(question, replace(how, refine="cuts"))

    with _named(ENCODINGS, encoding) as name:
        check_parts(how := Options(encoding=name, jobs=1, **options))
        return _check_all(check, boards)


def check_refiner(refiner: type[Refiner] | str, *, boards: int = 6, **options: Any) -> int:
    """No cut may remove a set that is wanted, and the loop must meet every one. Otherwise as `check_encoding`."""
    with _named(REFINERS, refiner) as name:
        check_parts(how := Options(refine=name, jobs=1, **options))
        return _check_all(lambda question: _check_search(question, how), boards)


def check_rule(rule: Rule | Predicate | str, *, grid: str = "square", boards: int = 6, **options: Any) -> int:
    """A rule's `clauses` must allow exactly the pieces that its predicate does, however they lie on the frame."""
    made, how = Rule.of(rule), Options(**{"encoding": "motions", "jobs": 1, **options})

    def check(question: Question) -> None:
        if question.forbidden or question.maximize or question.keep or question.puzzle.grid.name != grid:
            raise InputError("the question does not suit a whole formula under this rule")
        _check_whole_formula(replace(question, rules=(made,)), how)

    if not made.has_clauses:
        raise InputError(f"{made} has no clauses, so there is nothing to hold to its predicate")
    return _check_all(check, boards)


def check_method(method: Search | str, *, boards: int = 6, **options: Any) -> int:
    """Its sets must obey the rules, and its evidence must be true. It may miss sets, and is stopped soon."""

    def check(question: Question) -> None:
        findings: list[Finding] = []
        with contextlib.suppress(OutOfTime):
            findings += itertools.islice(run_method(name, question, how, Budget(_METHOD_SECONDS)), _METHOD_FINDINGS)
        _check_findings(question, findings)
        reports.extend(finding for finding in findings if finding.pieces or finding.evidence)

    reports: list[Finding] = []
    with _named(METHODS, method) as name:
        check_parts(how := Options(method=name, jobs=1, **options))
        checked = _check_all(check, boards)
    if not reports:
        raise Mismatch(small_questions(boards)[0], "it reports no set and no evidence, so nothing was checked")
    return checked


@contextlib.contextmanager
def _named(registry: Registry[T], part: T | str) -> Iterator[str]:
    if isinstance(part, str):
        yield part
        return
    registry.register(name := f"{getattr(part, '__name__', 'part')} under test", part)
    try:
        yield name
    finally:
        del registry.registered[name]


def _check_all(check: Callable[[Question], None], boards: int) -> int:
    questions, refusals = small_questions(boards), []
    for question in questions:
        try:
            check(question)
        except InputError as refusal:
            refusals.append(refusal)
        except CalsynthError as error:
            raise Mismatch(question, str(error)) from error
    if len(refusals) == len(questions):
        raise Mismatch(questions[0], f"it refuses every question, so nothing was checked: {refusals[0]}")
    return len(questions) - len(refusals)


def _check_whole_formula(question: Question, options: Options) -> None:
    solver, expected, met = open_solver(options.backend, options.solver, options), answering_sets(question), set()
    formula = build_formula(solver.builder, question, options.choices())
    while (result := solver.solve()).status == "sat":
        met.add(pieces := _canonical(question, formula.decode(result.model)[0]))
        if pieces not in expected:
            raise Mismatch(question, "it invents the set {set}", pieces)
        formula.exclude(result.model)
    if not formula.restriction:
        _check_none_lost(question, expected, met)


def _check_search(question: Question, options: Options) -> None:
    (method,) = solver_methods(options)
    _check_findings(question, run_method(method, question, options, Budget()))


def _check_findings(question: Question, findings: Iterable[Finding]) -> None:
    worth = values(question) if question.maximize else dict.fromkeys(answering_sets(question), 0)
    met: set[Pieces] = set()
    reported: set[Pieces] = set()

    def wanted(met: set[Pieces]) -> set[Pieces]:
        best = max((worth[pieces] for pieces in met if pieces in worth and question.maximize), default=-1)
        return {pieces for pieces in worth.keys() - met if worth[pieces] > best}

    for finding in findings:
        for round in finding.rounds:
            met.add(_canonical(question, round.pieces))
            for cut in (cut for cut in round.added if isinstance(cut, Cut)):
                _check_cut(question, cut, wanted(met))
            for ban in (ban for ban in round.added if isinstance(ban, Ban)):
                same_sizes = {pieces for pieces in wanted(met) if size_profile(pieces) == size_profile(round.pieces)}
                for shape in ban.shapes:
                    _check_cut(question, Cut((*ban.pieces, shape)), same_sizes)
        if finding.pieces:
            met.add(pieces := _canonical(question, finding.pieces))
            reported.add(pieces)
            if problem := next(set_problems(question, pieces), None):
                raise Mismatch(question, f"it invents the set {{set}}, in which {problem}", pieces)
        if finding.upper_bound is not None:
            if not finding.evidence:
                raise Mismatch(question, f"its upper bound {finding.upper_bound} has no evidence")
            for pieces in sorted(pieces for pieces, value in worth.items() if value > finding.upper_bound):
                raise Mismatch(question, f"it loses the set {{set}}, which beats {finding.upper_bound}", pieces)
        elif finding.evidence:
            # A set that is only in a round never reaches an answer.
            _check_none_lost(question, wanted(reported), reported)


def _check_cut(question: Question, cut: Cut, wanted: set[Pieces]) -> None:
    core = Counter(_canonical(question, cut.pieces))
    for pieces in sorted(pieces for pieces in wanted if not core - Counter(pieces)):
        if cut.target is None or cut.target in targets_by_set(question)[pieces]:
            raise Mismatch(question, f"the {cut} loses the set {{set}}", pieces)


def _check_none_lost(question: Question, expected: set[Pieces], met: set[Pieces]) -> None:
    if lost := expected - met:
        raise Mismatch(question, "it loses the set {set}", min(lost))


def _canonical(question: Question, pieces: Pieces) -> Pieces:
    return canonical_set(pieces, question.puzzle.grid, question.puzzle.flip)
