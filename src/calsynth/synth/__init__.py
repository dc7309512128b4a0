"""The methods that answer a question."""
