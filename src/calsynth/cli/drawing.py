"""`draw` and `play`."""

import enum
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from calsynth.cli.flags import DateFlags, SetFlags
from calsynth.cli.output import Exit, Json, Output, complain
from calsynth.cli.progress import live_progress
from calsynth.cli.sets import SetFiles, named_sets
from calsynth.cli.tilings import Date, Hint, named_target
from calsynth.kernel.tiling import count_tilings, solved_targets
from calsynth.model.budget import Budget
from calsynth.model.calendar_words import language_tag
from calsynth.model.errors import InputError, listing, quote
from calsynth.model.files import write_text
from calsynth.model.library import builtin_sets
from calsynth.model.option_fields import Jobs, TimeLimit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.tilings import Tiling
from calsynth.render.booklet import save_booklet
from calsynth.render.cutting.files import save_cut_files
from calsynth.render.heat_map import draw_heat_map
from calsynth.render.pictures import draw_sets, draw_tiling
from calsynth.render.playing import check_playable, playable_page
from calsynth.render.wording import translations, wording
from calsynth.studies.difficulty import measure_difficulty
from calsynth.studies.ranking import rank_sets
from calsynth.synth.given_sets import solve
from calsynth.synth.hints import hint

_SUFFIXES = {"SVG": ("", ".svg"), "HTML": ("", ".html", ".htm"), "PDF": ("", ".pdf")}
_SECONDS_TO_TRY_DATES = 3

Font = Annotated[Path | None, Option(metavar="FILE", help="A TrueType font.  [default: DejaVu Sans Bold]")]
Title = Annotated[str | None, Option(metavar="TEXT", help="The heading.  [default: Calendar puzzle]")]


class Measure(enum.StrEnum):
    COUNTS = "counts"
    DIFFICULTY = "difficulty"


@dataclass(frozen=True)
class Destination:
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")]
    json: Json = False

    def check(self, kind: str) -> None:
        """A wrong ending is more likely a slip, such as the set's own file, than a wish."""
        if self.output.suffix.lower() not in _SUFFIXES[kind]:
            raise InputError(f"this command writes {kind}, so {self.output} should end in {_SUFFIXES[kind][1]}")

    def save(self, text: str) -> Exit:
        write_text(self.output, text)
        return self.report([self.output])

    def report(self, paths: list[Path], **more: object) -> Exit:
        lines = [f"Wrote {path}" for path in paths if os.path.isfile(path) and path.suffix]
        Output(self.json).report({"file": str(paths[0])} | more, *lines)
        return Exit.DONE

    def refuse(self, name: str, puzzle: Puzzle, target: str) -> Exit:
        reason = f"{name} has no tiling of {target} ({puzzle.flip_rule}), so nothing was drawn"
        complain(reason)
        Output(self.json).report({"status": "none", "reason": reason})
        return Exit.NONE


def draw_set_command(
    given: SetFlags, dates: DateFlags, to: Destination, files: SetFiles = None, time_limit: TimeLimit = None
) -> Exit:
    """Draw the pieces of one or more sets and, with --dates, a tiling of each date."""
    to.check("SVG")
    sets, budget = _without_folders(named_sets(given, files)), Budget(time_limit)
    tilings: dict[str, dict[str, Tiling]] = {name: {} for name in sets}
    for name, puzzle in sets.items():
        for target in () if dates.dates is None else dates.targets(puzzle):
            if not (found := solve(puzzle, puzzle.pieces, target, budget=budget)):
                return to.refuse(name, puzzle, target)
            tilings[name][target] = found[0]
    return to.save(draw_sets(sets, tilings))


def draw_tiling_command(
    given: SetFlags, to: Destination, date: Date = None, shown: Hint = None, time_limit: TimeLimit = None
) -> Exit:
    """Draw a tiling of one date."""
    to.check("SVG")
    puzzle = given.load()
    target = named_target(puzzle, date)
    if not (found := solve(puzzle, puzzle.pieces, target, budget=Budget(time_limit))):
        return to.refuse(given.piece_set or puzzle.name, puzzle, target)
    return to.save(draw_tiling(puzzle, found[0] if shown is None else hint(found[0], shown), target))


def draw_year_command(
    given: SetFlags,
    dates: DateFlags,
    to: Destination,
    of: Annotated[Measure, Option(help="What the colours show.")] = Measure.COUNTS,
    time_limit: TimeLimit = None,
) -> Exit:
    """Draw a heat map of every date's tilings or difficulty."""
    to.check("SVG")
    puzzle, budget = given.load(), Budget(time_limit)
    targets, name = dates.targets(puzzle), _short_name(given.piece_set or puzzle.name)
    if of is Measure.COUNTS:
        counts = count_tilings(puzzle, puzzle.pieces, targets, budget=budget)
        return to.save(draw_heat_map(puzzle, counts, f"Tilings of each date: {name}"))
    measured = measure_difficulty(puzzle, puzzle.pieces, targets, budget=budget).by_target
    values = {target: measured.get(target) for target in targets}
    return to.save(draw_heat_map(puzzle, values, f"Difficulty, in search nodes per tiling: {name}"))


