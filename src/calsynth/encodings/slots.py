"""How `catalogue` states a set of few pieces: with explicit sizes, so that the test of areas can prune.

A *profile* lists the sizes of a set's pieces. The *slot* (z, r) holds its r-th piece of z cells, if it has one.

    profile[π]          the set has the profile π
    pick[z, r, s]       the slot holds the shape s
    put[t, z, r, p]     on target t, the slot's piece lies on the cells p
    covers[t, z, r, c]  it then covers the cell c

    exactly one profile
    a slot that the profile has picks exactly one shape, and any other picks none
    the slots of one size pick their shapes in the palette's order
    pick[z, r, s] → some put of that shape;  put[t, z, r, p] → the pick of its shape
    covers[t, z, r, c] ↔ some put that holds c
    at most one covers[t, ·, c];  and at least one, unless the profile has a monomino

Monominoes are never placed: if the other pieces do not overlap, just enough cells are left for them.

A placement leaves connected parts, and the other pieces must fill each exactly. So it allows only the profiles whose
other sizes can be dealt to those parts. A shape allows only the profiles that some placement allows, on each target
that must be solved. Whatever allows no profile gets no variable, which removes most large shapes:

    put[t, z, r, p] → some profile that p allows;  pick[z, r, s] → some profile that s allows
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from calsynth.encodings.builder import Builder, Model
from calsynth.encodings.palette import certain_targets
from calsynth.kernel.areas import AreaTest, Profile, can_fill, profiles_of, suits_area_test, without
from calsynth.kernel.boards import Mask, board_of, open_mask
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces

Profiles = frozenset[Profile]

# With more pieces, or more ways to size them, the test of areas rules out next to nothing. Slots then only cost: each
# has its own placements, and those of one size can swap pieces.
_MOST_PIECES, _MOST_PROFILES = 6, 600


def possible_profiles(question: Question) -> list[Profile] | None:
    """Those that the area and the range of sizes allow. None if the question does not suit slots."""
    sizes = question.sizes
    if question.pieces > _MOST_PIECES or not sizes or not suits_area_test(question):
        return None
    every = profiles_of(question.puzzle.area, question.pieces, sizes[0], sizes[-1])
    profiles = list(itertools.islice(every, _MOST_PROFILES + 1))
    return profiles if len(profiles) <= _MOST_PROFILES else None


@dataclass(frozen=True)
class _Slot:
    size: int
    profiles: Profiles
    """Those that have it."""
    pick: dict[Piece, int]


class Slots:
    def __init__(
        self, builder: Builder, question: Question, palette: Mapping[Piece, int], profiles: Sequence[Profile]
    ) -> None:
        self._builder, self._puzzle = builder, question.puzzle
        self._areas = AreaTest(question.puzzle, certain_targets(question))
        self._some_profile, self._allowed_by_parts = cache(self._some_profile_of), cache(self._profiles_that_fill)
        self._cells_of = cache(lambda mask: [cell for cell in range(mask.bit_length()) if mask >> cell & 1])
        self._allowed = self._profiles_by_shape(palette, profiles)

        # The most even sizes come first, since they are the likeliest to give a set.
        left = sorted(Profiles().union(*self._allowed.values()), key=lambda sizes: (sum(s * s for s in sizes), sizes))
        self.profile = builder.block("profile", left)
        builder.exactly_one(list(self.profile.values()))
        self._slots: list[_Slot] = []
        for size in sorted({shape.size for shape in self._allowed}, reverse=True):
            for rank in range(max(profile.count(size) for profile in left)):
                self._add_slot(size, rank)
        self.variables = [literal for slot in self._slots for literal in slot.pick.values()]
        self.use = self._count_copies(palette)
        """Item (s, j) says that the set has more than j pieces of the shape s."""

        # The targets share these, and a target's constraints may not define what another's use.
        self._has_monomino = self._some_profile(frozenset(profile for profile in left if profile[-1] == 1))
        self._some_profile.cache_clear()
        self._substitutes = cache(self._shapes_allowing)

    def _profiles_by_shape(self, palette: Mapping[Piece, int], profiles: Sequence[Profile]) -> dict[Piece, Profiles]:
        """A profile goes when no shape of one of its sizes allows it. Large shapes rule out most, so they go first."""
        allowed: dict[Piece, Profiles] = {}
        by_size: dict[int, list[Piece]] = defaultdict(list)
        for shape in filter(self._areas.mask_of, palette):
            by_size[shape.size].append(shape)
        left = [profile for profile in profiles if by_size.keys() >= set(profile)]
        for size, shapes in sorted(by_size.items(), reverse=True):
            own = [profile for profile in left if size in profile]
            groups = [[self._areas.mask_of(shape)] for shape in shapes]
            live = self._areas.live_profiles(groups, [without(profile, [size]) for profile in own])
            allowed |= {shape: frozenset(own[n] for n in places) for shape, places in zip(shapes, live, strict=True)}
            supported = Profiles().union(*map(allowed.__getitem__, shapes))
            left = [profile for profile in left if size not in profile or profile in supported]
        return {shape: kept for shape, own in allowed.items() if (kept := own.intersection(left))}

    def _add_slot(self, size: int, rank: int) -> None:
        builder = self._builder
        profiles = frozenset(profile for profile in self.profile if profile.count(size) > rank)
        shapes = [shape for shape, allowed in self._allowed.items() if shape.size == size and allowed & profiles]
        pick = builder.block(f"pick {size} {rank}", shapes)
        builder.exactly_one([-self._some_profile(profiles), *pick.values()])
        for shape, picked in pick.items():
            if not profiles <= self._allowed[shape]:
                builder.clause([-picked, self._some_profile(self._allowed[shape] & profiles)])
        if rank:
            this_or_earlier: list[int] = []
            for shape, picked_before in self._slots[-1].pick.items():
                this_or_earlier = [builder.any_of([picked_before, *this_or_earlier])]
                if shape in pick:
                    builder.clause([-pick[shape], *this_or_earlier])
        self._slots.append(_Slot(size, profiles, pick))

    def _count_copies(self, palette: Mapping[Piece, int]) -> dict[tuple[Piece, int], int]:
        use: dict[tuple[Piece, int], int] = {}
        for shape in self._allowed:
            picks = [slot.pick[shape] for slot in self._slots if shape in slot.pick]
            more = picks if len(picks) == 1 else self._builder.tally(picks, palette[shape])
            use |= {(shape, copy): literal for copy, literal in enumerate(more)}
        return use

    def _some_profile_of(self, profiles: Profiles) -> int:
        return self._builder.any_of([self.profile[profile] for profile in sorted(profiles)])

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        builder = self._builder
        region = board_of(self._puzzle).full ^ open_mask(self._puzzle, target)
        covers: dict[int, list[int]] = {cell: [] for cell in self._cells_of(region)}
        for slot in self._slots:
            if slot.size > 1:
                for cell, puts in self._place(slot, target, unless).items():
                    covers[cell].append(builder.any_of(puts))
        for literals in covers.values():
            builder.exactly_one(literals, [*unless, self._has_monomino])
        self._some_profile.cache_clear()

    def _place(self, slot: _Slot, target: Target, unless: Sequence[int]) -> dict[int, list[int]]:
        """Gives, for each cell, the variables of the placements that hold it."""
        builder, holding = self._builder, defaultdict[int, list[int]](list)
        for shape, picked in slot.pick.items():
            of_shape, puts = self._allowed[shape] & slot.profiles, []
            for placement, allowed in self._placements(shape, target, of_shape):
                puts.append(put := builder.fresh())
                builder.clause([-put, picked])
                if allowed != of_shape:
                    builder.clause([-put, self._some_profile(allowed)])
                for cell in self._cells_of(placement):
                    holding[cell].append(put)
            builder.clause([*unless, -picked, *puts])
        return holding

    def _placements(self, shape: Piece, target: Target, profiles: Profiles) -> list[tuple[Mask, Profiles]]:
        """Those that allow some of the profiles, each with the ones that it allows."""
        placed = self._areas.areas_left(self._areas.mask_of(shape), target)
        allowing = ((mask, self._allowed_by_parts(shape.size, tuple(areas), profiles)) for mask, areas in placed)
        return [(mask, allowed) for mask, allowed in allowing if allowed]

    def _profiles_that_fill(self, size: int, areas: tuple[int, ...], profiles: Profiles) -> Profiles:
        return frozenset(profile for profile in profiles if can_fill(without(profile, [size]), areas))

    def pieces(self, model: Model) -> Pieces:
        profile = self._profile_in(model)
        slots = (slot for slot in self._slots if profile in slot.profiles)
        return tuple(next(shape for shape, picked in slot.pick.items() if picked in model) for slot in slots)

    def substitutes(self, model: Model, piece: Piece) -> list[Piece]:
        return self._substitutes(piece.size, self._profile_in(model))

    def ban(self, model: Model, pieces: Pieces, shapes: Sequence[Piece]) -> None:
        """Many shapes are banned by naming those that are left, which takes one clause for a slot."""
        profile, held, size = self._profile_in(model), Counter(pieces), shapes[0].size
        elsewhere = [-self.profile[profile], *(-self.use[shape, copies - 1] for shape, copies in held.items())]
        for shape in shapes:
            if (len(shapes) == 1 or shape in held) and (shape, held[shape]) in self.use:
                self._builder.clause([*elsewhere, -self.use[shape, held[shape]]])
        if len(shapes) > 1:
            banned = set(shapes).difference(held)
            left = [shape for shape in self._substitutes(size, profile) if shape not in banned]
            for slot in self._slots:
                if slot.size == size and profile in slot.profiles:
                    self._builder.clause([*elsewhere, *map(slot.pick.__getitem__, left)])

    def _shapes_allowing(self, size: int, profile: Profile) -> list[Piece]:
        return [shape for shape, allowed in self._allowed.items() if shape.size == size and profile in allowed]

    def _profile_in(self, model: Model) -> Profile:
        for profile, literal in self.profile.items():
            if literal in model:
                return profile
        raise LookupError("the model chooses no profile")
