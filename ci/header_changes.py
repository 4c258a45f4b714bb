"""Fails if a released C declaration is changed or gone, or if one is added under the same ABI version.

It also fails for a new struct of options that does not begin with its size, since that could never grow.

usage: header_changes.py OLD_INCLUDE_FOLDER NEW_INCLUDE_FOLDER
"""

import re
import subprocess
import sys
from pathlib import Path

VERSION = "# define ROCPRIM_SHIM_ABI_VERSION "
DECLARATION = re.compile(r"#[^\n]*|(?:[^#;{]|\{[^}]*\})+;")
OPTIONS = re.compile(r"typedef struct \w+_(?:args|options) \{ (.*) \} \w+ ;")
SIZE_FIELD = "size_t struct_size ;"


def declarations(folder: str) -> set[str]:
    """Each macro, type, function and enumerator, as its tokens."""
    command = ["cc", "-E", "-P", "-dD", "-x", "c", str(Path(folder, "rocprim_shim.h"))]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found: set[str] = set()
    for declaration in DECLARATION.findall(text):
        tokens = " ".join(re.findall(r"\w+|\S", declaration))
        if "rocprim_shim" in tokens.lower():
            enum = re.fullmatch(r"enum \w+ \{ (.*) \} ;", tokens)
            found.update(enum[1].split(" , ") if enum else [tokens])
    return found


def cannot_grow(item: str) -> bool:
    options = OPTIONS.fullmatch(item)
    return options is not None and not options[1].startswith(SIZE_FIELD)


def has_only_grown(item: str, new: set[str]) -> bool:
    """Whether it is a struct with a size, to whose end fields have been added."""
    if not OPTIONS.fullmatch(item) or cannot_grow(item):
        return False
    up_to_last_field = item.rpartition("}")[0]
    return any(other.startswith(up_to_last_field) for other in new)


def faults(old: set[str], new: set[str]) -> list[str]:
    versions = {item for item in old | new if item.startswith(VERSION)}
    changed = [item for item in sorted(old - new - versions) if not has_only_grown(item, new)]
    found = [f"changed or gone: {item}" for item in changed]
    found += [
        f"does not begin with `{SIZE_FIELD}`: {item}" for item in sorted(new - old) if cannot_grow(item)
    ]
    if len(versions) < 2:
        found += [f"added without raising ROCPRIM_SHIM_ABI_VERSION: {item}" for item in sorted(new - old)]
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(declarations(sys.argv[1]), declarations(sys.argv[2]))) or None)
