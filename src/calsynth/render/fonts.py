"""The font for what must look the same on any machine: the booklet, and labels that are cut or printed."""

import unicodedata
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath
from calsynth.render.outlines import Loop
from calsynth.render.terminal import printable


def require_libraries(purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(f"{purpose} needs {' and '.join(missing)}: pip install 'calsynth[make]'")


def font_file(font: FilePath | None, texts: Iterable[str]) -> Path:
    """The given font, or else the DejaVu Sans that matplotlib carries, once it is known to write all the texts."""
    import matplotlib
    from matplotlib.ft2font import FT2Font

    path = Path(font or Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf"))
    try:
        face = FT2Font(str(path))
    except (OSError, RuntimeError) as error:
        raise InputError(f"cannot read {path} as a font") from error
    for text in texts:
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
            raise InputError(f"{quote(text)} runs from right to left, which only SVG text and the page can show")
        for letter in one_line(text):
            if not face.get_char_index(ord(letter)):
                raise InputError(f"{path.name} lacks the {letter} of {quote(text)}; name a TrueType file with --font")
    return path


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def letter_outlines(text: str, font: Path, size: float, room: float) -> list[Loop]:
    """Centred on the origin, and made smaller if they would be wider than `room`."""
    import matplotlib.path
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    corners, codes = text_to_path.get_text_path(FontProperties(fname=font), one_line(text), ismath=False)
    polygons = matplotlib.path.Path(corners, codes).to_polygons() if len(corners) else []
    loops = [[complex(x, -y) / text_to_path.FONT_SCALE for x, y in polygon.tolist()[:-1]] for polygon in polygons]  # type: ignore[union-attr]
    across = [point.real for loop in loops for point in loop] or [0, 1]
    size = min(size, room / (max(across) - min(across)))
    middle = complex((min(across) + max(across)) / 2, -0.35)
    return [[(point - middle) * size for point in loop] for loop in loops]
