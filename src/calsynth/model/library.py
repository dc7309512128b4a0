"""Finds puzzles and sets by built-in name or by path."""

import os
import re
from pathlib import Path

from calsynth.model.answers import Answer
from calsynth.model.calendar_words import language_tag
from calsynth.model.collections import Collection
from calsynth.model.data_text import is_data
from calsynth.model.drawing_lines import is_drawing, words_of
from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.grids import SQUARE, Grid, grid_named
from calsynth.model.ladder import ladder_puzzle
from calsynth.model.limits import MAX_ANSWER_BYTES, MAX_DRAWING_BOX, MAX_TEXT_BYTES, check_limit
from calsynth.model.migrations import kind_of
from calsynth.model.piece_names import ANY_NAMES, copies_in, with_plain_copies
from calsynth.model.piece_text import parse_piece_list, parse_set
from calsynth.model.puzzle_files import is_toml, parse_puzzle, puzzle_from_record
from calsynth.model.puzzles import Puzzle
from calsynth.model.records import Record, optional, parse_json, texts
from calsynth.model.shapes import Pieces, PieceSet

DEFAULT_PUZZLE = "dragonfjord"

_PUZZLE_KEY = re.compile(r"""(?im)^[ \t]*["']?(board|grid|flip|language|open)["']?[ \t]*=""")
_RECORD_KEY = re.compile(
    r'"(format|question|sets|tilings|witness|refusers|arguments|counts)"\s*:|"pieces"\s*:\s*\[\s*["\]]'
)
_PACKAGE = Path(__file__).parent.parent
# A wheel carries instances/ inside the package; a checkout has it at the top.
INSTANCES = _PACKAGE / "instances" if (_PACKAGE / "instances").is_dir() else _PACKAGE.parent.parent / "instances"


def builtin_puzzles() -> dict[str, Path]:
    return {path.stem: path for path in sorted((INSTANCES / "puzzles").glob("*.toml"))}


def builtin_sets() -> dict[str, Path]:
    """The named sets, and each built-in puzzle for its own pieces."""
    return {path.stem: path for path in sorted((INSTANCES / "sets").glob("*.txt"))} | builtin_puzzles()


def load_puzzle(source: FilePath = DEFAULT_PUZZLE, language: str | None = None) -> Puzzle:
    """A built-in puzzle, a calendar of the ladder, or a file with a puzzle, a bare board or an answer.

    An answer's set becomes the pieces. With a `language` such as `de`, months and weekdays may be written in it, and
    are named in it.
    """
    if not os.path.isfile(source) and (rung := ladder_puzzle(os.fspath(source))):
        return rung if language is None else rung.translated(language_tag(language))
    path, text = _read("puzzle", source, builtin_puzzles())
    with located(source):
        if not text.lstrip().startswith("{"):
            return parse_puzzle(as_typed(text), path.stem, language)
        stored = _stored_sets(parse_json(text))
        puzzle = stored.as_puzzle() if isinstance(stored, Answer) else stored.question.puzzle
    return puzzle if language is None else puzzle.translated(language_tag(language))


def load_set(source: FilePath, grid: Grid | str = SQUARE, area: int | None = None) -> Pieces:
    """The pieces of a built-in set, a set file, a puzzle or an answer, or pieces written out in `source` itself."""
    grid = grid_named(grid)
    loaded = read_set(source, grid, area)
    return loaded.pieces if isinstance(loaded, Answer | Puzzle) else PieceSet(loaded, grid)


def read_set(source: FilePath, grid: Grid = SQUARE, area: int | None = None) -> Answer | Puzzle | Pieces:
    """As `load_set`, but gives the whole answer or puzzle where the pieces come with one."""
    loaded = read_sets(source, grid, area)
    return member(loaded, source) if isinstance(loaded, Collection) else loaded


def member(collection: Collection, source: FilePath, number: int | None = None) -> Puzzle:
    """A collection's set by its number from 1, which a collection of one set can do without."""
    count = len(collection.sets)
    if not count:
        raise InputError(f"{source} holds no set: its status is {collection.status}")
    if (number is None and count > 1) or not 0 < (1 if number is None else number) <= count:
        raise InputError(f"{source} holds {count} sets; name one, from {source}:1 to {source}:{count}")
    return collection.puzzles[(number or 1) - 1]


