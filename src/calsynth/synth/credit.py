"""Which of the user's options played no part in an answer."""

from collections.abc import Iterable

from calsynth.synth.methods import METHODS, SOLVER_METHODS
from calsynth.synth.options import Options, chosen_options
from calsynth.synth.plugs import own_option_names, parts_of, refiner_name


def unused_options(options: Options, methods: Iterable[str], encoding: str | None = None) -> tuple[str, ...]:
    """The options that were chosen and that none of the methods reads, each as its flag.

    `encoding` is the one that `auto` came to stand for.
    """
    used = {name for method in methods for name in _options_read_by(method, options, encoding or options.encoding)}
    flags = [_as_flag(name, getattr(options, name)) for name in chosen_options(options) if name not in used]
    settings = [f"--option {name}={value}" for name, value in options.settings.items() if name not in used]
    return (*flags, *settings)


def unused_note(flags: Iterable[str]) -> str:
    listed = ", ".join(flags)
    return f"These options played no part in this answer: {listed}." if listed else ""


def _options_read_by(method: str, options: Options, encoding: str) -> set[str]:
    own = set(own_option_names(parts_of(method, options))) if options.settings else set()
    if method not in METHODS.built_in:  # A plug-in is given all options, and may read any.
        return own.union(chosen_options(options))
    if method not in SOLVER_METHODS:
        return own
    ignored = set()
    if options.eager or refiner_name(method, options) == "cuts":
        ignored |= {"pick", "batch"}
    if encoding == "catalogue":
        ignored |= {"connectivity", "symmetry_breaking"}
    if encoding in ("motions", "grid"):
        ignored.add("palette")
    if options.backend == "cpsat":
        ignored.add("at_most_one")
    return own.union(chosen_options(options)) - ignored


def _as_flag(name: str, value: object) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag} {value}"
