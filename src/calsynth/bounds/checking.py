"""Checks a saved proof against the formulas that its question gives."""

import codecs
import contextlib
from functools import partial

from calsynth.backends.proof_checkers import checked
from calsynth.bounds.cube_proofs import check_cubes, cubes_from_record
from calsynth.bounds.proof_files import ProofVerdict, Refutation, load_refutations
from calsynth.encodings.whole import WholeFormula
from calsynth.jobs.processes import in_child
from calsynth.jobs.runs import JobOptions
from calsynth.model.answers import Evidence
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.files import FilePath
from calsynth.model.progress import Progress, silent
from calsynth.model.records import load_json


def check_proof(
    path: FilePath,
    *,
    budget: Budget = UNLIMITED,
    sample: int | None = None,
    prover: str | None = None,
    options: JobOptions | None = None,
    progress: Progress = silent,
) -> list[ProofVerdict]:
    """A verdict on each claim in a proof file.

    The other arguments are for a record of `prove_by_cubes`, which holds no proofs. They are made and checked again:
    all, or those of `sample` random shards.
    """
    if not _is_json(path):
        return [in_child(partial(check_refutation, refutation), budget) for refutation in load_refutations(path)]
    options = options or JobOptions()
    budget = budget if options.time_limit is None else Budget(min(options.time_limit, budget.remaining))
    return [check_cubes(load_json(path, cubes_from_record), sample, prover, options, budget, progress)]


def check_refutation(refutation: Refutation) -> ProofVerdict:
    """Has no time limit of its own, and runs no solver."""
    question = refutation.question
    formula = WholeFormula(question, refutation.choices, refutation.targets)
    if formula.restriction:
        return ProofVerdict(question, problem=f"the formula covers only sets with {formula.restriction}")
    proof, is_own = checked(formula.dimacs, [refutation.proof]), formula.dimacs.sha256() == refutation.formula_digest
    if proof.flaw:
        return ProofVerdict(question, problem=proof.flaw + ("" if is_own else "; it was made for another formula"))
    evidence = Evidence("checked proof", question.describe(), proof.accepting(formula.description))
    return ProofVerdict(question, evidence, unchecked=() if is_own else ("its formula_sha256, of another formula",))


def _is_json(path: FilePath) -> bool:
    """Anything else is taken for an archive, whose reader says what is wrong with it."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read(1000).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    return False
