"""The page's state and solver in Node.js, without a browser. The tests are in state.test.mjs; this feeds them."""

import json
import os
import re
import subprocess
import tomllib
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from programs import require

from calsynth import count_tilings, load_puzzle, load_set, solve
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.model.tilings import read_tiling
from calsynth.render.playing import page_data
from calsynth.render.wording import translations

RENDER = files("calsynth.render")
SHOP = load_puzzle()
DIGITS = '''board = """
2 0 2 7
* 8 * *
* 0 2 *"""
pieces = ["##/#.", "##/#.", "##"]
[groups]
year = {labels = [0, 0, 2, 2, 2, 7, 8], open = 4}'''


def test_the_state_without_a_browser(tmp_path):
    sets = {name: load_puzzle(name) for name in ("dragonfjord", "refusing", "weekday", "hex43-v1")}
    sets["ampm"] = replace(load_puzzle("ampm"), pieces=(*SHOP.pieces, *load_set("#")))
    sets["one-sided"] = replace(SHOP, flip=False)
    sets["digits"], sets["dice"] = (
        parse_puzzle(DIGITS),
        parse_puzzle('open = 3\nboard = "###/###"\npieces = ["##", "#"]'),
    )
    counts = {
        name: count_tilings(sets[name], sets[name].pieces) for name in ("refusing", "one-sided", "digits", "dice")
    }
    facts = {
        "data": page_data(sets, {}),
        "counts": counts,
        "tilings": [
            [sorted(map(SHOP.cells.index, cells)) for cells in read_tiling(SHOP, tiling)]
            for tiling in solve(SHOP, SHOP.pieces, "Oct 6", limit=None)
        ],
    }
    (tmp_path / "facts.json").write_text(json.dumps(facts))
    paths = {"FACTS": str(tmp_path / "facts.json"), "SOURCES": str(RENDER / "page"), "TZ": "America/New_York"}
    command = [require("node"), Path(__file__).with_name("state.test.mjs")]
    result = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0 and re.search(r"pass [1-9]", result.stdout), result.stdout + result.stderr


@pytest.mark.parametrize("language", translations())
def test_a_translation_has_every_message_with_its_values(language):
    def outline(language):
        words = tomllib.loads((RENDER / "words" / f"{language}.toml").read_text("utf-8"))
        return {key: sorted(re.findall(r"\{\w+\}", "".join(text))) for key, text in words.items()}

    assert outline(language) == outline("en")
