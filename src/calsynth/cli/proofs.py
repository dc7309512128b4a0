"""`check`, and the flags that save a proof."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.bounds.checking import check_proof
from calsynth.bounds.cube_proofs import prove_by_cubes
from calsynth.bounds.proving import prove
from calsynth.cli.job_flags import JobFlags
from calsynth.cli.output import Exit, Output, check_writable, complain
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
from calsynth.model.answer_files import question_record
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.synth.census.records import Census
from calsynth.synth.options import Options

Prover = Annotated[
    str | None,
    Option(metavar="PROGRAM", help="Writes the cubes' proofs, as 'cadical --lrat' (1.9+) does. Default: PySAT."),
]


@dataclass(frozen=True)
class ProofFlag:
    proof: Annotated[
        Path | None, Option(metavar="FILE", help="Save a checked refutation of a `none`, or of each refused date.")
    ] = None

    def __post_init__(self) -> None:
        if self.proof:
            check_writable(self.proof)

    def proved(self, answer: Answer, options: Options, spent: float) -> Answer:
        """Uses what is left of the time limit. If no proof can be saved, it says why, and the answer stands."""
        if not self.proof or answer.interrupted:
            return answer
        left = None if options.time_limit is None else max(0.0, options.time_limit - spent)
        try:
            return prove(answer, self.proof, options, budget=Budget(left))
        except CalsynthError as error:
            complain(f"no proof saved: {error}")
            return answer
        except KeyboardInterrupt:
            return replace(answer, interrupted=True)


def census_proof(census: Census, path: Path, prover: str | None, options: JobOptions, output: Output) -> bool:
    """As `ProofFlag.proved`, by cubes and with a ledger of its own. Returns whether it was interrupted."""
    left = None if options.time_limit is None else max(0.0, options.time_limit - census.seconds)
    options = replace(options, ledger=options.ledger and f"{options.ledger}.proof", time_limit=left)
    try:
        if census.status != "none":
            raise CalsynthError("only a `none` has a refutation")
        with live_progress() as progress:
            question, largest = census.question, census.largest
            evidence = prove_by_cubes(question, path, options, largest=largest, prover=prover, progress=progress)
        if not output.json:
            Output().report({}, f"Saved in {path}: {evidence}")
    except CalsynthError as error:
        complain(f"no proof saved: {error}")
    except KeyboardInterrupt:
        return True
    return False


def check_command(
    file: Annotated[Path, Argument(metavar="FILE", help="A file that --proof saved.")],
    jobs: JobFlags,
    output: Output,
    sample: Annotated[
        int | None, Option(metavar="N", help="Of a proof by cubes, refute only so many random shards again.")
    ] = None,
    prover: Prover = None,
) -> Exit:
    """Check saved refutations, against formulas rebuilt from their questions."""
    with live_progress() as progress:
        budget, options = Budget(jobs.time_limit), jobs.options()
        verdicts = check_proof(file, budget=budget, sample=sample, prover=prover, options=options, progress=progress)
    valid = all(verdict.evidence for verdict in verdicts)
    claims = [
        {
            "evidence": verdict.evidence and asdict(verdict.evidence),
            "problem": verdict.problem,
            "unchecked": list(verdict.unchecked),
            "question": question_record(verdict.question),
        }
        for verdict in verdicts
    ]
    # A puzzle's name is only a label, so the board that each claim is about is shown.
    lines, shown = [], None
    for verdict in verdicts:
        if (puzzle := verdict.question.puzzle) != shown:
            lines.append(f"On the {puzzle.grid.name} board\n{puzzle.board_text()}")
            shown = puzzle
        word = "none" if verdict.evidence else "NOT PROVED" if verdict.problem else "CHECKED IN PART"
        lines.append(f"{word}: {verdict.evidence.scope if verdict.evidence else verdict.question.describe()}")
        lines.append(f"  {verdict.evidence or verdict.problem or 'The cubes cover every set, and the sample holds.'}")
        lines += [f"  Not checked: {claim}." for claim in verdict.unchecked]
    code = Exit.DONE if valid else Exit.NONE if any(verdict.problem for verdict in verdicts) else Exit.UNKNOWN
    status = "unknown" if code is Exit.UNKNOWN else "done"
    output.report({"status": status, "valid": valid, "claims": claims}, *lines)
    return code
