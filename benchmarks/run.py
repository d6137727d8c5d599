"""Run the benchmarks, and print each figure beside its target as a Markdown table.

uv run --group peers benchmarks/run.py [NAME ...]
"""

import sys
from importlib import import_module

from harness import HERE


def main(names):
    names = names or sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    print("| what | measured | target | behind it |\n|---|---|---|---|")
    missed = 0
    for name in names:
        for figure in import_module(f"bench_{name}").run():
            bounds = (("≥", figure.at_least), ("≤", figure.at_most))
            target = ", ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
            verdict = "" if figure.met else " **missed**"
            measured = f"{float(f'{figure.value:.3g}'):g} {figure.unit}"
            print(f"| {figure.what} | {measured} | {target}{verdict} | {figure.detail} |", flush=True)
            missed += not figure.met
    return missed


if __name__ == "__main__":
    sys.exit(bool(main(sys.argv[1:])))
