"""A PDF of solutions or hints, a month to a page."""

import datetime
import io
import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.calendar_words import MONTH, WEEKDAY, calendar_names
from calsynth.model.date_text import year_groups
from calsynth.model.dates import parse_targets
from calsynth.model.errors import InputError, unknown_name
from calsynth.model.files import FilePath, replacing
from calsynth.model.limits import MAX_BOOKLET_TARGETS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells
from calsynth.model.tilings import LETTERS, OPEN, Tiling, tiling_marks
from calsynth.render.colours import piece_colour
from calsynth.render.fonts import font_file, one_line, require_libraries
from calsynth.render.outlines import Figure, Loop, Point
from calsynth.render.parts import LABEL_ROOM
from calsynth.render.pictures import lit_cells
from calsynth.render.wording import wording
from calsynth.synth import hints
from calsynth.synth.given_sets import solve

if TYPE_CHECKING:
    pass

_PAPERS = {"a4": (595.276, 841.89), "letter": (612, 792)}  # In points, as are the other lengths.
_MARGIN, _HEADING, _CAPTION, _GAP = 40, 24, 9, 10
_LARGEST_CELL = 30
_PAGEFUL, _FULLEST_PAGE = 35, 62
_INK, _FAINT, _LINE, _BOARD, _LIT = "#1b2230", "#667085", "#c5cad3", "#eef0f3", "#fff3b8"


def save_booklet(
    puzzle: Puzzle,
    path: FilePath,
    targets: Sequence[Target] | None = None,
    *,
    hint: int | None = None,
    paper: str = "a4",
    title: str | None = None,
    font: FilePath | None = None,
    budget: Budget = UNLIMITED,
) -> tuple[Target, ...]:
    """Writes a verified tiling of each target, or its `hint` largest pieces. Returns the targets that have none.

    The targets are by default the real ones or, on a board with weekdays or years, the days of this year.
    """
    if paper.lower() not in _PAPERS:
        raise unknown_name("paper", paper, _PAPERS)
    puzzle.check_area(puzzle.pieces)
    words, year = wording(puzzle.language).words, ""
    groups = {group.name for group in puzzle.groups if group.calendar_numbers()}
    if targets is None and MONTH in groups and (WEEKDAY in groups or year_groups(puzzle)):
        year = f" {datetime.date.today().year}"
        targets = parse_targets(puzzle, f"year{year}")
    if not (targets := puzzle.targets if targets is None else targets):
        raise InputError("there is no date to draw")
    check_limit(len(targets), MAX_BOOKLET_TARGETS, "dates in a booklet (choose some with --dates)")
    title = f"{title or words['title']} · {words['solutions' if hint is None else 'bookletHints']}{year}"
    pages = list(_pages(puzzle, targets))

    require_libraries("a booklet", "matplotlib", "reportlab")
    texts = [title, words["noSolution"], *(heading for heading, _ in pages), *puzzle.labels.values()]
    printer = _Printer(puzzle, _PAPERS[paper.lower()], font_file(font, texts), title, max(len(p) for _, p in pages))
    unsolved = []
    for heading, page in pages:
        printer.heading(heading)
        for place, target in enumerate(page):
            if found := solve(puzzle, puzzle.pieces, target, budget=budget):
                printer.tiling(place, target, found[0] if hint is None else hints.hint(found[0], hint))
            else:
                printer.refusal(place, target, words["noSolution"])
                unsolved.append(target)
        printer.canvas.showPage()
    printer.canvas.save()
    with replacing(path) as scratch:
        scratch.write_bytes(printer.file.getvalue())
    return tuple(unsolved)


def _pages(puzzle: Puzzle, targets: Sequence[Target]) -> Iterator[tuple[str, list[Target]]]:
    numbers = next((group.calendar_numbers() for group in puzzle.groups if group.name == MONTH), {})
    names = {label: calendar_names(MONTH, puzzle.language)[number - 1] for label, number in numbers.items()}

    def month(target: Target) -> str:
        return names.get(puzzle.labels_of(target)[MONTH][0], "") if names else ""

    for name, run in itertools.groupby(targets, month):
        days = list(run)
        size = len(days) if len(days) <= _FULLEST_PAGE else _PAGEFUL
        for start in range(0, len(days), size):
            yield name[:1].title() + name[1:], days[start : start + size]


