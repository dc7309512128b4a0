"""Limits on input. docs/limits.md lists them for users."""

from calsynth.model.errors import InputError

MAX_TEXT_BYTES = 1 << 20
MAX_ANSWER_BYTES = 128 << 20  # A census takes about 126 bytes for each set, and that of seven pieces must fit.
MAX_SOLVER_OUTPUT_BYTES = 512 << 20
MAX_PROOF_BYTES = 2 << 30
MAX_CUBES = 100_000
MAX_CELLS = 256
MAX_BOARD_BOX = 4096
MAX_DRAWING_BOX = MAX_CELLS**2
MAX_INVENTORY_BITS = 64
MAX_COUNT = 10**38
MAX_DATA_WORDS = 8_192
MAX_DATE_LENGTH = 200
MAX_TARGETS = 100_000
MAX_BOOKLET_TARGETS = 5_000
MAX_LISTED_SHAPES = 20_000_000
MAX_CATALOGUE_SHAPES = 20_000
MAX_WIDENED_SHAPES = 2_000
MAX_RANKED_SHAPES = 4_000_000
MAX_SIZE_PROFILES = 100_000
MAX_SURVEYED_SETS = 2_000_000
MAX_GENERATOR_RUNS = 1_000_000
MAX_SHOWN_TILINGS = 20_000
MAX_LISTED_PACKINGS = 100_000
MAX_SWEPT_SIZE = 24
MAX_BEST_REGIONS = 100
MAX_STRIP_STATES = 3_000_000


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"too many {what}: {amount:,}, and the limit is {limit:,}")


def check_positive(amount: int | None, flag: str) -> None:
    if amount is not None and amount < 1:
        raise InputError(f"{flag} must be at least 1, not {amount}")
