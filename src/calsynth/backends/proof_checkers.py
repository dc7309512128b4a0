"""Checks a proof against clauses: with calsynth's checker, and with drat-trim and cake_lpr if they are on PATH."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from calsynth.encodings.dimacs import Dimacs
from calsynth.jobs.programs import running, scratch_folder, wait_for
from calsynth.kernel.proofs import Steps, check_steps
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
        return _streamed(formula, chunks, budget)[0]
    with scratch_folder() as folder:
        cnf, proof = folder / "formula.cnf", folder / "proof"
        with open(proof, "wb") as copy:
            own, steps = _streamed(formula, (chunk for chunk in chunks if copy.write(chunk)), budget)
        if own.flaw:
            return own
        if not steps.binary:
            _write_plainly(proof, folder / "plain", own.format, budget)
            (folder / "plain").replace(proof)
        cnf.write_bytes(formula.text())
        checkers, mishaps = [OWN_CHECKER], []
        for program, lines in _outside_outputs(programs, own.format, cnf, proof, budget):
            yes, no = _VERDICTS[program]
            if yes in lines:
                checkers.append(program)
            elif any(line.startswith(no) for line in lines):
                flaw = f"{program} refuses the proof, though {checkers[-1]} accepts it"
                return CheckedProof(own.format, own.steps, own.sha256, flaw)
            else:
                mishaps.append(f"{program} gave no verdict" + (f": {quote(lines[-1], 200)}" if lines else ""))
    return CheckedProof(own.format, own.steps, own.sha256, None, tuple(checkers), tuple(mishaps))


def _streamed(formula: Dimacs, chunks: Iterable[bytes], budget: Budget) -> tuple[CheckedProof, Steps]:
    digest = hashlib.sha256()

    def hashed() -> Iterator[bytes]:
        for chunk in chunks:
            digest.update(chunk)
            yield chunk

    steps = check_steps(formula.lines, stream := hashed(), budget)
    for _ in stream:  # What follows the verdict counts in the hash.
        budget.check()
    return CheckedProof(steps.format, steps.count, digest.hexdigest(), steps.flaw), steps


def _write_plainly(proof: Path, copy: Path, format: str, budget: Budget) -> None:
    """A text proof with one step a line, single spaces and no comments.

    drat-trim takes a proof that starts with a comment or a tab for a binary one, and cake_lpr refuses comments.
    """
    step: list[bytes] = []
    with open(proof, "rb") as lines, open(copy, "wb") as plain:
        for line in lines:
            budget.check()
            for word in line.partition(b"c")[0].replace(b"d", b"d ").split():
                step.append(word)
                if word == b"0" and _is_whole(step, format):
                    plain.write(b" ".join(step) + b"\n")
                    step.clear()


def _is_whole(step: list[bytes], format: str) -> bool:
    """A 0 ends a list. An LRAT step that adds a clause has two: the literals and the hints."""
    lists = 2 if format == "LRAT" and step[1:2] != [b"d"] else 1
    return step.count(b"0") == lists


def _outside_outputs(
    programs: list[str], format: str, cnf: Path, proof: Path, budget: Budget
) -> Iterator[tuple[str, list[str]]]:
    """drat-trim reads only DRAT. cake_lpr reads only LRAT, which drat-trim can make of DRAT."""
    lrat = proof if format == "LRAT" else proof.with_suffix(".lrat")
    if format == "DRAT" and "drat-trim" in programs:
        conversion = ["-L", lrat] if "cake_lpr" in programs else []
        yield "drat-trim", _output(["drat-trim", cnf, proof, *conversion], budget)
    if "cake_lpr" in programs and lrat.exists() and lrat.stat().st_size:
        yield "cake_lpr", _output(["cake_lpr", cnf, lrat], budget)


def _output(command: Sequence[object], budget: Budget) -> list[str]:
    with tempfile.TemporaryFile() as log:
        try:
            with running(list(map(str, command)), log) as checker:
                wait_for(checker, budget)
        except OSError as error:
            return [str(error.strerror)]
        log.seek(0)
        return [line.strip() for line in log.read().decode(errors="replace").splitlines() if line.strip()]
