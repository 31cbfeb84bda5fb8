FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -o /notewire \
        -ldflags "-s -w -X $(go list -m)/internal/cli.Version=$VERSION" . \
    && mkdir -p /writable/data /writable/tmp

FROM scratch
COPY --from=build /notewire /usr/local/bin/notewire
# For calls to webhooks, other hubs and PostgreSQL over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# /data, and a /tmp for SQLite's large sorts.
COPY --from=build --chown=65532:65532 /writable /
USER 65532:65532
# What sync and wait remember belongs on the volume too.
ENV NOTEWIRE_DATA=/data/hub XDG_STATE_HOME=/data/state NOTEWIRE_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["notewire"]
CMD ["serve"]
