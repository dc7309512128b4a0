"""Fixed pieces in any region: the packer, and the studies that are built on it."""
