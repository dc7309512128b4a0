"""Which encoding `auto` stands for."""

from dataclasses import replace

from calsynth.encodings.choices import AUTO, Choices
from calsynth.encodings.palette import has_few_shapes
from calsynth.model.questions import Question

# Up to this mean size, a palette of promising shapes finds sets even where the shapes are too many to list.
_LARGEST_MEAN_SIZE_LISTED = 10


def suited(question: Question, choices: Choices) -> Choices:
    """`catalogue`, unless the pieces are so large that only an encoding that invents shapes can reach them."""
    if choices.encoding != AUTO:
        return choices
    has_small_pieces = question.puzzle.area <= _LARGEST_MEAN_SIZE_LISTED * question.pieces
    if question.fit:  # Pieces that need only fit do best when small.
        has_small_pieces = question.min_size <= _LARGEST_MEAN_SIZE_LISTED
    listed = choices.palette or has_small_pieces or has_few_shapes(question)
    return replace(choices, encoding="catalogue" if listed else "motions")
