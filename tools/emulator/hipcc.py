#!/usr/bin/env python3
"""Stand-in for hipcc, installed by make-prefix: preprocesses, rewrites, and compiles for the CPU."""

import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from rewrite import rewrite

TOOLS = Path(__file__).resolve().parent
PREFIX = TOOLS.parent.parent

# The scheduler tells cross-lane operations apart by their call stacks and orders them by
# address, so the caller has no say in optimisation or frame pointers. rocPRIM 7 makes
# misaligned 16-byte loads, which would fault on x86 without -fmax-type-align.
CODEGEN = [
    *("-O1", "-fno-strict-aliasing", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"),
    *("-Xclang", "-fconvergent-functions", "-mllvm", "-disable-block-placement"),
    *("-mllvm", "-asan-stack=0", "-ftrivial-auto-var-init=pattern", "-fmax-type-align=8"),
]
# NDEBUG goes too, so that rocPRIM's own assertions run.
DROPPED = re.compile(r"-O.*|-x.*|-DNDEBUG|--offload-.*|-f(no-)?(gpu|hip)-.*")
TAKES_VALUE = {"-o", "-x", "-I", "-D", "-U", "-L", "-l", "-isystem", "-include"}
PREPROCESSOR_ONLY = ("-I", "-D", "-U", "-include", "-isystem")
SOURCES = (".hip", ".cpp", ".hpp")


@dataclass
class Arguments:
    """A command line, sorted by the step that needs each part."""

    preprocessor: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    link: list[str] = field(default_factory=list)
    output: list[str] = field(default_factory=list)


def sort_arguments(words: list[str]) -> Arguments:
    args = Arguments()
    rest = iter(words)
    for word in rest:
        whole = [word, next(rest, "")] if word in TAKES_VALUE else [word]
        if DROPPED.fullmatch(word):
            continue
        if word.startswith("-o"):
            args.output = whole
        elif word.startswith(PREPROCESSOR_ONLY):
            args.preprocessor += whole
        elif word.startswith(("-l", "-L", "-Wl,")):
            args.link += whole
        elif word.startswith("-"):
            args.flags += whole
        else:
            (args.sources if word.endswith(SOURCES) else args.link).append(word)
    return args


def run(command: list[str]) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(1)
    return result.stdout


def main() -> None:
    install = json.loads((TOOLS / "install.json").read_text())
    args = sort_arguments(sys.argv[1:])
    clang = [*install["compiler"], "-std=c++17", "-Qunused-arguments", *args.flags, "-w"]
    preprocess = [*clang, f"-I{PREFIX}/include", "-D__HIPCC__=1", *args.preprocessor, "-x", "c++"]

    if "--version" in args.flags:
        # A build that caches objects by compiler version must see a change to the emulator.
        print(f"SIMT emulator {install['fingerprint']}\n{run(clang)}", end="")
    elif "-E" in args.flags:
        print(run(preprocess + args.sources + args.output), end="")
    else:
        if not {"-c", "-S", "-fsyntax-only"} & set(args.flags):
            args.link.append(f"{PREFIX}/lib/libamdhip64.so")
        with tempfile.TemporaryDirectory() as temp:
            files = [Path(temp, f"{i}.ii") for i in range(len(args.sources))]
            for file, source in zip(files, args.sources, strict=True):
                file.write_text(rewrite(run([*preprocess, "-E", source])))
            run([*clang, *CODEGEN, *map(str, files), *args.link, *args.output])


if __name__ == "__main__":
    main()
