# This image has never been built: the project's tests have no Docker engine. docs/install.md says how to run it.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -ldflags=-w -o /gateway ./cmd/gateway

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates libstdc++6 tzdata && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 pgweir && install -d -o pgweir -m 0700 /var/lib/pgweir
COPY --from=build /gateway /usr/local/bin/gateway
USER pgweir
VOLUME /var/lib/pgweir
# A published port reaches only a server that listens on the container's own interface.
ENV PGWEIR_DATA_DIR=/var/lib/pgweir PGWEIR_LISTEN=0.0.0.0:5433
EXPOSE 5433
ENTRYPOINT ["gateway"]
CMD ["serve"]
