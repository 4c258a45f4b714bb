"""Checks that every layer has the same families of algorithms, and that imports go one way."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A family may use those that come before it.
FAMILIES = [
    "segments",
    "convert",
    "movement",
    "histogram",
    "sample",
    "sort",
    "search",
    "top",
    "select",
    "fold",
    "closure",
]
RUST_BASE = ["types", "runtime"]
# No other module imports these.
RUST_TOP = ["tuner", "slice_sorter", "interop", "guide"]

# What each layer holds beside the families.
LAYERS = {
    "rocprim/src": [*RUST_BASE, *RUST_TOP, "lib"],
    "shim/include/rocprim_shim": ["common", "runtime", "thresholds"],
    "shim/src": ["block", "runtime"],
    "shim/device": ["block", "core"],
    "tests/conformance": ["every_family", "interop", "main", "runtime", "slice_sorter", "tuner"],
}
# A closure's kernels are the built-in ones, with the user's operator.
KERNELS_THAT_CLOSURES_REUSE = ["fold", "histogram"]


def missing_or_stray_families() -> Iterator[str]:
    for layer, others in LAYERS.items():
        present = {path.stem for path in (ROOT / layer).iterdir()}
        yield from (f"{layer} lacks the family {name}" for name in FAMILIES if name not in present)
        strays = present - {*FAMILIES, *others}
        yield from (f"{layer}/{name} is not a family: list it in {Path(__file__).name}" for name in strays)


def without_comments(path: Path) -> str:
    return re.sub(r"//.*", "", path.read_text())


def names_after_crate(source: str) -> Iterator[str]:
    """The first name of each path that starts with `crate::`."""
    for name, group in re.findall(r"\bcrate::(?:(\w+)|\{([^;]*)\};)", source):
        items = re.sub(r"\{[^{}]*\}", "", group).split(",") if group else [name]
        yield from (item.split("::")[0].strip() for item in items if item.strip())


def rust_faults() -> Iterator[str]:
    source = ROOT / "rocprim/src"
    order = [*RUST_BASE, *FAMILIES]
    # The module that each name at the crate's root comes from.
    homes = {module: module for module in [*order, *RUST_TOP]}
    for module, names in re.findall(r"pub use (\w+)::([^;]*);", without_comments(source / "lib.rs")):
        homes |= {name: module for name in re.findall(r"(\w+)\s*(?:[,}]|$)", names)}

    for path in sorted(source.glob("*/**/*.rs")):
        module = path.relative_to(source).parts[0]
        allowed = order[: order.index(module)] if module in order else order
        code = re.sub(r"#\[cfg\(doc\)\]\s*use [^;]*;", "", without_comments(path))
        for name in sorted(set(names_after_crate(code))):
            home = homes.get(name)
            if home in [*order, *RUST_TOP] and home not in [module, *allowed]:
                yield f"{path.relative_to(ROOT)} uses {name}, and {module} may not import from {home}"
        if module in FAMILIES and "host" in path.with_suffix("").parts[-2:] and "unsafe" in code:
            yield f"{path.relative_to(ROOT)} is a family's host back end, and may not use unsafe"


def may_include(layer: str, owner: str, included: str) -> bool:
    """Whether a file of shim/`layer`/`owner` may include the path `included`."""
    other_layer, other, *_ = [*included.split("/"), ""]
    is_shared_kernel = other in ["core", "block", owner]
    if other_layer == "device":
        if owner == "core":
            return other == "core"
        return is_shared_kernel or (owner == "closure" and other in KERNELS_THAT_CLOSURES_REUSE)
    if other_layer == "src":
        earlier = FAMILIES[: FAMILIES.index(owner)] if owner in FAMILIES else []
        is_front_door = other in earlier and included == f"src/{other}/{other}.hpp"
        return layer == "src" and (other in ["block", owner] or is_front_door)
    return layer != "device" or other_layer not in ["host", "rocprim_shim"]


def shim_faults() -> Iterator[str]:
    for path in sorted((ROOT / "shim").glob("*/**/*.[ch]pp")):
        layer, owner, *_ = path.relative_to(ROOT / "shim").parts
        for included in re.findall(r'#include "(.*)"', path.read_text()):
            if not may_include(layer, owner, included):
                yield f"{path.relative_to(ROOT)} may not include {included}"


def main() -> None:
    faults = [*missing_or_stray_families(), *rust_faults(), *shim_faults()]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
