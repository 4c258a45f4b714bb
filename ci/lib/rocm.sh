# shellcheck shell=bash
# This machine's own ROCm and GPU. A ROOT is put before every path: it is empty but in ci/checks/layouts.

# rocm_prefix ROOT: the install in use, which is /usr if there is no other.
rocm_prefix() {
    local root=$1 prefix
    if [ -n "${ROCM_PATH:-}" ]; then
        echo "$ROCM_PATH"
    elif command -v rocm-sdk >/dev/null; then
        rocm-sdk path --root
    else
        for prefix in /opt/rocm /opt/rocm/core /usr; do
            [ ! -d "$root$prefix/lib" ] || break
        done
        echo "$root$prefix"
    fi
}

# missing_rocm_packages ROOT: what apt must install for the shim to build. That may be nothing.
missing_rocm_packages() {
    local root=$1 prefix core
    prefix=$(rocm_prefix "$root") || return
    if [ -d "$prefix/include/rocprim" ] && [ -d "$prefix/include/hip" ]; then
        return
    fi
    core=$(realpath -m "$root/opt/rocm/core")
    if [ -d "$core" ]; then
        # The folder is core-VERSION, and the packages of that version end in it.
        echo "amdrocm-core-sdk$(sed -n 's|.*/core-\([0-9.]*\)$|\1|p' <<<"$core")"
    elif [ -d "$root/opt/rocm" ]; then
        echo hip-dev rocprim-dev
    else
        echo hipcc libamdhip64-dev librocprim-dev
    fi
}

# has_amd_gpu [WRAPPER...]: whether the HIP runtime counts a GPU, in a program that WRAPPER starts. No device file
# tells that: WSL has no /dev/kfd.
has_amd_gpu() {
    LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$(rocm_prefix "")/lib "$@" python3 -c '
import ctypes, sys
count = ctypes.c_int()
try:
    ctypes.CDLL("libamdhip64.so").hipGetDeviceCount(ctypes.byref(count))
except OSError as error:
    sys.exit(str(error))
sys.exit(count.value == 0)'
}

# gpu_container_options ROOT: the options that give a container whatever GPU there is, one to a line.
gpu_container_options() {
    local root=$1 device libraries
    for device in /dev/kfd /dev/dri /dev/dxg; do
        [ ! -e "$root$device" ] || echo "--device=$device"
    done
    [ -e "$root/dev/dxg" ] || return 0

    # Under WSL the runtime reaches the GPU through libraries of the host's.
    share() { [ ! -e "$1" ] || echo "--volume=$1:$2:ro"; }
    libraries=$(rocm_prefix "$root")/lib
    share "$root/usr/lib/wsl/lib/libdxcore.so" /usr/lib/libdxcore.so
    if [ -e "$libraries/librocdxg.so" ]; then
        share "$libraries/librocdxg.so" /usr/lib/librocdxg.so
        echo --env=HSA_ENABLE_DXG_DETECTION=1
    else
        # Before librocdxg, WSL had its own build of the HSA runtime.
        share "$libraries/libhsa-runtime64.so.1" /opt/rocm/lib/libhsa-runtime64.so.1
    fi
}
