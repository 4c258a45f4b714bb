"""Times PyTorch for the benchmark, which starts this and sends it a line of JSON for each case.

The case's file holds its input, and is overwritten with the result. The answer is a line with the median
milliseconds. The first line is "ready", or why there are no PyTorch cases.
"""

import importlib
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROUNDS = 31
BUDGET_MS = 60


def median_ms(torch: Any, call: Callable[[], Any], evicted: int) -> float:
    """As the benchmark times its own calls: by device events, each after a fill that evicts the data."""
    filler = torch.empty(evicted, dtype=torch.uint8, device="cuda")
    samples = []
    for _ in range(ROUNDS + 1):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        filler.zero_()
        start.record()
        call()
        end.record()
        end.synchronize()
        samples.append(float(start.elapsed_time(end)))
        if sum(samples[1:]) > BUDGET_MS:
            break
    return statistics.median(samples[1:])


def read(torch: Any, file: str, dtype: Any) -> Any:
    return torch.from_file(file, size=Path(file).stat().st_size // dtype.itemsize, dtype=dtype).cuda()


def route(torch: Any, scores: Any, k: int) -> tuple[Any, Callable[[], Any]]:
    """As a graph. It gives each slot's place in the order of the experts, and where each expert's begin."""
    tokens, expert_count = scores.shape
    slots, experts = torch.arange(tokens * k, device="cuda"), torch.arange(expert_count, device="cuda")
    result = torch.empty(len(slots) + expert_count, dtype=torch.int64, device="cuda")

    def step() -> None:
        chosen, order = torch.sort(torch.topk(scores, k).indices.flatten(), stable=True)
        torch.searchsorted(chosen, experts, out=result[len(slots) :])
        result.scatter_(0, order, slots)

    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    # The graph reads `slots` and `experts`, which `step` keeps alive.
    return result, lambda: (graph.replay(), step)


def total_by_key(torch: Any, columns: Any, keys: Any, key_count: int) -> tuple[Any, Callable[[], Any]]:
    def totals() -> list[Any]:
        return [torch.bincount(keys, column, key_count) for column in columns]

    return torch.cat(totals()), totals


def prepare(torch: Any, case: dict[str, Any], data: Any) -> tuple[Any, Callable[[], Any]]:
    """The tensor for the result, and the call that writes it."""
    if case["op"] == "topk":
        top = torch.topk(data, case["k"])
        return top[0], lambda: torch.topk(data, case["k"], out=top)
    if case["op"] == "sort":
        ordered = torch.sort(data, stable=True)
        return ordered[0], lambda: torch.sort(data, stable=True, out=ordered)
    if case["op"] == "transpose":
        transposed = data.mT.contiguous()
        return transposed, lambda: transposed.copy_(data.mT)
    if case["op"] == "Softmax":
        return torch.softmax(data, -1), lambda: torch.softmax(data, -1)
    if case["op"] == "LayerNorm":
        arguments = (data, data.shape[1:], data[0].clone(), data[-1].clone())
        return torch.layer_norm(*arguments), lambda: torch.layer_norm(*arguments)
    if case["op"] == "route":
        return route(torch, data, case["k"])
    indices = read(torch, case["indices"], torch.int32)
    if case["op"] == "bincount":
        return total_by_key(torch, data, indices, case["k"])
    indices = indices.long()
    moved = data.new_empty((len(indices), *data.shape[1:]))
    if case["op"] == "gather":
        return moved, lambda: torch.index_select(data, 0, indices, out=moved)
    return moved, lambda: moved.scatter_(0, indices, data)


def run(torch: Any, case: dict[str, Any]) -> float:
    dtype = {"f32": torch.float32, "bf16": torch.bfloat16, "u32": torch.int32}[case["type"]]
    # PyTorch sorts no unsigned 32-bit keys. With their top bit inverted, they order as signed ones.
    top_bit = -(2**31)
    data = read(torch, case["file"], dtype).reshape(case["shape"])
    result, call = prepare(torch, case, data ^ top_bit if case["type"] == "u32" else data)
    ms = median_ms(torch, call, case["evicted"])
    result = result ^ top_bit if case["type"] == "u32" else result
    result.to(dtype).view(torch.uint8).cpu().numpy().tofile(case["file"])
    torch.cuda.empty_cache()
    return ms


def main() -> None:
    try:
        torch = importlib.import_module("torch")
    except ImportError as error:
        print(error, flush=True)
        return
    print("ready" if torch.cuda.is_available() else "PyTorch sees no GPU", flush=True)
    for line in sys.stdin:
        print(run(torch, json.loads(line)), flush=True)


if __name__ == "__main__":
    main()
