"""A comparison as a table, CSV or JSON."""

from dataclasses import asdict, fields
from typing import Any

from calsynth.model.answer_files import question_record
from calsynth.model.formats import COMPARISON_FORMAT
from calsynth.studies.comparison import Comparison, Row
from calsynth.studies.trials import Trial
from calsynth.synth.options import options_record

COLUMNS = ("question", "method", "seed", *(field.name for field in fields(Trial)), "par2")


def row_record(row: Row) -> dict[str, Any]:
    values = (row.question, row.method, row.seed, *asdict(row.trial).values(), row.par2)
    rounded = (round(value, 3) if isinstance(value, float) else value for value in values)
    return dict(zip(COLUMNS, rounded, strict=True))


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    return {
        "format": COMPARISON_FORMAT,
        "run_time": comparison.run_time,
        "run_memory": comparison.run_memory,
        "missing": comparison.missing,
        "interrupted": comparison.interrupted,
        "error": comparison.error,
        "ranking": [
            {"method": method, "runs": runs, "settled": settled, "par2": round(par2, 3)}
            for method, runs, settled, par2 in comparison.ranking()
        ],
        "rows": [row_record(row) for row in comparison.rows],
        "methods": {name: options_record(options) for name, options in comparison.methods.items()},
        "questions": {name: question_record(question) for name, question in comparison.questions.items()},
    }
