"""Counterexample-guided search, over a palette that widens.

There are two ways to learn from a set that misses a target. Adding the target to the formula rules out a great many
sets, and makes every later round slower. A cut rules out that set alone, and costs next to nothing. The first is what
refutes a question and the second is often what answers one, so by default each palette gets an attempt of each kind.
"""

from collections.abc import Iterator

from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.synth.cegar.attempt import Attempt
from calsynth.synth.cegar.campaign import Campaign
from calsynth.synth.cegar.widening import stages
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options

_WORK_ON_DATES, _WORK_ON_CUTS = 8_000, 30_000
_WORK_ON_DATES_ALONE = 100_000
_GROWTH = 2


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    campaign = Campaign(question, options, budget)
    for step, choices in enumerate(stages(question, options.choices())):
        attempts = []
        for by_dates, allowance in _allowances(question, options, step).items():
            attempts.append(attempt := Attempt(campaign, choices, by_dates))
            yield from attempt.run(allowance)
            if attempt.settled:
                break
        if not attempt.formula.restriction:
            break
    while not attempt.settled:
        attempts.append(attempt := attempts.pop(0))
        yield from attempt.run(_WORK_ON_DATES_ALONE)


def _allowances(question: Question, options: Options, step: int) -> dict[bool, int]:
    """For an attempt by dates, one by cuts, or both: the work to spend before the palette widens."""
    on_cuts = {False: _WORK_ON_CUTS * _GROWTH**step}
    if options.refine == "cuts":
        return on_cuts
    if options.refine == "dates" or options.eager or question.fit or question.movable_labels:
        return {True: _WORK_ON_DATES_ALONE * _GROWTH**step}
    return {True: _WORK_ON_DATES * _GROWTH**step} | on_cuts
