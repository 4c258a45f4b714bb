# shellcheck shell=bash
# What the scripts in ci/ share.

# Toolchains and compiled objects. It is safe to delete.
cache=${ROCPRIM_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rocprim-ci}
mkdir -p "$cache"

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
