"""From a file's bytes to its text."""

import pytest

from calsynth import InputError
from calsynth.backends.solver_output import read_solver_output
from calsynth.model.files import read_text

WESTERN = ["Jan Feb Mar *\n* * * *\n1 2 3 4\n", "#·#\n###\n", "Jan Fév Août Déc\n1 2 – ×\n", "Mär * *\n* * 1\n"]
OTHERS = ["1月 2月 *\n1 2 3\n", "Янв Фев *\n1 2 3\n", "🟥🟥\n⬛🟥\n"]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_byte_order_mark_is_heeded_and_dropped(tmp_path, encoding):
    for text in [*WESTERN, *OTHERS, "L", ""]:
        (tmp_path / "f").write_bytes(f"\ufeff{text}".encode(encoding))
        assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_text_without_a_mark(tmp_path, encoding):
    for text in [*WESTERN, "", *(OTHERS if encoding == "utf-8" else [])]:
        (tmp_path / "f").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    text = "Jan 1\n" * 100_000 + "Mär 1\n"
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "f") == text


def test_a_workbook_is_not_taken_for_text(tmp_path):
    (tmp_path / "f.xlsx").write_bytes(b"PK\x03\x04" + bytes(range(64)))
    with pytest.raises(InputError, match="it is not text; save it as plain text or CSV"):
        read_text(tmp_path / "f.xlsx")


def test_a_solvers_log_in_colour(tmp_path):
    (tmp_path / "f").write_text("\x1b[1ms SATISFIABLE\x1b[0m\nv 1 0\n")
    assert read_solver_output(tmp_path / "f") == "s SATISFIABLE\nv 1 0\n"
