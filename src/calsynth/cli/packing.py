"""`pack`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from rich.text import Text
from typer import Argument, Option

from calsynth.cli.output import Exit, Output, console, exit_code
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError, counted
from calsynth.model.option_fields import Seed, TimeLimit
from calsynth.packing.exchange import decode_packing, export_packing
from calsynth.packing.packer import BACKENDS, pack
from calsynth.packing.positions import load_placed
from calsynth.packing.regions import load_region_and_set
from calsynth.packing.results import Packings
from calsynth.render.terminal import tiling_text

PackedSet = Annotated[
    str, Option("--set", metavar="NAME|FILE", help="tetrominoes, pentominoes, hexominoes, soma, or your own pieces.")
]
DEFAULT_SET = "pentominoes"

_DRAWING_SECONDS = 0.7


@dataclass(frozen=True)
class SearchFlags:
    count: Annotated[bool, Option("--count", help="Count the packings, in all and up to symmetry.")] = False
    limit: Annotated[int, Option("--list", metavar="N", help="Show up to N packings.")] = 1
    up_to_symmetry: Annotated[bool, Option("--up-to-symmetry", help="Show no two that are symmetric.")] = False
    backend: Annotated[str, Option(metavar="|".join(BACKENDS), help="What searches.")] = "kernel"
    solver: Annotated[str | None, Option(metavar="NAME", help="The SAT solver of --backend cnf.")] = None
    no_arguments: Annotated[bool, Option("--no-arguments", help="Search even if an argument says none.")] = False


def pack_command(
    region: Annotated[str, Argument(metavar="REGION", help="6x10, 3x4x5, or a drawing in a file.")],
    search: SearchFlags,
    output: Output,
    piece_set: PackedSet = DEFAULT_SET,
    grid: Annotated[str | None, Option(metavar="square|hex|cube", help="[default: square; with layers, cube]")] = None,
    flip: Annotated[
        bool | None, Option("--flip/--no-flip", help="Allow mirror images.  [default: except for cubes]")
    ] = None,
    placed: Annotated[str | None, Option(metavar="DRAWING|FILE", help="Pieces put in first, as a drawing.")] = None,
    loose: Annotated[bool, Option("--loose", help="Cells may stay empty.")] = False,
    spare: Annotated[
        bool, Option("--spare", help="Pieces may stay unused. With --loose, cover the most cells.")
    ] = False,
    export: Annotated[Path | None, Option(metavar="FILE.cnf", help="Write the problem as DIMACS, and stop.")] = None,
    decode: Annotated[Path | None, Option(metavar="FILE", help="Check a solver's output on that formula.")] = None,
    seed: Seed = 0,
    time_limit: TimeLimit = None,
) -> Exit:
    """Find, list or count the packings of a region with a set of pieces."""
    board, pieces = load_region_and_set(region, piece_set, grid, flip, exact=not (loose or spare))
    rules: dict[str, Any] = {
        "placed": () if placed is None else load_placed(placed, replace(board, pieces=tuple(pieces))),
        "loose": loose,
        "spare": spare,
        "time_limit": time_limit,
    }
    if (export or decode) and (search != SearchFlags() or (export and decode)):
        raise InputError("--export and --decode go neither with each other nor with the flags of a search")
    if export:
        variables, clauses = export_packing(board, pieces, export, **rules)
        record = {"file": str(export), "variables": variables, "clauses": clauses}
        output.report(record, f"Wrote {export}: {variables:,} variables, {clauses:,} clauses.")
        return Exit.DONE
    if decode:
        result = decode_packing(board, pieces, decode, **rules)
    else:
        flags = asdict(search)
        result = pack(board, pieces, arguments=not flags.pop("no_arguments"), seed=seed, **rules, **flags)
    left = None if time_limit is None else max(0.0, time_limit - result.seconds) + _DRAWING_SECONDS
    output.report(result.as_answer(), _drawings(result, Budget(left)), *_lines(result))
    return exit_code(result.status, result.interrupted)


def _drawings(result: Packings, budget: Budget) -> Iterator[str | Text]:
    """Drawing a packing takes longer than finding it, so those that there is no time for get a line each."""
    for done, tiling in enumerate(result.tilings):
        if done and not budget.remaining:
            yield from ("Time ran out while drawing. The others:", "\n".join(map("/".join, result.tilings[done:])), "")
            return
        yield from (tiling_text(result.region, tiling, width=console().width), "")


def _lines(result: Packings) -> list[str]:
    if result.evidence:
        verdict = f"None: there is no way of {result.evidence.scope}."
        surplus = sum(piece.size for piece in result.pieces) - result.region.area
        advice = "--spare lets pieces stay unused." if surplus > 0 else "--loose lets cells stay empty."
        reasons = [verdict, f"By {result.evidence}", *(["", result.picture] if result.picture else [])]
        could_help = surplus and not result.spare and (surplus > 0 or not result.loose)
        return [*reasons, advice] if could_help else reasons
    if result.total is None:
        summary = f"{counted(len(result.tilings), 'packing')} shown"
    elif result.up_to_symmetry is None:
        summary = counted(result.total, "packing")
    else:
        group = f"{result.symmetries} symmetries" if result.symmetries != 1 else "there is none but the identity"
        summary = f"{counted(result.total, 'packing')}, {result.up_to_symmetry:,} up to symmetry ({group})"
    if result.status == "unknown":
        return [f"Unknown: stopped after {result.seconds:.1f} s, with {summary}."]
    return [f"{summary}; found by {result.found_by} in {result.seconds:.2f} s; {result.region.flip_rule}."]
