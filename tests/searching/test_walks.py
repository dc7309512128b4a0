"""The walks' own scorers agree with the kernel's tiler, which is held to brute force."""

from dataclasses import replace

import pytest

from calsynth import Question, count_tilings, load_puzzle
from calsynth.kernel.annealing import Costs, Walk
from calsynth.kernel.rigid import NO_SET, RigidWalk
from calsynth.kernel.tiling import solved_targets
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.testing.brute_force import random_puzzle
from calsynth.verify import set_problems


def with_forbidden(puzzle, pieces):
    return Question(puzzle, pieces, forbidden=puzzle.impossible or puzzle.targets[1::3])


@pytest.mark.parametrize(
    "question",
    [
        with_forbidden(load_puzzle(), 6),
        with_forbidden(replace(load_puzzle(), flip=False), 7),
        with_forbidden(random_puzzle(1, 18, (2, 3, 3)), 5),
        with_forbidden(random_puzzle(2, 14, (3, 4), HEX), 4),
        with_forbidden(random_puzzle(3, 12, (5,), CUBE), 3),
        with_forbidden(random_puzzle(4, 70, (3, 3), SQUARE), 3),
    ],
    ids=["calendar", "one-sided", "three groups", "hex", "cube", "two words"],
)
def test_the_annealers_energy(question):
    costs, walk = Costs(2, 0.5, 8, 0.1), Walk(question, seed=1)
    walk.aim(question, question.puzzle, costs)
    energies = set()
    for _ in range(15):
        walk.run(40, 10)
        counts = count_tilings(question.puzzle, walk.pieces)
        unsolved = sum(not counts[target] for target in question.required)
        unwanted = sum(costs.of(counts[target]) for target in question.forbidden)
        assert walk.energy == pytest.approx(unsolved + unwanted - sum(piece.size**2 for piece in walk.pieces) / 10)
        assert not any(set_problems(question, walk.pieces))
        energies.add(walk.energy)
    assert len(energies) > 1


@pytest.mark.parametrize(
    "question",
    [
        with_forbidden(load_puzzle(), 13),
        with_forbidden(replace(load_puzzle(), flip=False), 14),
        with_forbidden(random_puzzle(1, 24, (2, 3, 4)), 8),
        with_forbidden(random_puzzle(2, 20, (9,)), 7),
        with_forbidden(random_puzzle(3, 16, (3, 4)), 3),
        with_forbidden(random_puzzle(4, 56, (3, 4)), 9),
    ],
    ids=["calendar", "one-sided", "three groups", "one group", "few pieces", "two words"],
)
def test_the_rigid_walks_energy(question):
    """It counts dominoes by matchings, where the tiler lays them one by one."""
    targets = question.required + question.forbidden
    walk = RigidWalk(question, range(question.pieces, question.pieces + 3), Costs(weight=0.125), seed=1)
    energies = set()
    for _ in range(25):
        descent = walk.descend(NO_SET, 60, 5, 5)
        for found in {descent.best, *descent.news[:1]} - {NO_SET}:
            pieces = walk.pieces(found)
            tiled = set(solved_targets(question.puzzle, pieces, targets))
            faults = [
                place for place, target in enumerate(targets) if (target in tiled) != (target in question.required)
            ]
            assert list(found.faults) == faults
            assert found.energy == sum(0.125 if targets[place] in tiled else 1 for place in faults)
            assert not any(set_problems(replace(question, pieces=found.pieces), pieces))
            energies.add(found.energy)
    assert len(energies) > 2
