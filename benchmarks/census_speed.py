"""Compares the census with that of another installation, on a sample of its shards, in CPU time.

The two take turns shard by shard, so that they meet the same load, and must give the same sets. The sample runs twice.
What the first pass takes longer is the cost of filling caches, which a whole census pays once.
"""

import argparse
import json
import random
import subprocess
import sys

# It uses only what every release has. Each line of input is a shard, and each line of output a result and the time.
WORKER = """
import json, sys, time
from calsynth import Question, load_puzzle
from calsynth.synth.census.shards import Plan, leader_sizes
question = Question(load_puzzle(sys.argv[1]), int(sys.argv[2]))
start, plan = time.process_time(), Plan(question)
print(json.dumps([plan.numbers(leader_sizes(question)), time.process_time() - start]), flush=True)
for line in sys.stdin:
    start = time.process_time()
    shard = plan.run(int(line))
    print(json.dumps([[shard["checksum"], shard["sets"]], time.process_time() - start]), flush=True)
"""


def ask(worker, shard=None):
    if shard is not None:
        print(shard, file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def agreed(replies):
    """The result that both gave, and their times."""
    (theirs, _), (ours, _) = replies
    if theirs != ours:
        sys.exit(f"the results differ: {theirs} and {ours}")
    return ours, [seconds for _, seconds in replies]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the Python of the other installation")
    parser.add_argument("--puzzle", default="dragonfjord")
    parser.add_argument("--pieces", type=int, default=5)
    parser.add_argument("--every", type=int, default=25, help="take every so-manyth shard, from a random start")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    program = ["-c", WORKER, options.puzzle, str(options.pieces)]
    commands = [[python, *program] for python in (options.other, sys.executable)]
    with subprocess.Popen(commands[0], **pipes) as other, subprocess.Popen(commands[1], **pipes) as this:
        shards, listing = agreed([ask(other), ask(this)])
        sample = shards[random.Random(options.seed).randrange(options.every) :: options.every]
        passes = [[agreed([ask(other, shard), ask(this, shard)])[1] for shard in sample] for _ in range(2)]
    cold, warm = ([sum(column) for column in zip(*times, strict=True)] for times in passes)
    whole = [listing[i] + max(0, cold[i] - warm[i]) + warm[i] * len(shards) / len(sample) for i in range(2)]
    print(f"{options.puzzle}, {options.pieces} pieces, {len(sample)} of {len(shards)} shards, with the same sets\n")
    print("| CPU seconds | other | this | ratio |\n|---|--:|--:|--:|")
    for name, (theirs, ours) in {
        "listing": listing,
        "first pass": cold,
        "second": warm,
        "whole, estimated": whole,
    }.items():
        print(f"| {name} | {theirs:.1f} | {ours:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
