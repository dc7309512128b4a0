"""Methods × questions × seeds."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from calsynth.jobs.ledger import Ledger
from calsynth.jobs.runs import JobOptions, run_shards
from calsynth.model.answers import Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, counted, unknown_name
from calsynth.model.files import FilePath, is_database
from calsynth.model.plugins import bare_name, file_digest, is_in_a_file
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.records import needed, typed
from calsynth.model.results import Stored
from calsynth.render import plots
from calsynth.render.tables import write_table
from calsynth.studies.ladder import known_optimum, known_status
from calsynth.studies.trials import Trial, run_trial
from calsynth.synth.methods import SOLVER_METHODS
from calsynth.synth.options import AUTO, Options, options_record
from calsynth.synth.plugs import check_parts, named_parts, refiner_name

if TYPE_CHECKING:
    import pandas

_SEARCH = 3
"""The version of what a run measures."""
_EARLIER_NAMES = {("method", AUTO): "cegar", ("method", "cuts"): "cegar", ("encoding", AUTO): "catalogue"}
_ABOUT_EARLIER_SEARCHES = "In those versions `cegar` also stood for `cuts`, and most seeds did not reach the solver."

COLUMNS = (
    "question",
    "method",
    "seed",
    *(each.name for each in fields(Trial)),
    "par2",
    "mode",
    "puzzle",
    "piece_count",
)
_HEADINGS = {"q1": "lower quartile", "q3": "upper quartile", "par2": "PAR-2"}


@dataclass(frozen=True)
class Row:
    question: str
    method: str
    seed: int
    trial: Trial
    par2: float
    """The CPU time taken if the question was settled, and otherwise twice the limit."""


@dataclass(frozen=True)
class Comparison(Stored):
    questions: Mapping[str, Question]
    methods: Mapping[str, Options]
    run_time: float
    run_memory: int
    rows: tuple[Row, ...]
    missing: int
    """How many runs the study's own time limit, or Ctrl-C, left undone."""
    interrupted: bool
    error: str | None
    """A failure of the study itself, not of a run; or the contradiction."""
    note: str | None = None
    """Says so if the rows are quoted from the ledger of an earlier release."""
    provenance: Provenance | None = None

    kind: ClassVar[str] = "comparison"

    @property
    def status(self) -> Status:
        return "unknown" if self.missing or self.error else "found"

    @cached_property
    def _wrong_rows(self) -> set[Row]:
        return {row for row, _ in contradictions(self)}

    @cached_property
    def _scored(self) -> "Comparison":
        """With the runs that are contradicted as not settled, so that a wrong answer earns nothing."""

        def unsettled(row: Row) -> Row:
            trial = replace(row.trial, status="unknown")
            return replace(row, trial=trial, par2=trial.par2(self.run_time))

        return replace(self, rows=tuple(unsettled(row) if row in self._wrong_rows else row for row in self.rows))

    def records(self) -> list[dict[str, Any]]:
        """The rows as flat dictionaries, fit for `pandas.DataFrame(comparison.records())`."""
        records = []
        for row in self.rows:
            how, question = self.methods[row.method], self.questions[row.question]
            record = {"question": row.question, "method": row.method, "seed": row.seed, **asdict(row.trial)}
            record |= {
                "par2": row.par2,
                "mode": mode_of(how),
                "puzzle": question.puzzle.name,
                "piece_count": question.pieces,
            }
            records.append({key: round(x, 3) if isinstance(x, float) else x for key, x in record.items()})
        return records

    def frame(self) -> "pandas.DataFrame":
        """A row for each run."""
        import pandas

        return pandas.DataFrame(self.records(), columns=list(COLUMNS))

    def scores(self) -> "pandas.DataFrame":
        """A row for each method, the best first, and then one for the best method on each run."""
        from calsynth.studies.scores import scores

        targets = {name: len(each.forbidden or each.required) for name, each in self.questions.items() if each.maximize}
        return scores(self._scored.frame(), targets)

    def score_table(self) -> tuple[list[str], list[list[object]]]:
        """`scores` as headings and rows, for printing."""
        table = self.scores().reset_index()
        return [_HEADINGS.get(name, name) for name in table.columns], table.astype(object).to_numpy().tolist()

    def caption(self) -> str:
        """Names every board, number of pieces and condition, and whatever else a reader of the scores must know."""
        questions, methods = self.questions.values(), self.methods.values()
        counts: dict[str, set[int]] = {}
        for question in questions:
            counts.setdefault(question.puzzle.name, set()).add(question.pieces)
        boards = "; ".join(f"{name} with {', '.join(map(str, sorted(own)))}" for name, own in counts.items())
        rules = dict.fromkeys(itertools.chain(*map(_conditions, questions)))
        wrong = len(self._wrong_rows)
        sentences = [
            f"Boards and pieces: {boards}.",
            rules and f"Rules: {'; '.join(rules)}.",
            f"{counted(len({row.seed for row in self.rows}), 'seed')}, {self.run_time:g} CPU s for each run.",
            all(how.eager for how in methods) and "Every date is in the formula from the start.",
            any(how.fallback for how in methods) and "With the fallback, so a run may be settled by another method.",
            wrong and f"Wrong, and counted as unsolved: {counted(wrong, 'run')}.",
            self.missing and f"Not done: {counted(self.missing, 'run')}.",
        ]
        return " ".join(sentence for sentence in sentences if isinstance(sentence, str))

    def save_table(self, path: FilePath) -> None:
        """`scores` as LaTeX, Markdown or CSV, for a name that ends in `.tex`, `.md` or `.csv`."""
        write_table(path, *self.score_table(), self.caption())

    def save_cactus(self, path: FilePath) -> None:
        """How many runs each method settles within a time. The name ends in `.png`, `.svg` or `.pdf`."""
        ranking, settled = self.ranking(), [row for row in self._scored.rows if row.trial.settled]
        seconds = {method: [row.par2 for row in settled if row.method == method] for method, *_ in ranking}
        plots.save_cactus(
            path, seconds, max((runs for _, runs, *_ in ranking), default=1), self.run_time, self.caption()
        )

    def save_scatter(self, path: FilePath, methods: Sequence[str] = ()) -> None:
        """The times of two methods against each other, run by run. By default they are the best two."""
        names = list(methods) or [method for method, *_ in self.ranking()[:2]]
        check_scatter(names, list(self.methods))
        rows = self._scored.rows
        first, second = ({(r.question, r.seed): r.par2 for r in rows if r.method == name} for name in names)
        seconds: dict[str, list[tuple[float, float]]] = {}
        for question, seed in (run for run in first if run in second):
            seconds.setdefault(question, []).append((first[question, seed], second[question, seed]))
        plots.save_scatter(path, (names[0], names[1]), seconds, self.run_time, self.caption())

    def ranking(self) -> list[tuple[str, int, int, float]]:
        """Each method with its runs, its runs settled and its mean PAR-2; the best first."""
        lines = []
        for method in self.methods:
            if rows := [row for row in self._scored.rows if row.method == method]:
                settled = sum(row.trial.settled for row in rows)
                lines.append((method, len(rows), settled, sum(row.par2 for row in rows) / len(rows)))
        return sorted(lines, key=lambda line: line[-1])

    def summary(self) -> dict[str, Any]:
        ranking = [
            {"method": method, "runs": runs, "settled": settled, "par2": round(par2, 3)}
            for method, runs, settled, par2 in self.ranking()
        ]
        return {"status": self.status, "ranking": ranking}

    @staticmethod
    def to_file(record: dict[str, Any]) -> dict[str, Any]:
        """A row is flat, as in a table."""
        modes = {name: mode_of(Options(**options)) for name, options in record["methods"].items()}
        boards = {
            name: {"puzzle": question["puzzle"]["name"], "piece_count": question["pieces"]}
            for name, question in record["questions"].items()
        }
        rows = [row | row["trial"] | boards[row["question"]] | {"mode": modes[row["method"]]} for row in record["rows"]]
        return record | {"rows": [{column: row[column] for column in COLUMNS} for row in rows]}

    @staticmethod
    def from_file(record: dict[str, Any]) -> dict[str, Any]:
        return record | {"rows": [typed(row, dict, "a row") | {"trial": row} for row in needed(record, "rows", list)]}


