"""English month, day and weekday labels, in the spellings that people use."""

import calendar
import re
import unicodedata
from functools import lru_cache

MONTH, DAY, WEEKDAY = "month", "day", "weekday"
_LEAP_YEAR = 2000
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

MONTH_LENGTHS = tuple(calendar.monthrange(_LEAP_YEAR, month)[1] for month in range(1, 13))
STANDARD_GROUPS = {
    MONTH: tuple(name[:3] for name in _MONTHS.split()),
    DAY: tuple(str(day) for day in range(1, max(MONTH_LENGTHS) + 1)),
    WEEKDAY: tuple(name[:3] for name in _WEEKDAYS.split()),
}
_SPELLINGS = {"weds": "Wed"} | {
    name[:length].lower(): name[:3] for name in f"{_MONTHS} {_WEEKDAYS}".split() for length in range(3, len(name) + 1)
}


def standard_spelling(word: str) -> str:
    """`Sep` for `SEPT.`, `1` for `01` or `1st`. Any other word is returned as it is."""
    if number := re.fullmatch(r"(\d{1,4})(st|nd|rd|th|\.)?", word, re.IGNORECASE):
        return str(int(number[1]))
    return _SPELLINGS.get(word.lower().removesuffix("."), word)


@lru_cache(maxsize=1024)
def label_key(word: str) -> str:
    """Equal for all spellings of one label. Turkish has an i with and without a dot in both cases."""
    folded = unicodedata.normalize("NFC", standard_spelling(word).casefold())
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
