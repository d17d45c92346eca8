"""evogait's packages have plain names, which a user's own file can hide."""

import importlib.util
import sys
from pathlib import Path

PACKAGES = (
    "controllers",
    "creatures",
    "evolution",
    "kinematics",
    "storage",
    "numerics",
    "viewer",
    "worlds",
)


def check_package_names() -> None:
    """Raise `ImportError` if another module hides one of evogait's packages."""
    home = Path(__file__).resolve().parent.parent
    for name in PACKAGES:
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            spec = importlib.util.find_spec(name)
            found = spec.origin if spec else None
        if found and Path(found).resolve().parent != home / name:
            raise ImportError(
                f"{found} hides evogait's own package '{name}'; rename it, or run elsewhere"
            )
