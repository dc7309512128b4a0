"""`shapes`."""

from typing import Annotated

from typer import Option

from calsynth.cli.flags import DateFlags, PuzzleFlags
from calsynth.cli.output import Exit, Output
from calsynth.kernel.shapes import count_shapes
from calsynth.model.budget import Budget
from calsynth.model.option_fields import TimeLimit


def shapes_command(
    max_size: Annotated[int, Option(metavar="N", help="The greatest size to count.")],
    board: PuzzleFlags,
    dates: DateFlags,
    output: Output,
    fitting: Annotated[bool, Option("--fitting", help="Keep those that fit on every date, or on --dates.")] = False,
    time_limit: TimeLimit = None,
) -> Exit:
    """Count the shapes of each size that lie on the board."""
    puzzle = board.load()
    targets = dates.targets(puzzle) if fitting or dates.dates is not None else ()
    counts = count_shapes(puzzle, max_size, targets, budget=Budget(time_limit))
    lines = [f"{size:>5} {count:>12,}" for size, count in counts.items()]
    output.report({"counts": counts}, f"{'cells':>5} {'shapes':>12}", *lines, f"{'all':>5} {sum(counts.values()):>12,}")
    return Exit.DONE
