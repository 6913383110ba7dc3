"""Pattern algebra from Python, beside python-lifelib, whose answers must equal ours.

lifelib remembers every result. So each operation on a large pattern is timed once on patterns that
were just loaded, and the best of a few such rounds counts. On the glider it is repeated in a loop,
where lifelib's memory helps it. Give the Caterpillar, or any other large pattern, as PATH.
"""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import inlife
import lifelib
import numpy as np

GLIDER = "bo$2bo$3o!"
# lifelib takes milliseconds for each component, so it gets a part of a large pattern.
MOST_CELLS_SPLIT = 20_000

Call = Callable[[], Any]


def operations(ours: inlife.Pattern, theirs: Any, generations: int) -> dict[str, tuple[Call, Call]]:
    x, y, width, height = ours.bounding_box
    window = np.s_[x + width // 4 : x + width // 4 + 1000, y + height // 2 : y + height // 2 + 1000]
    rows = np.s_[x : x + width, y : y + max(3, height * MOST_CELLS_SPLIT // ours.population)]
    gliders = inlife.loads(GLIDER), theirs.owner.pattern(GLIDER)
    moved, parts = (ours.shift(5, 3), theirs.shift(5, 3)), (ours[rows], theirs[rows])
    same = ours.shift(1, 1).shift(-1, -1), theirs.shift(1, 1).shift(-1, -1)
    # Equal, but built another way, so that ours shares no tree with it.
    rebuilt = ours.flip("x").flip("x"), theirs.transform("flip_x").transform("flip_x")
    return {
        "shift": (lambda: ours.shift(13, -7), lambda: theirs.shift(13, -7)),
        "rotate": (lambda: ours.rotate(90), lambda: theirs.transform("rcw")),
        "union": (lambda: ours | moved[0], lambda: theirs | moved[1]),
        "slice": (lambda: ours[window], lambda: theirs[window]),
        "compare, unequal": (lambda: ours == moved[0], lambda: theirs == moved[1]),
        "compare, a copy": (lambda: ours == same[0], lambda: theirs == same[1]),
        "compare, rebuilt": (lambda: ours == rebuilt[0], lambda: theirs == rebuilt[1]),
        "find": (lambda: ours.find(gliders[0]), lambda: theirs.match(gliders[1], halo="3o$3o$3o!").coords()),
        "components": (parts[0].components, parts[1].components),
        f"after({generations})": (lambda: ours.after(generations), lambda: theirs[generations]),
    }


def summary(answer: Any) -> Any:
    if isinstance(answer, np.ndarray):
        return sorted(answer.tolist())
    if isinstance(answer, list):
        return sorted(map(summary, answer))
    return answer if isinstance(answer, bool) else (answer.population, tuple(answer.bounding_box or ()))


def timed(call: Call, repeats: int) -> tuple[float, Any]:
    start = time.perf_counter()
    for _ in range(repeats):
        answer = call()
    return (time.perf_counter() - start) / repeats, answer


def compare(name: str, pattern: inlife.Pattern, generations: int, repeats: int, rounds: int) -> None:
    best: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/pattern.mc"
        pattern.save(path)
        for _ in range(rounds):
            ours, theirs = inlife.load(path), lifelib.load_rules("b3s23").lifetree(4000).load(path)
            theirs = theirs.shift(*np.subtract(ours.bounding_box[:2], theirs.bounding_box[:2]).tolist())
            for operation, calls in operations(ours, theirs, generations).items():
                times, answers = zip(*(timed(call, repeats) for call in calls), strict=True)
                assert summary(answers[0]) == summary(answers[1]), f"{name}: {operation}"
                best[operation] = list(map(min, times, best.get(operation, times)))
    for operation, (our_time, their_time) in best.items():
        cells = f"{our_time * 1e6:,.1f} | {their_time * 1e6:,.1f} | {their_time / our_time:.3g}"
        print(f"| {name} | {operation} | {cells} |", flush=True)


def series() -> None:
    print("\n| batch | generations | step (ms) | populations (ms) | ratio |\n|---|---|---|---|---|")
    for count, side, generations in [(20_000, 8, 200), (5000, 25, 200), (4000, 32, 500), (500, 64, 500),
                                     (100, 150, 500), (20, 300, 500), (2, 1024, 500)]:  # fmt: skip
        boards = np.random.default_rng(0).random((count, side, side)) < 0.4
        keywords = {"generations": generations, "edges": "torus", "threads": 1}
        (stepping, last), (counting, counts) = (
            min((timed(lambda: function(boards, **keywords), 1) for _ in range(5)), key=lambda it: it[0])  # noqa: B023
            for function in (inlife.evolve, inlife.populations)
        )
        assert (counts[-1] == last.sum(axis=(1, 2))).all()
        times = f"{stepping * 1e3:.1f} | {counting * 1e3:.1f} | {counting / stepping:.2f}"
        print(f"| {count} × {side}² | {generations} | {times} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="*", metavar="PATH")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    gc.disable()
    print("| pattern | operation | inlife (µs) | lifelib (µs) | ratio |\n|---|---|---|---|---|")
    compare("glider", inlife.loads(GLIDER), 100, 1000, args.rounds)
    soup = inlife.Pattern(np.random.default_rng(0).random((1024, 1024)) < 0.5, edges="infinite")
    compare("soup 1024", soup.after(100), 100, 1, args.rounds)
    for path in args.paths:
        compare(path.name, inlife.load(path), 100, 1, args.rounds)
    series()


if __name__ == "__main__":
    main()