def read_sets(
    source: FilePath, grid: Grid = SQUARE, area: int | None = None, text: str | None = None
) -> Collection | Answer | Puzzle | Pieces:
    """As `read_set`, but also gives a whole collection. `FILE:N` is the Nth set of one. `text`: if already read."""
    numbered = re.fullmatch(r"(.+):([0-9]{1,9})", os.fspath(source))
    if numbered and not os.path.exists(source):
        if not isinstance(whole := read_sets(numbered[1], grid, area), Collection):
            raise InputError(f"{numbered[1]} is no collection, so it has no set {numbered[2]}")
        return member(whole, numbered[1], int(numbered[2]))
    if isinstance(source, str) and _is_written_out(source):
        return parse_set(source, grid, area, captions=False)
    path, text = _read("set", source, builtin_sets()) if text is None else (Path(source), text)
    with located(source):
        if is_record(text):
            # The studies of packing have a set of pieces, but no board.
            if kind_of(record := parse_json(text)) not in (None, "strips", "sweep", "regions"):
                return _stored_sets(record)
            if "target" in record and (solved := optional(record, "puzzle", dict)):
                return puzzle_from_record(solved)
            if "pieces" not in record:
                raise InputError("it holds no set, and is no result that can be checked")
            return parse_piece_list(texts(record, "pieces"), grid, area)
        like_toml = is_toml(text := as_typed(text)) or path.suffix.lower() == ".toml"
        if like_toml and (_PUZZLE_KEY.search(text) or not is_data(text)):
            return parse_puzzle(text, path.stem)
        return parse_set(text, grid, area)


def _is_written_out(source: str) -> bool:
    if os.path.exists(source) or source.lower() in builtin_sets():
        return False
    if "#" in source or is_data(source):
        return True
    if re.search(r"\.(?!(\w)\1*$)\w+$", source):  # A file's extension, unlike the `.xx` of a drawing.
        return False
    # A word such as `list` spells names too, but is more likely a file that is not there.
    like_a_file = re.match(r"\.{0,2}/", source) or re.fullmatch(r"(?!(.)\1+$)[a-z]+", source)
    words = [copies_in(word)[1] for word in words_of(with_plain_copies(source))]
    notation = bool(words) and all(is_drawing(word) or ANY_NAMES.fullmatch(word) for word in words)
    return source.replace("*", "X").isupper() or (notation and not like_a_file)


def _read(kind: str, source: FilePath, builtins: dict[str, Path]) -> tuple[Path, str]:
    name = os.fspath(source)
    if (path := builtins.get(name.lower())) and not os.path.isfile(name):
        return path, path.read_text("utf-8")
    if os.path.exists(name):
        return Path(name), read_text(name, MAX_ANSWER_BYTES)
    if os.sep in name or "." in name:
        raise InputError(f"cannot read {name}: no such file")
    if kind == "puzzle" and re.match(r"m[0-9]", name.lower()):
        raise InputError(f"unknown puzzle {quote(name)}; the ladder's are named by months, days and width: m4-d13-w5")
    raise unknown_name(kind, name, builtins)


def is_record(text: str) -> bool:
    """Whether a text is meant as JSON with calsynth's keys. Pieces from source code may start with a brace too."""
    if not text.lstrip().startswith("{"):
        return False
    return len(text) > 2 * MAX_DRAWING_BOX or bool(_RECORD_KEY.search(text)) or not is_data(text)


def _stored_sets(record: Record) -> Answer | Collection:
    from calsynth.model.result_files import from_record  # Importing cattrs would slow the start of every command.

    return from_record(record).sets_to_play()


def as_typed(text: str) -> str:
    """Without what comes along when text is copied from a web page."""
    check_limit(len(text), MAX_TEXT_BYTES, "characters in the file")
    return re.sub(r"(?m)^```\w*$", "", text).replace("\N{NO-BREAK SPACE}", " ")