def _conditions(question: Question) -> list[str]:
    """How it differs from the plainest question with so many pieces."""
    is_on_all = set(question.puzzle.targets) <= {*question.required, *question.forbidden}
    differences = [
        not is_on_all and f"on {counted(len(question.required), 'date')}",
        (question.min_size, question.max_size) != (1, None) and f"pieces of {question.size_phrase}",
        question.fit and "the pieces need only fit",
        question.objective == "solved" and "solving as many dates as possible",
        not question.puzzle.flip and question.puzzle.flip_rule,
    ]
    return [*(phrase for phrase in differences if isinstance(phrase, str)), *question.rule_phrases]


def check_scatter(chosen: Sequence[str], methods: Sequence[str]) -> None:
    if len(chosen) != 2:
        raise InputError("a scatter plot is of two methods")
    for name in set(chosen).difference(methods):
        raise unknown_name("method", name, methods)


def mode_of(options: Options) -> str | None:
    """How the dates reach the formula: `eager`, `lazy`, `cuts`, `both` or a plug-in refiner. None with no solver."""
    if options.method not in (AUTO, *SOLVER_METHODS):
        return None
    if options.eager:
        return "eager"
    refiner = options.refine if options.method == AUTO else refiner_name(options.method, options)
    return "lazy" if refiner == "dates" else refiner


