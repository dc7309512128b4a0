"""Holds a plug-in to brute force on small boards. Each check raises `Mismatch` for the smallest question it fails."""

from calsynth.testing.checks import Mismatch, check_encoding, check_method, check_refiner, check_rule

__all__ = ["Mismatch", "check_encoding", "check_method", "check_refiner", "check_rule"]
