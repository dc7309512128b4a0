"""`export` and `decode`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.answers import answer_lines
from calsynth.cli.flags import PieceCount, PlugInFlags, QuestionFlags
from calsynth.cli.output import Exit, Json, Output, complain, exit_code
from calsynth.cli.progress import live_progress
from calsynth.encodings.choices import AUTO, EncodingOptions
from calsynth.encodings.encoding import ENCODINGS
from calsynth.encodings.exports.formats import FORMATS
from calsynth.encodings.exports.writing import DEFAULT_CUBES, DEFAULT_SIZE_LIMIT, export
from calsynth.model.errors import listing
from calsynth.model.plugins import check_option_names, own_options, own_settings
from calsynth.synth.decoding import decode, other_unsolved


def export_command(
    pieces: PieceCount,
    asked: QuestionFlags,
    how: EncodingOptions,
    path: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Ends in .cnf, .wcnf, .icnf, .qdimacs, .opb or .pb.txt; add .gz or .xz.",
        ),
    ],
    format: Annotated[str | None, Option(metavar="|".join(FORMATS), help="Overrides the file's suffix.")] = None,
    cubes: Annotated[int, Option(metavar="N", help="At most so many cubes in an iCNF file.")] = DEFAULT_CUBES,
    size_limit: Annotated[int, Option(metavar="MB", help="Refuse a larger formula.")] = DEFAULT_SIZE_LIMIT,
    json: Json = False,
) -> Exit:
    """Write a question as a formula for an outside solver."""
    to_stdout = path.exists() and Path("/dev/stdout").exists() and path.samefile("/dev/stdout")
    _check_settings(how)
    with live_progress() as progress:
        question, choices = asked.question(pieces), how.choices()
        written = export(question, path, choices, format=format, cubes=cubes, size_limit=size_limit, progress=progress)
    if how.settings and how.encoding == AUTO and written.choices.encoding != "catalogue":
        complain("--option was not used: it is for the catalogue, which cannot be written here")
    if how.palette and written.choices.encoding in ("motions", "grid"):
        complain(f"--palette was not used: the {written.choices.encoding} encoding has every shape")
    if cubes != DEFAULT_CUBES and written.format != "icnf":
        complain("--cubes was not used: only an .icnf file has cubes")
    counted = "constraints" if written.format in ("cpsat", "opb") else "clauses"
    if not to_stdout:
        Output(json).report(
            {"file": str(path), "kind": written.format}
            | {name: getattr(written, name) for name in ("variables", "clauses", "restriction")},
            f"Wrote {path}: {written.variables:,} variables and {written.clauses:,} {counted}, "
            f"in the {written.choices.encoding} encoding.",
            f"Question: {written.question.describe()}.",
            written.unsat_means(),
        )
    return Exit.DONE


def _check_settings(how: EncodingOptions) -> None:
    """Unchecked, a mistyped name would be passed over, and a mistyped value would make `auto` take another encoding."""
    design = ENCODINGS["catalogue" if how.encoding == AUTO else how.encoding].design
    check_option_names(how.settings, own_options(design))
    own_settings(design, how.settings)


def decode_command(
    formula: Annotated[Path, Argument(metavar="FILE", help="The formula, as exported.")],
    plug_ins: PlugInFlags,
    output: Output,
    solver_output: Annotated[
        Path | None, Argument(metavar="[SOLVER_OUTPUT]", help="What the solver printed, or - for stdin.")
    ] = None,
    proof: Annotated[Path | None, Option(metavar="FILE", help="Check this DRAT or LRAT proof; - is stdin.")] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop checking the proof after this long.")
    ] = None,
) -> Exit:
    """Turn an outside solver's output into a verified answer, or its proof into a checked one."""
    solver_output, proof = (Path("/dev/stdin") if str(path) == "-" else path for path in (solver_output, proof))
    answer = decode(formula, solver_output, proof=proof, time_limit=time_limit)
    failed, lines = other_unsolved(answer), list(answer_lines(answer))
    if answer.pieces and set(answer.puzzle.targets).difference(answer.question.required, answer.question.forbidden):
        verdict = f"fails {len(failed)}: {listing(failed, most=12)}" if failed else "solves all"
        lines += ["", f"Of the targets that were not asked for, it {verdict}."]
    output.report(answer.record() | {"other_unsolved": list(failed)}, *lines)
    return exit_code(answer.status)