def draw_cut_command(
    given: SetFlags,
    to: Destination,
    cell_size: Annotated[float, Option(metavar="MM", help="From one cell to the next.")] = 20,
    clearance: Annotated[float, Option(metavar="MM", help="The gap between pieces in play.")] = 0.2,
    kerf: Annotated[float, Option(metavar="MM", help="The width that the laser burns away.")] = 0,
    corner_radius: Annotated[float, Option(metavar="MM", help="Round the corners.")] = 0,
    bed: Annotated[str | None, Option(metavar="WxH", help="Share the parts among files of this size in mm.")] = None,
    thickness: Annotated[float, Option(metavar="MM", help="Of the pieces, in STL.")] = 4,
    outline_labels: Annotated[bool, Option("--outline-labels", help="In SVG too, write labels as paths.")] = False,
    font: Font = None,
) -> Exit:
    """Write the base, the frame and the pieces: SVG or DXF for a laser, or STL for a printer."""
    puzzle = given.load()
    paths = save_cut_files(
        puzzle,
        to.output,
        cell_size,
        clearance,
        kerf_mm=kerf,
        corner_mm=corner_radius,
        bed_mm=None if bed is None else _parse_bed(bed),
        thickness_mm=thickness,
        outline_labels=outline_labels,
        font=font,
    )
    if (unsolved := _unsolved(puzzle)) is None:
        complain("before you cut: there are too many dates to try now, so check the set with `calsynth verify`")
    elif unsolved:
        complain(f"before you cut: these pieces have no solution for {listing(unsolved)} ({puzzle.flip_rule})")
    if bed and (stale := _other_sheets(to.output, paths)):
        complain(f"these files are left from before, and are no part of this job: {listing(map(str, stale))}")
    return to.report(paths, files=list(map(str, paths)), unsolved=unsolved)


def _unsolved(puzzle: Puzzle) -> list[Target] | None:
    """The dates without a tiling; or None, if trying them all takes more than a moment."""
    with Budget().at_most_cpu(_SECONDS_TO_TRY_DATES) as moment:
        if puzzle.listable:
            solved = set(solved_targets(puzzle, puzzle.pieces, puzzle.targets, budget=moment))
            return [target for target in puzzle.targets if target not in solved]
    return None


def _other_sheets(output: Path, written: list[Path]) -> list[Path]:
    name = re.compile(f"{re.escape(output.stem)}(-[0-9]+)?{re.escape(output.suffix)}")
    return sorted(path for path in output.parent.iterdir() if name.fullmatch(path.name) and path not in written)


def draw_booklet_command(
    given: SetFlags,
    dates: DateFlags,
    to: Destination,
    shown: Hint = None,
    paper: Annotated[str, Option(metavar="a4|letter", help="The size of the pages.")] = "a4",
    title: Title = None,
    font: Font = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Write a PDF of a year's solutions or, with --hint, hints: a month to a page."""
    to.check("PDF")
    puzzle, budget = given.load(), Budget(time_limit)
    targets = None if dates.dates is None else dates.targets(puzzle, as_named=True)
    unsolved = save_booklet(puzzle, to.output, targets, hint=shown, paper=paper, title=title, font=font, budget=budget)
    if unsolved:
        complain(f"the booklet says that there is no solution for {listing(unsolved)} ({puzzle.flip_rule})")
    return to.report([to.output], unsolved=list(unsolved))


def play_command(
    given: SetFlags,
    to: Destination,
    files: SetFiles = None,
    title: Title = None,
    names: Annotated[
        list[str] | None, Option("--name", metavar="TEXT", help="What players see for a set. Give one for each.")
    ] = None,
    no_rank: Annotated[bool, Option("--no-rank", help="Do not measure the sets' difficulty.")] = False,
    jobs: Jobs = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="Stop measuring difficulty after this long.")] = 120,
) -> Exit:
    """Write one HTML file in which to play the sets. The easiest and the hardest are marked."""
    to.check("HTML")
    sets = named_sets(given, files)
    check_playable(sets)
    said = wording(language_tag(given.language) if given.language else next(iter(sets.values())).language)
    if said.language != said.locale.language:
        complain(
            f"the controls come in {', '.join(translations())}, so only the dates are in {said.locale.english_name}"
        )
    sets = _for_players(sets, names, said.words["set"])
    with live_progress() as progress:
        ranking = rank_sets(
            {} if no_rank or len(sets) < 2 else sets, jobs=jobs, time_limit=time_limit, progress=progress
        )
    if ranking.unmeasured:
        complain(f"{len(ranking.unmeasured)} of the {len(sets)} sets were not measured in time, so none is marked")
    means = {name: measured.mean for name, measured in ranking.difficulties.items() if measured.mean is not None}
    to.save(playable_page(sets, means, title=title, language=given.language))
    return Exit.INTERRUPTED if ranking.interrupted else Exit.DONE


def _parse_bed(text: str) -> tuple[float, float]:
    number = r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*(?:mm)?\s*"
    if not (match := re.fullmatch(f"{number}[x×*]{number}", text[:100], re.IGNORECASE)):
        raise InputError(f"--bed takes a width and a height in millimetres, such as 300x200, not {quote(text)}")
    return float(match[1]), float(match[2])


def _for_players(sets: dict[str, Puzzle], names: list[str] | None, numbered: str) -> dict[str, Puzzle]:
    """A file's name means nothing to a player, so without `names` only a built-in set keeps its own."""
    if not names:
        names = [name if name in builtin_sets() else numbered.format(n=n) for n, name in enumerate(sets, 1)]
    if not len(sets) == len(names) == len(set(names)):
        raise InputError(f"give a different --name for each set, which makes {len(sets)}")
    return dict(zip(names, sets.values(), strict=True))


def _short_name(name: str) -> str:
    """Drawings and pages get passed around, so they show a file's name but not where it lay."""
    return os.path.basename(name) if os.path.isdir(os.path.dirname(name)) else name


def _without_folders(sets: dict[str, Puzzle]) -> dict[str, Puzzle]:
    """Unless only the folders tell two sets apart."""
    short = {_short_name(name): puzzle for name, puzzle in sets.items()}
    return short if len(short) == len(sets) else sets
