"""Draws docs/benchmarks.svg from the rows of docs/benchmarks.md that have a ratio in bold."""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROW_HEIGHT, EVEN, DOUBLING = 22, 480, 42


def main() -> None:
    page = (DOCS / "benchmarks.md").read_text()
    rows = re.findall(r"^\| ([^|]+) \| ([^|]+) \|.*\*\*([\d.]+)×\*\*", page, re.M)
    height = ROW_HEIGHT * (len(rows) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{height}">',
        "<style>text { font: 13px sans-serif }</style>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{EVEN}" y="16" text-anchor="middle">slower ← even → faster, on a log scale</text>',
        f'<path d="M{EVEN} {ROW_HEIGHT}V{height - 8}" stroke="black"/>',
    ]
    for index, (work, peer, ratio) in enumerate(rows):
        y, length = ROW_HEIGHT * (index + 2), DOUBLING * math.log2(float(ratio))
        label, colour = escape(f"{work}, beside {peer}".replace("`", "")), "#2a7" if length > 0 else "#d44"
        parts += [
            f'<text x="{EVEN - 70}" y="{y}" text-anchor="end">{label}</text>',
            f'<path d="M{EVEN} {y - 5}h{length:.0f}" stroke="{colour}" stroke-width="14"/>',
            f'<text x="{EVEN + max(length, 0) + 6:.0f}" y="{y}">{ratio}×</text>',
        ]
    (DOCS / "benchmarks.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
