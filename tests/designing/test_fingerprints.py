"""A rule's digest changes with whatever decides its verdicts, and with nothing else in the program."""

import os
import subprocess
import sys
import types

import pytest

from calsynth.model.fingerprints import fingerprint

PROGRAMS = {
    "a constant at a prompt": "def rule(piece): return piece.size <= {}",
    "a global": "MOST = {}\ndef rule(piece): return piece.size <= MOST",
    "a dict": "LIMITS = dict(most={})\ndef rule(piece): return piece.size <= LIMITS['most']",
    "a helper": "def most(): return {}\ndef rule(piece): return piece.size <= most()",
    "a cached helper": "import functools\n@functools.cache\ndef most(): return {}\ndef rule(piece): return most()",
    "a closure": "def make(most): return lambda piece: piece.size <= most\nrule = make({})",
    "parsed arguments": "import argparse\nargs = argparse.Namespace(most={})\ndef rule(piece): return args.most",
    "a module": "import types\nlimits = types.ModuleType('m')\nlimits.MOST = {}\ndef rule(piece): return limits.MOST",
    "a fraction": "from fractions import Fraction\nSHARE = Fraction(1, {})\ndef rule(piece): return SHARE",
    "an array": "import numpy\nOK = numpy.zeros(2000)\nOK[1000] = {}\ndef rule(piece): return OK[piece.size]",
    "pieces": "import calsynth\nBAD = calsynth.load_set('#' * {})\ndef rule(piece): return piece not in BAD",
    "a partial": "import functools\nrule = functools.partial(lambda most, piece: piece.size <= most, {})",
    "an object": "class Small:\n def __call__(self, piece): return self.most\nrule = Small()\nrule.most = {}",
    "a constructor": "class Limits:\n def __init__(self): self.most = {}\ndef rule(piece): return Limits().most",
    "a property": "class Base:\n most = property(lambda _: {})\nclass Own(Base): pass\ndef rule(p): return Own().most",
    "a dataclass": "import dataclasses\n@dataclasses.dataclass\nclass L: most: int\nX = L({})\ndef rule(p): return X",
    "a table": "import pandas\nTABLE = pandas.DataFrame(dict(most=[{}]))\ndef rule(piece): return TABLE",
    "linked objects": (
        "class Cell: pass\nCELLS = [Cell() for _ in range(50)]\nfor each in CELLS: each.others = set(CELLS)\n"
        "CELLS[9].most = {}\ndef rule(piece): return CELLS[0]"
    ),
    "a list that holds itself": "LOOP = [{}]\nLOOP.append(LOOP)\ndef rule(piece): return LOOP[0] and rule(piece)",
}


def digest_of(program):
    module = types.ModuleType("__main__")
    exec(program, vars(module))
    return fingerprint(module.rule)


@pytest.mark.parametrize("way", PROGRAMS)
def test_a_changed_value_changes_it(way):
    three, again, four = (digest_of(PROGRAMS[way].format(number)) for number in (3, 3, 4))
    assert three == again != four


def test_what_the_rule_does_not_read_leaves_it_alone():
    program = "import argparse\nargs = argparse.Namespace(most=3, jobs={0})\nLOG = {0}\ndef rule(p): return args.most"
    assert digest_of(program.format(1)) == digest_of(program.format(2))


def test_it_is_the_same_in_every_process():
    program = (
        "import calsynth, math, numpy, os\nfrom calsynth.model.fingerprints import fingerprint\n"
        "NAMES, BOARD, THING = dict.fromkeys(set('abcdefgh')), calsynth.load_puzzle(), object()\n"
        "def rule(piece): return [x in {'p', 'q', 'r'} for x in NAMES], BOARD, THING, math.pi, numpy.sum, os.environ\n"
        "print(fingerprint(rule))"
    )
    run = [sys.executable, "-c", program]
    assert len({subprocess.check_output(run, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"}) == 1
