"""What an encoding is, and the encodings by name."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from calsynth.encodings.builder import Builder, Model, Terms
from calsynth.encodings.choices import AUTO, Choices
from calsynth.encodings.palette import palette_for
from calsynth.kernel.boards import Mask, board_of, open_mask
from calsynth.model.errors import InputError, quote
from calsynth.model.plugins import Registry, own_settings
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Piece, Pieces


class Encoding(ABC):
    """Says in Booleans which set is chosen, and that it solves a target.

    Soft targets, moving labels, forbidden targets and the order of work are not its concern. It raises `InputError`,
    naming the feature, for a question that it cannot express.
    """

    version: int = 1
    """The newest that the class writes. Stored proofs name one, so each must give its whole formulas for good."""
    restriction: str | None = None
    """None if every set that the question allows has a model. Otherwise which have, as a phrase."""
    simplification: str | None = None
    """What was ruled out before any solver ran, as a phrase. The evidence repeats it, so the credit is shared."""
    reference: Target | None = None
    """A required target that every design solves, before `solves` is called."""

    def __init__(self, builder: Builder, question: Question, choices: Choices, lazy: bool) -> None:
        """With `lazy`, every model is shown to `repair`, so rules for pieces may wait until one is broken."""
        self.builder, self.question, self.choices, self.lazy = builder, question, choices, lazy
        self._placed: dict[Piece, dict[Mask, Cells]] = {}
        self.variables = list(self.design(**choices.settings))

    @abstractmethod
    def design(self) -> Sequence[int]:
        """Writes the rules for pieces. Returns the design variables: those whose values fix the set.

        Keyword-only parameters are the encoding's own options.
        """

    @abstractmethod
    def solves(self, target: Target, unless: Sequence[int]) -> None:
        """Writes that the set solves the target, or a literal of `unless` is true.

        The constraints may use new variables, design variables, and those that the design variables fix.
        """

    @abstractmethod
    def pieces(self, model: Model) -> Pieces: ...

    def penalties(self) -> Terms:
        """Weighted literals that add up to how unpromising a design is. A search tries low sums first."""
        return ()

    def holders(self, model: Model) -> list[int]:
        """For each of the model's pieces that is not kept, a literal that holds the piece in the set if assumed.

        `cuts` assumes all but two of them, to look for sets near one that almost worked.
        """
        return []

    def cubes(self) -> list[int]:
        """Literals that split the designs into parts that are easier to refute. A search assumes each in turn."""
        return []

    def substitutes(self, model: Model, piece: Piece) -> Sequence[Piece]:
        """Every shape that could take the place of the model's piece, in a set of the same sizes. Optional."""
        return ()

    def ban(self, model: Model, pieces: Pieces, shapes: Sequence[Piece]) -> None:
        """Writes that no set with the model's sizes has these of its pieces and, besides, any one of the shapes.

        The shapes are `substitutes` of one piece, so this is called only if there are such.
        """
        self.builder.clause(self.differs(model))

    def repair(self, model: Model) -> bool:
        """If the model breaks a rule that was left for later, writes constraints against it and returns True."""
        return False

    def differs(self, model: Model) -> list[int]:
        """Literals that are all false in this design, and of which one can be true in any design of another set."""
        return [-variable if variable in model else variable for variable in self.variables]

    def lacks(self, model: Model, pieces: Pieces) -> list[int]:
        """As `differs`, but one literal need only be true in designs that lack some of these pieces of the model."""
        return self.differs(model)

    def refuse(self, model: Model, target: Target, placements: Sequence[Cells], unless: Sequence[int]) -> None:
        """Piece i of the model lies on `placements[i]` in a tiling of a forbidden target.

        May rule out, unless a literal of `unless` is true, any designs that solve the target. The model's own design
        is ruled out in any case.
        """
        return None

    def palette(self) -> dict[Piece, int]:
        """For an encoding that lists shapes: each shape with its greatest number of copies. Sets `restriction`.

        The kept pieces are among them, and all obey the rules on sizes, holes and pieces alike.
        """
        palette = palette_for(self.question, self.choices)
        self.restriction = palette.restriction
        return palette.copies

    def placements(self, shape: Piece, target: Target) -> list[Cells]:
        """Every way to lay the shape on the board that leaves the target open."""
        left_open = open_mask(self.question.puzzle, target)
        return [cells for mask, cells in self._placements(shape).items() if not mask & left_open]

    def _placements(self, shape: Piece) -> dict[Mask, Cells]:
        if shape not in self._placed:
            board = board_of(self.question.puzzle)
            self._placed[shape] = {m: board.cells_of(m) for m in board.placements(shape, self.question.puzzle.flip)}
        return self._placed[shape]

    def cover(self, literals: Sequence[int], unless: Sequence[int] = ()) -> None:
        """Writes that a cell is covered by exactly one of the literals or, if pieces need only fit, at most one."""
        if self.question.fit:
            self.builder.at_most_one(literals)
        else:
            self.builder.exactly_one(literals, unless)


ENCODINGS = Registry[type[Encoding]](
    "encoding",
    "encodings",
    {
        "catalogue": "calsynth.encodings.catalogue:Catalogue",
        "motions": "calsynth.encodings.freeform.motions:Motions",
        "grid": "calsynth.encodings.freeform.grid:Grid",
    },
    Encoding,
)


def register_encoding(name: str, encoding: type[Encoding]) -> None:
    """Makes an encoding available under a name, in this process and those that it starts."""
    if name == AUTO:
        raise InputError(f"the name {AUTO!r} stands for the built-in choice of an encoding")
    ENCODINGS.register(name, encoding)


def pinned(choices: Choices) -> Choices:
    """The choices with the encoding's version stated, and with only the settings that it takes."""
    encoding = ENCODINGS[choices.encoding]
    if (version := choices.version or encoding.version) > encoding.version:
        raise InputError(f"the encoding {quote(choices.encoding)} has no version {version}; a later release may")
    return replace(choices, version=version, settings=own_settings(encoding.design, choices.settings))
