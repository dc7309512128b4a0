"""A method: cut a target's region into random pieces, and let calsynth judge them."""

import random

from calsynth import Finding, InputError, Piece, Question


def guess(question, options, budget, *, tries=10_000):
    """`--option tries=N` sets how many sets to try."""
    puzzle, pick = question.puzzle, random.Random(options.seed)
    if question != Question(puzzle, question.pieces, required=question.required, maximize=question.maximize):
        raise InputError("guess knows no rules for pieces, and no forbidden dates")
    for number in range(1, tries + 1):
        budget.check()
        region = puzzle.region(pick.choice(question.required))
        if pieces := cut(region, question.pieces, puzzle.grid, pick):
            yield Finding("guess", pieces, stats={"round": number})


def cut(region, count, grid, pick):
    """The pieces grow from random cells. Gives none if some cell is out of their reach."""
    owner = {cell: number for number, cell in enumerate(pick.sample(region, count))}
    while len(owner) < len(region):
        steps = [(cell, near) for cell in owner for near in grid.neighbours(cell) if near in region]
        if not (steps := [(cell, near) for cell, near in steps if near not in owner]):
            return ()
        cell, near = pick.choice(steps)
        owner[near] = owner[cell]
    return tuple(Piece(tuple(cell for cell in owner if owner[cell] == number)) for number in range(count))
