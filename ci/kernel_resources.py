"""Checks the shared memory and register spills of our own kernels in AMD code objects.

usage: kernel_resources.py FILE
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack

# The size, type and owner of the ELF note that describes a code object's kernels.
NOTE = re.compile(rb"\x07\0\0\0(.{4})\x20\0\0\0AMDGPU\0\0", re.DOTALL)
OURS = "_ZN12rocprim_shim10run_kernel"
# Private memory is where spilt registers and arrays that do not fit registers go. The compiler of
# ROCm 5.3 keeps one small struct of the scan there, and later ones keep nothing.
LIMITS = {".group_segment_fixed_size": 65536, ".vgpr_spill_count": 0, ".private_segment_fixed_size": 16}


def our_kernels(data: bytes) -> Iterator[tuple[str, dict[str, Any]]]:
    for note in NOTE.finditer(data):
        metadata = msgpack.unpackb(data[note.end() : note.end() + int.from_bytes(note[1], "little")])
        for kernel in metadata["amdhsa.kernels"]:
            if kernel[".name"].startswith(OURS):
                yield metadata["amdhsa.target"].split("--")[-1], kernel


def main() -> None:
    by_target: dict[str, list[dict[str, Any]]] = defaultdict(list)
    faults = []
    for target, kernel in our_kernels(Path(sys.argv[1]).read_bytes()):
        by_target[target].append(kernel)
        over = [f"{key} is {kernel[key]}" for key, limit in LIMITS.items() if kernel[key] > limit]
        faults += [f"{target}: {kernel['.name']}: {fault}" for fault in over]
    for target, kernels in by_target.items():
        keys = [*LIMITS, ".vgpr_count", ".sgpr_spill_count"]
        most = ", ".join(f"{key[1:]} {max(kernel[key] for kernel in kernels)}" for key in keys)
        print(f"{target}: {len(kernels)} kernels, with at most: {most}")
    if faults or not by_target:
        sys.exit("\n".join(faults) or "no kernel of ours was found")


if __name__ == "__main__":
    main()
