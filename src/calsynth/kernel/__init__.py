"""The typed Python face of native/."""
