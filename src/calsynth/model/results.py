"""What every stored result has in common. result_files.py reads and writes them all."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath
from calsynth.model.puzzles import Puzzle
from calsynth.model.records import load_json, save_json

if TYPE_CHECKING:
    from calsynth.model.answers import Answer
    from calsynth.model.collections import Collection

Layout = Annotated[Puzzle, "layout"]
"""The question's puzzle with its labels moved. A file holds only its rows."""

Region = Annotated[Puzzle, "region"]
"""A board without labels. A file holds only its drawing."""


class Stored:
    """The base of a frozen dataclass that can be saved. The file has a key for each field, and those of `summary`."""

    kind: ClassVar[str]
    """Its name in a file, and in `result_files.KINDS`."""
    stored_as: ClassVar[Mapping[str, str]] = {}
    """The key of each field that has another name in a file."""

    def summary(self) -> dict[str, Any]:
        """What follows from the fields, for the readers of a file. It is not read back, but `verify` checks it."""
        return {}

    def record(self) -> dict[str, Any]:
        """The content of its file."""
        from calsynth.model.result_files import to_record  # Importing cattrs would slow the start of every command.

        return to_record(self)

    def save(self, path: FilePath) -> None:
        """Writes its JSON file, which is compressed if the name ends in `.xz` or `.gz`."""
        save_json(self.record(), path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads what a file claims. Only `verify_file` says whether it is true."""
        from calsynth.model.result_files import from_record

        result = load_json(path, from_record)
        if not isinstance(result, cls):
            raise InputError(f"{path} holds a result of the kind {result.kind!r}, not {cls.kind!r}")
        return result

    def sets_to_play(self) -> "Answer | Collection":
        """What `--set FILE` means by it."""
        raise InputError(f"it is a result of the kind {self.kind!r}, which names no set to use")

    @staticmethod
    def to_file(record: dict[str, Any]) -> dict[str, Any]:
        """For a result whose file is laid out otherwise than its fields."""
        return record

    @staticmethod
    def from_file(record: dict[str, Any]) -> dict[str, Any]:
        """The inverse of `to_file`."""
        return record
