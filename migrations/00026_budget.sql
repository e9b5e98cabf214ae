-- +goose Up

-- What each hotel has been sent lately, as dispatch counts it. It has no other index, so that a batch rewrites a row in place.
CREATE TABLE budget_uses (
    hotel_id  uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    enquiries double precision NOT NULL,
    bytes     double precision NOT NULL,
    at        timestamptz NOT NULL,
    -- When an enquiry last came that was past the budget.
    passed_at timestamptz
) WITH (fillfactor = 70);
SELECT belongs_to_hotel('budget_uses');

-- A copy in a digest shares one email with the others that name its job.
ALTER TABLE alerts ADD COLUMN digest boolean NOT NULL DEFAULT false;
CREATE INDEX alerts_of_digest ON alerts (hotel_id, job_id) WHERE digest;

-- When the hotel's latest digests are or were due.
ALTER TABLE alert_settings ADD COLUMN digest_due_at timestamptz;
