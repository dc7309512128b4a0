"""Checks a saved proof against the formulas that its question gives."""

import os
from functools import partial

from calsynth.backends.proof_checkers import checked
from calsynth.bounds.cube_proofs import CubeRecord, check_cubes
from calsynth.bounds.proof_files import Refutation, load_refutations
from calsynth.encodings.whole import WholeFormula
from calsynth.jobs.processes import in_child
from calsynth.jobs.runs import JobOptions
from calsynth.model.answers import Evidence
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.files import FilePath
from calsynth.model.progress import Progress, silent
from calsynth.model.verdicts import Verdict, taken_on_trust


def check_proof(
    path: FilePath,
    *,
    budget: Budget = UNLIMITED,
    sample: int | None = None,
    prover: str | None = None,
    options: JobOptions | None = None,
    progress: Progress = silent,
) -> list[Verdict]:
    """A verdict on each claim in a proof file. One that is proved has its `evidence`.

    The other arguments are for a record of `prove_by_cubes`, which holds no proofs. They are made and checked again:
    all, or those of `sample` random shards.
    """
    if is_archive(path):
        return [in_child(partial(check_refutation, refutation), budget) for refutation in load_refutations(path)]
    options = options or JobOptions()
    budget = budget if options.time_limit is None else Budget(min(options.time_limit, budget.remaining))
    return [check_cubes(CubeRecord.load(path), sample, prover, options, budget, progress)]


def check_refutation(refutation: Refutation) -> Verdict:
    """Has no time limit of its own, and runs no solver."""
    question = refutation.question
    scope, subject = question.describe(), f"no {question.describe()}"
    if refutation.at_least:
        scope = subject = f"{scope}: no set scores more than {refutation.at_least - 1}"
    formula = WholeFormula(question, refutation.choices, refutation.targets, refutation.at_least)
    if formula.restriction:
        return Verdict((f"the formula covers only sets with {formula.restriction}",), subject=subject)
    proof, is_own = checked(formula.dimacs, [refutation.proof]), formula.dimacs.sha256() == refutation.formula_digest
    if proof.flaw:
        return Verdict((proof.flaw + ("" if is_own else "; it was made for another formula"),), subject=subject)
    evidence = Evidence("checked proof", scope, proof.accepting(formula.description))
    # A puzzle's name is only a label, so the board that the claim is about is shown.
    board = " / ".join(" ".join(row.split()) for row in question.puzzle.board_text().splitlines())
    verdict = Verdict(
        subject=subject,
        checked=(f"{subject}, on the {question.puzzle.grid.name} board {board}: {evidence}",),
        unchecked=() if is_own else ("its formula_sha256, of another formula",),
        evidence=evidence,
    )
    return verdict.joined(taken_on_trust(f"that {formula.assumption}")) if formula.assumption else verdict


def is_archive(path: FilePath) -> bool:
    """By its first bytes, since one that is cut short is no ZIP to `zipfile`, and yet should be called damaged."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(2) == b"PK"
