"""`verify`: one check for every kind of file that calsynth writes."""
