# shellcheck shell=bash
# Container images with buildah, for a machine with no Docker engine and no registry.
# shellcheck disable=SC2154 # common.sh sets cache

buildah() { BUILDAH_ISOLATION=chroot command buildah --root "$cache/images" --storage-driver vfs "$@"; }

# The options with which a build trusts the certificates that this machine does.
# shellcheck disable=SC2034 # the scripts that include this one use it
trust=(--volume /etc/ssl/certs/ca-certificates.crt:/run/certificates.crt:ro --build-arg CARGO_HTTP_CAINFO=/run/certificates.crt)

# local_image NAME DESTINATION FOLDER...: an image of these folders, unless there is one of that name.
local_image() {
    local name=$1 destination=$2 container folder
    shift 2
    ! buildah inspect "$name" >/dev/null 2>&1 || return 0
    container=$(buildah from scratch)
    for folder in "$@"; do
        buildah add --quiet "$container" "$folder" "${destination//NAME/${folder##*/}}"
    done
    buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
    buildah commit --quiet --rm "$container" "$name" >/dev/null
}

# debian_image bookworm|experimental: makes localhost/debian:SUITE, which is like Debian's official image.
debian_image() {
    local suite=$1
    apt_install buildah debootstrap
    install_once "$cache/debian-$suite" bootstrap_debian
    local_image "localhost/debian:$suite" / "$cache/debian-$suite"
}

bootstrap_debian() {
    debootstrap --variant=minbase "${suite/experimental/sid}" "$1" "$(debian_mirror)" >/dev/null
    [ "$suite" != experimental ] || echo "deb $(debian_mirror) experimental main" >>"$1/etc/apt/sources.list"
    # The mirror may be a snapshot, whose signed lists are past their date.
    echo 'Acquire::Check-Valid-Until "false";' >"$1/etc/apt/apt.conf.d/snapshot"
}
