"""How much of a long search a check repeats, and where."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from calsynth.jobs.runs import JobOptions
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.progress import Progress, silent

T = TypeVar("T")

USUAL_SAMPLE = 20


@dataclass(frozen=True)
class Checking:
    """The arguments of `verify_file`, which describes them."""

    budget: Budget
    sample: int | None = None
    seed: int | None = None
    shards: tuple[int, ...] = ()
    prover: str | None = None
    where: JobOptions = field(default_factory=JobOptions)
    progress: Progress = silent

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 0:
            raise InputError(f"--sample must be zero or more, not {self.sample}")

    def drawn_from(self, items: Sequence[T]) -> list[T]:
        """The sample."""
        return random.Random(self.seed).sample(items, min(self.sample_size, len(items)))

    @property
    def sample_size(self) -> int:
        return USUAL_SAMPLE if self.sample is None else self.sample
