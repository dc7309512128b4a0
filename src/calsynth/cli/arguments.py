"""`explain`."""

import contextlib
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

import typer

from calsynth.bounds.arguments import Argument, explain
from calsynth.cli.flags import SetFlags
from calsynth.cli.output import Exit, Output, exit_code
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.dates import parse_target
from calsynth.model.errors import InputError, listing
from calsynth.model.option_fields import TimeLimit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.stopping import stoppable

_ASIDE_SECONDS = 2


def explain_command(
    given: SetFlags,
    output: Output,
    date: Annotated[list[str] | None, typer.Argument(metavar="[DATE]", help="Every target by default.")] = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Show a quick reason why a set cannot tile a date or, without a set, why it needs a monomino."""
    puzzle = given.load() if given.piece_set else super(SetFlags, given).load()
    budget = Budget(time_limit)
    targets = [parse_target(puzzle, " ".join(date))] if date else puzzle.all_targets
    solved = _quickly_solved(puzzle, targets, budget)
    arguments: dict[Target, Argument] = {}
    waiting = deque(target for target in targets if target not in solved)
    with stoppable() as stop:
        while waiting:
            budget.check()
            if found := explain(puzzle, puzzle.pieces, waiting[0], budget=budget):
                arguments[waiting[0]] = found
            waiting.popleft()
    left = [f"Stopped before it had tried {listing(waiting)}."] if waiting else []
    record = {
        "status": "none" if arguments else "unknown",
        "arguments": {target: asdict(argument) for target, argument in arguments.items()},
        "untried": list(waiting),
    }
    if not arguments:
        output.report(
            record, *left or [f"No quick argument applies to {listing(targets)}. `solve` searches exhaustively."]
        )
        return exit_code("unknown", stop.interrupted)
    verdict = "The set cannot tile" if puzzle.pieces else "No set without a monomino tiles"
    target, argument = next(iter(arguments.items()))
    output.report(record, f"{verdict} {listing(arguments)} ({puzzle.flip_rule}).", f"{target}: {argument}", *left)
    return exit_code("none", stop.interrupted)


def _quickly_solved(puzzle: Puzzle, targets: Sequence[Target], budget: Budget) -> set[Target]:
    """No argument applies to these, and looking for one would cost a linear program each."""
    with contextlib.suppress(OutOfTime, InputError):
        return set(solved_targets(puzzle, puzzle.pieces, targets, budget=Budget(min(_ASIDE_SECONDS, budget.remaining))))
    return set()


def quick_argument(puzzle: Puzzle, target: Target) -> Argument | None:
    """An argument to show beside a search's verdict, if one comes quickly."""
    with contextlib.suppress(OutOfTime):
        return explain(puzzle, puzzle.pieces, target, budget=Budget(_ASIDE_SECONDS))
    return None
