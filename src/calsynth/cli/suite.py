"""`suite`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.output import Exit, Json, Output
from calsynth.cli.progress import live_progress
from calsynth.model.errors import InputError
from calsynth.render.tables import table_lines
from calsynth.studies.suite import suite_instances, write_suite


def suite_command(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME|GRADE|FAMILY]...", help="The families are sat, maxsat and qbf.  [default: all]"),
    ] = None,
    folder: Annotated[Path | None, Option("-o", "--output", metavar="DIRECTORY", help="Write the files here.")] = None,
    compress: Annotated[str | None, Option(metavar="gz|xz", help="Compress the files.")] = None,
    json: Json = False,
) -> Exit:
    """List the benchmark suite for outside solvers, or write its files."""
    if compress and not folder:
        raise InputError("--compress needs -o, the directory for the files")
    instances = suite_instances(names or ())
    rows = [
        (each.file, each.status, each.grade, each.variables, each.clauses, each.cadical_seconds) for each in instances
    ]
    lines, paths = table_lines(("file", "status", "grade", "variables", "clauses", "seconds"), rows), []
    if folder:
        with live_progress() as progress:
            paths = write_suite(folder, names or (), compress=compress, progress=progress)
        lines += ["", f"These are now in {folder}, and match their checksums."]
    Output(json).report({"instances": list(map(asdict, instances)), "files": list(map(str, paths))}, *lines)
    return Exit.DONE
