"""`python main.py ARGS` is `evogait ARGS`."""

from evogait.__main__ import run

if __name__ == "__main__":
    run()
