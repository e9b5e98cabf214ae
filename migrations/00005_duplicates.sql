-- +goose Up

-- What an enquiry is recognised by. Each key is a hash that includes the hotel, so the
-- indexes stay small and hold nobody's address. A name counts only together with a stay.
CREATE TABLE guest_keys (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    email      bigint,
    phone      bigint,
    name       bigint,
    arrival    date,
    departure  date,
    written_at timestamptz NOT NULL,
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX guest_keys_by_email ON guest_keys (email, written_at) WHERE email IS NOT NULL;
CREATE INDEX guest_keys_by_phone ON guest_keys (phone, written_at) WHERE phone IS NOT NULL;
CREATE INDEX guest_keys_by_name ON guest_keys (name, departure) WHERE name IS NOT NULL;
SELECT belongs_to_hotel('guest_keys');

-- Two enquiries that may be for one stay, and what a person said of them.
CREATE TABLE duplicate_pairs (
    hotel_id   uuid NOT NULL,
    earlier_id uuid NOT NULL,
    later_id   uuid NOT NULL,
    answer     text NOT NULL DEFAULT 'open' CHECK (answer IN ('open', 'same', 'different')),
    PRIMARY KEY (hotel_id, earlier_id, later_id),
    CHECK (earlier_id < later_id),
    FOREIGN KEY (hotel_id, earlier_id) REFERENCES enquiries ON DELETE CASCADE,
    FOREIGN KEY (hotel_id, later_id) REFERENCES enquiries ON DELETE CASCADE
);
-- Were this to start with the hotel, a plan made while the table is empty could take it for the primary key.
CREATE INDEX ON duplicate_pairs (later_id);
SELECT belongs_to_hotel('duplicate_pairs');

-- Enquiries that are linked share a group. No row points at another enquiry, so
-- there can be no cycle, and erasing any member leaves the rest a sound group.
CREATE TABLE duplicate_groups (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    group_id   uuid NOT NULL,
    place      integer NOT NULL,
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX ON duplicate_groups (group_id);
SELECT belongs_to_hotel('duplicate_groups');

-- The enquiries that do not count, because their group's primary does. A member that
-- is booked counts before the others, and one that is spam after them.
CREATE VIEW linked_duplicates WITH (security_invoker) AS
SELECT g.hotel_id, g.enquiry_id, main.id AS primary_id
FROM duplicate_groups g, LATERAL (
    SELECT e.id
    FROM duplicate_groups m JOIN enquiries e ON (e.hotel_id, e.id) = (m.hotel_id, m.enquiry_id)
    WHERE (m.hotel_id, m.group_id) = (g.hotel_id, g.group_id)
    ORDER BY e.spam, e.status <> 'booked', m.place
    LIMIT 1
) main
WHERE main.id <> g.enquiry_id;

-- Each pair, as seen from either of its enquiries.
CREATE VIEW duplicate_sides WITH (security_invoker) AS
SELECT hotel_id, earlier_id AS enquiry_id, later_id AS other_id, answer FROM duplicate_pairs
UNION ALL
SELECT hotel_id, later_id, earlier_id, answer FROM duplicate_pairs;

-- The enquiries with an open question, each once. Nobody is asked about spam.
CREATE VIEW suggested_duplicates WITH (security_invoker) AS
SELECT e.hotel_id, e.id AS enquiry_id
FROM enquiries e
WHERE NOT e.spam AND EXISTS (
    SELECT FROM duplicate_sides s JOIN enquiries other ON (other.hotel_id, other.id) = (s.hotel_id, s.other_id)
    WHERE (s.hotel_id, s.enquiry_id) = (e.hotel_id, e.id) AND s.answer = 'open' AND NOT other.spam
);
