"""Random sets are written in each notation, saved in many ways, and read back."""

import json
import random

import numpy as np
import pytest

from calsynth import InputError, Piece, load_region, load_set
from calsynth.model.grids import CUBE, SQUARE
from calsynth.model.piece_names import PENTOMINOES, TETROMINOES
from calsynth.model.piece_text import parse_piece, parse_set

ROUNDS = 8


def random_piece(generator, grid=SQUARE):
    cells, size = [(0,) * grid.dimension], generator.randint(1, 7)
    while len(cells) < size:
        if (cell := generator.choice(grid.neighbours(generator.choice(cells)))) not in cells:
            cells.append(cell)
    return Piece(tuple(cells))


def rows(piece, filled="#", empty="."):
    return [row.replace(".", empty).replace("#", filled) for row in str(piece).split("/")]


def matrix(piece):
    array = np.zeros(np.max(piece.cells, axis=0) + 1, int)
    array[tuple(np.transpose(piece.cells))] = 1
    return array


def braced(value):
    return json.dumps(value).replace("[", "{").replace("]", "}")


def side_by_side(pieces, filled):
    drawings = [rows(piece, filled, " ") for piece in pieces]
    height = max(map(len, drawings))
    padded = [drawing + [" " * len(drawing[0])] * (height - len(drawing)) for drawing in drawings]
    return "\n".join("   ".join(row) for row in zip(*padded, strict=True))


def each(write, between="\n", before="", after=""):
    return lambda pieces: before + between.join(str(write(piece)) for piece in pieces) + after


