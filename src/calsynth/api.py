"""The public interface: what `import calsynth` offers, and what later releases keep working."""

from calsynth.kernel.shapes import count_shapes
from calsynth.kernel.tiling import count_tilings
from calsynth.model.answer_files import load_answer, save_answer
from calsynth.model.answers import Answer, Evidence
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.dates import parse_target, parse_targets
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.library import load_puzzle, load_set
from calsynth.model.piece_text import parse_piece
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece
from calsynth.synth.driver import synthesize
from calsynth.synth.given_sets import solve, verify_set
from calsynth.synth.options import Options
from calsynth.verify import Verdict

__all__ = [
    "Answer",
    "Budget",
    "CalsynthError",
    "Evidence",
    "InputError",
    "Options",
    "OutOfTime",
    "Piece",
    "Puzzle",
    "Question",
    "Verdict",
    "count_shapes",
    "count_tilings",
    "load_answer",
    "load_puzzle",
    "load_set",
    "parse_piece",
    "parse_target",
    "parse_targets",
    "save_answer",
    "solve",
    "synthesize",
    "verify_set",
]
