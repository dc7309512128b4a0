"""Every format that calsynth stores, with the newest version that it writes. Each older version must stay readable."""

RESULT_FORMAT = 2
"""Of every result in JSON. migrations.py reads version 1."""
EXPORT_FORMAT = 1
PACKING_EXPORT_FORMAT = 1
SUITE_FORMAT = 1
LADDER_FORMAT = 1
LEDGER_FORMAT = 1
