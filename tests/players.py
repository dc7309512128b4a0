"""Someone who plays the page by mouse or by touch."""

import time

import pytest

from calsynth import solve
from calsynth.model.tilings import read_tiling
from calsynth.render.outlines import Figure
from calsynth.render.svg import CELL

ON_SCREEN = """(drawing, points) => points.map(([x, y]) => {
    const seen = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
    return [seen.x, seen.y];
})"""


class Player:
    """Sees only where cells are drawn on the screen."""

    def __init__(self, page, puzzle):
        self.page, self.puzzle, self.used = page, puzzle, set()

    def seen(self, selector, cells):
        centres = Figure(self.puzzle.grid, cells).centres.values()
        points = self.page.eval_on_selector(selector, ON_SCREEN, [[c.real * CELL, c.imag * CELL] for c in centres])
        return sorted((complex(*point) for point in points), key=lambda point: (round(point.imag), point.real))

    def piece(self, index):
        return self.seen(f"#piece-{index} .body", self.puzzle.pieces[index].cells)

    def board(self, cells):
        return self.seen("#board > g", cells)

    def act(self, action):
        self.used.add(action)
        self.page.keyboard.press(action[0])

    def tap(self, point):
        self.page.mouse.click(point.real, point.imag)

    def drag(self, start, end):
        self.page.mouse.move(start.real, start.imag)
        self.page.mouse.down()
        self.page.mouse.move(end.real, end.imag, steps=2)
        self.page.mouse.up()

    def place(self, index, cells):
        goal, sides = self.board(cells), Figure(self.puzzle.grid, cells).sides
        self.tap(self.piece(index)[0])
        for action in ["rotate"] * (sides - 1) + ["flip"] + ["rotate"] * (sides - 1):
            if alike(self.piece(index), goal):
                break
            self.act(action)
        self.drag(self.piece(index)[0], goal[0] + 9 - 7j)
        assert self.piece(index) == pytest.approx(goal, abs=1), "the piece snaps"

    def solution(self, target):
        return read_tiling(self.puzzle, solve(self.puzzle, self.puzzle.pieces, target)[0])

    def put(self, index, cell):
        """Drags the piece by its first cell."""
        self.drag(self.piece(index)[0], self.board([cell])[0])

    def solve(self, target):
        for index, cells in enumerate(self.solution(target)):
            assert "Solved" not in self.page.text_content("#status")
            self.place(index, cells)


class Finger(Player):
    def act(self, action):
        self.used.add(action)
        self.tap(self.button(action))

    def tap(self, point):
        self.page.touchscreen.tap(point.real, point.imag)

    def drag(self, start, end, then_tap=None):
        """The events bear their own times, so this is a fling however slow the machine is."""
        events = [
            ("Start", [start]),
            *(("Move", [start + (end - start) * step / 3]) for step in (1, 2, 3)),
            ("End", []),
        ]
        events += [("Start", [then_tap]), ("End", [])] if then_tap else []
        session, began = self.page.context.new_cdp_session(self.page), time.time()
        for number, (kind, points) in enumerate(events):
            touches = [{"x": point.real, "y": point.imag} for point in points]
            event = {"type": f"touch{kind}", "touchPoints": touches, "timestamp": began + number * 0.016}
            session.send("Input.dispatchTouchEvent", event)
        session.detach()

    def button(self, name):
        box = self.page.locator(f"#{name}").bounding_box()
        return complex(box["x"] + 20, box["y"] + 20)


def alike(first, second):
    """The same figure but for position and scale."""
    one, other = ([(point - points[0]) / abs(points[-1] - points[0]) for point in points] for points in (first, second))
    return one == pytest.approx(other, abs=0.02)
