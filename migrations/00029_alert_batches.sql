-- +goose Up

-- The copies that wait for a job to claim them, each hotel's in its order. To a server
-- of an earlier release they are copies whose job is gone, and it gives them new ones.
CREATE INDEX alerts_queued ON alerts (hotel_id, id) WHERE job_id = -1;
