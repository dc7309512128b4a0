"""Checks a refutation against the formula that its question gives. No solver takes part."""

import hashlib
import io
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from calsynth.bounds.proof_files import Refutation, load_refutations
from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import ClauseWriter
from calsynth.encodings.formula import build_formula
from calsynth.jobs.processes import in_child
from calsynth.kernel.proofs import proof_flaw
from calsynth.model.answers import Evidence
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError, quote
from calsynth.model.files import FilePath
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question


@dataclass(frozen=True)
class ProofVerdict:
    """Has either the evidence that the question has no answer, or the reason why the proof is refused."""

    question: Question
    evidence: Evidence | None = None
    problem: str | None = None


class Cnf:
    """The formula of a question on some of its targets, as DIMACS text."""

    def __init__(self, question: Question, choices: Choices, targets: tuple[Target, ...]) -> None:
        writer = ClauseWriter(text := io.BytesIO())
        builder = CnfBuilder(writer, choices.at_most_one)
        formula = build_formula(builder, question, choices, targets)
        self.restriction, self.targets_held = formula.restriction, formula.targets_held
        writer.flush()
        self.variables, self.clauses, self.lines = builder.variables, writer.clauses, text.getvalue()
        self.digest = hashlib.sha256(self.lines).hexdigest()


def check_proof(path: FilePath, *, budget: Budget = UNLIMITED) -> list[ProofVerdict]:
    """A verdict on each claim in a proof file."""
    return [in_child(partial(check_refutation, refutation), budget) for refutation in load_refutations(path)]


def check_refutation(refutation: Refutation) -> ProofVerdict:
    """Has no time limit of its own."""
    question = refutation.question
    formula = Cnf(question, refutation.choices, refutation.targets)
    if formula.restriction:
        return ProofVerdict(question, problem=f"the formula covers only sets with {formula.restriction}")
    if flaw := proof_flaw(formula.lines, refutation.proof):
        cause = "" if formula.digest == refutation.formula_digest else "; it was made for another formula"
        return ProofVerdict(question, problem=flaw + cause)
    checkers = ["calsynth's checker"]
    for name, agrees in _outside_verdicts(formula, refutation.proof):
        if not agrees:
            return ProofVerdict(question, problem=f"{name} refuses the proof, though {checkers[-1]} accepts it")
        checkers.append(name)
    detail = (
        f"{' and '.join(checkers)} accepted a DRAT refutation of the {refutation.choices.encoding} encoding of "
        f"{formula.targets_held} of the targets ({formula.variables:,} variables, {formula.clauses:,} clauses)"
    )
    return ProofVerdict(question, Evidence("checked proof", question.describe(), detail))


def _outside_verdicts(formula: Cnf, proof: bytes) -> Iterator[tuple[str, bool]]:
    """cake_lpr cannot read DRAT, so it gets the LRAT that drat-trim makes of it."""
    if not shutil.which("drat-trim"):
        return
    with tempfile.TemporaryDirectory() as directory:
        cnf, drat, lrat = (Path(directory, f"claim.{suffix}") for suffix in ("cnf", "drat", "lrat"))
        cnf.write_bytes(f"p cnf {formula.variables} {formula.clauses}\n".encode() + formula.lines)
        drat.write_bytes(proof)
        elaborate = ["-L", lrat] if shutil.which("cake_lpr") else []
        yield "drat-trim", "s VERIFIED" in _said("drat-trim", cnf, drat, *elaborate)
        if lrat.exists() and lrat.stat().st_size:
            yield "cake_lpr", "s VERIFIED UNSAT" in _said("cake_lpr", cnf, lrat)


def _said(program: str, *arguments: object) -> list[str]:
    """The lines printed. drat-trim's exit code is not zero even for some proofs that it accepts."""
    try:
        ran = subprocess.run([program, *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise CalsynthError(f"cannot run {quote(program)}: {error.strerror}") from error
    return [line.strip() for line in ran.stdout.decode(errors="replace").splitlines()]
