"""Draws the benchmark's results: a dot for each case, by its baseline's time over ours. Needs matplotlib.

usage: chart.py RESULTS.jsonl CHART.svg
"""

import json
import statistics
import sys
from pathlib import Path

from matplotlib import pyplot

GROUPS = ["segmented", "segmented-fold", "topk", "sample", "sort16", "sort32", "sort32-pairs", "sort32-hard"]
GROUPS += ["sort64", "sort64-hard", "middling", "ordered", "small", "transpose", "vendor", "sweep"]


def main() -> None:
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    groups = {name: [c["baseline_ms"] / c["ours_ms"] for c in cases if c["group"] == name] for name in GROUPS}
    groups = {name: ratios for name, ratios in groups.items() if ratios}
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(8, 4.4), layout="constrained")
    for row, ratios in enumerate(groups.values()):
        axes.plot(ratios, [row] * len(ratios), "o", color="tab:blue", alpha=0.35, markeredgewidth=0)
        axes.plot([statistics.geometric_mean(ratios)], [row], "|", color="black", markersize=16)
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xscale("log")
    axes.set_xticks([0.5, 1, 2, 5, 10, 20, 50, 100], ["0.5", "1", "2", "5", "10", "20", "50", "100"])
    axes.set_yticks(range(len(groups)), list(groups))
    axes.invert_yaxis()
    axes.set_xlabel("Baseline's time over ours. A dot is a case, and a bar the geometric mean.")
    axes.set_title(cases[0]["device"])
    figure.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
