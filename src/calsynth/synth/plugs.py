"""The parts that a search's options name, and what is asked of a part that came from outside."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from calsynth.backends.registry import BACKENDS
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.errors import CalsynthError, InputError, PlugInError, listing, quote
from calsynth.model.plugins import Registry, bare_name, check_option_names, own_options
from calsynth.synth.cegar.refiners import REFINERS
from calsynth.synth.methods import METHODS, SOLVER_METHODS, Finding
from calsynth.synth.options import AUTO, Options

Part = tuple[Registry[Any], str]
"""A kind of part, and a name."""


def solver_methods(options: Options) -> tuple[str, ...]:
    """Those that the options allow. A loop whose refiner adds dates is `cegar`, and any other is `cuts`."""
    if options.refine == "both":
        return ("cegar",) if options.eager else SOLVER_METHODS
    return ("cegar",) if options.eager or REFINERS[options.refine].adds_dates else ("cuts",)


def refiner_name(method: str, options: Options) -> str:
    if options.refine != "both":
        return options.refine
    return "dates" if method == "cegar" else "cuts"


def parts_of(method: str, options: Options) -> list[Part]:
    """The method itself and, if it uses a solver, the parts of its loop."""
    if method not in SOLVER_METHODS:
        return [(METHODS, method)]
    refiner = refiner_name(method, options)
    encoding = "catalogue" if options.encoding == AUTO else options.encoding  # It alone has options of its own.
    return [(METHODS, method), (ENCODINGS, encoding), (REFINERS, refiner), (BACKENDS, options.backend)]


def named_parts(options: Options) -> list[Part]:
    """Every part that the options name, whether or not it will be used."""
    methods = [*solver_methods(options), *([] if options.method == AUTO else [options.method])]
    return list(dict.fromkeys(part for method in methods for part in parts_of(method, options)))


def own_option_names(parts: list[Part]) -> list[str]:
    """All that `settings` may hold for these parts."""
    functions = (kind[name].design if kind is ENCODINGS else kind[name] for kind, name in parts)
    return [name for function in functions for name in own_options(function)]


def check_parts(options: Options) -> None:
    """A mistyped name is refused even where the search would not have come to use it."""
    BACKENDS.check(options.backend)
    parts = named_parts(options)
    for kind, name in parts:
        kind.check(name)
    if options.method in SOLVER_METHODS and options.method not in (allowed := solver_methods(options)):
        raise InputError(f"--refine {options.refine} belongs to --method {allowed[0]}, not {options.method}")
    if options.settings:  # Listing the known ones imports every part.
        check_option_names(options.settings, own_option_names(parts))


def watched(search: Callable[[], Iterator[Finding]], method: str, options: Options) -> Iterator[Finding]:
    """A method's findings, with the plug-ins that it uses named in its evidence and its errors."""
    plug_ins = [f"{kind.kind} {quote(name)}" for kind, name in parts_of(method, options) if name not in kind.built_in]
    if not plug_ins:
        yield from search()
        return
    culprits = f"the plug-in {listing(plug_ins)}"
    try:
        for finding in search():
            if not isinstance(finding, Finding):
                raise TypeError(f"a method yields calsynth.Finding, not {type(finding).__name__}")
            if evidence := finding.evidence:
                detail = f"{evidence.detail}. This holds only if {culprits} loses no set, which was not checked"
                finding = replace(finding, evidence=replace(evidence, detail=detail))
            if method not in METHODS.built_in:  # Neither the name that it gives nor its score is trusted.
                finding = replace(finding, found_by=bare_name(method), pieces=tuple(finding.pieces), score=None)
            yield finding
    except (CalsynthError, MemoryError):
        raise
    except Exception as error:
        raise PlugInError(f"the search with {culprits} failed:\n{traceback.format_exc().rstrip()}") from error
