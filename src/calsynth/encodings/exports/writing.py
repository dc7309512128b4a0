"""Writes a question's formula to a file."""

import itertools
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from typing import IO

from calsynth.encodings.choices import AUTO, Choices
from calsynth.encodings.dimacs import ClauseWriter, line_chunks, literal_line
from calsynth.encodings.estimate import estimate_size
from calsynth.encodings.exports.formats import (
    MAXSAT_FORMATS,
    check_rules_stateable,
    check_stateable,
    chosen_format,
    hard_prefix,
    only_for_lists,
)
from calsynth.encodings.exports.header import Export, header_text
from calsynth.encodings.exports.legend import Naming, NamingCnfBuilder
from calsynth.encodings.exports.opb import OpbBuilder, objective_line
from calsynth.encodings.formula import Formula, build_formula
from calsynth.encodings.quantified import build_quantified
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, compressing, replacing
from calsynth.model.limits import MAX_CUBES, check_limit, check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question

DEFAULT_CUBES = 64
DEFAULT_SIZE_LIMIT = 1000


def export(
    question: Question,
    path: FilePath,
    choices: Choices | None = None,
    *,
    format: str | None = None,
    cubes: int = DEFAULT_CUBES,
    size_limit: int | None = DEFAULT_SIZE_LIMIT,
    progress: Progress = silent,
) -> Export:
    """The path's suffixes choose the format and the compression. WCNF makes the targets soft, as `maximize` does.

    A formula estimated at more than `size_limit` MB before compression is refused.
    """
    choices, format = choices or Choices(), chosen_format(path, format)
    if format in MAXSAT_FORMATS and not question.forbidden:
        question = replace(question, maximize=True)
    check_stateable(question, format)
    check_positive(cubes, "--cubes")
    check_limit(cubes, MAX_CUBES, "cubes")
    choices = _fit_for_export(question, choices, format, size_limit)
    with replacing(path) as scratch:
        # The counts come first in the file but are known last, so the clauses wait on disk.
        with tempfile.TemporaryFile(dir=None if os.path.exists(scratch) else scratch.parent) as body:
            exported, legend, opening = _write_body(body, question, choices, format, cubes, progress)
            body.seek(0)
            header = header_text(exported, legend, itertools.chain([opening.encode()], line_chunks(body)))
            body.seek(0)
            with open(scratch, "wb") as file, compressing(file, path) as packed:
                packed.write((header + opening).encode())
                shutil.copyfileobj(body, packed)
        return exported


def _fit_for_export(question: Question, choices: Choices, format: str, limit_mb: int | None) -> Choices:
    """`auto` is the catalogue if that can be written, and otherwise `motions`."""
    if choices.encoding == AUTO:
        try:
            return _fit_for_export(question, replace(choices, encoding="catalogue"), format, limit_mb)
        except InputError:
            if choices.palette or only_for_lists(question):
                raise
        choices = replace(choices, encoding="motions")
    check_rules_stateable(question, choices.encoding)
    if limit_mb is not None:
        _check_size(question, choices, format, limit_mb)
    return choices


def _check_size(question: Question, choices: Choices, format: str, limit_mb: int) -> None:
    size = estimate_size(question, choices)
    per_clause = len(hard_prefix(question, format)) + 2
    megabytes = (size.literals * (len(str(size.variables // 2)) + 1.7) + size.clauses * per_clause) / 1e6
    if megabytes > limit_mb:
        raise InputError(
            f"the formula is too large: {'at least' if size.at_least else 'an estimated'} {size.clauses:,} clauses and "
            f"{megabytes:,.0f} MB as DIMACS, and --size-limit is {limit_mb:,} MB; "
            "give fewer --dates, a smaller --max-size or --palette, or another --encoding"
        )


def _write_body(
    file: IO[bytes], question: Question, choices: Choices, format: str, cubes: int, progress: Progress
) -> tuple[Export, list[str], str]:
    """Also returns the legend, and the lines that must stand before the body."""
    builder: Naming
    if format == "cpsat":
        from calsynth.encodings.exports.cpsat_text import NamingCpSatBuilder, write_cpsat

        builder = NamingCpSatBuilder()
        formula = write_cpsat(file, builder, question, choices, progress)
        clauses, opening = builder.clauses, ""
    elif format == "opb":
        builder = OpbBuilder(file)
        formula = build_formula(builder, question, choices)
        clauses, opening = builder.clauses, objective_line(list(formula.soft.values()))
    else:
        writer = ClauseWriter(file, hard_prefix(question, format), progress)
        builder = NamingCnfBuilder(writer, choices.at_most_one)
        prefix: Sequence[tuple[str, range]] = ()
        if format == "qdimacs":
            formula, prefix = build_quantified(builder, question, choices)
        else:
            formula = build_formula(builder, question, choices)
        writer.flush()
        file.writelines(line.encode() for line in _closing(formula, choices, format, cubes))
        clauses = writer.clauses + len(formula.soft)
        opening = _problem_line(question, format, builder.variables, clauses)
        opening += "".join(f"{quantifier} {literal_line(block)}" for quantifier, block in prefix)
    design = builder.design_digest(formula)
    exported = Export(format, question, choices, formula.restriction, builder.variables, clauses, design)
    return exported, builder.legend(formula), opening


def _problem_line(question: Question, format: str, variables: int, clauses: int) -> str:
    lines = {
        "wcnf": "",
        "wcnf-old": f"p wcnf {variables} {clauses} {hard_prefix(question, format).strip()}\n",
        "icnf": "p inccnf\n",
    }
    return lines.get(format, f"p cnf {variables} {clauses}\n")


def _closing(formula: Formula, choices: Choices, format: str, cubes: int) -> list[str]:
    """Cubes, or soft clauses."""
    if format == "icnf":
        from calsynth.encodings.exports.cubes import split

        return [f"a {literal_line(cube)}" for cube in split(formula.question, choices, cubes)]
    return [f"1 {literal_line([literal])}" for literal in formula.soft.values()]
