"""A question's formula, built afresh for a proof to be checked against, and what such a proof rests on."""

import io
from collections.abc import Iterable

from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import ClauseWriter, Dimacs
from calsynth.encodings.encoding import ENCODINGS
from calsynth.encodings.formula import build_formula
from calsynth.model.errors import listing, quote
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question

_UNCHECKED = "This holds only if {}, which was not checked"


class WholeFormula:
    """On some of the question's targets, or on all. With an objective, `at_least` so many must score."""

    def __init__(
        self, question: Question, choices: Choices, targets: Iterable[Target] | None = None, at_least: int = 0
    ) -> None:
        writer = ClauseWriter(text := io.BytesIO())
        builder = CnfBuilder(writer, choices.at_most_one)
        formula = build_formula(builder, question, choices, targets)
        if at_least:
            formula.demand(at_least)
        writer.flush()
        choices = formula.encoding.choices
        self.restriction = formula.restriction
        self.dimacs = Dimacs(builder.variables, writer.clauses, text.getvalue())
        after = f", after {formula.encoding.simplification}" if formula.encoding.simplification else ""
        self.description = (
            f"the {choices.encoding} encoding of {formula.targets_held} of the targets{after} "
            f"({builder.variables:,} variables, {writer.clauses:,} clauses). {reliance(question, choices)}"
        )
        self.assumption = assumption(question, choices)


def reliance(question: Question, choices: Choices) -> str:
    """An unsatisfiable formula says no more than its encoding can vouch for."""
    if choices.encoding not in ENCODINGS.built_in:
        return _UNCHECKED.format(assumption(question, choices))
    kernel = ", and on the kernel, which chooses its shapes" if choices.encoding == "catalogue" else ""
    return f"This rests on that encoding, which is tested to lose no set{kernel}{rule_caveat(question, choices)}"


def assumption(question: Question, choices: Choices) -> str | None:
    """What a refutation takes for granted about the user's own code."""
    if choices.encoding not in ENCODINGS.built_in:
        return f"the plug-in encoding {quote(choices.encoding)} loses no set"
    return _about_rules(question, choices)


def rule_caveat(question: Question, choices: Choices) -> str:
    """To follow a sentence on a refuted formula, if that holds clauses that a user's rule wrote."""
    assumed = _about_rules(question, choices)
    return f". {_UNCHECKED.format(assumed)}" if assumed else ""


def _about_rules(question: Question, choices: Choices) -> str | None:
    names = [rule.name for rule in question.rules if rule.has_clauses and choices.encoding != "catalogue"]
    return f"the clauses of {listing(names)} lose no set" if names else None
