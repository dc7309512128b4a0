"""The benchmark suite for outside solvers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from calsynth import __version__
from calsynth.encodings.choices import Choices
from calsynth.encodings.dimacs import line_chunks
from calsynth.encodings.exports.writing import export
from calsynth.model.dates import parse_targets
from calsynth.model.errors import CalsynthError, InputError, unknown_name
from calsynth.model.files import FilePath, decompressing, read_text, write_text
from calsynth.model.formats import SUITE_FORMAT
from calsynth.model.ladder import ladder_puzzle
from calsynth.model.library import INSTANCES, builtin_puzzles, load_puzzle
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.records import Record, check_format, parse_json
from calsynth.render.tables import markdown_table

MANIFEST = INSTANCES / "suite" / "manifest.json"
GRADES = ("seconds", "minutes", "hard", "open")
FAMILIES = {"sat": "cnf", "maxsat": "wcnf", "qbf": "qdimacs"}
"""Each is the instances on the ladder that have one format, and is written with a description."""

_DESCRIPTION = """# Designing polyomino calendar puzzles: the {family} family

A calendar puzzle has a board of months and days. Its pieces, which may be turned and flipped, must cover all cells but
the two of a date, on each of many dates. Each formula asks whether a set of a given number of connected pieces exists.
{asks}

A board `mM-dD-wW` has M months above D days, and is W cells wide; `-sS` gives it an irregular outline. `m12-d31-w7` is
the puzzle that is sold. The `catalogue` encoding chooses from a list of shapes, `motions` cuts up one date and moves
the pieces rigidly to solve the others, and `grid` draws each piece on a grid of its own. A file's comments give its
question and the meaning of its design variables.

Every status is known from an exhaustive search that uses no solver, or from a set that a separate program has checked.
The times are CPU seconds of {solver}; an empty cell means that it did not finish within the time allowed.

calsynth {version} wrote these files with `calsynth suite {family} -o DIRECTORY`, and they are under its MIT licence.
"""
_ASKS = {
    "sat": ("A satisfiable formula's model is such a set, with a tiling of each date.", "CaDiCaL 1.5.3"),
    "maxsat": (
        "Each date is a soft clause, so the cost of a model is the number of dates that it leaves unsolved.",
        "RC2",
    ),
    "qbf": (
        "One date must have no tiling: there is a set such that, for all ways to lay it, that date fails.",
        "DepQBF",
    ),
}


@dataclass(frozen=True)
class Instance:
    """A row of the manifest. docs/exporting.md explains the keys."""

    file: str
    status: str
    grade: str
    known: str
    question: Record
    choices: Record
    witness: str | None = None
    variables: int = 0
    clauses: int = 0
    sha256: str = ""
    cadical_seconds: float | None = None
    """Of RC2 for MaxSAT, and of DepQBF for QDIMACS."""
    optimum: int | None = None
    """The most dates, for MaxSAT."""

    @property
    def name(self) -> str:
        return self.file.partition(".")[0]

    @property
    def family(self) -> str | None:
        if not ladder_puzzle(self.question["puzzle"]):
            return None
        return next(family for family, suffix in FAMILIES.items() if self.file.endswith(f".{suffix}"))

    def asked(self) -> Question:
        settings = dict(self.question)
        puzzle = ladder_puzzle(name := settings.pop("puzzle")) or load_puzzle(builtin_puzzles()[name])
        puzzle = replace(puzzle, flip=settings.pop("flip", puzzle.flip))
        forbidden = puzzle.impossible if settings.pop("reject_impossible", False) else ()
        forbidden += tuple(settings.pop("forbid", ()))
        required = tuple(each for each in parse_targets(puzzle, settings.pop("dates")) if each not in forbidden)
        return Question(puzzle, required=required, forbidden=forbidden, **settings)

    def encoded(self) -> Choices:
        return Choices(**self.choices)


def suite_instances(names: Sequence[str] = ()) -> list[Instance]:
    """Those of the given names, files, grades or families; by default, all."""
    manifest = parse_json(read_text(MANIFEST))
    check_format(manifest, SUITE_FORMAT)
    instances = [Instance(**row) for row in manifest["instances"]]
    known = [*GRADES, *FAMILIES, *(instance.name for instance in instances)]
    names = [next((each.name for each in instances if each.file == name), name) for name in names]
    for name in names:
        if name not in known:
            raise unknown_name("instance, grade or family", name, known)
    return [each for each in instances if not names or {each.name, each.grade, each.family} & set(names)]


def write_suite(
    folder: FilePath, names: Sequence[str] = (), *, compress: str | None = None, progress: Progress = silent
) -> list[Path]:
    """Writes the instances of the given names, grades or families, and checks each against the manifest.

    A file that is already right is left alone, so a run that was stopped can be taken up again.
    """
    if compress not in (None, "gz", "xz"):
        raise unknown_name("compression", compress, ("gz", "xz"))
    instances = suite_instances(names)
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the directory {folder}: {error.strerror}") from error
    paths = [Path(folder, instance.file + (f".{compress}" if compress else "")) for instance in instances]
    for number, (instance, path) in enumerate(zip(instances, paths, strict=True), 1):
        if checksum(path) != instance.sha256:
            place = {"instance": f"{number}/{len(instances)}"}
            export(instance.asked(), path, instance.encoded(), progress=partial(_within, progress, place))
            if checksum(path) != instance.sha256:
                raise CalsynthError(f"{path} does not have the checksum that the manifest gives")
    for family in FAMILIES.keys() & set(names):
        _describe(family, Path(folder, f"{family}-description.md"))
    return paths


def _describe(family: str, path: Path) -> None:
    asks, solver = _ASKS[family]
    header = ("file", "most dates" if family == "maxsat" else "status", "variables", "clauses", "seconds")
    rows = [
        (each.file, each.optimum or each.status, each.variables, each.clauses, each.cadical_seconds)
        for each in suite_instances([family])
    ]
    introduction = _DESCRIPTION.format(family=family, asks=asks, solver=solver, version=__version__)
    write_text(path, f"{introduction}\n{markdown_table(header, rows)}\n")


def _within(progress: Progress, place: Record, figures: Record) -> None:
    progress({**place, **figures})


def checksum(path: FilePath) -> str | None:
    """The SHA-256 of the content before compression, or None if it cannot be read."""
    digest = hashlib.sha256()
    try:
        with decompressing(path) as file:
            for chunk in line_chunks(file):
                digest.update(chunk)
    except InputError:
        return None
    return digest.hexdigest()
