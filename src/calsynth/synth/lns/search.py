"""The method `lns`: the solver lists the sets near a good one, the kernel scores them, and the best is next."""

import heapq
import itertools
import math
import random
from collections.abc import Generator, Iterator

from calsynth.backends.registry import open_solver
from calsynth.model.budget import Budget
from calsynth.model.progress import Round
from calsynth.model.questions import Question
from calsynth.synth.certify import Score
from calsynth.synth.lns.formulas import Neighbourhood, layouts
from calsynth.synth.lns.neighbourhoods import Neighbourhoods
from calsynth.synth.lns.scoring import Key, Scorer
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "lns"

_SOLVER = "minisat22"  # The formulas are tiny, so what counts is how quickly a solver starts.
# Each visit makes a set seem worse by a share of its energy, and a new set may be worse than its parent by another.
_AGEING, _SLACK, _FLOOR = 0.02, 0.03, 3
_VISITS_PER_TURN = 100
_ELITE_AGEING = 0.15
_LEAST_DESCENTS = 100


def search(
    question: Question, options: Options, budget: Budget, *, models: int = 40, patience: int = 50
) -> Iterator[Finding]:
    """`models` are taken from each neighbourhood. A descent ends after `patience` neighbourhoods without progress,
    or three times as many with forbidden targets, whose energy falls in smaller steps.
    """
    patience *= 3 if question.forbidden else 1
    small_pieces_barred = question.min_size > 1 or question.distinct or question.sizes.stop <= 2
    features = {
        "--fit": question.fit,
        "--relabel": question.relabel,
        "--keep": question.keep,
        "--tilings": question.tilings,
    }
    refuse_features(NAME, features | {"refusals without monominoes": question.forbidden and small_pieces_barred})
    state = _Search(question, options, budget, models)
    # With no time limit, it gives up once the last three quarters of its descents have brought nothing.
    while budget.remaining < math.inf or state.descents < max(_LEAST_DESCENTS, 4 * state.last_news):
        yield from state.descend(patience)
        yield from state.resume(patience)
    idle = state.descents - state.last_news
    yield Finding(NAME, note=f"lns gave up after {idle} restarts without a better set; with --time-limit it goes on.")


class _Search:
    def __init__(self, question: Question, options: Options, budget: Budget, models: int) -> None:
        self._question, self._options, self._budget, self._models = question, options, budget, models
        self._scorer = Scorer(question, budget)
        self._neighbourhoods = Neighbourhoods(question, bool(question.forbidden), random.Random(options.seed), budget)
        self._has_rules = question != Question(
            question.puzzle, question.pieces, 1, None, question.required, question.forbidden, maximize=question.maximize
        )
        self._best: Score | None = None
        self._answers: set[Key] = set()
        self._elites: dict[Key, tuple[float, int]] = {}
        """Where descents ended: the energy, and how often one went on from there."""
        self._rounds = self._visits = self.descents = self.last_news = 0

    def resume(self, patience: int) -> Iterator[Finding]:
        """Most descents end in a few wide basins. So each ending gets longer ones, the better it is and the newer."""
        if elites := self._elites:
            key = min(elites, key=lambda key: (_FLOOR + elites[key][0]) * (1 + _ELITE_AGEING * elites[key][1]))
            energy, resumed = elites[key]
            elites[key] = energy, resumed + 1
            yield from self.descend(2 * patience, (energy, key))

    def descend(self, patience: int, start: tuple[float, Key] | None = None) -> Iterator[Finding]:
        """Best first, from a given set and its energy, or else from one that the solver draws afresh."""
        self.descents += 1
        queue: list[tuple[float, float, Key]] = [(start[0], *start)] if start else []
        seen: set[Key] = set()
        best, idle = start, 0
        while (idle := idle + 1) <= patience:
            self._budget.check()
            if queue:
                due, energy, key = queue[0]
                heapq.heapreplace(queue, (due + _AGEING * (_FLOOR + energy), energy, key))
                near, limit = self._neighbourhoods.window(self._scorer.pieces(key)), due + _SLACK * (_FLOOR + energy)
            else:
                near, limit = self._neighbourhoods.whole(), math.inf
            for key, energy in (yield from self._visit(near, limit, seen)):
                heapq.heappush(queue, (energy, energy, key))
                if not best or energy < best[0]:
                    best, idle = (energy, key), 0
        if best:
            self._elites.setdefault(best[1], (best[0], 0))

    def _visit(
        self, near: Neighbourhood | None, limit: float, seen: set[Key]
    ) -> Generator[Finding, None, list[tuple[Key, float]]]:
        """Reports a neighbourhood's new sets, and gives those whose energy is within the limit."""
        question, options, scorer = self._question, self._options, self._scorer
        name = options.solver or (_SOLVER if options.backend == "cnf" else None)
        solver, kept, rounds = open_solver(options.backend, name, options, options.seed), [], []
        for layout in (
            itertools.islice(layouts(solver, self._neighbourhoods.geometry, near), self._models) if near else ()
        ):
            if (key := scorer.key(layout)) in seen:
                continue
            seen.add(key)
            self._rounds += 1
            pieces, made, size = scorer.pieces(key), scorer.score(key, limit), solver.builder
            faults = made and made[1].faults(question)
            rounds.append(
                Round(NAME, self._rounds, self._budget.elapsed, pieces, (), faults, size.variables, size.clauses)
            )
            if made and not (self._has_rules and any(set_problems(question, pieces))):
                kept.append((key, made[0]))
                if self._is_news(key, made[1]):
                    yield Finding(
                        NAME, pieces, score=made[1], rounds=tuple(rounds), solver=(solver.name, solver.version)
                    )
                    rounds = []
        self._visits += 1
        stats = {"neighbourhoods": self._visits, "sets_proposed": self._rounds}
        yield Finding(NAME, stats=stats, ends_turn=self._visits % _VISITS_PER_TURN == 0, rounds=tuple(rounds))
        return kept

    def _is_news(self, key: Key, score: Score) -> bool:
        question = self._question
        if not (question.maximize or score.faults(question) or key in self._answers):
            self._answers.add(key)
        elif self._best and score.rank(question) <= self._best.rank(question):
            return False
        self._best, self.last_news = score, self.descents
        return True
