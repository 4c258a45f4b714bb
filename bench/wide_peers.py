"""Times the peers of the wide benchmark, which starts this and sends it a line of JSON for each case.

The argument is "cuda", for PyTorch and CuPy, or "cpu", for PyTorch and NumPy. A case's folder holds its
inputs, and gets a file for each peer, with every `step`-th number of that peer's result. The answer lists
the median milliseconds, the name and the result's length of each peer that has the call for the case's
type.
"""

import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Case = dict[str, Any]
Calls = dict[str, Callable[[], Any]]

TYPE_NAMES = {
    "u8": "uint8",
    "i32": "int32",
    "i64": "int64",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
}


def torch_calls(torch: Any, case: Case, host: Any, x: Any, y: Any, indices: Any) -> Calls:
    k, descending = case["count"], case["descending"]
    rows = x.view(case["rows"], -1) if case["rows"] > 1 else x
    zero = 128 if case["type"] == "u8" else 0
    lengths = indices.diff() if case["call"] == "Repeat" else None

    def sort(keys: Any) -> Any:
        return torch.sort(keys, stable=True, descending=descending)

    def sort_pairs() -> Any:
        return y.view_as(rows).gather(-1, sort(rows)[1])

    def sort_by_columns() -> Any:
        order = sort(y)[1]
        return order[sort(x[order])[1]]

    def sum_by_key() -> Any:
        keys, runs = torch.unique_consecutive(indices, return_inverse=True)
        return x.new_zeros(len(keys)).index_add_(0, runs, x)

    def partition() -> Any:
        is_selected = x > zero
        return torch.cat([x[is_selected], x[~is_selected]])

    def sample() -> Any:
        logits, tokens = torch.topk(rows, k, sorted=False)
        return tokens.gather(-1, torch.multinomial(logits.float().softmax(-1), 1))

    def probabilities() -> Any:
        logits, tokens = torch.sort(rows, stable=True, descending=True)
        chances = logits[..., :k].float().softmax(-1)
        return torch.zeros_like(rows, dtype=torch.float32).scatter_(-1, tokens[..., :k], chances)

    def positions() -> Any:
        return torch.arange(case["row_len"], device=x.device)

    return {
        "Sort": lambda: sort(rows)[0],
        "SortPairs": sort_pairs,
        "Argsort": lambda: sort(rows)[1],
        "SortByColumns": sort_by_columns,
        "Merge": lambda: sort(torch.cat([x, y]))[0],
        "IsSorted": lambda: (x[:-1] <= x[1:]).all().cpu(),
        "Top": lambda: torch.topk(rows, k, largest=descending)[0],
        "Nth": lambda: torch.kthvalue(rows, k)[0],
        "NthEach": lambda: sort(rows)[0].gather(-1, indices[:, None]),
        "Sum": lambda: rows.sum(-1, dtype=x.dtype),
        "Max": lambda: rows.amax(-1),
        "Argmax": lambda: rows.argmax(-1),
        "RaggedSum": lambda: torch.segment_reduce(x, "sum", offsets=indices, unsafe=True),
        "RunningSum": lambda: rows.cumsum(-1, dtype=x.dtype),
        "RunningMax": lambda: rows.cummax(-1)[0],
        "SumByKey": sum_by_key,
        "SumByIndex": lambda: x.new_zeros(k).index_add_(0, indices, x),
        "MaxByIndex": lambda: x.new_zeros(k).scatter_reduce_(0, indices, x, "amax"),
        "SumRowsByIndex": lambda: x.new_zeros(k, case["row_len"]).index_add_(0, indices, rows),
        "SumColumns": lambda: rows.sum(0, dtype=x.dtype),
        "ArgmaxColumns": lambda: rows.argmax(0),
        "RunningSumColumns": lambda: rows.cumsum(0, dtype=x.dtype),
        "Select": lambda: x[x > zero],
        "SelectIndices": lambda: (x > zero).nonzero(),
        "Partition": partition,
        "RunKeys": lambda: torch.unique_consecutive(x),
        "RunLengths": lambda: torch.unique_consecutive(x, return_counts=True)[1],
        "Unique": lambda: torch.unique(x, return_inverse=True, return_counts=True)[2],
        "Search": lambda: torch.searchsorted(x, y),
        "Histogram": lambda: torch.histc(x, k, -4, 4),
        "Bincount": lambda: torch.bincount(indices, minlength=k),
        "Sample": sample,
        "Probabilities": probabilities,
        "Gather": lambda: x.index_select(0, indices),
        "GatherRows": lambda: rows.index_select(0, indices),
        "Scatter": lambda: torch.zeros_like(x).scatter_(0, indices, x),
        "Invert": lambda: torch.empty_like(indices).scatter_(0, indices, positions()),
        "Repeat": lambda: x.repeat_interleave(lengths),
        "Reverse": lambda: x.flip(0),
        "Transpose": lambda: rows.mT.contiguous(),
        "Cast": lambda: x.half() if case["type"] == "f32" else x.float(),
        "Add": lambda: x + y,
        "MultiplyRows": lambda: rows * y[:, None],
        "Exp": x.exp,
        "Difference": lambda: x.diff(prepend=x.new_zeros(1)),
        "Iota": positions,
        "Map": lambda: x * y + 1.5,
        "Dot": lambda: x.dot(y).cpu(),
        "FilterCount": lambda: (x > 0.5).count_nonzero().cpu(),
        "Softmax": lambda: rows.softmax(-1),
        "Upload": lambda: host.to(x.device, copy=True),
        "Download": lambda: x.to("cpu", copy=True),
        "SortSlice": lambda: sort(host.to(x.device))[0].cpu(),
    }


