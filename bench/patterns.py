"""RLE beside gol_engines, and classification beside lifelib, whose apgcodes must equal ours.

Needs cargo and python-lifelib. The objects are the oscillators and spaceships among the RLE files
under FOLDER that have up to 2,000 cells and run by Life's rule on the plane.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

import lifelib

ROOT = Path(__file__).resolve().parent.parent
INLIFE = ROOT / "target/release/inlife"


def output(*command: object, given: str | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT)
    return done.stdout


def our_table(*arguments: object) -> list[list[str]]:
    """The rows that a topic of the library's benchmark prints."""
    text = output("cargo", "bench", "-q", "-p", "inlife", "--bench", "speed", "--", *arguments)
    rows = [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in row] for row in rows[1:]]


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.3f} | {peer} | {theirs:.3f} | {theirs / ours:.2f} |", flush=True)


def rle() -> None:
    soup = output(INLIFE, "random", "4096x4096", "--seed", 42, "--format", "rle")
    soup = output(INLIFE, "run", "-g", 0, "--edges", "infinite", given=soup)
    soup = soup[soup.index("x = ") :]
    manifest = "bench/gol_engines_rle/Cargo.toml"
    peer = output("cargo", "run", "-q", "--release", "--manifest-path", manifest, given=soup)
    population, reading, writing = peer.split()
    assert int(population) == json.loads(output(INLIFE, "info", "--json", given=soup))["population"]
    _, _, our_reading, our_writing, *_ = our_table("formats")[0]
    row("read soup 4096 as RLE", float(our_reading), "gol_engines", float(reading))
    row("write it", float(our_writing), "gol_engines", float(writing))


def is_object(path: Path) -> bool:
    def facts(*flags: str) -> dict[str, object]:
        command = [INLIFE, "info", path, "--json", *flags]
        done = subprocess.run(command, capture_output=True, check=False)
        return json.loads(done.stdout or "{}")

    plain = facts()
    if (plain.get("rule"), plain.get("edges")) != ("B3/S23", "infinite"):
        return False
    if int(str(plain["population"])) > 2000:
        return False
    found = facts("--classify", "--limit", "1000")
    return found["kind"] in ("oscillator", "spaceship") and found["settles_at"] == plain["generation"]


def classification(folder: Path, every: int) -> None:
    paths = [path for path in sorted(folder.resolve().rglob("*.rle"))[::every] if is_object(path)]
    tree = lifelib.load_rules("b3s23").lifetree()
    ours, theirs = [], []
    for path, (_, micros, _, code) in zip(paths, our_table("classify", *paths), strict=True):
        text = output(INLIFE, "run", path, "-g", 0)
        pattern = tree.pattern(text[text.index("\n", text.rindex("x = ")) :])
        start = time.perf_counter()
        their_code = pattern.apgcode
        theirs.append((time.perf_counter() - start) * 1e3)
        ours.append(float(micros) / 1e3)
        assert code == their_code, f"{path}: {code} and {their_code}"
    row(f"classify {len(paths)} objects, in all", sum(ours), "lifelib", sum(theirs))
    means = [statistics.geometric_mean(times) for times in (ours, theirs)]
    row("the geometric mean", means[0], "lifelib", means[1])
    worst = min(zip(ours, theirs, paths, strict=True), key=lambda case: case[1] / case[0])
    row(f"the worst, {worst[2].name}", worst[0], "lifelib", worst[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/golly/Patterns"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try every Nth file")
    args = parser.parse_args()
    output("cargo", "build", "-q", "--release", "-p", "inlife-cli")
    print("| work | inlife (ms) | peer | peer (ms) | ratio |\n|---|---|---|---|---|")
    rle()
    classification(args.folder, args.every)


if __name__ == "__main__":
    main()
