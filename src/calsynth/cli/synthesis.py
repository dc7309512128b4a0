"""`synth`, `survey` and `generate`."""

import re
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.answers import report_answer, report_collection
from calsynth.cli.flags import PieceCount, QuestionFlags, TilingFlags
from calsynth.cli.output import Exit, Json, Output, check_writable, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.proofs import ProofFlag
from calsynth.jobs.runs import JobOptions
from calsynth.model.collections import size_profiles
from calsynth.model.errors import InputError, quote
from calsynth.model.library import load_set
from calsynth.model.option_fields import Seed
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.model.traces import trace_writer
from calsynth.render.tables import table_lines
from calsynth.render.trace_plot import save_trace_plot
from calsynth.studies.generating import generate
from calsynth.synth.census.by_sizes import survey
from calsynth.synth.certify import score
from calsynth.synth.collecting import collect
from calsynth.synth.driver import synthesize
from calsynth.synth.options import Options
from calsynth.synth.plugs import check_parts
from calsynth.verify import set_problems


def synth_command(
    pieces: PieceCount,
    asked: QuestionFlags,
    options: Options,
    output: Output,
    proof: ProofFlag,
    count: Annotated[int | None, Option(metavar="N", help="Collect this many distinct sets.")] = None,
    trace: Annotated[Path | None, Option(metavar="FILE", help="Write each round as a line of JSON.")] = None,
) -> Exit:
    """Design a set of pieces, or many, and have each verified."""
    question = asked.question(pieces)
    if count is not None:
        if proof.proof or trace:
            raise InputError(f"--{'trace' if trace else 'proof'} is about one answer, so it cannot go with --count")
        with live_progress() as progress:
            collection = collect(question, count, options, progress=progress)
        return report_collection(collection, output)
    if trace:
        check_writable(trace)
        check_parts(options)
    with live_progress() as progress, trace_writer(trace) if trace else nullcontext() as write:
        answer = synthesize(question, options, progress=progress, trace=write)
    return report_answer(proof.proved(answer, options, answer.seconds), output)


def trace_command(
    file: Annotated[Path, Argument(help="What synth --trace wrote.")],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The plot: PNG, SVG or PDF.")],
    json: Json = False,
) -> Exit:
    """Plot the trace of a search."""
    check_writable(output)
    save_trace_plot(file, output)
    Output(json).report({"file": str(output)}, f"Wrote {output}")
    return Exit.DONE


def survey_command(
    sizes: Annotated[str, Option(metavar="LIST", help="The sizes of the pieces that are not kept, such as 5,5,6.")],
    asked: TilingFlags,
    where: JobOptions,
    output: Output,
) -> Exit:
    """Try every set of the given sizes, and collect those that solve all dates."""
    words = re.findall(r"[^\s,;\[\]]+", sizes)
    if not words or not all(re.fullmatch(r"[0-9]{1,3}", word) for word in words):
        raise InputError(f"{quote(sizes)} is no list of sizes; write one for each piece, as in 5,5,6")
    question = _with_free_pieces(asked, len(words))
    with live_progress() as progress:
        collection = survey(question, list(map(int, words)), progress=progress, **vars(where))
    return report_collection(collection, output)


def generate_command(
    method: Annotated[str, Option(metavar="grow|shrink|merge", help="The generator.")],
    asked: TilingFlags,
    where: JobOptions,
    output: Output,
    pieces: Annotated[
        int | None, Option(metavar="K", help="How many pieces to aim at.  [default: as few as shrink or merge reach]")
    ] = None,
    runs: Annotated[int, Option(metavar="N", help="How many runs to make.")] = 10,
    seed: Seed = 0,
) -> Exit:
    """Run a generator many times, and show where the runs end."""
    if pieces is None and method == "grow":
        raise InputError("grow keeps the number of pieces fixed; give it with --pieces")
    question = _with_free_pieces(asked, 1) if pieces is None else asked.question(pieces)
    options = Options(method=method, seed=seed, jobs=where.jobs, time_limit=where.time_limit)
    with live_progress() as progress:
        made = generate(question, runs, options, ledger=where.ledger, scheduler=where.scheduler, progress=progress)
    endings, profiles = made.endings, size_profiles(made.endings)
    outcomes = Counter((len(ending), sum(piece.size for piece in ending)) for ending in endings)
    with_monomino = sum(any(piece.size == 1 for piece in ending) for ending in endings)
    short = sum(_falls_short(replace(question, pieces=len(ending)), ending) for ending in endings)
    output.report(
        made,
        f"{len(endings)} of {runs} runs of {method} ended in {made.seconds:.1f} s, "
        f"at {len(set(endings))} distinct sets; {with_monomino} have a monomino."
        + (f" {short} of the runs ended with too few cells, or with a rule broken." if short else ""),
        "",
        *table_lines(("runs", "pieces", "cells"), [(number, *outcome) for outcome, number in sorted(outcomes.items())]),
        "",
        *table_lines(("runs", "sizes"), [(number, profile) for profile, number in profiles.items()]),
    )
    return exit_code(made.status, made.interrupted)


def _falls_short(question: Question, pieces: Pieces) -> bool:
    return any(set_problems(question, pieces)) or bool(question.tilings and score(question, pieces).outside)


def _with_free_pieces(asked: TilingFlags, count: int) -> Question:
    return asked.question(count + (0 if asked.keep is None else len(load_set(asked.keep, asked.load().grid))))