def array_calls(xp: Any, case: Case, host: Any, x: Any, y: Any, indices: Any) -> Calls:
    """The calls of `xp`, which is NumPy or CuPy. Neither library sorts in descending order."""
    k = case["count"]
    rows = x.reshape(case["rows"], -1) if case["rows"] > 1 else x
    zero = 128 if case["type"] == "u8" else 0
    lengths = xp.diff(indices) if case["call"] == "Repeat" else None
    to_host = getattr(xp, "asnumpy", xp.asarray)

    def heads(keys: Any) -> Any:
        return xp.concatenate([xp.ones(1, bool), keys[1:] != keys[:-1]])

    def into_zeros(shape: int | tuple[int, int], write: Callable[[Any], Any]) -> Any:
        output = xp.zeros(shape, x.dtype)
        write(output)
        return output

    def scatter(values: Any, output: Any) -> Any:
        output[indices] = values
        return output

    def partition() -> Any:
        is_selected = x > zero
        return xp.concatenate([x[is_selected], x[~is_selected]])

    def softmax() -> Any:
        weights = xp.exp(rows - rows.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True)

    def top() -> Any:
        if case["descending"]:
            return xp.sort(xp.partition(rows, -k)[..., -k:])[..., ::-1]
        return xp.sort(xp.partition(rows, k - 1)[..., :k])

    ascending_sorts = {
        "SortPairs": lambda: xp.take_along_axis(y.reshape(rows.shape), xp.argsort(rows, kind="stable"), -1),
        "Argsort": lambda: xp.argsort(rows, kind="stable"),
    }
    return ({} if case["descending"] else ascending_sorts) | {
        "Sort": lambda: xp.sort(rows)[..., ::-1] if case["descending"] else xp.sort(rows),
        "SortByColumns": lambda: xp.lexsort(xp.stack([y, x])),
        "Merge": lambda: xp.sort(xp.concatenate([x, y]), kind="stable"),
        "IsSorted": lambda: to_host((x[:-1] <= x[1:]).all()),
        "Top": top,
        "Nth": lambda: xp.partition(rows, k - 1)[..., k - 1],
        "NthEach": lambda: xp.take_along_axis(xp.sort(rows), indices[:, None], -1),
        "Sum": lambda: rows.sum(-1, dtype=x.dtype),
        "Max": lambda: rows.max(-1),
        "Argmax": lambda: rows.argmax(-1),
        "RaggedSum": lambda: xp.add.reduceat(x, indices[:-1], dtype=x.dtype),
        "RunningSum": lambda: rows.cumsum(-1, dtype=x.dtype),
        "RunningMax": lambda: xp.maximum.accumulate(rows, -1),
        "SumByKey": lambda: xp.add.reduceat(x, xp.flatnonzero(heads(indices)), dtype=x.dtype),
        "SumByIndex": lambda: into_zeros(k, lambda output: xp.add.at(output, indices, x)),
        "MaxByIndex": lambda: into_zeros(k, lambda output: xp.maximum.at(output, indices, x)),
        "SumRowsByIndex": lambda: into_zeros(
            (k, case["row_len"]), lambda output: xp.add.at(output, indices, rows)
        ),
        "SumColumns": lambda: rows.sum(0, dtype=x.dtype),
        "ArgmaxColumns": lambda: rows.argmax(0),
        "RunningSumColumns": lambda: rows.cumsum(0, dtype=x.dtype),
        "Select": lambda: x[x > zero],
        "SelectIndices": lambda: xp.flatnonzero(x > zero),
        "Partition": partition,
        "RunKeys": lambda: x[heads(x)],
        "RunLengths": lambda: xp.diff(xp.flatnonzero(heads(x)), append=len(x)),
        "Unique": lambda: xp.unique(x, return_index=True, return_inverse=True, return_counts=True)[3],
        "Search": lambda: xp.searchsorted(x, y),
        "Histogram": lambda: xp.histogram(x, k, (-4, 4))[0],
        "Bincount": lambda: xp.bincount(indices, minlength=k),
        "Gather": lambda: x.take(indices),
        "GatherRows": lambda: rows.take(indices, 0),
        "Scatter": lambda: scatter(x, xp.zeros_like(x)),
        "Invert": lambda: scatter(xp.arange(len(indices)), xp.empty_like(indices)),
        "Repeat": lambda: xp.repeat(x, lengths),
        "Reverse": lambda: x[::-1].copy(),
        "Transpose": lambda: xp.ascontiguousarray(rows.T),
        "Cast": lambda: x.astype(xp.float16 if case["type"] == "f32" else xp.float32),
        "Add": lambda: x + y,
        "MultiplyRows": lambda: rows * y[:, None],
        "Exp": lambda: xp.exp(x),
        "Difference": lambda: xp.diff(x, prepend=xp.zeros(1, x.dtype)),
        "Iota": lambda: xp.arange(case["row_len"]),
        "Map": lambda: x * y + 1.5,
        "Dot": lambda: to_host(x.dot(y)),
        "FilterCount": lambda: to_host(xp.count_nonzero(x > 0.5)),
        "Softmax": softmax,
        "Upload": lambda: xp.array(host),
        "Download": lambda: x.get() if hasattr(x, "get") else x.copy(),
        "SortSlice": lambda: to_host(xp.sort(xp.asarray(host))),
    }


