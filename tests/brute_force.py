from calsynth.testing.brute_force import *  # noqa: F403
