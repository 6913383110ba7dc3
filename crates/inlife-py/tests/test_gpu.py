"""The wheel's GPU back end. It runs in a process of its own, since other tests fork."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
import inlife
from oracle import after, soup

print(inlife.gpu_adapter())
for shape in [(70, 300), (50, 25, 25)]:
    found = inlife.evolve(soup(*shape), 20, edges="torus", device="gpu")
    assert (found == after(soup(*shape), 20, "torus")).all()
"""


def run(**environment):
    command, here = [sys.executable, "-c", SCRIPT], Path(__file__).parent
    return subprocess.run(command, cwd=here, env=os.environ | environment, capture_output=True, text=True)


def test_boards_and_batches_run_on_the_adapter():
    done = run()
    assert done.returncode == 0 and done.stdout.strip(), done.stderr


def test_having_no_adapter_is_a_runtime_error():
    assert "RuntimeError" in run(VK_ICD_FILENAMES=os.devnull, VK_DRIVER_FILES=os.devnull).stderr
