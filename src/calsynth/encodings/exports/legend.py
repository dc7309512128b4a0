"""What the design variables stand for."""

import hashlib
from collections.abc import Iterable

from calsynth.encodings.builder import Builder, Key
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula

_MOST_NAMES = 200_000


class Naming(Builder):
    """Remembers the keys of the first blocks, which are the design's."""

    names: dict[int, tuple[str, object]]

    def __init__(self) -> None:
        super().__init__()
        self.names = {}

    def block(self, name: str, keys: Iterable[Key]) -> dict[Key, int]:
        block = super().block(name, keys)
        if len(self.names) < _MOST_NAMES:
            self.names.update((variable, (name, key)) for key, variable in block.items())
        return block

    def legend(self, formula: Formula) -> list[str]:
        return [
            f"variable {variable}: {name} {' '.join(map(str, key)) if isinstance(key, tuple) else key}"
            for variable, (name, key) in self.names.items()
            if variable <= formula.design_variables
        ]

    def design_digest(self, formula: Formula) -> str:
        """Differs if another release, or another plug-in of the same name, numbers the design otherwise."""
        return hashlib.sha256(ascii([formula.design, *self.legend(formula)]).encode()).hexdigest()[:16]


class NamingCnfBuilder(CnfBuilder, Naming):
    pass
