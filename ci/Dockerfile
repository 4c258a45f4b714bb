# Rust, hipcc and rocPRIM. By default it runs the suite: on the card if /dev/kfd and /dev/dri are passed in, and
# otherwise on the emulator. BASE may be one of AMD's images, such as rocm/dev-ubuntu-24.04:7.2.
ARG BASE=debian:12
ARG RUST=rust:1-slim-bookworm
FROM ${RUST} AS rust

FROM ${BASE}
RUN apt-get update \
    && if [ -d /opt/rocm ]; then rocm="hip-dev rocprim-dev"; else rocm="hipcc libamdhip64-dev librocprim-dev"; fi \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates clang-15 g++ python3 $rocm \
    && rm -rf /var/lib/apt/lists/*
COPY --from=rust /usr/local/rustup/toolchains/*/ /opt/rust/
ENV PATH=/opt/rust/bin:/opt/rocm/bin:$PATH

WORKDIR /rocprim
COPY . .
ARG CARGO_HTTP_CAINFO=/etc/ssl/certs/ca-certificates.crt
RUN cargo fetch --locked
CMD ["ci/suite"]
