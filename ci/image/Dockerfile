# Rust, hipcc and rocPRIM. By default it runs the suite: on the card if ci/image/run or you pass one in, and otherwise
# on the model or the emulator. BASE may be one of AMD's images, such as rocm/dev-ubuntu-24.04:7.2. The model needs
# ROCm 7.2, which the default base does not have.
ARG BASE=debian:12
ARG RUST=rust:1-slim-bookworm
FROM ${RUST} AS rust

FROM ${BASE}
COPY ci/image/provision /setup/ci/image/
COPY ci/lib /setup/ci/lib/
RUN /setup/ci/image/provision && rm -rf /setup /var/lib/apt/lists/*
COPY --from=rust /usr/local/rustup/toolchains/*/ /opt/rust/
ENV PATH=/opt/rust/bin:/opt/rocm/bin:$PATH

WORKDIR /rocprim
COPY . .
ARG CARGO_HTTP_CAINFO=/etc/ssl/certs/ca-certificates.crt
RUN cargo fetch --locked
CMD ["ci/suite"]
