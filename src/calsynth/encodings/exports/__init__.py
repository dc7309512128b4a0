"""Formulas as files for outside solvers."""
