"""Grids, shapes, puzzles, dates, questions and answers, and their files."""
