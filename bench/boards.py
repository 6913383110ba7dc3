"""A bounded 1024² soup in each topology, on one thread, beside bgolly's QuickLife.

Both are timed as whole processes, and must give the same population.
Needs `cargo build --release` and Debian's golly.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from plane import INLIFE, measure

GENERATIONS = 2000
RULES = [
    "B3/S23:P1024,1024",
    "B3/S23:T1024,1024",
    "B3/S23:T1024+5,1024",
    "B3/S23:K1024*,1024",
    "B3/S23:C1024,1024",
    "B3/S23:S1024",
    "B2-a/S12:T1024,1024",
    "B34ek5ak/S2-c34iz:P1024,1024",
]


def main() -> None:
    print("| rule | ours (ms) | bgolly (ms) | ratio |\n|---|---|---|---|")
    grid = subprocess.check_output([INLIFE, "random", "1024x1024", "--seed", "42"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "soup.rle"
        for rule in RULES:
            subprocess.run([INLIFE, "run", "-g", "0", "-r", rule, "-o", path], input=grid, check=True)
            ours, _, text = measure(INLIFE, "info", path, "--json", "-g", GENERATIONS, "--threads", 1)
            golly, _, answer = measure("bgolly", "-i", GENERATIONS, "-m", GENERATIONS, path)
            assert int(answer.split()[-1].replace(",", "")) == json.loads(text)["population"], rule
            print(f"| {rule} | {ours * 1e3:.0f} | {golly * 1e3:.0f} | {golly / ours:.0f} |", flush=True)


if __name__ == "__main__":
    main()
