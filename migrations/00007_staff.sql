-- +goose Up

-- The recipients that a spreadsheet gave a hotel. They tell its row from a
-- namesake's when the sheet is imported again, whatever the owner has changed.
CREATE TABLE imported_hotels (
    hotel_id     uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    alert_emails jsonb NOT NULL
);
SELECT belongs_to_hotel('imported_hotels');

-- Requests to the enquiry API that stored nothing. No column holds what a guest
-- typed. There is no hotel when the slug was unknown or the database was away.
CREATE TABLE refused_attempts (
    id        uuid PRIMARY KEY,
    hotel_id  uuid REFERENCES hotels ON DELETE CASCADE,
    at        timestamptz NOT NULL,
    code      text NOT NULL,
    fields    text NOT NULL,
    origin    text NOT NULL,
    reference text NOT NULL
);
CREATE INDEX ON refused_attempts (hotel_id, id);
SELECT belongs_to_hotel('refused_attempts');

CREATE INDEX invitations_intended ON invitations (hotel_id) WHERE issued_at IS NULL;
