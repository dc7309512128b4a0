"""A board and a piece in SVG, as pictures and the playable page share them. Both suit a light or a dark page."""

from collections.abc import Collection
from xml.etree.ElementTree import Element

from calsynth.model.grids import Cell
from calsynth.model.puzzles import Puzzle
from calsynth.render import svg
from calsynth.render.colours import piece_colour, shaded
from calsynth.render.outlines import Figure, inset_loop

LABEL_SIZE, LABEL_ROOM = 0.33, 0.8

_FRAME_WIDTH = 0.26
_GAP = 0.035
_ROUNDING = 0.16
_SEAM_MARGIN = 0.2
_FRAME, _FRAME_EDGE, _TILE, _LABEL = "#232b3a", "#55627a", "#364155", "#c3cbda"
_OPEN_TILE, _OPEN_LABEL = "#fffaf0", "#1b2230"


def board_part(puzzle: Puzzle, shown: Collection[Cell], lit: Collection[Cell] = ()) -> svg.Part:
    """The frame with the `shown` cells, of which the `lit` ones stand out."""
    figure = Figure(puzzle.grid, puzzle.cells)
    frame = svg.path(figure.outline(-_FRAME_WIDTH), _rounding(figure) + _FRAME_WIDTH, fill=_FRAME, stroke=_FRAME_EDGE)
    tile = inset_loop(figure.tile, _GAP)
    board = svg.element("g", frame, font_weight=600)
    for cell in shown:
        centre, (fill, ink) = figure.centres[cell], (_OPEN_TILE, _OPEN_LABEL) if cell in lit else (_TILE, _LABEL)
        square = svg.element(
            "g", svg.path([[centre + corner for corner in tile]], _rounding(figure), fill=fill), class_="cell"
        )
        if cell in puzzle.labels:
            square.append(svg.text(puzzle.labels[cell], centre, LABEL_SIZE, LABEL_ROOM, fill=ink))
        board.append(square)
    return svg.Part(board, svg.padded(figure.box, _FRAME_WIDTH))


def piece_element(figure: Figure, index: int) -> Element:
    """One outline in the piece's colour, with faint marks between its cells so that they can be counted."""
    colour = piece_colour(index)
    body = svg.path(figure.outline(_GAP), _rounding(figure), fill=colour, stroke=shaded(colour, 0.72), class_="body")
    seams = "".join(
        f"M{svg.pair(start + margin)}L{svg.pair(end - margin)}"
        for start, end in figure.seams()
        for margin in [(end - start) * _SEAM_MARGIN]
    )
    marks = [svg.element("path", d=seams, stroke=shaded(colour, 0.88), stroke_linecap="round")] if seams else []
    return svg.element("g", body, *marks, stroke_width=1.2)


def _rounding(figure: Figure) -> float:
    return _ROUNDING * abs(figure.tile[1] - figure.tile[0])
