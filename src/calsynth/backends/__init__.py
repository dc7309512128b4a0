"""Solvers: those of PySAT, CP-SAT and outside programs. They know nothing of puzzles."""
