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
    return statistics.median(samples[1:])


def run(torch: Any, case: dict[str, Any]) -> float:
    file = Path(case["file"])
    dtype = {"f32": torch.float32, "bf16": torch.bfloat16}[case["type"]]
    data = torch.frombuffer(bytearray(file.read_bytes()), dtype=dtype).reshape(case["shape"]).cuda()
    if "k" in case:
        result, indices = torch.topk(data, case["k"])
        ms = median_ms(torch, lambda: torch.topk(data, case["k"], out=(result, indices)), case["evicted"])
    else:
        result = data.mT.contiguous()
        ms = median_ms(torch, lambda: result.copy_(data.mT), case["evicted"])
    file.write_bytes(result.view(torch.uint8).cpu().numpy().tobytes())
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
