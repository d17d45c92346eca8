"""Running exported .mjs modules under node."""

import json
import shutil
import subprocess

import pytest

_PROGRAM = """
const { create } = await import(process.argv[1]);
const creature = await create();
const refusal = (act) => { try { act(); } catch (error) { return String(error); } };
console.log(JSON.stringify(await (async () => { %s })()));
"""


def under_node(path, script):
    """Run the body of a function that has `creature` and `create`, and return what it does."""
    if not shutil.which("node"):
        pytest.skip("needs node")
    command = ["node", "--input-type=module", "--eval", _PROGRAM % script, path.as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def speed_untouched(path, seconds):
    """A module's mean speed along x, m/s. Its creature must not fall."""
    script = f"""
        const start = creature.centre.x;
        creature.step({seconds});
        return [(creature.centre.x - start) / {seconds}, creature.fallen, creature.starts];"""
    speed, *outcome = under_node(path, script)
    assert outcome == [False, 1]
    return speed
