"""Checks our own kernels in AMD code objects: none spills, and two workgroups of each fit a compute unit.

usage: kernel_resources.py [--may-spill] FILE...
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import zstandard

# The size, type and owner of the ELF note that describes a code object's kernels.
NOTE = re.compile(rb"\x07\0\0\0(.{4})\x20\0\0\0AMDGPU\0\0", re.DOTALL)
# The header of code that is compressed with zstd, in version 2. Its size field counts the header too.
COMPRESSED = re.compile(rb"CCOB\x02\0\x01\0(.{4}).{12}", re.DOTALL)
OURS = "_ZN12rocprim_shim10run_kernel"
# Private memory is where spilt registers and arrays that do not fit registers go. The scan keeps one
# small struct there. A scalar register that spills goes to a lane of a vector register, and not to memory.
LIMITS = {".group_segment_fixed_size": 65536, ".vgpr_spill_count": 0, ".private_segment_fixed_size": 16}
SPILLING_LIMITS = {".group_segment_fixed_size": 65536, ".private_segment_fixed_size": 256}

# The kernels that may have a compute unit to themselves, by a pattern of their mangled names.
EXCEPTIONS = {
    r"9CountKeys": "with half of its counters, it would read each key four times and not twice",
    r"17ReduceRunsInTiles\w+FoldI[md]": "a tile of the bitmap is 4096 elements, which at 8 bytes are 32 KiB",
}

Kernel = dict[str, Any]


@dataclass(frozen=True)
class ComputeUnit:
    """From AMD's guides to the instruction sets. On RDNA it is half of a workgroup processor."""

    lds_bytes: int
    simds: int
    waves_per_simd: int
    # For each lane of a SIMD, and the step in which a wave is given them.
    vector_registers: int
    register_step: int

    def workgroups(self, kernel: Kernel) -> int:
        steps = max(-(-kernel[".vgpr_count"] // self.register_step), 1)
        waves = self.simds * min(self.waves_per_simd, self.vector_registers // (steps * self.register_step))
        by_waves = waves * kernel[".wavefront_size"] // kernel[".max_flat_workgroup_size"]
        return int(min(by_waves, self.lds_bytes // max(kernel[".group_segment_fixed_size"], 1)))


COMPUTE_UNITS = {
    "gfx90a": ComputeUnit(64 << 10, 4, 8, 512, 8),
    "gfx942": ComputeUnit(64 << 10, 4, 8, 512, 8),
    "gfx950": ComputeUnit(160 << 10, 4, 8, 512, 8),
    "gfx1030": ComputeUnit(64 << 10, 2, 16, 1024, 16),
    "gfx1100": ComputeUnit(64 << 10, 2, 16, 1536, 24),
    "gfx1151": ComputeUnit(64 << 10, 2, 16, 1536, 24),
    "gfx1201": ComputeUnit(64 << 10, 2, 16, 1536, 24),
}


def with_code_expanded(data: bytes) -> bytes:
    frames = [data[h.end() : h.start() + int.from_bytes(h[1], "little")] for h in COMPRESSED.finditer(data)]
    return b"".join([data, *map(zstandard.decompress, frames)])


def our_kernels(data: bytes) -> Iterator[tuple[str, Kernel]]:
    for note in NOTE.finditer(data):
        metadata = msgpack.unpackb(data[note.end() : note.end() + int.from_bytes(note[1], "little")])
        for kernel in metadata["amdhsa.kernels"]:
            if kernel[".name"].startswith(OURS):
                yield metadata["amdhsa.target"].split(":")[0].split("-")[-1], kernel


def faults_of(kernel: Kernel, unit: ComputeUnit, limits: dict[str, int]) -> list[str]:
    faults = [f"{key} is {kernel[key]}" for key, limit in limits.items() if kernel[key] > limit]
    is_excepted = any(re.search(pattern, kernel[".name"]) for pattern in EXCEPTIONS)
    if unit.workgroups(kernel) < 2 and not is_excepted:
        needs = f"{kernel['.vgpr_count']} registers and {kernel['.group_segment_fixed_size']} bytes of LDS"
        faults.append(f"with {needs}, two workgroups do not fit a compute unit")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--may-spill", action="store_true")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    limits = SPILLING_LIMITS if arguments.may_spill else LIMITS
    by_target: dict[str, list[Kernel]] = defaultdict(list)
    for file in arguments.files:
        for target, kernel in our_kernels(with_code_expanded(file.read_bytes())):
            by_target[target].append(kernel)
    faults = []
    for target, kernels in by_target.items():
        unit = COMPUTE_UNITS[target]
        for kernel in kernels:
            faults += [f"{target}: {kernel['.name']}: {fault}" for fault in faults_of(kernel, unit, limits)]
        keys = [*LIMITS, ".vgpr_count", ".sgpr_spill_count"]
        most = ", ".join(f"{key[1:]} {max(kernel[key] for kernel in kernels)}" for key in keys)
        alone = sum(unit.workgroups(kernel) < 2 for kernel in kernels)
        print(f"{target}: {len(kernels)} kernels, {alone} of them alone on a compute unit. At most: {most}")
    if faults or not by_target:
        sys.exit("\n".join(faults) or "no kernel of ours was found")


if __name__ == "__main__":
    main()
