"""Gives PyTorch's tensors to the library built from with_pytorch.rs, whose path is the argument."""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

USED = b"used_dltensor"


def hand_over(tensor: Any) -> ctypes.c_void_p:
    """The tensor's DLManagedTensor. Renaming its capsule leaves the deleting to the callee."""
    capsule = ctypes.py_object(torch.utils.dlpack.to_dlpack(tensor))
    ctypes.pythonapi.PyCapsule_GetPointer.restype = ctypes.c_void_p
    address = ctypes.pythonapi.PyCapsule_GetPointer(capsule, b"dltensor")
    ctypes.pythonapi.PyCapsule_SetName(capsule, USED)
    return ctypes.c_void_p(address)


def top_k(library: ctypes.CDLL, logits: Any, k: int) -> tuple[Any, Any]:
    best = logits.new_empty((*logits.shape[:-1], k))
    tokens = torch.empty_like(best, dtype=torch.int64)
    stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
    library.top_k.restype = ctypes.c_bool
    if not library.top_k(stream, hand_over(logits), hand_over(best), hand_over(tokens)):
        raise ValueError("top_k refused its tensors")
    return best, tokens


def microseconds(call: Callable[[], object]) -> float:
    """The median time of a call and a wait for its result."""
    times = []
    for _ in range(200):
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def main() -> None:
    library = ctypes.CDLL(sys.argv[1])
    logits = torch.randn(8, 5, 128_256, device="cuda")
    for view in logits, logits[:, -1], logits[2, :, 100:5000], logits[:, -1:]:
        best, tokens = top_k(library, view, 50)
        values, indices = view.sort(descending=True, stable=True)
        assert torch.equal(best, values[..., :50])
        assert torch.equal(tokens, indices[..., :50])
        print(f"the top 50 match PyTorch's, for shape {tuple(view.shape)} and strides {view.stride()}")
    for shape in (1, 1000), (8192, 64), (1024, 4096), (1, 128_256), (64, 128_256):
        logits = torch.randn(shape, device="cuda")
        ours = microseconds(partial(top_k, library, logits, 50))
        theirs = microseconds(partial(torch.topk, logits, 50))
        print(f"the top 50 of {shape} take {ours:.0f} µs, and {theirs:.0f} µs in PyTorch")


if __name__ == "__main__":
    main()
