"""Drawings: terminal, SVG, plots and the playable page."""
