# docker build -f deploy/Dockerfile .
#
# The image holds one static binary and no PostgreSQL, so it needs DATABASE_URL. Run backup and
# restore where pg_dump is installed.

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /hotelierkit ./cmd/hotelierkit

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /hotelierkit /usr/local/bin/hotelierkit
ENV HOTELIERKIT_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/hotelierkit"]
CMD ["serve"]
