"""Checks a proof against clauses: with calsynth's checker, and with drat-trim and cake_lpr if they are on PATH."""

import hashlib
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from calsynth.encodings.dimacs import Dimacs
from calsynth.kernel.proofs import check_steps
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import quote

OWN_CHECKER = "calsynth's checker"
_VERDICTS = {"drat-trim": ("s VERIFIED", "s NOT VERIFIED"), "cake_lpr": ("s VERIFIED UNSAT", "c ")}
"""The line that accepts, and how one that refuses begins. Exit codes do not tell."""


@dataclass(frozen=True)
class CheckedProof:
    format: str
    steps: int
    sha256: str
    flaw: str | None
    """None if the proof refutes the clauses."""
    checkers: tuple[str, ...] = (OWN_CHECKER,)
    mishaps: tuple[str, ...] = ()
    """Of outside checkers that gave no verdict, which is not a refusal."""

    def accepting(self, formula: str) -> str:
        """The verdict in words, given those for the formula."""
        checkers = " and ".join(self.checkers) + "".join(f" ({mishap})" for mishap in self.mishaps)
        return f"{checkers} accepted {'an' if self.format == 'LRAT' else 'a'} {self.format} refutation of {formula}"


def checked(formula: Dimacs, chunks: Iterable[bytes], budget: Budget = UNLIMITED) -> CheckedProof:
    """The proof is never held whole in memory. It goes to a scratch file only if an outside checker is to read it."""
    programs = [name for name in _VERDICTS if shutil.which(name)]
    if not programs:
        return _streamed(formula, chunks, budget)
    with tempfile.TemporaryDirectory() as directory:
        cnf, proof = Path(directory, "formula.cnf"), Path(directory, "proof")
        with open(proof, "wb") as copy:
            own = _streamed(formula, (chunk for chunk in chunks if copy.write(chunk)), budget)
        if own.flaw:
            return own
        cnf.write_bytes(formula.text())
        checkers, mishaps = [OWN_CHECKER], []
        for program, lines in _outside_outputs(programs, own.format, cnf, proof):
            yes, no = _VERDICTS[program]
            if yes in lines:
                checkers.append(program)
            elif any(line.startswith(no) for line in lines):
                flaw = f"{program} refuses the proof, though {checkers[-1]} accepts it"
                return CheckedProof(own.format, own.steps, own.sha256, flaw)
            else:
                mishaps.append(f"{program} gave no verdict" + (f": {quote(lines[-1], 200)}" if lines else ""))
    return CheckedProof(own.format, own.steps, own.sha256, None, tuple(checkers), tuple(mishaps))


def _streamed(formula: Dimacs, chunks: Iterable[bytes], budget: Budget) -> CheckedProof:
    digest = hashlib.sha256()

    def hashed() -> Iterator[bytes]:
        for chunk in chunks:
            digest.update(chunk)
            yield chunk

    steps = check_steps(formula.lines, stream := hashed(), budget)
    for _ in stream:  # What follows the verdict counts in the hash.
        budget.check()
    return CheckedProof(steps.format, steps.count, digest.hexdigest(), steps.flaw)


def _outside_outputs(programs: list[str], format: str, cnf: Path, proof: Path) -> Iterator[tuple[str, list[str]]]:
    """drat-trim reads only DRAT. cake_lpr reads only LRAT, which drat-trim can make of DRAT."""
    lrat = proof if format == "LRAT" else proof.with_suffix(".lrat")
    if format == "DRAT" and "drat-trim" in programs:
        yield "drat-trim", _output("drat-trim", cnf, proof, *(["-L", lrat] if "cake_lpr" in programs else []))
    if "cake_lpr" in programs and lrat.exists() and lrat.stat().st_size:
        yield "cake_lpr", _output("cake_lpr", cnf, lrat)


def _output(program: str, *arguments: object) -> list[str]:
    try:
        ran = subprocess.run([program, *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        return [str(error.strerror)]
    return [line.strip() for line in (ran.stdout + ran.stderr).decode(errors="replace").splitlines() if line.strip()]
