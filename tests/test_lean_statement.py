"""The Lean proof is about the package's board and pieces, and takes no shortcut. These tests need no Lean."""

import ast
import re
from pathlib import Path

import pytest

from calsynth import load_answer, load_puzzle

ROOT = Path(__file__).parent.parent
PROOF = ROOT / "proof"
STATEMENT = PROOF / "Statement.lean"
SOURCES = sorted([*PROOF.glob("*.lean"), *PROOF.glob("[A-Z]*/*.lean")])
SHOP = load_puzzle()
# Each of these would let a proof rest on something that Lean has not checked.
SHORTCUTS = re.compile(r"\b(?:sorry|sorryAx|axiom|unsafe|implemented_by|extern|csimp|skipKernelTC)\b")


def without_comments(text):
    return re.sub(r"(?s)/-.*?-/|--[^\n]*", "", text)


def list_named(name, source=STATEMENT):
    """The text of a definition that is a plain list."""
    code = without_comments(source.read_text("utf-8"))
    (text,) = re.findall(rf"(?ms)^def {name} :[^\n]*:= (\[.*?\])$", code)
    return text


def value(name, source=STATEMENT):
    """Lean writes lists, pairs and numbers as Python does."""
    return ast.literal_eval(list_named(name, source))


def test_the_board_is_the_shops():
    months, days = SHOP.groups
    assert [cell for cell, _ in value("months")] == list(months.cells)
    assert value("days") == list(days.cells)
    assert sorted(months.cells + days.cells) == sorted(SHOP.cells)


def test_the_dates_are_the_shops():
    dates = [{month, day} for month, length in value("months") for day in value("days")[:length]]
    assert dates == [set(SHOP.open_cells(target)) for target in SHOP.targets]


def test_the_symmetries_are_the_eight_of_the_square():
    images = re.findall(r"fun \(r, c\) => (\([^)]*\))", list_named("symmetries"))
    of_one_cell = [ast.literal_eval(image.replace("r", "1").replace("c", "2")) for image in images]
    assert SHOP.flip
    assert sorted(of_one_cell) == [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def test_the_six_pieces_are_those_on_record():
    record = load_answer(ROOT / "results/six-pieces.json")
    assert value("sixPieces") == [list(piece.cells) for piece in record.pieces]


def test_the_piece_of_22_cells_is_that_on_record():
    (piece,) = load_answer(ROOT / "results/bounds/22-cpsat.json").pieces
    assert sorted(value("pieceOf22", PROOF / "Runs/Witnesses.lean")) == sorted(piece.cells)


def test_the_statement_is_short_and_stands_alone():
    text = STATEMENT.read_text("utf-8")
    assert len(text.splitlines()) <= 100
    assert not re.search(r"\bimport\b", without_comments(text))


def test_each_claim_has_a_theorem():
    claims = re.findall(r"\*\*Claim \d\.\*\*.*\ndef (\w+)", STATEMENT.read_text("utf-8"))
    proved = re.findall(r"(?m)^theorem \w+ : (\w+) :=", without_comments((PROOF / "Theorems.lean").read_text("utf-8")))
    assert len(claims) == 4
    assert sorted(claims) == sorted(proved)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: str(source.relative_to(PROOF)))
def test_no_source_takes_a_shortcut(source):
    assert not SHORTCUTS.findall(without_comments(source.read_text("utf-8")))


def test_a_shortcut_would_be_noticed():
    text = "/- no axiom -/ @[implemented_by fast] def slow := sorry -- nor unsafe\n#print axioms slow"
    assert SHORTCUTS.findall(without_comments(text)) == ["implemented_by", "sorry"]
