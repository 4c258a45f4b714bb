# shellcheck shell=bash
# What the scripts in ci/ share.

# shellcheck source=ci/lib/debian.sh
. "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

# Toolchains and compiled objects. It is safe to delete.
cache=${ROCPRIM_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rocprim-ci}
mkdir -p "$cache"

# Cargo's option for a build that runs on a simulated GPU. Its data is short, and the suite then compiles in a third of
# the time.
# shellcheck disable=SC2034 # the scripts that include this one use it
unoptimised_suite=--config=profile.dev.package.rocprim-tests.opt-level=0

note() { echo "${0##*/}: $*" >&2; }

die() {
    note "$*"
    exit 2
}

# install_once DIR FUNCTION: unless DIR exists, has FUNCTION fill a folder, which then becomes DIR. An
# interrupted install leaves no DIR.
install_once() {
    (
        flock 9
        [ ! -d "$1" ] || exit 0
        rm -rf "$1.partial"
        "$2" "$1.partial"
        mv "$1.partial" "$1"
    ) 9>"$1.lock"
}

# step COMMAND...: runs it between a heading and its time.
step() {
    local start=$SECONDS
    echo "==== $*"
    "$@"
    echo "==== $* passed in $((SECONDS - start)) s"
}

# Reads cargo's JSON messages, and prints the path of each program.
executables() { sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'; }

# Reads cargo's JSON messages, and prints the folder that holds the shim's library.
shim_folder() { sed -n '/"reason":"build-script-executed"/s/.*"out_dir":"\([^"]*rocprim-sys-[^"]*\)".*/\1/p'; }

python_tools=(ruff==0.17.8 mypy==2.5.0 'numpy==2.*' 'msgpack==1.*' 'lark==1.*' 'zstandard==0.*')

# Puts the Python tools first on the path.
use_python_tools() {
    local folder
    folder=$cache/python-tools-$(cksum <<<"${python_tools[*]}" | cut -d' ' -f1)
    install_once "$folder" install_python_tools
    export PYTHONPATH=$folder PATH=$folder/bin:$PATH
}

install_python_tools() { pip_install "$1" "${python_tools[@]}"; }

# pip_install DIR ARGUMENT...
pip_install() {
    python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --target "$@" >&2
}

# Prints the folder of NVRTC's library, which it installs if that is missing.
nvrtc_folder() {
    install_once "$cache/nvrtc-13.0" install_nvrtc
    echo "$cache/nvrtc-13.0/nvidia/cu13/lib"
}

install_nvrtc() { pip_install "$1" --no-deps 'nvidia-cuda-nvrtc==13.0.*'; }
