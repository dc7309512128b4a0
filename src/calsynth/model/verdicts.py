"""What a check made of a claim."""

from dataclasses import dataclass, fields, replace

from calsynth.model.answers import Evidence
from calsynth.model.puzzles import Target


@dataclass(frozen=True)
class Verdict:
    """`valid` means that nothing wrong was found. `checked` and `unchecked` say how much that covers."""

    problems: tuple[str, ...] = ()
    unsolved: tuple[Target, ...] = ()
    """The required targets without a correct tiling. Of several sets, those of any."""
    rejected: tuple[Target, ...] = ()
    """The impossible and forbidden targets that the verifier's own search could not tile. Of several sets, those
    that all refuse."""
    unchecked: tuple[str, ...] = ()
    """What is claimed or left open, and is not covered by this verdict."""
    checked: tuple[str, ...] = ()
    subject: str = ""
    """The claim, as a phrase."""
    in_part: bool = False
    """Whether the headline itself rests on something that is `unchecked`."""
    evidence: Evidence | None = None
    """That something does not exist, if this check has shown it."""

    @property
    def valid(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        """So that `assert verify_set(…)` can fail."""
        return self.valid

    def joined(self, *others: "Verdict") -> "Verdict":
        """One verdict on the claims of all. Its subject is the first that any has."""
        parts = (self, *others)
        lists = (field.name for field in fields(self) if field.default == ())
        merged = {name: tuple(dict.fromkeys(item for part in parts for item in getattr(part, name))) for name in lists}
        return replace(
            self,
            **merged,
            subject=next((part.subject for part in parts if part.subject), ""),
            in_part=any(part.in_part for part in parts),
            evidence=next((part.evidence for part in parts if part.evidence), None),
        )


def taken_on_trust(*claims: str) -> Verdict:
    """For claims on which a headline rests, and which were not checked."""
    return Verdict(unchecked=claims, in_part=bool(claims))
