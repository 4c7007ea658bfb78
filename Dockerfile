# Any image with Rust 1.95 or later, a C compiler and a static glibc will do.
ARG BUILD_IMAGE=rust:1.95

# Builds the dependencies around empty crates, so that only a change to a
# Cargo.toml or to Cargo.lock builds them again.
FROM ${BUILD_IMAGE} AS dependencies
WORKDIR /build
# Needs an explicit --target, or it would apply to procedural macros too.
ENV RUSTFLAGS="-C target-feature=+crt-static"
COPY Cargo.toml Cargo.lock ./
COPY crates/aim/Cargo.toml crates/aim/
COPY crates/c/Cargo.toml crates/c/
COPY crates/engine/Cargo.toml crates/engine/
COPY crates/fit/Cargo.toml crates/fit/
COPY proto/Cargo.toml proto/
COPY tests/engine/Cargo.toml tests/engine/
COPY tests/support/Cargo.toml tests/support/
# Cargo refuses a manifest that declares a target whose file is missing, so the
# benches and tests are taken out of it.
RUN awk '/^\[/ { skip = /^\[\[(bench|test)\]\]/ } !skip' Cargo.toml > trimmed.toml \
    && mv trimmed.toml Cargo.toml \
    && for crate in . crates/*; do mkdir "$crate/src" && echo '//! Empty.' > "$crate/src/lib.rs"; done \
    && cp src/lib.rs proto \
    && for file in src/main.rs proto/build.rs crates/engine/build.rs; do echo 'fn main() {}' > "$file"; done \
    && cargo build --release --locked --package leadshot --target "$(rustc --print host-tuple)"

FROM dependencies AS build
COPY build.rs ./
COPY crates crates
COPY playground playground
COPY proto proto
COPY src src
# COPY keeps modification times, so Cargo would take the empty crates as newer.
RUN touch src/*.rs proto/*.rs crates/*/build.rs crates/*/src/lib.rs \
    && target="$(rustc --print host-tuple)" \
    && cargo build --release --locked --package leadshot --target "$target" \
    && cp "target/$target/release/leadshot" /leadshot

FROM scratch
COPY --from=build /leadshot /leadshot
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV LEADSHOT_LISTEN=0.0.0.0:50051 \
    LEADSHOT_ADMIN_LISTEN=0.0.0.0:9090
EXPOSE 50051 9090
# The command gives up after 5 seconds, in time to say why.
HEALTHCHECK --interval=10s --timeout=6s --start-period=5s CMD ["/leadshot", "health"]
ENTRYPOINT ["/leadshot"]
CMD ["serve"]