class _Printer:
    """Draws boards in a grid of `count` places, which are as large as the paper allows. Here y points down."""

    def __init__(self, puzzle: Puzzle, paper: tuple[float, float], font: FilePath, title: str, count: int) -> None:
        from reportlab.pdfbase.pdfmetrics import registerFont
        from reportlab.pdfbase.ttfonts import TTFError, TTFont
        from reportlab.pdfgen.canvas import Canvas

        self.puzzle, self.paper, self.title, self.font = puzzle, paper, title, str(font)
        try:
            registerFont(TTFont(self.font, self.font))
        except TTFError as error:
            raise InputError(f"cannot use {font} in a PDF: {error}") from error
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, paper, invariant=True)
        self.canvas.setTitle(one_line(title))
        self.canvas.setCreator("calsynth")
        self.board = Figure(puzzle.grid, puzzle.cells)
        self.box = self.board.box
        self.outline = cache(self._outline)
        width, height = paper[0] - 2 * _MARGIN + _GAP, paper[1] - 2 * _MARGIN - 1.5 * _HEADING

        def layout(columns: int) -> tuple[float, int, complex]:
            step = complex(width / columns, height / -(-count // columns))
            across, down = (step.real - _GAP) / self.box.width, (step.imag - _GAP - 1.6 * _CAPTION) / self.box.height
            return min(across, down, _LARGEST_CELL), columns, step

        self.cell, self.columns, self.step = max(map(layout, range(1, count + 1)), key=lambda choice: choice[0])

    def heading(self, month: str) -> None:
        self.canvas.setLineJoin(1)
        width = self.paper[0] - 2 * _MARGIN
        self._text(month or self.title, complex(_MARGIN + width / 2, _MARGIN + _HEADING / 3), _HEADING, width, _INK)
        footer = f"{self.title} · {self.canvas.getPageNumber()}"
        self._text(footer, complex(self.paper[0] / 2, self.paper[1] - _MARGIN + _CAPTION), _CAPTION, width, _FAINT)
        if month:
            self.canvas.bookmarkPage(key := str(self.canvas.getPageNumber()))
            self.canvas.addOutlineEntry(month, key)

    def tiling(self, place: int, target: Target, tiling: Tiling) -> None:
        origin, marks = self._board(place, target), tiling_marks(self.puzzle, tiling)
        lit = lit_cells(self.puzzle, target)
        for cell in (cell for cell, mark in marks.items() if mark == OPEN):
            self._shape(self.outline((cell,)), origin, _LIT if cell in lit else _BOARD, _LINE, 0.03)
            if cell in self.puzzle.labels:
                centre, ink = origin + self.board.centres[cell] * self.cell, _INK if cell in lit else _FAINT
                self._text(self.puzzle.labels[cell], centre, 0.5 * self.cell, LABEL_ROOM * self.cell, ink)
        # Dark outlines tell the pieces apart on a printer without colour.
        for letter in sorted(set(marks.values()) - {OPEN}):
            cells = tuple(cell for cell, mark in marks.items() if mark == letter)
            self._shape(self.outline(cells), origin, piece_colour(LETTERS.index(letter)), _INK, 0.07)

    def refusal(self, place: int, target: Target, words: str) -> None:
        middle = self._board(place, target) + self.box.middle * self.cell
        self._text(words, middle, _CAPTION, 0.7 * self.box.width * self.cell, _FAINT)

    def _board(self, place: int, target: Target) -> Point:
        """Draws the caption and the empty board, and returns where the board's origin lies."""
        row, column = divmod(place, self.columns)
        top = complex(
            _MARGIN - _GAP / 2 + (column + 0.5) * self.step.real, _MARGIN + 1.5 * _HEADING + row * self.step.imag
        )
        self._text(target, top + 0.6j * _CAPTION, _CAPTION, self.step.real - _GAP, _INK)
        origin = top + 1.6j * _CAPTION - (self.box.corner + self.box.width / 2) * self.cell
        self._shape(self.outline(self.puzzle.cells), origin, _BOARD, _FAINT, 0.07)
        return origin

    def _outline(self, cells: Cells) -> list[Loop]:
        return Figure(self.puzzle.grid, cells, self.board.layer_width).outline()

    def _shape(self, loops: list[Loop], origin: Point, fill: str, stroke: str, width: float) -> None:
        path = self.canvas.beginPath()
        for loop in loops:
            for number, point in enumerate(origin + corner * self.cell for corner in loop):
                (path.lineTo if number else path.moveTo)(point.real, self.paper[1] - point.imag)
            path.close()
        self.canvas.setFillColor(fill)
        self.canvas.setStrokeColor(stroke)
        self.canvas.setLineWidth(width * self.cell)
        self.canvas.drawPath(path, fill=1)

    def _text(self, text: str, centre: Point, size: float, room: float, colour: str) -> None:
        text = one_line(text)
        size *= room / max(room, self.canvas.stringWidth(text, self.font, size))
        self.canvas.setFont(self.font, size)
        self.canvas.setFillColor(colour)
        self.canvas.drawCentredString(centre.real, self.paper[1] - centre.imag - 0.35 * size, text)
