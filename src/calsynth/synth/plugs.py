"""The parts that a search's options name, and what is asked of a part that came from outside."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from calsynth.backends.registry import BACKENDS
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.errors import CalsynthError, InputError, PlugInError, listing, quote, unknown_name
from calsynth.model.plugins import Registry, own_options
from calsynth.synth.methods import METHODS, Finding
from calsynth.synth.options import Options


def plug_ins(options: Options) -> list[str]:
    """Each as a phrase, such as `encoding 'direct'`."""
    return [f"{kind.kind} {quote(name)}" for kind, name in _parts(options) if name not in kind.built_in]


def own_option_names(options: Options) -> list[str]:
    """All that `settings` may hold for these parts."""
    parts = (kind[name].design if kind is ENCODINGS else kind[name] for kind, name in _parts(options))
    return [name for part in parts for name in own_options(part)]


def check_parts(options: Options) -> None:
    """A mistyped name is refused even where the search would not have come to use it."""
    for kind, name in _parts(options):
        kind.check(name)
    for name in options.settings:
        if name not in (known := own_option_names(options)):
            raise unknown_name("option", name, known) if known else InputError(f"no part has the option {quote(name)}")


def watched(search: Callable[[], Iterator[Finding]], options: Options) -> Iterator[Finding]:
    """A search's findings, with the plug-ins named in its evidence and its errors."""
    if not (names := plug_ins(options)):
        yield from search()
        return
    culprits = f"the plug-in {listing(names)}"
    try:
        for finding in search():
            if not isinstance(finding, Finding):
                raise TypeError(f"a method yields calsynth.Finding, not {type(finding).__name__}")
            if evidence := finding.evidence:
                detail = f"{evidence.detail}. This holds only if {culprits} loses no set, which was not checked"
                finding = replace(finding, evidence=replace(evidence, detail=detail))
            if finding.pieces and options.method not in METHODS.built_in:
                finding = replace(finding, pieces=tuple(finding.pieces), score=None)
            yield finding
    except (CalsynthError, MemoryError):
        raise
    except Exception as error:
        raise PlugInError(f"the search with {culprits} failed:\n{traceback.format_exc().rstrip()}") from error


def _parts(options: Options) -> list[tuple[Registry[Any], str]]:
    from calsynth.synth.cegar.refiners import REFINERS

    refiner = "cuts" if options.refine == "both" else options.refine
    return [(METHODS, options.method), (ENCODINGS, options.encoding), (REFINERS, refiner), (BACKENDS, options.backend)]
