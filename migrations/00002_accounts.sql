-- +goose Up

-- A person can belong to many hotels, so these tables belong to none. They have no
-- row-level security, which keeps the tenant role out of them altogether.
CREATE TABLE users (
    id             uuid PRIMARY KEY,
    email          text NOT NULL UNIQUE CHECK (email = lower(email)),
    name           text NOT NULL,
    language       text NOT NULL DEFAULT '',
    staff          boolean NOT NULL DEFAULT false,
    password_hash  text NOT NULL,
    totp_secret    text NOT NULL DEFAULT '',
    totp_enabled   boolean NOT NULL DEFAULT false,
    totp_last_step bigint NOT NULL DEFAULT 0,
    signed_in_at   timestamptz,
    created_at     timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    id           uuid PRIMARY KEY,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    token_hash   bytea NOT NULL UNIQUE,
    pending      boolean NOT NULL,
    device       text NOT NULL,
    address      text NOT NULL,
    created_at   timestamptz NOT NULL,
    last_seen_at timestamptz NOT NULL,
    expires_at   timestamptz NOT NULL
);
CREATE INDEX ON sessions (user_id);

CREATE TABLE recovery_codes (
    user_id   uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    code_hash bytea NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);

-- The token is made by the job that mails it, and so is never stored.
CREATE TABLE password_resets (
    id         uuid PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    token_hash bytea UNIQUE,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON password_resets (user_id);

-- Counts of tries at passwords, codes and links, under a hash of who tried what.
CREATE TABLE attempts (
    key        bytea PRIMARY KEY,
    tries      integer NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE memberships (
    hotel_id   uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role       text NOT NULL CHECK (role IN ('owner', 'desk')),
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (hotel_id, user_id)
);
CREATE INDEX ON memberships (user_id);
SELECT belongs_to_hotel('memberships');

-- An invitation with no hotel is to the staff. One with no issued_at only records
-- who is meant to own the hotel, and has no link yet. Accepting deletes the row.
CREATE TABLE invitations (
    id           uuid PRIMARY KEY,
    hotel_id     uuid REFERENCES hotels ON DELETE CASCADE,
    email        text NOT NULL,
    name         text NOT NULL DEFAULT '',
    role         text NOT NULL CHECK (role IN ('owner', 'desk')),
    inviter_id   uuid,
    inviter_name text NOT NULL DEFAULT '',
    -- The link that the inviter may copy, and the one in the email.
    copied_hash  bytea UNIQUE,
    mailed_hash  bytea UNIQUE,
    mail         text NOT NULL DEFAULT 'waiting' CHECK (mail IN ('waiting', 'accepted', 'failed')),
    issued_at    timestamptz,
    UNIQUE NULLS NOT DISTINCT (hotel_id, email)
);
SELECT belongs_to_hotel('invitations');

-- All that work inside a hotel can learn of users: its own people, without their
-- secrets. The body is bound when it is created, so no search path can redirect it.
-- +goose StatementBegin
CREATE FUNCTION hotel_team()
RETURNS TABLE (user_id uuid, name text, email text, language text, role text, totp_enabled boolean, signed_in_at timestamptz)
LANGUAGE sql STABLE SECURITY DEFINER ROWS 10
BEGIN ATOMIC
    SELECT u.id, u.name, u.email, u.language, m.role, u.totp_enabled, u.signed_in_at
    FROM memberships m JOIN users u ON u.id = m.user_id
    WHERE m.hotel_id = current_hotel();
END;
-- +goose StatementEnd
