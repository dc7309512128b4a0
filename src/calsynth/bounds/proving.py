"""Turns a solver's word, or the verifier's, into checked refutations."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from calsynth.backends.provers import proof_or_model
from calsynth.bounds.checking import check_refutation
from calsynth.bounds.proof_files import Refutation, save_refutations
from calsynth.encodings.choice_records import choices_from_record
from calsynth.encodings.choices import AUTO, Choices
from calsynth.encodings.choosing import suited
from calsynth.encodings.exports.formats import check_rules_stateable, only_for_lists
from calsynth.encodings.whole import WholeFormula
from calsynth.jobs.processes import in_child
from calsynth.model.answers import Answer, Evidence
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.files import FilePath
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.synth.driver import synthesize
from calsynth.synth.options import Options


class WrongNone(CalsynthError):
    """The search for a formula to refute has found a verified set instead."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(f"the `none` is wrong, since this set is verified: {' '.join(map(str, answer.pieces))}")
        self.answer = answer


class _Claim(NamedTuple):
    question: Question
    choices: Choices
    targets: tuple[Target, ...]
    at_least: int = 0


def prove(answer: Answer, path: FilePath, options: Options | None = None, *, budget: Budget = UNLIMITED) -> Answer:
    """Saves a checked proof of a `none`, of the bound on the most targets, or of each forbidden target refused.

    In the first two cases the answer's evidence becomes that proof.
    `options` serve if the formula has to be searched for again. Raises `CalsynthError` if there is nothing to prove.
    """
    refused = [target for target in answer.rejected if target in answer.question.forbidden]
    if answer.status == "none":
        claims = [_refuted_formula(answer, options or Options(), budget)]
    elif answer.question.objective == "solved" and _is_below_all(answer):
        choices = _whole(suited(answer.question, replace(options or Options(), palette=None).choices()))
        claims = [_Claim(answer.question, choices, answer.question.required, (answer.upper_bound or 0) + 1)]
    elif answer.status == "found" and refused:
        given = partial(Question, answer.puzzle, len(answer.pieces), keep=answer.pieces, fit=answer.question.fit)
        claims = [_Claim(given(required=(target,)), Choices(encoding="catalogue"), (target,)) for target in refused]
    else:
        raise CalsynthError(
            "only a `none`, a bound on the most targets, or a set that refuses a target has a refutation"
        )
    proved = [in_child(partial(_refute, *claim), budget) for claim in claims]
    save_refutations([refutation for refutation, _ in proved], path)
    return replace(answer, evidence=proved[0][1]) if answer.status == "none" or claims[0].at_least else answer


def _is_below_all(answer: Answer) -> bool:
    return answer.upper_bound is not None and answer.upper_bound < len(answer.question.required)


def _refuted_formula(answer: Answer, options: Options, budget: Budget) -> _Claim:
    """A plain formula that is unsatisfiable. A search that learnt cuts, or used no formula, has not left one."""
    question, refuted = answer.question, answer.refuted
    encoding = "catalogue" if only_for_lists(question) else "motions"
    if answer.evidence and answer.evidence.kind == "argument":
        return _Claim(question, Choices(encoding=encoding), question.required[:1])
    if not refuted:
        plain = replace(question, forbidden=(), maximize=question.objective == "solved")
        how = replace(
            options, method="cegar", refine="dates", fallback=False, palette=None, time_limit=budget.remaining
        )
        again = synthesize(plain, how)
        if again.interrupted:
            raise KeyboardInterrupt
        if again.status == "found" and plain == question:
            raise WrongNone(again)
        if again.status == "found":
            raise CalsynthError("this `none` rests on the forbidden targets, which no CNF formula can state")
        if not (refuted := again.refuted):
            budget.check()
            check_rules_stateable(question, encoding if options.encoding == AUTO else options.encoding)
            raise CalsynthError(again.error or "no formula over all shapes was refuted; try --encoding motions")
    return _Claim(question, _whole(choices_from_record(refuted.choices)), refuted.positions)


def _whole(choices: Choices) -> Choices:
    """With no constraint left for a search to add."""
    return replace(choices, connectivity=None) if choices.connectivity == "cuts" else choices


def _refute(
    question: Question, choices: Choices, targets: tuple[Target, ...], at_least: int = 0
) -> tuple[Refutation, Evidence]:
    """Solves the formula afresh, since an incremental run proves nothing about its last formula alone."""
    formula = WholeFormula(question, choices, targets, at_least).dimacs
    if not isinstance(proof := proof_or_model(formula), bytes):
        check_rules_stateable(question, choices.encoding)
        raise CalsynthError(f"the formula of {question.describe()} has a model, so it does not state the reason")
    refutation = Refutation(question, choices, targets, formula.sha256(), proof, at_least)
    verdict = check_refutation(refutation)
    if not verdict.evidence:
        raise CalsynthError(f"the solver's proof is refused: {verdict.problems[0]}")
    return refutation, verdict.evidence
