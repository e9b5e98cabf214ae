-- +goose Up

-- The copies that wait for a job to claim them, each hotel's in its order. To a server
-- of an earlier release they are copies whose job is gone, and it gives them new ones.
CREATE INDEX alerts_queued ON alerts (hotel_id, id) WHERE job_id = -1;

-- Each merge of the pending list rewrites the entries of all the common words, so it should be seldom.
ALTER INDEX enquiry_search_terms SET (gin_pending_list_limit = 4096);

-- Room on its page lets an enquiry be stamped as alerted without new entries in its indexes.
ALTER TABLE enquiries SET (fillfactor = 85);
