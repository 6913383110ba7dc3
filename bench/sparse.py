"""Few live cells on large bounded grids, as whole processes beside bgolly's QuickLife."""

import json
import subprocess
import tempfile
from pathlib import Path

from plane import INLIFE, measure

# The gun's stream reaches the edge of a grid of 2,000 after about 4,000 generations.
CASES = [
    ("gosper-gun", "T20000,20000", 10_000),
    ("gosper-gun", "P20000,20000", 10_000),
    ("gosper-gun", "K4000*,4000", 10_000),
    ("gosper-gun", "P1000000,1000000", 1_000),
    ("r-pentomino", "T0,64", 1_000),
    *(("gosper-gun", grid, 10_000) for grid in ["P2000,3000", "T2000,3000", "T2000+77,3000", "K2000,3000*"]),
    *(("acorn", grid, 20_000) for grid in ["C2000,3000", "S2000", "P0,300", "T700,0"]),
]


def main() -> None:
    print("| pattern | grid | generations | ms | MiB | bgolly's ms | ratio |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, grid, generations in CASES:
            path = Path(folder, "start.rle")
            subprocess.run([INLIFE, "run", name, "-g", "0", "-r", f"B3/S23:{grid}", "-o", path], check=True)
            ours, memory, text = measure(INLIFE, "info", path, "--json", "-g", generations, "--threads", 1)
            theirs, _, its_text = measure("bgolly", "-i", generations, "-m", generations, path)
            assert int(its_text.split()[-1].replace(",", "")) == json.loads(text)["population"], grid
            times = f"{ours * 1e3:.1f} | {memory} | {theirs * 1e3:.1f} | {theirs / ours:.1f}"
            print(f"| {name} | {grid} | {generations:,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
