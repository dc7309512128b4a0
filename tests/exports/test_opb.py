"""OPB, against brute force and a real solver."""

import io
import itertools
import random
import re
import subprocess

import pytest
from programs import require

from calsynth import Choices, Question, decode, export, load_puzzle, parse_targets
from calsynth.encodings.encoding import ENCODINGS
from calsynth.encodings.exports.opb import OpbBuilder
from calsynth.testing.brute_force import answering_sets, random_puzzle, values

PUZZLE = random_puzzle(1, cells=8)


def holds(text, true):
    for left, relation, bound in re.findall(r"(.*) (>=|=) (\S+) ;", text):
        total = sum(int(weight) for weight, variable in re.findall(r"(\S+) x(\d+)", left) if int(variable) in true)
        if total < int(bound) or (relation == "=" and total > int(bound)):
            return False
    return True


def test_sums_mean_what_they_say():
    pick = random.Random(0)
    for _ in range(200):
        builder = OpbBuilder(file := io.BytesIO())
        literals = [sign * builder.fresh() for sign in pick.choices([1, -1], k=4)]
        terms = [
            (pick.randint(-3, 3), pick.choice([1, -1]) * each)
            for each in pick.choices(literals[1:], k=pick.randint(0, 4))
        ]
        low = pick.randint(-3, 4)
        high, unless = low + pick.randint(-1, 3), literals[: pick.randint(0, 1)]
        builder.weighted_sum(terms, low, high, unless)
        for bits in itertools.product([0, 1], repeat=4):
            true = set(itertools.compress(range(1, 5), bits))
            met = {each for each in (*literals, *(-each for each in literals)) if (each > 0) == (abs(each) in true)}
            expected = low <= sum(weight for weight, each in terms if each in met) <= high or bool(met & {*unless})
            assert holds(file.getvalue().decode(), true) == expected


@pytest.mark.parametrize("encoding", ENCODINGS.built_in)
@pytest.mark.parametrize("question", [Question(PUZZLE, 3), Question(PUZZLE, 2), Question(PUZZLE, 2, maximize=True)])
def test_clasp_agrees_with_brute_force(tmp_path, encoding, question):
    export(question, tmp_path / "f.opb", Choices(encoding=encoding))
    assert (tmp_path / "f.opb").read_text().startswith("* #variable= ")
    (tmp_path / "out").write_bytes(subprocess.run([require("clasp"), tmp_path / "f.opb"], capture_output=True).stdout)
    answer = decode(tmp_path / "f.opb", tmp_path / "out")
    if question.maximize:
        assert (answer.value, answer.optimal) == (max(values(question).values()), True)
    else:
        assert answer.pieces in answering_sets(question) if answering_sets(question) else answer.status == "none"


def test_seven_pieces_on_five_dates_need_no_further_flag(tmp_path):
    shop = load_puzzle()
    written = export(Question(shop, 7, required=parse_targets(shop, "5")), tmp_path / "f.cnf")
    assert (written.choices.encoding, written.restriction) == ("motions", None)
