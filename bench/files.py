"""Reading and writing grid files: `inlife run -g 0`, as a whole process, beside cp, json and NumPy.

Also the peak memory of a large run, and the start-up cost beside bgolly's.
Needs `cargo build --release`, NumPy and bgolly.
"""

import argparse
import filecmp
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

INLIFE = Path(__file__).resolve().parent.parent / "target/release/inlife"


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def seconds(job: Callable[[], object], output: Path, repeats: int) -> float:
    """The best time of a job that makes the file `output`."""
    times = []
    for _ in range(repeats):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(*command: object) -> int:
    """GNU time measures this, since a child of Python would count Python's own memory."""
    words = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    return 1024 * int(subprocess.run(words, check=True, capture_output=True).stderr.split()[-1])


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    cells = f"{work} | {ours * 1e3:.2f} | {peer} | {theirs * 1e3:.2f} | {theirs / ours:.2f}"
    print(f"| {cells} |", flush=True)


def with_cp(source: Path, copy: Path) -> None:
    run("cp", source, copy)


def with_json(source: Path, copy: Path) -> None:
    copy.write_text(json.dumps(json.loads(source.read_text()), separators=(",", ":")) + "\n")


def with_numpy(source: Path, copy: Path) -> None:
    np.savetxt(copy, np.loadtxt(source, np.uint8, delimiter=","), "%d", delimiter=",")


def compare(folder: Path, kind: str, side: int, name: str, peer: Callable[..., None]) -> None:
    source, copy = folder / f"soup.{kind}", folder / f"copy.{kind}"
    run(INLIFE, "random", f"{side}x{side}", "--seed", 42, "-o", source)
    times = []
    for job in (
        lambda: run(INLIFE, "run", source, "-g", 0, "-o", copy),
        lambda: peer(source, copy),
    ):
        times.append(seconds(job, copy, 8 if peer is with_cp else 2))
        assert filecmp.cmp(source, copy, shallow=False)
    row(f"{kind}, {side}², read and write", times[0], name, times[1])
    source.unlink()
    copy.unlink()


def start_up(folder: Path) -> str:
    glider, out = folder / "glider.rle", folder / "next.rle"
    glider.write_text("x = 3, y = 3\nbo$2bo$3o!\n")
    ours = (INLIFE, "run", glider, "-o", out)
    times = []
    for command in (ours, ("bgolly", "-q", "-q", "-m", 1, "-o", out, glider)):
        words = [str(word) for word in command]
        times.append(seconds(lambda w=words: subprocess.run(w, check=True, capture_output=True), out, 200))
        assert out.read_text().endswith("obo$b2o$bo!\n")
    row("a glider, one generation", times[0], "bgolly", times[1])
    return f"{peak_bytes(*ours) / 2**20:.1f} MiB for the glider"


def large_run(folder: Path, side: int) -> str:
    soup = folder / "large.pbm"
    run(INLIFE, "random", f"{side}x{side}", "--seed", 42, "-o", soup)
    peak = peak_bytes(INLIFE, "run", soup, "-g", 20, "-o", folder / "later.pbm")
    return f"{peak * 8 / side**2:.3f} bits a cell for 20 generations of a {side}² PBM"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| work | inlife (ms) | peer | peer (ms) | ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare(folder, "pbm", 65536, "cp", with_cp)
        compare(folder, "npy", 16384, "cp", with_cp)
        compare(folder, "json", 4096, "json", with_json)
        compare(folder, "csv", 4096, "loadtxt, savetxt", with_numpy)
        print(f"\nPeak memory: {start_up(folder)}; {large_run(folder, 65536)}.")


if __name__ == "__main__":
    main()
