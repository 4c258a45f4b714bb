# shellcheck shell=bash
# Installs nvcc and CUB from NVIDIA's wheels, for ci/with.
# shellcheck disable=SC2154 # ci/with sets version

# The wheel of CUB that goes with each CUDA version.
declare -A cccl_wheels=([13.0]=13.0 [13.5]=13.3.5)

install_cuda() {
    pip_install "$1" --no-deps nvidia-{cuda-nvcc,cuda-runtime,cuda-crt,nvvm}=="$version.*" \
        nvidia-cuda-cccl=="${cccl_wheels[$version]}.*"
}
