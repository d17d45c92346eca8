"""The command line of a benchmark that has several parts."""

import argparse


def run_parts(description, *functions):
    """Run the parts that the command line names, or else all of them."""
    parts = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=list(parts))
    for name in parser.parse_args().parts:
        parts[name]()
