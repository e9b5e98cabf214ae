-- +goose Up

-- The hotel of this transaction. On a reused connection an unset value reads as ''.
CREATE FUNCTION current_hotel() RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
RETURN nullif(current_setting('hotelierkit.hotel', true), '')::uuid;

-- Hides other hotels' rows from the tenant role, which start-up lets into exactly
-- the tables that have row-level security. It is not forced, since that would
-- break pg_dump, and the policy names no role, since that would break a restore.
-- +goose StatementBegin
CREATE FUNCTION belongs_to_hotel(owned regclass, owner_column name DEFAULT 'hotel_id')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', owned);
    EXECUTE format('CREATE POLICY own_hotel ON %s USING (%I = current_hotel())', owned, owner_column);
END $$;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% on % is not allowed', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END $$;
-- +goose StatementEnd

-- Facts about the whole installation, such as that it is a demo.
CREATE TABLE installation (
    name  text PRIMARY KEY,
    value text NOT NULL
);

CREATE TABLE hotels (
    id               uuid PRIMARY KEY,
    slug             text NOT NULL UNIQUE CHECK (slug ~ '^[a-z0-9][a-z0-9-]{0,62}$'),
    name             text NOT NULL,
    timezone         text NOT NULL DEFAULT 'UTC',
    language         text NOT NULL DEFAULT 'en',
    country          text NOT NULL DEFAULT '',
    website          text NOT NULL DEFAULT '',
    alert_emails     jsonb NOT NULL CHECK (jsonb_array_length(alert_emails) > 0),
    contact_email    text NOT NULL DEFAULT '',
    contact_phone    text NOT NULL DEFAULT '',
    contact_whatsapp text NOT NULL DEFAULT '',
    colour           text NOT NULL DEFAULT '',
    languages        jsonb,
    sites            jsonb,
    field_map        jsonb,
    form_version     integer NOT NULL DEFAULT 1,
    closed_at        timestamptz,
    closed_note      text NOT NULL DEFAULT '',
    reopens_at       timestamptz,
    suspended_at     timestamptz,
    form_seen_at     timestamptz,
    form_seen_on     text NOT NULL DEFAULT '',
    created_at       timestamptz NOT NULL DEFAULT now()
);
SELECT belongs_to_hotel('hotels', 'id');
CREATE TRIGGER slug_never_changes BEFORE UPDATE OF slug ON hotels
    FOR EACH ROW WHEN (OLD.slug <> NEW.slug) EXECUTE FUNCTION refuse_change();

-- Slugs of deleted hotels. Old snippets and outboxes still name them.
CREATE TABLE retired_slugs (slug text PRIMARY KEY);

CREATE TABLE form_versions (
    hotel_id   uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    version    integer NOT NULL,
    definition jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hotel_id, version)
);
SELECT belongs_to_hotel('form_versions');
CREATE TRIGGER versions_never_change BEFORE UPDATE ON form_versions EXECUTE FUNCTION refuse_change();

-- The times that a form was closed before. The present closure is on the hotel.
CREATE TABLE past_closures (
    hotel_id    uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    closed_at   timestamptz NOT NULL,
    reopened_at timestamptz NOT NULL
);
CREATE INDEX ON past_closures (hotel_id, reopened_at);
SELECT belongs_to_hotel('past_closures');

-- Intake pays for every index here, so what can wait has a table that dispatch fills.
--
-- Erasure deletes the row, which cascades to all that refers to it, and inserts a
-- tombstone for replays: the hotel, id and key, with the status 'erased'.
CREATE TABLE enquiries (
    hotel_id         uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    id               uuid NOT NULL,
    submission_key   uuid,
    fingerprint      bytea,
    source           text NOT NULL DEFAULT 'form'
                     CHECK (source IN ('form', 'paper', 'phone', 'whatsapp', 'email', 'walk_in')),

    name             text NOT NULL DEFAULT '',
    email            text NOT NULL DEFAULT '',
    phone            text NOT NULL DEFAULT '',
    message          text NOT NULL DEFAULT '',
    arrival          date,
    departure        date,
    adults           integer,
    children_ages    jsonb,
    rooms            integer,
    language         text NOT NULL DEFAULT '',
    answers          jsonb,

    form_version     integer NOT NULL DEFAULT 0,
    origin           text NOT NULL DEFAULT '',
    page             text NOT NULL DEFAULT '',
    attempt          integer NOT NULL DEFAULT 1,
    honeypot         boolean NOT NULL DEFAULT false,
    after_closing    boolean NOT NULL DEFAULT false,
    files_left_out   jsonb,
    entered_by       text NOT NULL DEFAULT '',
    written_at       timestamptz NOT NULL DEFAULT now(),
    received_at      timestamptz NOT NULL DEFAULT now(),

    status           text NOT NULL DEFAULT 'new'
                     CHECK (status IN ('new', 'replied', 'booked', 'closed', 'erased')),
    assignee_id      uuid,
    revision         integer NOT NULL DEFAULT 0,
    replied_at       timestamptz,
    spam             boolean NOT NULL DEFAULT false,
    spam_reasons     jsonb,
    released_at      timestamptz,
    dispatched_at    timestamptz,
    hotel_alerted_at timestamptz,

    PRIMARY KEY (hotel_id, id),
    UNIQUE (hotel_id, submission_key)
);
CREATE INDEX enquiries_to_dispatch ON enquiries (hotel_id, id) WHERE dispatched_at IS NULL;
CREATE INDEX enquiries_by_tab ON enquiries (hotel_id, spam, status, id);
CREATE INDEX enquiries_booked ON enquiries (hotel_id, departure) WHERE status = 'booked';
CREATE INDEX enquiries_assigned ON enquiries (hotel_id, assignee_id, id) WHERE assignee_id IS NOT NULL;
SELECT belongs_to_hotel('enquiries');
-- Work inside one hotel never meets a tombstone. Queries across hotels must leave them out.
CREATE POLICY not_erased ON enquiries AS RESTRICTIVE FOR SELECT USING (status <> 'erased');

CREATE TABLE enquiry_events (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    id         uuid NOT NULL,
    at         timestamptz NOT NULL DEFAULT now(),
    kind       text NOT NULL,
    actor_kind text NOT NULL,
    actor_id   uuid,
    actor_name text NOT NULL DEFAULT '',
    details    jsonb,
    note       text NOT NULL DEFAULT '',
    PRIMARY KEY (hotel_id, enquiry_id, id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
SELECT belongs_to_hotel('enquiry_events');
-- History goes with its enquiry (a cascade is not subject to policies) and in no other way.
CREATE POLICY kept ON enquiry_events AS RESTRICTIVE FOR DELETE USING (false);
CREATE TRIGGER history_never_changes BEFORE UPDATE ON enquiry_events EXECUTE FUNCTION refuse_change();

-- There is no foreign key, so that the record of a hotel's deletion outlives it.
CREATE TABLE audit_log (
    id         uuid PRIMARY KEY,
    hotel_id   uuid,
    at         timestamptz NOT NULL DEFAULT now(),
    actor_kind text NOT NULL,
    actor_id   uuid,
    actor_name text NOT NULL DEFAULT '',
    action     text NOT NULL,
    details    jsonb
);
CREATE INDEX ON audit_log (hotel_id, id);
SELECT belongs_to_hotel('audit_log');
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_log EXECUTE FUNCTION refuse_change();
