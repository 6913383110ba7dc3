"""Soups a second from the command, on one thread and on all, with the peak memory.

Each `--apgluxe PROGRAM` is a build of apgluxe, for the rule and symmetry that it names when it starts.
It is run in turn with ours, with the flags that keep it from uploading, and the counts are compared.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SEED = "benchseed"
SEARCHES = [("b3s23", "C1"), ("b3s23", "D8_1"), ("b3678s34678", "C1"), ("b3s2-i34q", "C1")]
OFFLINE = ["-t", "1", "-v", "0"]


def haul_of(command: list[object]) -> tuple[float, int, Counter[str]]:
    """The seconds, the peak KiB and the objects of a command that writes one haul file."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        words = ["time", "-f", "%M", *map(str, command)]
        done = subprocess.run(words, cwd=folder, input="", capture_output=True, text=True, check=True)
        seconds = time.perf_counter() - start
        table = next(Path(folder).iterdir()).read_text().split("@CENSUS TABLE\n")[1].split("\n\n")[0]
    objects = Counter({code: int(count) for code, count in map(str.split, table.splitlines())})
    return seconds, int(done.stderr.split()[-1]), objects


def search_of(apgluxe: Path) -> tuple[str, str]:
    done = subprocess.run(
        [apgluxe, *OFFLINE, "-n", "1"], input="", capture_output=True, text=True, check=True
    )
    found = re.search(r"configured for \S*?m(\S+)/(\S+?)\x1b", done.stdout)
    assert found, done.stdout
    return found[1], found[2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--apgluxe", type=Path, action="append", default=[], metavar="PROGRAM")
    parser.add_argument("--inlife", type=Path, default=ROOT / "target/release/inlife")
    parser.add_argument("--soups", type=int, default=100_000)
    args = parser.parse_args()
    peers = {search_of(path.resolve()): path.resolve() for path in args.apgluxe}
    print("| search | one thread | all threads | MiB | apgluxe | ratio |\n|---|---|---|---|---|---|")
    for rule, symmetry in peers or SEARCHES:
        ours = [args.inlife, "search", "--soups", args.soups, "--seed", SEED, "-o", "haul.txt"]
        ours += ["-r", rule, "--symmetry", symmetry]
        (one, _, objects), (every, peak, again) = haul_of([*ours, "--threads", 1]), haul_of(ours)
        assert objects == again and objects.total() > 0
        row = f"| {rule} {symmetry} | {args.soups / one:,.0f} | {args.soups / every:,.0f} | {peak >> 10} |"
        if peer := peers.get((rule, symmetry)):
            seconds, _, theirs = haul_of([peer, *OFFLINE, "-n", args.soups, "-s", SEED, "-L", 1])
            # The manual says why a few of the commonest objects differ.
            assert (objects - theirs).total() <= objects.total() / 1000
            row += f" {args.soups / seconds:,.0f} | {seconds / one:.2f} |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