class Contradiction(CalsynthError):
    """One run has a verified set where another said that there is none, so a method is unsound."""

    def __init__(self, message: str, comparison: Comparison) -> None:
        super().__init__(message)
        self.comparison = comparison


def compare(
    questions: Mapping[str, Question],
    methods: Mapping[str, Options],
    seeds: Sequence[int] = (0,),
    *,
    run_time: float = 60.0,
    run_memory: int = 4096,
    jobs: JobOptions | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Runs each named method on each named question with each seed, for `run_time` CPU seconds in `run_memory` MB.

    A method gets one core and no fallback, unless its options ask for more. Raises `Contradiction` if two runs
    disagree, or if one disagrees with what is known of the ladder.
    """
    if not 0 < run_time < math.inf or run_memory < 1:
        raise InputError("the time and the memory for a run must be more than zero, and finite")
    if not (questions and methods and seeds):
        raise InputError("a comparison needs at least one question, one method and one seed")
    methods = {
        name: replace(how, jobs=how.jobs or 1, fallback=bool(how.fallback), time_limit=float(run_time))
        for name, how in methods.items()
    }
    for options in methods.values():
        check_parts(options)
    # Seeds vary slowest, so that a study that is cut short has tried everything once.
    plan = list(itertools.product(seeds, questions, methods))
    identity = {
        "work": "compare",
        "format": 1,
        "questions": {name: question_record(question) for name, question in questions.items()},
        "methods": {name: options_record(options) for name, options in methods.items()},
        "order": [list(questions), list(methods)],
        "seeds": list(seeds),
        "run_memory": run_memory,
    }
    if files := {name for how in methods.values() for _, name in named_parts(how) if is_in_a_file(name)}:
        identity["plug-in files"] = {bare_name(name): file_digest(name) for name in sorted(files)}
    task = partial(_run_shard, list(seeds), list(questions.values()), list(methods.values()), run_time, run_memory)
    jobs = jobs or JobOptions()
    run = run_shards(task, range(len(plan)), _as_in_ledger(identity, jobs), jobs, progress=progress, search=_SEARCH)
    rows = []
    for number in sorted(run.finished, key=lambda number: number % (len(questions) * len(methods))):
        (seed, question, method), trial = plan[number], Trial(**run.finished[number].result)
        rows.append(Row(question, method, seed, trial, trial.par2(run_time)))
    note = run.note if run.search == _SEARCH else f"{run.note} {_ABOUT_EARLIER_SEARCHES}"
    ending = len(run.missing), run.interrupted, run.error, note, Provenance()
    comparison = Comparison(dict(questions), methods, run_time, run_memory, tuple(rows), *ending)
    for _, first in contradictions(comparison):
        raise Contradiction(first, replace(comparison, error=first))
    return comparison


def _as_in_ledger(identity: dict[str, Any], jobs: JobOptions) -> dict[str, Any]:
    """The identity as a ledger of versions 1 and 2 has it, if that is what the ledger is."""
    if not jobs.ledger or not is_database(jobs.ledger):
        return identity
    with contextlib.closing(Ledger(jobs.ledger)) as ledger:
        if not any(ledger.finished(search) for search in ledger.searches() if search < _SEARCH):
            return identity
    methods = {
        name: how | {key: old for (key, new), old in _EARLIER_NAMES.items() if how[key] == new}
        for name, how in identity["methods"].items()
    }
    return identity | {"methods": methods}


def _run_shard(
    seeds: list[int],
    questions: list[Question],
    methods: list[Options],
    seconds: float,
    memory_mb: int,
    number: int,
    budget: Budget,
) -> dict[str, Any]:
    rest, method = divmod(number, len(methods))
    seed, question = divmod(rest, len(questions))
    return asdict(
        run_trial(questions[question], replace(methods[method], seed=seeds[seed]), seconds, memory_mb, budget)
    )


def contradictions(comparison: Comparison) -> Iterator[tuple[Row, str]]:
    """Each run that is wrong, with the reason."""

    def named(row: Row) -> str:
        return f"{row.method} (seed {row.seed}, on {row.question})"

    witnesses = [row for row in comparison.rows if row.trial.pieces]
    for row in comparison.rows:
        trial = row.trial
        if trial.status == "crash" and (trial.note or "").startswith("contradiction"):
            yield row, f"{trial.note}, in {named(row)}"
        if truth := _truth_against(trial, comparison.questions[row.question]):
            yield row, f"contradiction: {named(row)} is wrong, since by exhaustive search {truth}"
        if trial.status != "none" and trial.upper_bound is None:
            continue
        denied = comparison.questions[row.question]
        for witness in witnesses:
            claim = f"contradiction: {named(witness)} has the verified set {witness.trial.pieces}"
            if trial.status == "none" and _also_answers(witness, comparison.questions[witness.question], denied):
                yield row, f"{claim}, but {named(row)} says that there is none"
            value, bound = witness.trial.value, trial.upper_bound
            if witness.question == row.question and value is not None and bound is not None and value > bound:
                yield row, f"{claim} of value {value}, but {named(row)} says that {bound} is the most"


def _truth_against(trial: Trial, question: Question) -> str | None:
    status, optimum = known_status(question), known_optimum(question)
    if trial.settled and status not in (None, trial.status):
        return "there is a set" if status == "found" else "there is no set"
    lower, upper = trial.value or 0, 0 if trial.status == "none" else trial.upper_bound
    if optimum is not None and (lower > optimum or (upper is not None and upper < optimum)):
        return f"the optimum is {optimum}"
    return None


def _also_answers(witness: Row, answered: Question, other: Question) -> bool:
    """Whether the other question is the same but for fewer dates, or a size range that the set also obeys."""
    sizes = [piece.count("#") for piece in (witness.trial.pieces or "").split()]
    neutral = partial(replace, min_size=1, max_size=None, required=answered.required, forbidden=())
    return (
        answered.puzzle == other.puzzle
        and answered.forbidden == other.forbidden
        and set(other.required) <= set(answered.required)
        and all(map(other.allows_size, sizes))
        and neutral(answered) == neutral(other)
    )
