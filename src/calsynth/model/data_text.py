"""Nested values as the source code of most languages writes them, with any brackets."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from calsynth.model.drawing_lines import has_prose
from calsynth.model.errors import InputError, quote
from calsynth.model.limits import MAX_DATA_WORDS, check_limit

if TYPE_CHECKING:
    from pyparsing import ParserElement, ParseResults

Value: TypeAlias = "int | str | tuple[Value, ...]"

_COMMENT = r"(?:#|//).*+|/\*(?s:.{0,4000}?)\*/"
# All of `const int pieces[8][4][4] =`, but not the start of `Piece(x=0)` or of `L: [[1, 1]], P =`.
_DECLARATION = r"""(?![\w.]++[({])[A-Za-z_$](?:(?![\[({]\s*+-?\d++\s*+,)[^=\n"'#/]){0,200}+="""
_KEY = r"""(?:\w++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+(?:=>|=|:(?!:))"""
_REMARK_KEY = r"""(?i)["']?(?:name|id|label|letter|symbol|title|colou?r|dtype)["']?[ \t]*+(?:=>|=|:)"""
# Such as `np.array`, `vec!` and `new int[][]`. Other calls are refused: `np.ones((2, 3))` is not its arguments.
_CONSTRUCTOR = (
    r"(?:&|(?:new +)?[\w.:]{0,40}?(?i:array|list|vec|vector|set|tuple|of|matrix|piece|shape|tile|omino|point|cell|"
    r"coord|coordinate|pos|position|pair|int|bool|boolean|char|string)\d?(?:<[\w, <>]*>)?(?:::new|!|(?:\[\])++ ?)?)"
)
_FIRST_VALUE = rf"""[\[({{"']|-?\d++(?:\.0*+)?(?:\s*+[,;\]}}]| ++-?\d)|(?i:true|false)\b|{_KEY}|{_CONSTRUCTOR}[\[({{]"""
_OPEN_BRACKET = rf"{_CONSTRUCTOR}?[\[({{](?:\s++|{_COMMENT})*+(?:{_FIRST_VALUE})"
_DATA_LINE = re.compile(
    rf"""(?m)^[ \t]*+(?:{_DECLARATION}\s*+(?:["'`]|[\w.]++\(|{_OPEN_BRACKET})|(?:{_KEY}[ \t]*+)?{_OPEN_BRACKET})"""
)
_QUOTED_LINE = re.compile(r"""(?m)^[ \t]*+["'][^/\n]*+$""")
_ROW_WITH_A_GAP = re.compile(r"""(["'])(?=[. ]*+[#Xx1])(?=[#Xx1]*+[. ])[#Xx1. ]++\1""")
_STRAIGHT = str.maketrans("“”‘’\N{NO-BREAK SPACE}−", "\"\"'' -")  # noqa: RUF001


class Brackets(tuple[Value, ...]):
    """The values between a pair of brackets, which open on `line`."""

    line = 0


def is_data(text: str) -> bool:
    return _start(text.translate(_STRAIGHT)) is not None


def parse_data(text: str) -> list[tuple[int, Value]]:
    """The outermost values, each with its line. Names, types, comments and any prose above the data are left out."""
    from pyparsing import ParseBaseException

    text = text.translate(_STRAIGHT)
    check_limit(len(re.findall(r"""\w+|[\[({"']""", re.sub(_COMMENT, "", text))), MAX_DATA_WORDS, "words in data")
    above = text[: _start(text)]
    _refuse_pieces_in(above)
    try:
        values = list(_grammar().parse_string("\n" * above.count("\n") + text[len(above) :], parse_all=True))
    except ParseBaseException as error:
        rest = error.line[error.column - 1 :].strip()
        cause = f"cannot read {quote(rest, 30)}" if rest else "the text ends within brackets"
        raise InputError(f"line {error.lineno}: {cause}; data holds numbers, true, false and quoted rows") from error
    except RecursionError:
        raise InputError("the brackets are nested too deeply") from None
    if not values:
        raise InputError("there are no pieces")
    return values


def _refuse_pieces_in(above: str) -> None:
    """Only prose and comments are skipped. `###/#..` starts like a comment, but is a piece."""

    def emptied(comment: re.Match[str]) -> str:
        return comment[0] if re.fullmatch(r"#[# ]*+[./][#./ ]*+", comment[0]) else "\n" * comment[0].count("\n")

    for number, line in enumerate(re.sub(_COMMENT, emptied, above).split("\n"), 1):
        if line.strip("-=,;\t ") and (not has_prose(line) or re.search(r"\w *=", line)):
            raise InputError(f"line {number}: {quote(line.strip())} stands above data; write all pieces in one way")


def _start(text: str) -> int | None:
    """Where the first line of data begins."""
    if opening := _DATA_LINE.search(text):
        return opening.start()
    # Without brackets, quotes may also be a spreadsheet's. A row with an empty cell shows that they are not.
    rows = _QUOTED_LINE.search(text)
    return rows.start() if rows and _ROW_WITH_A_GAP.search(text) else None


@cache
def _grammar() -> "ParserElement":
    import pyparsing as pp

    long_text = pp.MatchFirst(pp.QuotedString(mark, multiline=True) for mark in ('"""', "'''", "`"))
    text = long_text | pp.QuotedString('"') | pp.QuotedString("'")
    number = pp.Regex(r"[-+]?\d{1,9}(\.0*)?(?![\w.])").set_parse_action(lambda found: int(float(found[0])))
    truth = pp.Regex(r"(?i)(true|false)\b").set_parse_action(lambda found: found[0].lower() == "true")
    brackets = pp.Forward()
    value = number | text | truth | brackets
    remark = pp.Suppress(pp.Regex(_REMARK_KEY) + (value | pp.Regex(r"[\w.]+")))
    key = pp.Regex(_KEY).suppress()
    inside = pp.ZeroOrMore(pp.Suppress(",") | ";" | remark | (pp.Opt(key) + value))
    # After `-` the parser does not turn back, so it reports the place of a fault and takes linear time.
    pairs = pp.MatchFirst(pp.Suppress(left) - inside - pp.Suppress(right) for left, right in ("[]", "()", "{}"))
    brackets <<= pp.Opt(pp.Regex(_CONSTRUCTOR)).suppress() + pairs.set_parse_action(_brackets)
    outermost = pp.Group(value).set_parse_action(lambda text, at, found: (pp.lineno(at, text), found[0][0]))
    named = pp.Opt(key | pp.Regex(_DECLARATION).suppress()) + outermost
    return pp.ZeroOrMore(pp.one_of(", ;").suppress() | remark | named).ignore(pp.Regex(_COMMENT))


def _brackets(text: str, at: int, found: "ParseResults") -> Brackets:
    """A semicolon parts values like a comma. In `[1 1; 1 0]` it parts rows."""
    rows: list[list[Any]] = [[]]
    for value in found:
        if value == ";":
            rows.append([])
        else:
            rows[-1].append(value)
    values = [value for row in rows for value in row]
    rows = list(filter(None, rows))
    in_rows = 1 < len(rows) < len(values) and all(isinstance(value, int) for value in values)
    if len(values) > 1 and isinstance(values[0], str) and values[0].isalnum() and isinstance(values[1], tuple):
        del values[0]  # The piece's name, as in `("L", [...])`.
    made = Brackets(map(tuple, rows) if in_rows else values)
    made.line = text.count("\n", 0, at) + 1
    return made
