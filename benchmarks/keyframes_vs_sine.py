"""The biped with keyframes and with sine genes, given the same search and the same trials."""

import argparse
from statistics import median

import evogait

CONTENDERS = {
    "keyframes from foot paths": ("biped-keyframes", []),
    "keyframes from random poses": ("biped-keyframes", ["controller.feet=[]"]),
    "sine genes": ("biped", []),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    print("| Controller | Median, m/s | Each seed | Pass the audit | Trials in a run |")
    for label, (name, overrides) in CONTENDERS.items():
        controller = evogait.load_config(name, overrides=overrides).controller
        config = evogait.load_config("biped").replace(controller=controller)
        runs = [
            evogait.evolve(
                config,
                seed=seed,
                generations=options.generations,
                workers=options.workers,
            )
            for seed in range(1, options.seeds + 1)
        ]
        speeds = [run.audit.speed for run in runs]
        passed = sum(run.audit.audit.passed for run in runs)
        print(
            f"| {label} | {median(speeds):.2f} | {', '.join(f'{s:.2f}' for s in speeds)}"
            f" | {passed} of {len(runs)} | {median(run.trials for run in runs):,.0f} |",
            flush=True,
        )
