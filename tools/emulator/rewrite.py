"""Lowers, in preprocessed C++, the two things in rocPRIM that no macro can reach.

The headers on disk stay untouched and line numbers are kept. Whatever this misses
fails to compile or assemble.
"""

import re

# kernel<T...><<<grid, block, lds, stream>>>(   The name may be qualified and have template arguments.
LAUNCH = re.compile(
    r"(?<![\w:])((?:::)?(?:\w+::\s*)*(?!operator)\w+\s*(?:<[^;{}]*?>\s*)??)<<<([^;]*?)>>>\s*\("
)
LOAD = re.compile(r'asm volatile\("flat_load_dwordx4"[^;]*?"=v"\((\w+)\) : "v"\((\w+)\) : "memory"\)')
STORE = re.compile(r'asm volatile\("flat_store_dwordx4"[^;]*?"v"\((\w+)\), "v"\((\w+)\) : "memory"\)')


def launch(match: re.Match[str]) -> str:
    kernel, shape = match[1], match[2]
    name = re.split(r"[<\s]", kernel)[0]
    # The launch runs later, so it may refer to nothing of its caller's. Where rocPRIM holds
    # a kernel's address in a variable, it has this name.
    capture = "kernel = kernel" if name == "kernel" else ""
    return (
        f'::simt::launch_with("{name}", ::simt::Shape({shape}), '
        f"[{capture}](auto&... simt_args) {{ {kernel}(simt_args...); }}, "
    )


def rewrite(text: str) -> str:
    text = ";".join(LAUNCH.sub(launch, part) if "<<<" in part else part for part in text.split(";"))
    text = LOAD.sub(r"::simt::load128(\1, \2)", text)
    return STORE.sub(r"::simt::store128(\1, \2)", text)
