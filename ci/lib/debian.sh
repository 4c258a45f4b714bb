# shellcheck shell=bash
# Debian packages: from this machine's release, or unpacked from another release into a folder.

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
    local missing=() package as_root=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    note "installing ${missing[*]}"
    # An unreachable third-party source must not stop an install from Debian's own.
    "${as_root[@]}" apt-get -qq update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# The mirror that this machine's apt uses.
debian_mirror() {
    local uris
    # shellcheck disable=SC2016 # apt expands this
    local query=(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian')
    uris=$("${query[@]}")
    if [ -z "$uris" ]; then
        apt-get -qq update >&2 || true
        uris=$("${query[@]}")
    fi
    [ -n "$uris" ] || die "apt knows no Debian mirror: these toolchains need a Debian machine"
    echo "${uris%%$'\n'*}"
}

# unpack_debian DIR SUITES deps|no-deps PACKAGE...: unpacks packages of other suites into DIR,
# leaving this machine's apt state alone. ROCm comes from `experimental` if SUITES lists it.
unpack_debian() {
    local dir=$1 suites=$2 mode=$3 work mirror suite archive
    shift 3
    note "unpacking $* from Debian $suites"
    mirror=$(debian_mirror)
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$dir"
    touch "$work/status"
    for suite in $suites; do
        echo "deb [check-valid-until=no signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$work/sources.list"
    printf '%s\n' 'Package: src:rocm-llvm src:rocm-hipamd src:rocr-runtime src:rocprim' \
        'Pin: release a=experimental' 'Pin-Priority: 990' >"$work/preferences"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::Etc::Preferences=$work/preferences" -o "Dir::State::Lists=$work/lists"
        -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache" -o APT::Sandbox::User=root
        -o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false -o Acquire::Languages=none)
    "${apt[@]}" update >&2
    if [ "$mode" = deps ]; then
        "${apt[@]}" install -dy --no-install-recommends "$@" >&2
    else
        (cd "$work/cache/archives" && "${apt[@]}" download "$@" >&2)
    fi
    for archive in "$work"/cache/archives/*.deb; do
        dpkg -x "$archive" "$dir"
    done
    rm -rf "$work"
}
