"""Import every MJCF model in a folder, check its mass, evolve it, and count the audited gaits.

python benchmarks/imported_gaits.py FOLDER [--masses FILE.json] [--time 30] [--only NAME...]

Each model goes through `evogait import` and `evogait evolve san --creature`, as a user's would.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import mujoco

import evogait
from creatures.geometry import total_mass
from creatures.mjcf.compiling import compile_model

MASS_TOLERANCE = 1e-3


def command(*arguments):
    words = [sys.executable, "-m", "evogait", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True)


def last_line(text):
    return text.strip().rpartition("\n")[2]


def expected_mass(model, known):
    """The mass in kg, and where it comes from. Only a rewritten file's is not independent."""
    for name, mass in known.items():
        folder, _, stem = name.rpartition("-")
        if stem == model.stem and folder.casefold() in str(model.resolve()).casefold():
            return mass, "listed"
    try:
        return mujoco.MjModel.from_xml_path(str(model)).body_mass.sum(), "MuJoCo"
    except ValueError:
        return compile_model(model)[0].body_mass.sum(), "MuJoCo, rewritten"


def measure(model, folder, known, arguments):
    """The model's cells in the table, whether its mass is right, and whether its gait passes."""
    body, run = folder / f"{model.stem}.yaml", folder / f"{model.stem}-{arguments.seed}"
    imported = command("import", model, "--out", body, "--force")
    if imported.returncode:
        return ["", "", "", last_line(imported.stderr)], False, False
    mass, (expected, source) = total_mass(evogait.load_creature(body)), expected_mass(model, known)
    error = abs(mass / expected - 1)
    cells, weighs_right = [f"{mass:.3f}", f"{error:.4%} ({source})"], error <= MASS_TOLERANCE
    if not arguments.time:
        return [*cells, "", "not evolved"], weighs_right, False
    flags = ["--time", arguments.time, "--seed", arguments.seed, "--out", run]
    flags += ["--workers", arguments.workers] if arguments.workers else []
    evolved = command("evolve", arguments.config, "--creature", body, *flags)
    if evolved.returncode not in (0, 1):
        return [*cells, "", last_line(evolved.stderr)], weighs_right, False
    audit = json.loads((run / "run.json").read_text(encoding="utf-8"))["audit"]
    verdict = "passes" if audit["passed"] else "; ".join(audit["reasons"])
    return [*cells, f"{audit['speed']:.2f}", verdict], weighs_right, audit["passed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for *.xml, with its subfolders")
    parser.add_argument("--masses", type=Path, help='{"FOLDER-MODEL": kg}, from an older MuJoCo')
    parser.add_argument("--time", type=float, default=30, help="s for each; 0 only imports")
    parser.add_argument("--config", default="san")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="files' names, without .xml")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path, help="keep the creatures and run folders here")
    arguments = parser.parse_args()
    mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log file in this folder
    known = json.loads(arguments.masses.read_bytes()) if arguments.masses else {}
    models = [
        path
        for path in sorted(arguments.folder.rglob("*.xml"))
        if b"<worldbody" in path.read_bytes() and path.stem in (arguments.only or [path.stem])
    ]
    if not models:
        parser.error(f"{arguments.folder} holds no such MJCF model")
    print(f"| Model | Mass, kg | Its error | Audited m/s | The audit |\n|{' --- |' * 5}")
    right = passed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for model in models:
            folder = (arguments.keep or Path(scratch)) / model.parent.relative_to(arguments.folder)
            folder.mkdir(parents=True, exist_ok=True)
            cells, weighs_right, passes = measure(model, folder, known, arguments)
            right, passed = right + weighs_right, passed + passes
            print(f"| {' | '.join([model.stem, *cells])} |", flush=True)
    print(f"\n{right} of {len(models)} import with their mass within {MASS_TOLERANCE:.1%}.")
    if arguments.time:
        print(f"{passed} of {len(models)} pass the audit after {arguments.time:g} s of search.")


if __name__ == "__main__":
    main()
