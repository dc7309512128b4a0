"""Measures the kernel beside other solvers, and the searches built on it. Prints Markdown tables.

Needs a C++ compiler and the `bench` extra.
"""

import argparse
import os

from growth_workloads import growth
from search_workloads import cores, shapes
from solver_workloads import solvers
from tiling_workloads import count, decide, pentominoes, puzzles, weekday

from calsynth import _native

_IN_ORDER = (count, decide, weekday, puzzles, pentominoes, shapes, solvers, cores, growth)
WORKLOADS = {workload.__name__: workload for workload in _IN_ORDER}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="workloads:\n" + "\n".join(f"  {name:12} {work.__doc__}" for name, work in WORKLOADS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="by default, all of them")
    names = parser.parse_args().workloads or WORKLOADS
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"no workload is named {min(unknown)}; there are {', '.join(WORKLOADS)}")
    print(f"{os.cpu_count()} cores, {'with' if _native.has_avx2() else 'without'} AVX2, load {os.getloadavg()[0]:.1f}")
    for name in names:
        print(f"\n{name}: {WORKLOADS[name].__doc__}\n\n| case | method | time | ratio | note |\n|---|---|--:|--:|---|")
        for row in WORKLOADS[name]():
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
