"""Goes on from hunts, by a best-first search over pairs of large pieces. It proves nothing about sets it does not find.

A pair is worth what its best set refuses, and families.py tries its sets. A step takes the best pair not yet taken, and
tries those that differ from it in one cell, or that lie in its best set. Step 0 tries the two largest pieces of each
refuser and near miss that the hunts' ledgers hold.
"""

import argparse
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from itertools import combinations

from families import Family, fewest_by_pattern

from calsynth import Piece
from calsynth.jobs.ledger import Ledger, read_ledger
from calsynth.jobs.shards import Finished
from calsynth.kernel.boards import board_of
from calsynth.model.piece_text import parse_pieces
from calsynth.model.question_files import question_from_record, question_record
from calsynth.model.records import save_json
from calsynth.model.result_files import to_record
from calsynth.model.shapes import canonical_set, components
from calsynth.studies.refusing import Effort, Refusals, Refuser, best_refusers
from calsynth.synth.certify import certify_in_time

NAME = "climb"
# A pair is left unfinished once this many checks, about two to a set, have passed: the best refusers have tight pairs.
MOST_PASSED = 800


class Spent(Exception):
    pass


class Completions(Family):
    """The sets of a pair, those with a large third piece first, until `MOST_PASSED` checks have passed."""

    order = reversed
    scored = passed = 0

    def refused(self, rigid, count):
        if self.passed == MOST_PASSED:
            raise Spent
        refused = super().refused(rigid, count)
        self.scored += 1
        self.passed += refused is not None
        return refused

    def __iter__(self):
        with suppress(Spent):
            yield from super().__iter__()


@cache
def changed(piece, puzzle):
    """The rigid pieces with one cell more, less or elsewhere that lie on the board."""
    whole = frozenset(piece.cells)
    less = [whole - {cell} for cell in whole]
    more = {cells | {new} for cells in (whole, *less) for cell in cells for new in puzzle.grid.neighbours(cell)}
    pieces = (Piece(tuple(cells)) for cells in (*less, *more) if len(components(cells, puzzle.grid)) == 1)
    return [each for each in pieces if each.size > 2 and board_of(puzzle).placements(each, puzzle.flip)]


class Climb:
    def __init__(self, question):
        self.question, self.puzzle = question, question.puzzle
        self.tried, self.waiting, self.met = set(), {}, []

    def pairs_of_step(self, starts):
        """The untried pairs of the next step, whose own pair stops waiting."""
        if not self.tried:
            pairs = [self.parsed(drawings)[:2] for drawings in starts]
        else:
            pair = min(self.waiting, key=lambda pair: (self.waiting[pair], pair))
            pairs = [*combinations(self.waiting.pop(pair)[-1][:3], 2)]
            pairs += [(kept, new) for kept, old in (pair, pair[::-1]) for new in changed(old, self.puzzle)]
        pairs = {self.canonical(pair) for pair in pairs if sum(piece.size > 2 for piece in pair) == 2} - self.tried
        self.tried |= pairs
        return sorted(pair for pair in pairs if sum(piece.size for piece in pair) <= self.puzzle.area)

    def completed(self, pairs):
        """A step's entry in the ledger. Sets that refuse under half of the dates are not kept."""
        scored, met, forbidden = 0, [], self.question.forbidden
        for pair in pairs:
            completions = Completions(self.puzzle, forbidden, keep=pair)
            _, best = fewest_by_pattern(completions)
            for refused, found in best.items():
                if 2 * len(refused) >= len(forbidden):
                    met.append({"pieces": list(map(str, completions.pieces(*found))), "rejected": refused})
            scored += completions.scored
        return {"pairs": len(pairs), "scored": scored, "met": met}

    def take_in(self, result):
        for entry in result["met"]:
            pieces, pair = self.parsed(entry["pieces"]), self.parsed(entry["pieces"][:2])
            self.met.append(Refuser(pieces, (), tuple(entry["rejected"]), NAME))
            rank = -len(entry["rejected"]), len(pieces), pieces
            self.waiting[pair] = min(rank, self.waiting.get(pair, rank))

    def refusers(self):
        kept = best_refusers(self.question, self.met)
        for each in kept:
            if certify_in_time(each.claim(self.question).question, each.pieces, NAME).status != "found":
                raise SystemExit(f"the verifier refuses {' '.join(map(str, each.pieces))}")
        return tuple(kept)

    def parsed(self, drawings):
        return self.canonical(parse_pieces(drawings, self.puzzle.grid))

    def canonical(self, pieces):
        return canonical_set(pieces, self.puzzle.grid, self.puzzle.flip)


def climb(question, starts, steps, path):
    """Takes the steps that the ledger lacks. A ledger keeps the starts that it began with."""
    search, made = Climb(question), []
    identity = {"work": NAME, "question": question_record(question), "most_passed": MOST_PASSED}
    with closing(Ledger(path, identity)) as ledger:
        finished = ledger.finished()
        starts = finished[0].result["starts"] if finished else sorted({tuple(each[:2]) for each in starts})
        while len(made) < steps and (search.waiting or not made):
            pairs, started = search.pairs_of_step(starts), time.process_time()
            if (step := finished.get(len(made))) is None:
                result = search.completed(pairs) | ({} if made else {"starts": starts})
                step = Finished(len(made), result, time.process_time() - started)
                ledger.add([step])
            search.take_in(step.result)
            made.append(step)
    scored, seconds = sum(step.result["scored"] for step in made), sum(step.cpu_seconds for step in made)
    effort = {NAME: Effort(len(made), scored, round(seconds, 1))}
    return Refusals(question, range(1, question.pieces + 1), search.refusers(), (), effort)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hunts", nargs="+", help="Ledgers of `bound refusals`, all on one puzzle.")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--ledger", required=True)
    parser.add_argument("-o", "--output", required=True)
    flags = parser.parse_args()
    hunts = list(map(read_ledger, flags.hunts))
    question = question_from_record(hunts[0][0]["question"])
    starts = [each["pieces"] for _, runs in hunts for run in runs.values() for each in run.result["met"]]
    found = climb(replace(question, pieces=question.puzzle.area), starts, flags.steps, flags.ledger)
    save_json(to_record(found), flags.output)


if __name__ == "__main__":
    main()
