# Any image with Rust 1.95 or later, a C compiler and a static glibc will do.
ARG BUILD_IMAGE=rust:1.95

# Builds the dependencies around an empty package, so that only a change to
# Cargo.toml or Cargo.lock builds them again.
FROM ${BUILD_IMAGE} AS dependencies
WORKDIR /build
# Needs an explicit --target, or it would apply to procedural macros too.
ENV RUSTFLAGS="-C target-feature=+crt-static"
COPY Cargo.toml Cargo.lock ./
COPY tests/support/Cargo.toml tests/support/
# Cargo refuses a manifest that declares a target whose file is missing, so the
# benches, examples and tests are taken out of it.
RUN awk '/^\[/ { skip = /^\[\[(bench|example|test)\]\]/ } !skip' Cargo.toml > trimmed.toml \
    && mv trimmed.toml Cargo.toml \
    && mkdir src \
    && echo '//! Empty.' > src/lib.rs \
    && printf '//! Empty.\nfn main() {}\n' > src/main.rs \
    && cp src/main.rs build.rs \
    && cargo build --release --locked --target "$(rustc --print host-tuple)"

FROM dependencies AS build
COPY build.rs ./
COPY proto proto
COPY src src
# COPY keeps modification times, so Cargo would take the empty package as newer.
RUN touch build.rs src/lib.rs src/main.rs \
    && target="$(rustc --print host-tuple)" \
    && cargo build --release --locked --target "$target" \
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
