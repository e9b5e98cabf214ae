# The service on http://localhost:8080, and the mail that it sends on http://localhost:8025.
# For trying it out: nothing listens beyond loopback, and no mail leaves.
name: hotelierkit

services:
  app:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    environment:
      DATABASE_URL: postgres://hotelierkit:${POSTGRES_PASSWORD:-hotelierkit}@postgres/hotelierkit?sslmode=disable
      HOTELIERKIT_BASE_URL: http://localhost:8080
      HOTELIERKIT_SMTP_URL: smtp://mailpit:1025?tls=none
      HOTELIERKIT_MAIL_FROM: alerts@hotelierkit.example
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
      mailpit:
        condition: service_started
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: hotelierkit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-hotelierkit}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hotelierkit]
      interval: 2s
      retries: 30
    restart: unless-stopped

  mailpit:
    image: axllent/mailpit
    ports:
      - 127.0.0.1:8025:8025
    restart: unless-stopped

volumes:
  postgres:
