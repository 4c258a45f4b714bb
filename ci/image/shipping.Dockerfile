# Builds a program with no GPU, and ships it with only HIP's runtime. The program here is the example `doctor`: to ship
# your own, change the line that builds it. Debian has ROCm 7.2 in `experimental`.
ARG BASE=debian:experimental

FROM ${BASE} AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates cargo g++ \
    && apt-get install -y --no-install-recommends -t experimental hipcc libamdhip64-dev librocprim-dev
WORKDIR /source
COPY . .
# Instinct MI200, MI300 and MI350; Radeon RX 6800 and 6900, RX 7900, and RX 9070.
ARG GPU_TARGETS="gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201"
ARG CARGO_HTTP_CAINFO=/etc/ssl/certs/ca-certificates.crt
RUN cargo build --locked --release -p rocprim --features rocm --example doctor \
    && strip -o /program target/release/examples/doctor

FROM ${BASE}
# Only closures need libhiprtc7, and only if they are not shipped compiled.
RUN apt-get update \
    && apt-get install -y --no-install-recommends -t experimental libamdhip64-7 libhiprtc7 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /program /usr/local/bin/program
ENTRYPOINT ["program"]
