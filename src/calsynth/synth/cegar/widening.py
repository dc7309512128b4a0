"""The palettes that a search tries in turn, from a handful of shapes towards all of them."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from calsynth.encodings.choices import Choices
from calsynth.encodings.palette import free_sizes, has_few_shapes, palette_for
from calsynth.encodings.slots import possible_profiles
from calsynth.kernel.shapes import TooManyShapes
from calsynth.model.limits import MAX_WIDENED_SHAPES
from calsynth.model.questions import Question

# The first palettes grow shapes only from so many of the best of each size, since ranking all takes seconds.
_BEAM, _STEPS_WITH_BEAM = 200, 5
# The test of areas leaves about a tenth of the complete palette, so one that is larger saves little.
_SHARE_OF_A_SMALL_PALETTE = 16


def stages(question: Question, asked: Choices) -> Iterator[Choices]:
    """Each is wider than the one before. They end with what was asked, or before the limit on shapes is passed."""
    if not asked.palette and possible_profiles(question) and has_few_shapes(question):
        yield from _small_stages(question, asked)
        yield asked
        return
    yield (first := _stage(question, asked, 0))
    sizes, listed = free_sizes(question), palette_for(question, first)
    for step in itertools.count(1):
        choices = _stage(question, asked, step)
        try:
            palette = palette_for(question, choices)
        except TooManyShapes:
            return
        if len(palette.copies) > MAX_WIDENED_SHAPES:
            return
        if palette != listed:
            yield choices
        listed = palette
        if not palette.restriction or (step > len(sizes) + 3 and choices.palette == asked.palette):
            return


def _small_stages(question: Question, asked: Choices) -> Iterator[Choices]:
    """Where every shape can be listed and the test of areas is strong, only far smaller palettes are worth a try."""
    most = len(palette_for(question, asked).copies) // _SHARE_OF_A_SMALL_PALETTE
    every = (_stage(question, asked, step) for step in range(_STEPS_WITH_BEAM))
    return itertools.takewhile(lambda choices: 0 < len(palette_for(question, choices).copies) <= most, every)


def _stage(question: Question, asked: Choices, step: int) -> Choices:
    """Sizes spread from the mean, and more quickly upwards, since good sets have uneven sizes.

    Pieces that need only fit do best when small. The rates were tuned on DragonFjord's board.
    """
    sizes = free_sizes(question)
    area_left = question.puzzle.area - sum(piece.size for piece in question.keep)
    mean = sizes.start if question.fit else area_left / max(1, question.pieces - len(question.keep))
    shapes_per_size = round(3 * 1.5**step)
    return replace(
        asked,
        palette=min(shapes_per_size, asked.palette or shapes_per_size),
        smallest=max(1, math.floor(mean) - 2 - 2 * step),
        largest=math.ceil(mean) + 3 + 3 * step,
        copies=step + 1 if step < 2 else None,
        beam=_BEAM if step < _STEPS_WITH_BEAM else None,
    )