def time_call(case: Case, call: Callable[[], Any], wait: Callable[[], Any]) -> tuple[float, Any]:
    """The median milliseconds of a call and a wait, and the result. The first call is a warm-up."""
    result = call()
    wait()
    samples: list[float] = []
    while len(samples) < case["most_rounds"] and sum(samples) < case["budget_ms"]:
        start = time.perf_counter()
        call()
        wait()
        samples.append((time.perf_counter() - start) * 1e3)
    return statistics.median(samples), result


def run(torch: Any, xp: Any, device: str, case: Case) -> list[tuple[float, str, int]]:
    folder = Path(case["folder"])
    dtype = getattr(torch, TYPE_NAMES[case["type"]])
    on_host = [
        torch.from_file(
            str(folder / name), size=(folder / name).stat().st_size // kind.itemsize, dtype=kind
        ).clone()
        for name, kind in [("x", dtype), ("y", dtype), ("indices", torch.int64)]
    ]
    tensors = [tensor.to(device) for tensor in on_host]
    is_gpu = device == "cuda"
    peers = [
        (
            "PyTorch",
            torch_calls(torch, case, on_host[0], *tensors),
            torch.cuda.current_stream().synchronize if is_gpu else tuple,
        )
    ]
    if case["type"] != "bf16":
        calls = array_calls(xp, case, on_host[0].numpy(), *map(xp.asarray, tensors))
        peers.append(
            ("CuPy", calls, xp.cuda.get_current_stream().synchronize) if is_gpu else ("NumPy", calls, tuple)
        )
    answers = []
    for name, calls, wait in peers:
        if case["call"] not in calls:
            continue
        try:
            ms, result = time_call(case, calls[case["call"]], wait)
        except (NotImplementedError, RuntimeError, TypeError, ValueError) as error:
            print(f"{name} lacks {case['call']} of {case['type']}: {str(error)[:80]}", file=sys.stderr)
            continue
        numbers = torch.as_tensor(result if name == "PyTorch" else result.copy()).flatten()
        numbers[:: case["step"]].double().cpu().numpy().tofile(folder / name)
        answers.append((ms, name, len(numbers)))
    return answers


def main() -> None:
    device = sys.argv[1]
    try:
        torch = importlib.import_module("torch")
        xp = importlib.import_module("cupy" if device == "cuda" else "numpy")
    except ImportError as error:
        print(f"the wide benchmark needs its peers: {error}", flush=True)
        return
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(run(torch, xp, device, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
