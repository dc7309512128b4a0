"""The census: every set that answers a question, by exhaustive search in numbered shards."""
