"""What cannot be designed or tiled, and why: quick arguments, checked proofs and extremal sizes."""
