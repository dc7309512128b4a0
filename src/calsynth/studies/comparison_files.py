"""A comparison as CSV or JSON."""

from dataclasses import fields
from typing import Any

from calsynth.model.answer_files import question_record
from calsynth.model.formats import COMPARISON_FORMAT
from calsynth.studies.comparison import Comparison
from calsynth.studies.trials import Trial
from calsynth.synth.options import options_record

COLUMNS = ("question", "method", "seed", *(field.name for field in fields(Trial)), "par2", "mode")


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    return {
        "format": COMPARISON_FORMAT,
        "run_time": comparison.run_time,
        "run_memory": comparison.run_memory,
        "missing": comparison.missing,
        "interrupted": comparison.interrupted,
        "error": comparison.error,
        "note": comparison.note,
        "ranking": [
            {"method": method, "runs": runs, "settled": settled, "par2": round(par2, 3)}
            for method, runs, settled, par2 in comparison.ranking()
        ],
        "rows": comparison.records(),
        "methods": {name: options_record(options) for name, options in comparison.methods.items()},
        "questions": {name: question_record(question) for name, question in comparison.questions.items()},
    }
