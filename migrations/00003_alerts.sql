-- +goose Up

-- One recipient's copy of an alert. A test belongs to no enquiry.
CREATE TABLE alerts (
    hotel_id       uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    id             uuid NOT NULL,
    enquiry_id     uuid,
    recipient      text NOT NULL,
    resent         boolean NOT NULL DEFAULT false,
    state          text NOT NULL DEFAULT 'waiting'
                   CHECK (state IN ('waiting', 'retrying', 'accepted', 'bounced', 'failed', 'withdrawn')),
    -- The copy failed or bounced, and no resend has made that good.
    unresolved     boolean NOT NULL DEFAULT false,
    -- The last attempt failed because of the relay, and not because of the address.
    relay_fault    boolean NOT NULL DEFAULT false,
    answer         text NOT NULL DEFAULT '',
    job_id         bigint NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    first_tried_at timestamptz,
    changed_at     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hotel_id, id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX alerts_of_enquiry ON alerts (hotel_id, enquiry_id);
CREATE INDEX alerts_unsent ON alerts (hotel_id) WHERE state IN ('waiting', 'retrying');
CREATE INDEX alerts_unresolved ON alerts (hotel_id) WHERE unresolved;
CREATE INDEX alerts_accepted ON alerts (changed_at) WHERE state = 'accepted';
SELECT belongs_to_hotel('alerts');

CREATE TABLE alert_attempts (
    hotel_id uuid NOT NULL,
    alert_id uuid NOT NULL,
    at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    state    text NOT NULL,
    answer   text NOT NULL,
    FOREIGN KEY (hotel_id, alert_id) REFERENCES alerts ON DELETE CASCADE
);
CREATE INDEX ON alert_attempts (hotel_id, alert_id, at);
SELECT belongs_to_hotel('alert_attempts');

-- The one definition of a missed alert. An enquiry that is owed an alert either
-- awaits dispatch or has a copy that is unsent or unresolved, so this starts from
-- three small partial indexes and never reads the enquiries that went well.
CREATE VIEW missed_enquiries WITH (security_invoker = true) AS
SELECT suspect.hotel_id, suspect.enquiry_id, e.owed_since, e.dispatched
FROM (
    SELECT hotel_id, enquiry_id, bool_or(refused) AS refused
    FROM (
        SELECT hotel_id, enquiry_id, true AS refused FROM alerts WHERE unresolved
        UNION ALL
        SELECT hotel_id, enquiry_id, false FROM alerts WHERE state IN ('waiting', 'retrying')
        UNION ALL
        SELECT hotel_id, id, false FROM enquiries WHERE dispatched_at IS NULL
    ) AS signs
    GROUP BY hotel_id, enquiry_id
) AS suspect
CROSS JOIN LATERAL (
    SELECT coalesce(released_at, received_at) AS owed_since, hotel_alerted_at,
           dispatched_at IS NOT NULL AS dispatched, source = 'form' AND NOT spam AND status <> 'erased' AS owed
    FROM enquiries
    WHERE hotel_id = suspect.hotel_id AND id = suspect.enquiry_id
    LIMIT 1 -- keeps this a look-up by key, whatever the planner guesses
) AS e
WHERE e.owed AND (suspect.refused OR e.hotel_alerted_at IS NULL AND e.owed_since < now() - interval '5 minutes');

-- The missed alerts that have been announced, so that each is announced once.
CREATE TABLE noticed_misses (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    -- The owners have been emailed since.
    told       boolean NOT NULL DEFAULT false,
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
SELECT belongs_to_hotel('noticed_misses');

-- A hotel without a row has the defaults.
CREATE TABLE alert_settings (
    hotel_id           uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    reply_to_guest     boolean NOT NULL DEFAULT true,
    acknowledge        boolean NOT NULL DEFAULT false,
    remind_after_hours integer NOT NULL DEFAULT 24,
    reminded_at        timestamptz,
    owners_told_at     timestamptz
);
SELECT belongs_to_hotel('alert_settings');

-- The acknowledgements that count against the caps.
CREATE TABLE acknowledgements (
    hotel_id     uuid NOT NULL,
    enquiry_id   uuid NOT NULL,
    address_hash bytea NOT NULL,
    at           timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX ON acknowledgements (hotel_id, at);
CREATE INDEX ON acknowledgements (address_hash, at);
SELECT belongs_to_hotel('acknowledgements');

CREATE TABLE block_lists (
    hotel_id uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    entries  jsonb NOT NULL
);
SELECT belongs_to_hotel('block_lists');

-- The hotels where a test alert was accepted and did not bounce.
CREATE VIEW tested_hotels WITH (security_invoker = true) AS
SELECT hotel_id, max(changed_at) AS accepted_at FROM alerts
WHERE enquiry_id IS NULL AND state = 'accepted' GROUP BY hotel_id;
CREATE INDEX alerts_tests_accepted ON alerts (hotel_id) WHERE enquiry_id IS NULL AND state = 'accepted';
