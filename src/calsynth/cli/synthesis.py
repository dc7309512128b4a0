"""`synth`."""

from calsynth.cli.answers import report_answer
from calsynth.cli.flags import PieceCount, QuestionFlags
from calsynth.cli.method_flags import MethodFlags
from calsynth.cli.output import Exit, Output
from calsynth.cli.progress import live_progress
from calsynth.synth.driver import synthesize


def synth_command(pieces: PieceCount, asked: QuestionFlags, how: MethodFlags, output: Output) -> Exit:
    """Design a set of pieces, and have it verified."""
    with live_progress() as progress:
        answer = synthesize(asked.question(pieces), how.options(), progress=progress)
    return report_answer(answer, output)
