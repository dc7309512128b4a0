"""The benchmark suite for outside solvers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from calsynth.encodings.choices import Choices
from calsynth.encodings.dimacs import line_chunks
from calsynth.encodings.exports.writing import export
from calsynth.model.dates import parse_targets
from calsynth.model.errors import CalsynthError, InputError, unknown_name
from calsynth.model.files import FilePath, decompressing, read_text
from calsynth.model.formats import SUITE_FORMAT
from calsynth.model.library import INSTANCES, builtin_puzzles, load_puzzle
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.records import Record, check_format, parse_json

MANIFEST = INSTANCES / "suite" / "manifest.json"
GRADES = ("seconds", "hard", "open")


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

    @property
    def name(self) -> str:
        return self.file.partition(".")[0]

    def asked(self) -> Question:
        settings = dict(self.question)
        puzzle = load_puzzle(builtin_puzzles()[settings.pop("puzzle")])
        puzzle = replace(puzzle, flip=settings.pop("flip", puzzle.flip))
        forbidden = puzzle.impossible if settings.pop("reject_impossible", False) else ()
        return Question(puzzle, required=parse_targets(puzzle, settings.pop("dates")), forbidden=forbidden, **settings)

    def encoded(self) -> Choices:
        return Choices(**self.choices)


def suite_instances(names: Sequence[str] = ()) -> list[Instance]:
    """Those of the given names or grades; by default, all."""
    manifest = parse_json(read_text(MANIFEST))
    check_format(manifest, SUITE_FORMAT)
    instances = [Instance(**row) for row in manifest["instances"]]
    known = [*GRADES, *(instance.name for instance in instances)]
    for name in names:
        if name not in known:
            raise unknown_name("instance or grade", name, known)
    return [instance for instance in instances if not names or {instance.name, instance.grade} & set(names)]


def write_suite(
    folder: FilePath, names: Sequence[str] = (), *, compress: str | None = None, progress: Progress = silent
) -> list[Path]:
    """Writes the instances of the given names or grades, and checks each against the manifest.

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
    return paths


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
