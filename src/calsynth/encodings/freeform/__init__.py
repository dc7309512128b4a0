"""The encodings that invent shapes, cell by cell."""
