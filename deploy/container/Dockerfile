# From the repository's root: docker build --file deploy/container/Dockerfile --tag preheat .
FROM rust:1.95-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source/runtime/cli --root /installed

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists \
    && install --directory --owner 10001 --group 10001 /data
COPY --from=build /installed/bin/preheat /usr/local/bin/preheat
USER 10001:10001
ENV PREHEAT_SERVE_DATA=/data
ENV PREHEAT_SERVE_LISTEN=0.0.0.0:7878
ENV PREHEAT_SERVE_MONITORING_LISTEN=0.0.0.0:7879
EXPOSE 7878 7879
ENTRYPOINT ["preheat"]
# It refuses to start until it is given tokens, or client certificates.
CMD ["serve"]
