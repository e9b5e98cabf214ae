-- +goose Up

-- A hotel with no row keeps its enquiries until someone erases them.
CREATE TABLE retention_periods (
    hotel_id uuid PRIMARY KEY REFERENCES hotels ON DELETE CASCADE,
    months   integer NOT NULL CHECK (months > 0)
);
SELECT belongs_to_hotel('retention_periods');
