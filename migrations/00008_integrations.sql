-- +goose Up

CREATE TABLE api_keys (
    hotel_id     uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    id           uuid NOT NULL,
    name         text NOT NULL,
    hash         bytea NOT NULL UNIQUE,
    ending       text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz,
    PRIMARY KEY (hotel_id, id)
);
SELECT belongs_to_hotel('api_keys');

-- The latest stamp in each hotel's feed. Its row lock makes stamps commit in order.
CREATE TABLE feed_clocks (
    hotel_id uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    latest   timestamptz NOT NULL
) WITH (fillfactor = 50);
SELECT belongs_to_hotel('feed_clocks');

CREATE TABLE feed_entries (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    changed_at timestamptz NOT NULL,
    PRIMARY KEY (hotel_id, enquiry_id),
    UNIQUE (hotel_id, changed_at),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
SELECT belongs_to_hotel('feed_entries');

CREATE TABLE webhook_endpoints (
    hotel_id      uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    id            uuid NOT NULL,
    url           text NOT NULL,
    format        text NOT NULL CHECK (format IN ('standard', 'slack')),
    events        jsonb NOT NULL,
    secret        text NOT NULL,
    old_secret    text NOT NULL DEFAULT '',
    rotated_at    timestamptz,
    state         text NOT NULL CHECK (state IN ('on', 'off', 'gone')),
    failing_since timestamptz,
    created_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hotel_id, id)
);
SELECT belongs_to_hotel('webhook_endpoints');

-- Ids and codes only: neither what was sent nor what the receiver wrote back.
CREATE TABLE webhook_deliveries (
    hotel_id     uuid NOT NULL,
    id           uuid NOT NULL,
    endpoint_id  uuid NOT NULL,
    enquiry_id   uuid,
    event        text NOT NULL,
    state        text NOT NULL CHECK (state IN ('waiting', 'delivered', 'failed', 'withheld')),
    job_id       bigint NOT NULL,
    attempts     integer NOT NULL,
    attempted_at timestamptz,
    http_status  integer NOT NULL,
    problem      text NOT NULL,
    created_at   timestamptz NOT NULL,
    PRIMARY KEY (hotel_id, id),
    FOREIGN KEY (hotel_id, endpoint_id) REFERENCES webhook_endpoints ON DELETE CASCADE,
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX ON webhook_deliveries (hotel_id, endpoint_id, id);
CREATE INDEX ON webhook_deliveries (hotel_id, enquiry_id);
CREATE INDEX ON webhook_deliveries (created_at);
CREATE INDEX webhook_deliveries_waiting ON webhook_deliveries (hotel_id, endpoint_id) WHERE state = 'waiting';
SELECT belongs_to_hotel('webhook_deliveries');

-- Only for a hotel whose PMS knows it by something other than its slug.
CREATE TABLE pms_hotel_codes (
    hotel_id uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    code     text NOT NULL
);
SELECT belongs_to_hotel('pms_hotel_codes');

-- The enquiries that a hotel's PMS has acknowledged or refused.
CREATE TABLE pms_receipts (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    refused    boolean NOT NULL,
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
SELECT belongs_to_hotel('pms_receipts');
