"""`check`, and the flag that saves a proof."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.bounds.checking import check_proof
from calsynth.bounds.proving import prove
from calsynth.cli.flags import TimeLimit
from calsynth.cli.output import Exit, Output, check_writable, complain
from calsynth.model.answer_files import question_record
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.synth.options import Options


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


def check_command(
    file: Annotated[Path, Argument(metavar="FILE", help="A file that --proof saved.")],
    output: Output,
    time_limit: TimeLimit = None,
) -> Exit:
    """Check saved refutations, against formulas rebuilt from their questions."""
    verdicts = check_proof(file, budget=Budget(time_limit))
    valid = all(verdict.evidence for verdict in verdicts)
    claims = [
        {
            "evidence": verdict.evidence and asdict(verdict.evidence),
            "problem": verdict.problem,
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
        lines.append(f"{'none' if verdict.evidence else 'NOT PROVED'}: {verdict.question.describe()}")
        lines.append(f"  {verdict.evidence or verdict.problem}")
    output.report({"valid": valid, "claims": claims}, *lines)
    return Exit.DONE if valid else Exit.NONE
