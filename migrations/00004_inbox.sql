-- +goose Up

-- What the search box can find. Dispatch fills it, since a GIN index on the
-- enquiries themselves would halve the speed of intake.
CREATE TABLE enquiry_search (
    hotel_id   uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    terms      tsvector NOT NULL,
    PRIMARY KEY (hotel_id, enquiry_id),
    FOREIGN KEY (hotel_id, enquiry_id) REFERENCES enquiries ON DELETE CASCADE
);
CREATE INDEX enquiry_search_terms ON enquiry_search USING gin (terms) WITH (gin_pending_list_limit = 1024);
SELECT belongs_to_hotel('enquiry_search');

-- Under row-level security @@ may use no index, so this runs as the owner and
-- does the policy's work itself. OFFSET 0 keeps the planner on the GIN index.
-- +goose StatementBegin
CREATE FUNCTION matching_enquiries(query tsquery) RETURNS SETOF uuid
LANGUAGE sql STABLE SECURITY DEFINER ROWS 50 SET enable_seqscan = off
BEGIN ATOMIC
    SELECT enquiry_id
    FROM (SELECT hotel_id, enquiry_id FROM enquiry_search WHERE terms @@ query OFFSET 0) AS matches
    WHERE hotel_id = current_hotel();
END;
-- +goose StatementEnd

CREATE TABLE saved_replies (
    hotel_id uuid NOT NULL REFERENCES hotels ON DELETE CASCADE,
    id       uuid NOT NULL,
    language text NOT NULL,
    title    text NOT NULL,
    body     text NOT NULL,
    PRIMARY KEY (hotel_id, id)
);
SELECT belongs_to_hotel('saved_replies');
