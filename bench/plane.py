"""The infinite plane, on one thread beside bgolly and lifelib's HashLife, and its gain from all cores.

inlife and bgolly are timed as whole processes; lifelib's time is that of advancing alone. All must
give the same population. Needs `cargo build --release`, Debian's golly and python-lifelib.
"""

import argparse
import json
import math
import subprocess
import tempfile
import time
from pathlib import Path

import lifelib

INLIFE = Path(__file__).resolve().parent.parent / "target/release/inlife"
GOLLY = Path("/usr/share/golly/Patterns")
ORDER = {
    "HashLife/metacatacryst.mc": 2**30,
    "HashLife/metapixel-p216-gun.mc.gz": 2**22,
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": 2**30,
    "HashLife/demonoid-c512-hashlife-friendly.mc.gz": 2**20,
    "HashLife/unlimited-novelty.mc": 2**18,
}


def measure(*command: object) -> tuple[float, int, str]:
    """The best seconds in up to three runs, the peak MiB, and what was printed."""
    words, times = ["/usr/bin/time", "-f", "%M", *map(str, command)], []
    while len(times) < 3 and sum(times) < 3:
        start = time.perf_counter()
        done = subprocess.run(words, check=True, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
    return min(times), int(done.stderr.split()[-1]) // 1024, done.stdout


def with_lifelib(path: Path, generations: int) -> tuple[float, int]:
    pattern = lifelib.load_rules("b3s23").lifetree(memory=4000, n_layers=1).load(str(path))
    start = time.perf_counter()
    later = pattern[generations]
    return time.perf_counter() - start, later.population


def compare(path: Path, generations: int, algorithm: str, lifelib_too: bool = False) -> float:
    """Prints a row, and gives our gain over the better peer."""
    ours, our_memory, text = measure(INLIFE, "info", path, "--json", "-g", generations, "--threads", 1)
    population = json.loads(text)["population"]
    # One large step is bgolly's fastest way.
    steps = ["-i", generations, "-m", generations]
    golly, golly_memory, text = measure("bgolly", "-a", algorithm, "-M", 4000, *steps, path)
    assert int(text.split()[-1].replace(",", "")) == population, path
    cells = [path.name, generations, f"{ours:.3f}", our_memory]
    cells += [f"{golly:.3f}", golly_memory, f"{golly / ours:.1f}"]
    other = math.inf
    if lifelib_too:
        other, its_population = with_lifelib(path, generations)
        assert its_population == population, path
    cells += [f"{other:.3f}", f"{other / ours:.1f}"] if lifelib_too else ["", ""]
    on_all_cores, _, text = measure(INLIFE, "info", path, "--json", "-g", generations)
    assert json.loads(text)["population"] == population, path
    print("|", " | ".join(map(str, cells)), f"| {ours / on_all_cores:.2f} |", flush=True)
    return min(golly, other) / ours


def soup(folder: Path, side: int, rule: str) -> Path:
    path = folder / f"soup-{side}-{rule.replace('/', '')}.rle"
    grid = subprocess.check_output([INLIFE, "random", f"{side}x{side}", "--seed", "42"])
    flags = ["-g", "0", "--edges", "infinite", "--rule", rule, "-o", path]
    subprocess.run([INLIFE, "run", *flags], input=grid, check=True)
    return path


def chaos(folder: Path) -> None:
    compare(soup(folder, 1024, "B3/S23"), 10_000, "QuickLife")
    compare(soup(folder, 4096, "B3/S23"), 2000, "QuickLife")


def isotropic(folder: Path) -> None:
    compare(soup(folder, 1024, "B34-c/S34"), 2000, "QuickLife")
    compare(soup(folder, 1024, "B2e3/S234w"), 2000, "QuickLife")
    compare(soup(folder, 1024, "B3/S2-i34q"), 2**30, "HashLife")
    compare(soup(folder, 1024, "B2-a/S12"), 2**16, "HashLife")


def order(patterns: list[tuple[Path, int]]) -> None:
    gains = [compare(path, count, "HashLife", lifelib_too=True) for path, count in patterns]
    print(f"\nGeometric mean over the better peer: {math.prod(gains) ** (1 / len(gains)):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", metavar="FILE:GENERATIONS", help="further patterns")
    parser.add_argument("--only", choices=["chaos", "isotropic", "order", "more"])
    arguments = parser.parse_args()
    more = [(Path(path), int(n)) for path, n in (word.rsplit(":", 1) for word in arguments.more)]
    print("| pattern | generations | ours (s) | MiB | bgolly | MiB | ratio | lifelib | ratio | all cores |")
    print("|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for topic in (chaos, isotropic):
            if arguments.only in (None, topic.__name__):
                topic(Path(folder))
    if arguments.only in (None, "order"):
        order([(GOLLY / name, count) for name, count in ORDER.items()] + more)
    elif arguments.only == "more":
        order(more)


if __name__ == "__main__":
    main()
