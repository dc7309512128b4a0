"""The file formats, and what each can state."""

import os

from calsynth.model.errors import InputError, listing, unknown_name
from calsynth.model.files import FilePath
from calsynth.model.questions import Question

FORMATS = ("cnf", "wcnf", "wcnf-old", "icnf", "qdimacs", "opb", "cpsat")
MAXSAT_FORMATS = ("wcnf", "wcnf-old")
_SUFFIXES = {".cnf": "cnf", ".wcnf": "wcnf", ".icnf": "icnf", ".qdimacs": "qdimacs", ".opb": "opb", ".pb.txt": "cpsat"}


def chosen_format(path: FilePath, name: str | None) -> str:
    if name is not None:
        if name not in FORMATS:
            raise unknown_name("format", name, FORMATS)
        return name
    plain = os.fspath(path).lower().removesuffix(".gz").removesuffix(".xz")
    for suffix, implied in _SUFFIXES.items():
        if plain.endswith(suffix):
            return implied
    raise InputError(f"cannot tell a format from the name {path}: end it in {listing(_SUFFIXES)}, or give --format")


def check_stateable(question: Question, format: str) -> None:
    if question.forbidden and question.maximize:
        raise InputError("no format can state forbidden targets together with --maximize; drop one, or use synth")
    if question.forbidden and format != "qdimacs":
        raise InputError(f"{format} cannot state that targets are forbidden; export to .qdimacs")
    if question.maximize and format not in (*MAXSAT_FORMATS, "opb", "cpsat"):
        raise InputError(f"{format} cannot state --maximize; export to .wcnf, .opb or .pb.txt")


def check_rules_stateable(question: Question, encoding: str) -> None:
    """A search tests the rules on each model, but a file must state them. A list of shapes states those on pieces."""
    on_sets = [rule.flag for rule in question.set_rules] + (["--tilings"] if question.tilings else [])
    for flag in on_sets:
        raise InputError(f"no whole formula can state {flag}; use synth")
    for flag in only_for_lists(question) if encoding != "catalogue" else ():
        raise InputError(
            f"a whole formula in the encoding {encoding} cannot state {flag}; use synth or --encoding catalogue"
        )


def only_for_lists(question: Question) -> list[str]:
    """The flags of the rules on pieces that an encoding which invents shapes has no clauses for."""
    return [rule.flag for rule in question.piece_rules if rule.flag != "--no-holes" and not rule.has_clauses]


def hard_prefix(question: Question, format: str) -> str:
    """What stands before a hard clause."""
    return {"wcnf": "h ", "wcnf-old": f"{len(question.required) + 1} "}.get(format, "")
