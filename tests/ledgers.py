"""Reads a ledger for the tests."""

from contextlib import closing

from calsynth.jobs.ledger import Ledger


def read_ledger(path):
    """The identity of the work, and the shards that its latest search has finished."""
    with closing(Ledger(path)) as ledger:
        return ledger.identity, ledger.finished(ledger.searches()[-1])
