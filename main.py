"""`python main.py ARGS` is `evogait ARGS`."""

from evogait.cli import main

if __name__ == "__main__":
    main()
