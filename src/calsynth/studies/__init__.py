"""Comparisons of encodings, and rankings by difficulty."""
