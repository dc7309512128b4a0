"""Turns a solver's word, or the verifier's, into checked refutations."""

from dataclasses import replace
from functools import partial

from calsynth.backends.provers import proof_or_model
from calsynth.bounds.checking import check_refutation
from calsynth.bounds.proof_files import Refutation, save_refutations
from calsynth.encodings.choice_records import choices_from_record
from calsynth.encodings.choices import Choices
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

_Claim = tuple[Question, Choices, tuple[Target, ...]]


def prove(answer: Answer, path: FilePath, options: Options | None = None, *, budget: Budget = UNLIMITED) -> Answer:
    """Saves a checked refutation of a `none`, whose evidence it upgrades, or of each forbidden target refused.

    `options` serve if the formula has to be searched for again. Raises `CalsynthError` if there is nothing to prove.
    """
    refused = [target for target in answer.rejected if target in answer.question.forbidden]
    if answer.status == "none":
        claims = [_refuted_formula(answer, options or Options(), budget)]
    elif answer.status == "found" and refused:
        given = partial(Question, answer.puzzle, len(answer.pieces), keep=answer.pieces, fit=answer.question.fit)
        claims = [(given(required=(target,)), Choices(), (target,)) for target in refused]
    else:
        raise CalsynthError("only a `none`, or a found set that refuses a forbidden target, has a refutation")
    proved = [in_child(partial(_refute, *claim), budget) for claim in claims]
    save_refutations([refutation for refutation, _ in proved], path)
    return replace(answer, evidence=proved[0][1]) if answer.status == "none" else answer


def _refuted_formula(answer: Answer, options: Options, budget: Budget) -> _Claim:
    """A plain formula that is unsatisfiable. A search that learnt cuts, or used no formula, has not left one."""
    question, refuted = answer.question, answer.refuted
    if answer.evidence and answer.evidence.kind == "argument":
        return question, Choices(encoding="motions"), question.required[:1]
    if not refuted:
        plain = replace(question, forbidden=(), maximize=question.objective == "solved")
        how = replace(
            options, method="cegar", refine="dates", fallback=False, palette=None, time_limit=budget.remaining
        )
        again = synthesize(plain, how)
        if again.interrupted:
            raise KeyboardInterrupt
        if again.status == "found":
            raise CalsynthError("this `none` rests on the forbidden targets, which no CNF formula can state")
        if not (refuted := again.refuted):
            budget.check()
            raise CalsynthError(again.error or "no formula over all shapes was refuted; try --encoding motions")
    choices = choices_from_record(refuted.choices)
    whole = replace(choices, connectivity=None) if choices.connectivity == "cuts" else choices
    return question, whole, refuted.positions


def _refute(question: Question, choices: Choices, targets: tuple[Target, ...]) -> tuple[Refutation, Evidence]:
    """Solves the formula afresh, since an incremental run proves nothing about its last formula alone."""
    formula = WholeFormula(question, choices, targets).dimacs
    if not isinstance(proof := proof_or_model(formula), bytes):
        raise CalsynthError(f"the formula of {question.describe()} has a model, so it does not state the reason")
    refutation = Refutation(question, choices, targets, formula.sha256(), proof)
    verdict = check_refutation(refutation)
    if not verdict.evidence:
        raise CalsynthError(f"the solver's proof is refused: {verdict.problems[0]}")
    return refutation, verdict.evidence
