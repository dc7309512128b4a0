import base64
import pickle
import re
from dataclasses import asdict, replace

import pytest

from calsynth import Answer, Collection, Evidence, Question, load_puzzle, load_set, solve

SHOP, HEX = load_puzzle(), load_puzzle("hex43-v1")


def bodies(drawing):
    return re.findall(r'd="([^"]*)"[^>]*class="body"', drawing)


def images(html):
    return [base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', html)]


@pytest.mark.parametrize(
    "pieces", [SHOP.pieces, load_set("## ###"), Answer(Question(SHOP, 8), "unknown", SHOP.pieces).pieces]
)
def test_a_set_draws_itself_and_is_still_a_tuple(pieces):
    assert len(bodies(pieces._repr_svg_())) == len(pieces)
    plain = tuple(pieces)
    assert (pieces, hash(pieces), repr(pieces), pieces + plain) == (plain, hash(plain), repr(plain), plain * 2)


def test_a_set_keeps_its_grid():
    drawing = HEX.pieces._repr_svg_()
    assert drawing == pickle.loads(pickle.dumps(HEX.pieces))._repr_svg_() == load_set("hex43-v1")._repr_svg_()
    assert drawing != replace(SHOP, pieces=HEX.pieces).pieces._repr_svg_()
    assert len(asdict(HEX)["pieces"]) == 10


def test_a_puzzle_shows_its_labels_with_or_without_pieces():
    assert ">Dec<" in SHOP._repr_svg_() and len(bodies(SHOP._repr_svg_())) == 8
    bare = load_puzzle("ampm")
    assert ">PM<" in bare._repr_svg_() and bare.pieces._repr_svg_() is None


def test_an_answer_says_no_more_than_it_holds(hostile):
    tilings = {"Oct 6": solve(SHOP, SHOP.pieces, "Oct 6")[0]}
    html = Answer(Question(SHOP, 8), "unknown", SHOP.pieces, tilings)._repr_html_()
    assert "<b>unknown</b>" in html and "1 of 366 targets" in html
    assert [len(bodies(image)) for image in images(html)] == [16]
    html = Answer(Question(hostile, 2), "none", evidence=Evidence("argument", "no <i>", "area"))._repr_html_()
    assert "no &lt;i&gt; (argument: area)" in html and set(re.findall(r"<(\w+)", html)) == {"p", "b"}


def test_a_collection_shows_its_first_sets():
    collection = Collection(Question(SHOP, 8), "found", (tuple(SHOP.pieces),) * 12)
    assert "12 sets" in collection._repr_html_() and len(images(collection._repr_html_())) == 10
    assert len(bodies(collection.sets[0]._repr_svg_())) == 8
