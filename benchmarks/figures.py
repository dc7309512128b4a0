"""Taking and showing figures."""

import resource
import time


def timed(work, *arguments):
    """CPU seconds, and the result."""
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def children_seconds():
    """The CPU time of the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(amount):
    return f"{amount:,.0f} s" if amount >= 100 else f"{amount:.3g} s"


def ratio(amount, unit):
    return f"{amount / unit:,.{1 if amount < 100 * unit else 0}f} ×"
