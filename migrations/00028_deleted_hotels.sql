-- +goose Up

-- A hotel that is deleted keeps its row until its enquiries have been removed, a batch at a time.
ALTER TABLE hotels ADD COLUMN deleted_at timestamptz;
CREATE INDEX hotels_deleted ON hotels (deleted_at) WHERE deleted_at IS NOT NULL;
