"""What a notebook shows for a set, a puzzle, an answer and a collection. Their `_repr_*_` methods call these."""

import base64
import html
from collections.abc import Iterable

from calsynth.model.answers import Answer
from calsynth.model.collections import Collection
from calsynth.model.errors import counted
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import PieceSet
from calsynth.render.parts import board_part
from calsynth.render.pictures import arranged, picture, pieces_part, tiling_part

_MOST_TILINGS, _MOST_SETS = 3, 10
_SCALE = 0.6


def set_svg(pieces: PieceSet) -> str | None:
    """None, which makes a notebook show plain text, if there is nothing to draw."""
    return picture(f"{len(pieces)} pieces", pieces_part(pieces.grid, pieces), _SCALE) if pieces else None


def puzzle_svg(puzzle: Puzzle) -> str:
    pieces = [pieces_part(puzzle.grid, puzzle.pieces)] if puzzle.pieces else []
    return picture(puzzle.name, arranged([board_part(puzzle, puzzle.cells), *pieces], 0), _SCALE)


def answer_html(answer: Answer) -> str:
    """The status and what it rests on, then the set and its first tilings."""
    puzzle, required = answer.puzzle, answer.question.required
    facts = [f"{answer.question.pieces} pieces on {puzzle.name}"]
    if answer.pieces:
        facts.append(f"{len(required) - len(answer.unsolved)} of {len(required)} targets solved")
    if answer.found_by:
        facts.append(f"by {answer.found_by}")
    if answer.value is not None:
        facts.append(f"value {answer.value}, optimal" if answer.optimal else f"value {answer.value}")
    drawings = []
    if answer.pieces:
        shown = [tiling_part(puzzle, tiling, target) for target, tiling in list(answer.tilings.items())[:_MOST_TILINGS]]
        rows = [pieces_part(puzzle.grid, answer.pieces), *([arranged(shown)] if shown else [])]
        drawings.append((" ".join(map(str, answer.pieces)), picture("The set", arranged(rows, 0), _SCALE)))
    return _card(answer, facts, [answer.note, answer.error], drawings)


def collection_html(collection: Collection) -> str:
    question, count = collection.question, len(collection.sets)
    facts = [f"{counted(count, 'set')} of {question.pieces} pieces on {question.puzzle.name}"]
    drawings = [
        (" ".join(map(str, pieces)), picture(f"Set {number}", pieces_part(question.puzzle.grid, pieces), _SCALE))
        for number, pieces in enumerate(collection.sets[:_MOST_SETS], 1)
    ]
    return _card(collection, facts, [f"The first {_MOST_SETS}:" if count > _MOST_SETS else None], drawings)


def _card(
    result: Answer | Collection, facts: list[str], notes: Iterable[str | None], drawings: Iterable[tuple[str, str]]
) -> str:
    """The drawings are images, since notebooks strip SVG elements from HTML that they do not trust."""
    evidence = result.evidence and f"{result.evidence.scope} ({result.evidence})"
    lines = [f"<b>{result.status}</b>: {html.escape(', '.join(facts))}"]
    lines += [html.escape(note) for note in (evidence, *notes) if note]
    lines += [
        f'<img alt="{html.escape(words)}" src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
        for words, svg in drawings
    ]
    return "".join(f"<p>{line}</p>" for line in lines)
