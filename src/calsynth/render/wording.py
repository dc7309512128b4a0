"""The words of the page and the booklet in each language. They are in words/."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel import Locale

_FOLDER = files("calsynth.render") / "words"


@dataclass(frozen=True)
class Wording:
    locale: "Locale"
    """For dates, which can be written in any language."""
    language: str
    """Of the words: the locale's if they have been translated into it, and else English."""
    words: dict[str, Any]


def translations() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())


def wording(language: str | None) -> Wording:
    from babel import Locale

    locale = Locale.parse(language or "en")
    spoken = locale.language if locale.language in translations() else "en"
    return Wording(locale, spoken, tomllib.loads((_FOLDER / f"{spoken}.toml").read_text("utf-8")))
