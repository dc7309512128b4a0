"""The flags that save a proof."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from calsynth.bounds.cube_proofs import prove_by_cubes
from calsynth.bounds.proving import WrongNone, prove
from calsynth.cli.output import Output, check_writable, complain
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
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
        Path | None, Option(metavar="FILE", help="Save a checked proof of a `none`, a bound or each refusal.")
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
            return error.answer if isinstance(error, WrongNone) else answer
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
