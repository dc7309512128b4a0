from calsynth.cli import main

main()
