FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -o /notewire \
        -ldflags "-s -w -X $(go list -m)/internal/cli.Version=$VERSION" . \
    && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /notewire /usr/local/bin/notewire
COPY --from=build --chown=nonroot:nonroot /data /data
# What sync and wait remember belongs on the volume too.
ENV NOTEWIRE_DATA=/data/hub XDG_STATE_HOME=/data/state NOTEWIRE_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["notewire"]
CMD ["serve"]
