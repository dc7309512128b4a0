"""Looks through the sets on record for those that answer a question."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from calsynth.model.answers import Evidence, Provenance
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import Collection, SetCounts
from calsynth.model.errors import InputError, counted
from calsynth.model.piece_text import parse_piece
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.records import collector_paused
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.census.listings import Listing, are_complete, listings_for
from calsynth.synth.census.sieve import Sieve

ORIGIN = "record"
"""Stands in an answer for the name of a method."""

Row = tuple[tuple[str, ...], SetCounts]
"""A set's drawings and its counts, as a `Listing` has them."""


@collector_paused()
def recorded_sets(question: Question, *, budget: Budget = UNLIMITED) -> Collection:
    """The sets on record that answer the question. Each passed the verifier when it was recorded, and not again now.

    The status is `none`, with evidence, if the records hold every answer. Otherwise it is `unknown`.
    """
    question.require_rules()
    if question.maximize or not (listings := listings_for(question, budget)):
        raise InputError(f"no census on record holds sets of {question.describe()}")
    search = ListSearch(question, listings)
    answers = list(search.answers(budget))
    evidence = search.evidence(f"the question's rules leave {len(answers):,}")
    return Collection(
        question,
        "none" if evidence else "unknown",
        tuple(pieces for pieces, _ in answers),
        (ORIGIN,) * len(answers),
        evidence=evidence and evidence.other_than(len(answers)),
        note=quoted_note(len(answers)),
        provenance=Provenance(method=ORIGIN),
        counts=tuple(search.renamed(stored) for _, stored in answers) if search.has_counts else (),
    )


def quoted_note(sets: int) -> str | None:
    return f"Sets quoted from the census on record, and not searched for now: {sets:,}." if sets else None


class ListSearch:
    """One question put to the listings. Their stored counts answer what they can, and the kernel does the rest."""

    def __init__(self, question: Question, listings: Sequence[Listing]) -> None:
        self._question, self._listings = question, listings
        self._settled = settled = listings[0].heading.question
        self._own_name = _own_names(settled.puzzle, question)
        # The counts are of the census's targets, and the question may require more.
        self._counts_its_tilings = len(settled.required) == len(question.required)
        impossible = settled.puzzle.impossible
        self._to_refuse = {target for target in impossible if self._own_name.get(target) in question.forbidden}
        looked_up = {self._own_name[target] for target in self._to_refuse}
        self._left_to_refuse = tuple(target for target in question.forbidden if target not in looked_up)

    @property
    def has_counts(self) -> bool:
        """Whether the stored counts are just what counting for the question would give."""
        impossible = set(map(self._own_name.get, self._settled.puzzle.impossible))
        return self._counts_its_tilings and impossible == set(self._question.puzzle.impossible)

    @property
    def can_rank(self) -> bool:
        """Whether the counts say how many of the forbidden targets each set refuses."""
        return not self._left_to_refuse

    def answers(self, budget: Budget, seed: int | None = None) -> Iterator[tuple[Pieces, SetCounts]]:
        """In the order of the records or, with a seed, in a random one. To maximize, the best come first."""
        question, rows = self._question, self._rows()
        if seed is not None:
            random.Random(seed).shuffle(rows)
        if question.maximize:
            rows.sort(key=lambda row: -len(self._to_refuse.intersection(row[1].refused)))
        tilings = None if self._counts_its_tilings else question.tilings
        untested = replace(question, forbidden=self._left_to_refuse, tilings=tilings, maximize=False)
        sieve = Sieve(untested, tiled=(self._own_name[target] for target in self._settled.required))
        # A drawing is read when it is first met, since most questions have an answer among the first few hundred rows.
        shape = cache(partial(parse_piece, grid=question.puzzle.grid))
        is_allowed = cache(lambda drawing: question.allows_piece(shape(drawing)))
        for drawings, counts in rows:
            if all(map(is_allowed, drawings)) and sieve.passes(pieces := tuple(map(shape, drawings)), budget):
                yield pieces, counts

    def renamed(self, counts: SetCounts) -> SetCounts:
        """With the question's names for the refused targets."""
        if not counts.refused:
            return counts
        refused = {self._own_name[target] for target in counts.refused}
        return counts._replace(refused=tuple(sorted(refused, key=self._question.puzzle.impossible.index)))

    def evidence(self, outcome: str) -> Evidence | None:
        """That the listings hold every answer, if they are complete. `outcome` says what was found in them."""
        if not are_complete(listings := self._listings):
            return None
        listed, names = sum(len(each.drawings) for each in listings), ", ".join(each.path.name for each in listings)
        detail = (
            f"quoted from a record, not run now: a complete census has {counted(listed, 'set')}, and {outcome}. "
            f"To check the census, run calsynth verify on {names}, in {listings[0].path.parent}"
        )
        return Evidence("exhaustive search", self._question.describe(), detail)

    def _rows(self) -> list[Row]:
        """Without those that their counts, or the pieces to keep, rule out. These tests take no time."""
        question = self._question
        rows: list[Row] = []
        for each in self._listings:
            rows += zip(each.drawings, each.counts, strict=True)
        if self._to_refuse and not question.maximize:
            rows = [(drawings, counts) for drawings, counts in rows if self._to_refuse.issubset(counts.refused)]
        if question.tilings:
            allows = cache(question.allows_count)
            rows = [
                (drawings, counts)
                for drawings, counts in rows
                if allows(counts.fewest_tilings) and allows(counts.most_tilings)
            ]
        for kept in map(str, canonical_set(question.keep, question.puzzle.grid, question.puzzle.flip)):
            rows = [(drawings, counts) for drawings, counts in rows if kept in drawings]
        return rows


def _own_names(board: Puzzle, question: Question) -> dict[Target, Target]:
    """What the question calls the board's targets. It has the same cells, but may have other labels on them."""
    puzzle = question.puzzle
    targets = question.required + question.forbidden + puzzle.impossible
    by_cells = {frozenset(puzzle.open_cells(target)): target for target in targets}
    openings = {target: frozenset(board.open_cells(target)) for target in board.all_targets}
    return {target: by_cells[cells] for target, cells in openings.items() if cells in by_cells}
