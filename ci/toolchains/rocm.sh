# shellcheck shell=bash
# Installs hipcc and rocPRIM from Debian's packages, for ci/with.
# shellcheck disable=SC2154 # ci/with sets ci, toolchain, version, clang and root

# The Debian suites that carry each ROCm version. They move, so the version found is printed.
declare -A suites=([5.3]=bookworm [5.7]=trixie [6.4]=forky [7.2]="sid experimental")

show_rocprim() {
    note "$toolchain has rocPRIM $(awk '$1 == "#define" && $2 ~ /^ROCPRIM_VERSION_(MAJOR|MINOR|PATCH)$/ { print $3 }' \
        "$1/rocprim/rocprim_version.hpp" | paste -sd.)"
}

install_rocm_root() {
    local compiler=()
    [ -z "$clang" ] || compiler=({clang,clang-tools,lld,llvm}-"$clang")
    unpack_debian "$1" "${suites[$version]}" deps hipcc librocprim-dev g++ bash dash coreutils file findutils \
        gawk git grep python3 sed util-linux "${compiler[@]}"
    # Package scripts would have made these.
    ln -s gcc "$1/usr/bin/cc"
    ln -s g++ "$1/usr/bin/c++"
    ln -s gawk "$1/usr/bin/awk"
    mkdir -p "$1/usr/local"
    [ -n "$clang" ] || return 0
    cp "$ci/toolchains/half_functions.hpp" "$1/usr/include"
    # Only hipcc's own clang knows where Debian keeps the runtime.
    ln -sr "$1"/usr/lib/*/libamdhip64.so "$1/usr/lib"
}

# Has hipcc call another clang than its own, whose device libraries it keeps.
use_clang() {
    local library
    library=$(find "$root/usr/lib" -name ocml.bc -printf '/usr/lib/%P' -quit)
    export HIP_CLANG_PATH=/usr/lib/llvm-$clang/bin HIP_DEVICE_LIB_PATH=${library%/*}
    export HIPCC_COMPILE_FLAGS_APPEND="-include /usr/include/half_functions.hpp"
}

install_rocprim_headers() { unpack_debian "$1" "${suites[$version]}" no-deps librocprim-dev; }
