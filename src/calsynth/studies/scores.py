"""A comparison summed up for each method, as the SAT Competition and the MaxSAT Evaluation rank solvers."""

import pandas

VIRTUAL_BEST = "virtual best"

_RUN = ["question", "seed"]


def scores(runs: pandas.DataFrame, targets: dict[str, int]) -> pandas.DataFrame:
    """`runs` has a row for each run. `targets` has, for each question with an objective, how many targets count.

    The quartiles are of PAR-2, so a run that is not settled counts as twice the limit. `score` is the mean, over the
    runs with an objective, of (1 + the least cost that any run reached) / (1 + its own cost); without a set it is 0.
    """
    runs = runs.assign(solved=runs["status"].isin(["found", "none"]))
    figures = {"solved": "max", "par2": "min"}
    if targets:
        cost = runs["question"].map(targets) - runs["value"].astype(float)
        score = (1 + cost.groupby(runs["question"]).transform("min")) / (1 + cost)
        runs = runs.assign(score=score.fillna(0).where(runs["question"].isin(targets)))
        figures["score"] = "max"
    table = _by_method(runs).sort_values("par2", kind="stable")
    if len(table) < 2:
        return table
    best = runs.groupby(_RUN, as_index=False).agg(figures).assign(method=VIRTUAL_BEST)
    return pandas.concat([table, _by_method(best)])


def _by_method(runs: pandas.DataFrame) -> pandas.DataFrame:
    methods = runs.groupby("method", sort=False)
    times = methods["par2"]
    columns = {
        "runs": times.size(),
        "solved": methods["solved"].sum(),
        "q1": times.quantile(0.25),
        "median": times.median(),
        "q3": times.quantile(0.75),
        "par2": times.mean(),
    }
    return pandas.DataFrame(columns | ({"score": methods["score"].mean()} if "score" in runs else {}))
