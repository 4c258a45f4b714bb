"""Compiles each header of shim/device/ alone with a run-time compiler, and then a kernel of each kind.

usage: device_headers.py amd LIBRARY FOLDER TARGET:POLICY...
       device_headers.py nvidia LIBRARY FOLDER TARGET

The headers are compiled for the first target, and the kernels for each. FOLDER gets AMD's code objects.

The compiler sees a copy of that folder and of the vendor's two device headers, and no more of the shim.
"""

import ctypes
import re
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNELS = ROOT / "tests" / "shim" / "kernels.hpp"


@dataclass(frozen=True)
class Compiler:
    """hipRTC or NVRTC. Their functions differ only in a prefix."""

    library: str
    prefix: str
    options: list[str]

    def complaints(self, source: str, code_file: Path | None) -> str:
        """Empty if the source compiles with no warning. Its code then goes to the file, if there is one."""
        library = ctypes.CDLL(self.library)

        def call(name: str, *arguments: object) -> int:
            return int(getattr(library, self.prefix + name)(*arguments))

        program = ctypes.c_void_p()
        if call("CreateProgram", ctypes.byref(program), source.encode(), b"main.cpp", 0, None, None) != 0:
            return "the program could not be made"
        options = (ctypes.c_char_p * len(self.options))(*(option.encode() for option in self.options))
        status = call("CompileProgram", program, len(options), options)
        size = ctypes.c_size_t()
        call("GetProgramLogSize", program, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        call("GetProgramLog", program, log)
        if code_file and status == 0:
            call("GetCodeSize", program, ctypes.byref(size))
            code = ctypes.create_string_buffer(size.value)
            call("GetCode", program, code)
            code_file.write_bytes(code.raw)
        call("DestroyProgram", ctypes.byref(program))
        return log.value.decode().strip() or (f"status {status}" if status else "")


def compiler_for(vendor: str, library: str, target: str, headers: str) -> Compiler:
    common = ["-std=c++17", f"-I{headers}"]
    if vendor == "amd":
        gpu, policy = target.split(":")
        options = [f"--offload-arch={gpu}", f"-DSHIM_ARCHITECTURE={policy}", "-O3", "-Wall", "-Wcomma"]
        return Compiler(library, "hiprtc", common + options)
    # Without -default-device, NVRTC takes a generic lambda for a host function.
    return Compiler(library, "nvrtc", [*common, f"--gpu-architecture={target}", "-default-device"])


def kernels_left_out(headers: list[Path]) -> list[str]:
    """A kernel is a struct with a shape. A template that is never instantiated is hardly checked."""
    kernel = re.compile(r"^struct (\w+) \{(?:(?!^\};).)*?LaunchShape shape", re.MULTILINE | re.DOTALL)
    names = [name for header in headers for name in kernel.findall(header.read_text())]
    return [name for name in names if not re.search(rf"KERNEL\((\w+::)?{name}\b", KERNELS.read_text())]


def main() -> None:
    vendor, library, folder, *targets = sys.argv[1:]
    shim = ROOT / "shim"
    headers = sorted((shim / "device").rglob("*.hpp"))
    sources = {str(path.relative_to(shim)): f'#include "{path.relative_to(shim)}"\n' for path in headers}
    kernels = "".join(sources.values()) + KERNELS.read_text()
    with tempfile.TemporaryDirectory() as copy, ProcessPoolExecutor() as pool:
        shutil.copytree(shim / "device", Path(copy, "device"))
        for name in ("intrinsics.hpp", "lanes.hpp"):
            shutil.copy(shim / "vendor" / vendor / name, copy)
        compilers = {target: compiler_for(vendor, library, target, copy) for target in targets}
        logs = {}
        for target, compiler in compilers.items():
            code_file = Path(folder, f"{target}.o") if vendor == "amd" else None
            logs[f"{KERNELS.name}, for {target}"] = pool.submit(compiler.complaints, kernels, code_file)
        for name, source in sources.items():
            logs[name] = pool.submit(compilers[targets[0]].complaints, source, None)
        faults = [f"{name}:\n{log.result()}" for name, log in logs.items() if log.result()]
    faults += [f"{KERNELS.name} has no {name}" for name in kernels_left_out(headers)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(headers)} headers and their kernels compile for {', '.join(targets)}")


if __name__ == "__main__":
    main()