NOTATIONS = {
    "list": each(str, " "),
    "list in x": each(lambda piece: "/".join(rows(piece, "x")), ", "),
    "list in o": each(lambda piece: "/".join(rows(piece, "o"))),
    "list in digits": each(lambda piece: "/".join(rows(piece, "1", "0")), " "),
    "blocks": each(lambda piece: "\n".join(rows(piece)), "\n\n"),
    "spaced blocks": each(lambda piece: "\n".join(map(" ".join, rows(piece, "#", " "))), "\n\n"),
    "side by side": lambda pieces: side_by_side(pieces, "#"),
    "side by side in X": lambda pieces: side_by_side(pieces, "X"),
    "Python matrices": each(lambda piece: matrix(piece).tolist(), ",\n", "pieces = [\n", "\n]"),
    "numpy": each(lambda piece: f"p{piece.size} = np.array({matrix(piece).astype(bool).tolist()})"),
    "C matrices": each(
        lambda piece: braced(np.pad(matrix(piece), (0, 2)).tolist()), ", // next\n", "int p[][9][9] = {", "};"
    ),
    "JSON": lambda pieces: json.dumps({"pieces": [matrix(piece).astype(bool).tolist() for piece in pieces]}),
    "records": each(lambda piece: f"{{name: 'A', cells: {json.dumps(piece.cells)}}}", ",\n", "const p = [", "]"),
    "coordinates by line": each(lambda piece: ", ".join(map(str, piece.cells))),
    "coordinates from one": each(lambda piece: [(row + 1, column + 1) for row, column in piece.cells]),
    "Rust": each(lambda piece: f"vec!{list(piece.cells)}", ",\n", "let p = vec![", "];"),
    "quoted rows": each(lambda piece: braced(rows(piece, "X", " ")), ",\n"),
    "lists of characters": lambda pieces: str([list(map(list, rows(piece))) for piece in pieces]),
}
SAVED = {
    "plain": lambda text: text.encode(),
    "Windows": lambda text: (text + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252 with a title": lambda text: f"Pièces du puzzle (2026)\n\n{text}".encode("cp1252"),
    "title": lambda text: f"My pieces\n{text}".encode(),
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs": lambda text: text.replace(", ", ",\t").encode(),
}


def area_of(pieces):
    return sum(piece.size for piece in pieces)


def is_read_or_asked_about(path, pieces, area, grid=SQUARE):
    """Whether the file gives the pieces. The only other outcome allowed is a question that names a line."""
    try:
        read = load_set(path, grid, area)
    except InputError as error:
        assert "line" in str(error) and "this is either" in str(error), path.read_bytes()
        return False
    assert list(read) == pieces, path.read_bytes()
    return True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_random_set_reads_back(tmp_path, notation):
    generator, path, read = random.Random(notation), tmp_path / "set.txt", []
    for _ in range(ROUNDS):
        pieces = [random_piece(generator) for _ in range(generator.randint(3, 8))]
        for save in (SAVED["plain"], *generator.sample(list(SAVED.values()), 2)):
            path.write_bytes(save(NOTATIONS[notation](pieces)))
            read.append(is_read_or_asked_about(path, pieces, generator.choice([area_of(pieces), None])))
    assert sum(read) >= 0.9 * len(read)


@pytest.mark.parametrize("write", [lambda piece: list(piece.cells), lambda piece: matrix(piece).tolist()])
def test_random_solids_read_back(write):
    generator = random.Random(0)
    for _ in range(ROUNDS):
        pieces = tuple(random_piece(generator, CUBE) for _ in range(4))
        assert parse_set(str(list(map(write, pieces))), CUBE, area_of(pieces)) == pieces


@pytest.mark.parametrize("family", [TETROMINOES, PENTOMINOES], ids=["tetrominoes", "pentominoes"])
def test_random_names_and_copies_read_back(tmp_path, family):
    generator, path = random.Random(0), tmp_path / "set.txt"
    for _ in range(4 * ROUNDS):
        counts = {name: generator.randint(1, 3) for name in generator.sample(sorted(family), 3)}
        forms = ["{1}*{0}", "{0}*{1}", "{1} x {0}", "{1}×{0}"]
        words = [generator.choice(forms).format(name, count) if count > 1 else name for name, count in counts.items()]
        path.write_bytes(generator.choice(list(SAVED.values()))(generator.choice([" ", ", ", "\n"]).join(words)))
        pieces = [parse_piece(family[name]) for name, count in counts.items() for _ in range(count)]
        assert is_read_or_asked_about(path, pieces, area_of(pieces)), path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "import numpy as np\n\nL = np.array([[1, 1, 1], [1, 0, 0]], dtype=bool)\nD = np.array([[1, 1]])",
        "int[][][] p = new int[][][] {{{7, 7, 7}, {7, 0, 0}}, /* a domino */ {{2, 2}}};",
        '{"L": [(0, 0), (0, 1), (0, 2), (1, 0)], "D": [(0, 0), (0, -1)]}',
        '[("L", [(0, 0), (0, 1), (0, 2), (1, 0)]), ("D", [Point(0, 0), Point(0, 1)])]',
        "[1 1 1; 1 0 0]\n[[1 1]]",
        "[1, 1, 1]\n[1, 0, 0]\n\n[1, 1]",
        'L = """\n  ###\n  #..\n"""\nD = "##"',
        '"###", "#.."\n"##"',
        '["L4", "##"]',
    ],
)
def test_data_as_programs_hold_it(tmp_path, text):
    (tmp_path / "set.txt").write_text(text)
    assert load_set(tmp_path / "set.txt") == load_set(text) == load_set("###/#.. ##")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[[0, 1], [1, 1], [1, 0]]", "line 2: this is either 1 piece of area 4 .* or 1 piece of area 3"),
        ('["###", "##"]', "line 1: this is either 1 piece of area 5 .* or 2 pieces"),
        ("A = [[1, 1, 1]]\nB = np.ones((2, 3))", "line 2: cannot read 'B = np.ones"),
        ("[[1] * 4]", "line 1: cannot read '\\* 4"),
        ("[[1, 1, 1],\n[1, 0, 0]", "line 2: the text ends within brackets"),
        ("###/#..\n[[1, 1, 1]]", "line 1: '###/#..' stands above data"),
        ("(0, 0), (0, 1)\n(0, 0), (0, 3)", "line 2: the cells .* are not connected"),
        ("(0, 0), (0, 2), (0, 1), (0, 2)", "has the cell \\(0, 2\\) twice"),
        ("(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1), (2, 1, 1)", "need the cube grid"),
        ("[[[[1, 1]], [[1], [1]]], [[[1]]]]", "line 1: .* is not one piece"),
        ("[" * 5000, "nested too deeply"),
        ("[1, 1], " * 5000, "too many words"),
    ],
)
def test_faulty_data_is_told_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        parse_set(text)


def test_a_piece_from_python_values():
    piece = parse_piece("###/#..")
    values = [list(piece.cells), set(piece.cells), np.array(piece.cells), rows(piece), str(piece)]
    values += [matrix(piece).astype(kind) for kind in (int, bool, float)] + [matrix(piece).tolist()]
    assert {Piece(value) for value in values} == {piece}
    assert json.dumps(Piece(np.array(piece.cells)).cells) == json.dumps(piece.cells)
    assert Piece(np.ones((2, 2, 2), bool)) == parse_piece("##/##//##/##", CUBE)
    with pytest.raises(InputError, match="give cells as a list of tuples, or a matrix as booleans"):
        Piece(np.array([[0, 1], [1, 1], [1, 0]]))


@pytest.mark.parametrize("text", ["[[1, 0, 1], [1, 1, 1]]", '{"X X", "XXX"}', "101/111"])
def test_a_region_as_data(text):
    assert load_region(text).cells == load_region("#.#/###").cells
