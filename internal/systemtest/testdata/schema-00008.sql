SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.belongs_to_hotel(owned regclass, owner_column name DEFAULT 'hotel_id'::name) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', owned);
    EXECUTE format('CREATE POLICY own_hotel ON %s USING (%I = current_hotel())', owned, owner_column);
END $$;
CREATE FUNCTION public.current_hotel() RETURNS uuid
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (NULLIF(current_setting('hotelierkit.hotel'::text, true), ''::text))::uuid;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.memberships (
    hotel_id uuid NOT NULL,
    user_id uuid NOT NULL,
    role text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT memberships_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'desk'::text])))
);
CREATE TABLE public.users (
    id uuid NOT NULL,
    email text NOT NULL,
    name text NOT NULL,
    language text DEFAULT ''::text NOT NULL,
    staff boolean DEFAULT false NOT NULL,
    password_hash text NOT NULL,
    totp_secret text DEFAULT ''::text NOT NULL,
    totp_enabled boolean DEFAULT false NOT NULL,
    totp_last_step bigint DEFAULT 0 NOT NULL,
    signed_in_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT users_email_check CHECK ((email = lower(email)))
);
CREATE FUNCTION public.hotel_team() RETURNS TABLE(user_id uuid, name text, email text, language text, role text, totp_enabled boolean, signed_in_at timestamp with time zone)
    LANGUAGE sql STABLE SECURITY DEFINER ROWS 10
    BEGIN ATOMIC
 SELECT u.id,
     u.name,
     u.email,
     u.language,
     m.role,
     u.totp_enabled,
     u.signed_in_at
    FROM (public.memberships m
      JOIN public.users u ON ((u.id = m.user_id)))
   WHERE (m.hotel_id = public.current_hotel());
END;
CREATE TABLE public.enquiry_search (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    terms tsvector NOT NULL
);
CREATE FUNCTION public.matching_enquiries(query tsquery) RETURNS SETOF uuid
    LANGUAGE sql STABLE SECURITY DEFINER ROWS 50
    SET enable_seqscan TO 'off'
    BEGIN ATOMIC
 SELECT matches.enquiry_id
    FROM ( SELECT enquiry_search.hotel_id,
             enquiry_search.enquiry_id
            FROM public.enquiry_search
           WHERE (enquiry_search.terms @@ matching_enquiries.query)
          OFFSET 0) matches
   WHERE (matches.hotel_id = public.current_hotel());
END;
CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% on % is not allowed', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END $$;
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE TABLE public.acknowledgements (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    address_hash bytea NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.alert_attempts (
    hotel_id uuid NOT NULL,
    alert_id uuid NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    state text NOT NULL,
    answer text NOT NULL
);
CREATE TABLE public.alert_settings (
    hotel_id uuid NOT NULL,
    reply_to_guest boolean DEFAULT true NOT NULL,
    acknowledge boolean DEFAULT false NOT NULL,
    remind_after_hours integer DEFAULT 24 NOT NULL,
    reminded_at timestamp with time zone,
    owners_told_at timestamp with time zone
);
CREATE TABLE public.alerts (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    enquiry_id uuid,
    recipient text NOT NULL,
    resent boolean DEFAULT false NOT NULL,
    state text DEFAULT 'waiting'::text NOT NULL,
    unresolved boolean DEFAULT false NOT NULL,
    relay_fault boolean DEFAULT false NOT NULL,
    answer text DEFAULT ''::text NOT NULL,
    job_id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    first_tried_at timestamp with time zone,
    changed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT alerts_state_check CHECK ((state = ANY (ARRAY['waiting'::text, 'retrying'::text, 'accepted'::text, 'bounced'::text, 'failed'::text, 'withdrawn'::text])))
);
CREATE TABLE public.api_keys (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    name text NOT NULL,
    hash bytea NOT NULL,
    ending text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    last_used_at timestamp with time zone
);
CREATE TABLE public.attempts (
    key bytea NOT NULL,
    tries integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.audit_log (
    id uuid NOT NULL,
    hotel_id uuid,
    at timestamp with time zone DEFAULT now() NOT NULL,
    actor_kind text NOT NULL,
    actor_id uuid,
    actor_name text DEFAULT ''::text NOT NULL,
    action text NOT NULL,
    details jsonb
);
CREATE TABLE public.block_lists (
    hotel_id uuid NOT NULL,
    entries jsonb NOT NULL
);
CREATE TABLE public.duplicate_groups (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    group_id uuid NOT NULL,
    place integer NOT NULL
);
CREATE TABLE public.duplicate_pairs (
    hotel_id uuid NOT NULL,
    earlier_id uuid NOT NULL,
    later_id uuid NOT NULL,
    answer text DEFAULT 'open'::text NOT NULL,
    CONSTRAINT duplicate_pairs_answer_check CHECK ((answer = ANY (ARRAY['open'::text, 'same'::text, 'different'::text]))),
    CONSTRAINT duplicate_pairs_check CHECK ((earlier_id < later_id))
);
CREATE VIEW public.duplicate_sides WITH (security_invoker='true') AS
 SELECT duplicate_pairs.hotel_id,
    duplicate_pairs.earlier_id AS enquiry_id,
    duplicate_pairs.later_id AS other_id,
    duplicate_pairs.answer
   FROM public.duplicate_pairs
UNION ALL
 SELECT duplicate_pairs.hotel_id,
    duplicate_pairs.later_id AS enquiry_id,
    duplicate_pairs.earlier_id AS other_id,
    duplicate_pairs.answer
   FROM public.duplicate_pairs;
CREATE TABLE public.enquiries (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    submission_key uuid,
    fingerprint bytea,
    source text DEFAULT 'form'::text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    phone text DEFAULT ''::text NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    arrival date,
    departure date,
    adults integer,
    children_ages jsonb,
    rooms integer,
    language text DEFAULT ''::text NOT NULL,
    answers jsonb,
    form_version integer DEFAULT 0 NOT NULL,
    origin text DEFAULT ''::text NOT NULL,
    page text DEFAULT ''::text NOT NULL,
    attempt integer DEFAULT 1 NOT NULL,
    honeypot boolean DEFAULT false NOT NULL,
    after_closing boolean DEFAULT false NOT NULL,
    files_left_out jsonb,
    entered_by text DEFAULT ''::text NOT NULL,
    written_at timestamp with time zone DEFAULT now() NOT NULL,
    received_at timestamp with time zone DEFAULT now() NOT NULL,
    status text DEFAULT 'new'::text NOT NULL,
    assignee_id uuid,
    revision integer DEFAULT 0 NOT NULL,
    replied_at timestamp with time zone,
    spam boolean DEFAULT false NOT NULL,
    spam_reasons jsonb,
    released_at timestamp with time zone,
    dispatched_at timestamp with time zone,
    hotel_alerted_at timestamp with time zone,
    CONSTRAINT enquiries_source_check CHECK ((source = ANY (ARRAY['form'::text, 'paper'::text, 'phone'::text, 'whatsapp'::text, 'email'::text, 'walk_in'::text]))),
    CONSTRAINT enquiries_status_check CHECK ((status = ANY (ARRAY['new'::text, 'replied'::text, 'booked'::text, 'closed'::text, 'erased'::text])))
);
CREATE TABLE public.enquiry_events (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    kind text NOT NULL,
    actor_kind text NOT NULL,
    actor_id uuid,
    actor_name text DEFAULT ''::text NOT NULL,
    details jsonb,
    note text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.feed_clocks (
    hotel_id uuid NOT NULL,
    latest timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.feed_entries (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    changed_at timestamp with time zone NOT NULL
);
CREATE TABLE public.form_versions (
    hotel_id uuid NOT NULL,
    version integer NOT NULL,
    definition jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.guest_keys (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    email bigint,
    phone bigint,
    name bigint,
    arrival date,
    departure date,
    written_at timestamp with time zone NOT NULL
);
CREATE TABLE public.hotels (
    id uuid NOT NULL,
    slug text NOT NULL,
    name text NOT NULL,
    timezone text DEFAULT 'UTC'::text NOT NULL,
    language text DEFAULT 'en'::text NOT NULL,
    country text DEFAULT ''::text NOT NULL,
    website text DEFAULT ''::text NOT NULL,
    alert_emails jsonb NOT NULL,
    contact_email text DEFAULT ''::text NOT NULL,
    contact_phone text DEFAULT ''::text NOT NULL,
    contact_whatsapp text DEFAULT ''::text NOT NULL,
    colour text DEFAULT ''::text NOT NULL,
    languages jsonb,
    sites jsonb,
    field_map jsonb,
    form_version integer DEFAULT 1 NOT NULL,
    closed_at timestamp with time zone,
    closed_note text DEFAULT ''::text NOT NULL,
    reopens_at timestamp with time zone,
    suspended_at timestamp with time zone,
    form_seen_at timestamp with time zone,
    form_seen_on text DEFAULT ''::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT hotels_alert_emails_check CHECK ((jsonb_array_length(alert_emails) > 0)),
    CONSTRAINT hotels_slug_check CHECK ((slug ~ '^[a-z0-9][a-z0-9-]{0,62}$'::text))
);
CREATE TABLE public.imported_hotels (
    hotel_id uuid NOT NULL,
    alert_emails jsonb NOT NULL
);
CREATE TABLE public.installation (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.invitations (
    id uuid NOT NULL,
    hotel_id uuid,
    email text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    role text NOT NULL,
    inviter_id uuid,
    inviter_name text DEFAULT ''::text NOT NULL,
    copied_hash bytea,
    mailed_hash bytea,
    mail text DEFAULT 'waiting'::text NOT NULL,
    issued_at timestamp with time zone,
    CONSTRAINT invitations_mail_check CHECK ((mail = ANY (ARRAY['waiting'::text, 'accepted'::text, 'failed'::text]))),
    CONSTRAINT invitations_role_check CHECK ((role = ANY (ARRAY['owner'::text, 'desk'::text])))
);
CREATE VIEW public.linked_duplicates WITH (security_invoker='true') AS
 SELECT g.hotel_id,
    g.enquiry_id,
    main.id AS primary_id
   FROM public.duplicate_groups g,
    LATERAL ( SELECT e.id
           FROM (public.duplicate_groups m
             JOIN public.enquiries e ON (((e.hotel_id = m.hotel_id) AND (e.id = m.enquiry_id))))
          WHERE ((m.hotel_id = g.hotel_id) AND (m.group_id = g.group_id))
          ORDER BY e.spam, (e.status <> 'booked'::text), m.place
         LIMIT 1) main
  WHERE (main.id <> g.enquiry_id);
CREATE VIEW public.missed_enquiries WITH (security_invoker='true') AS
 SELECT suspect.hotel_id,
    suspect.enquiry_id,
    e.owed_since,
    e.dispatched
   FROM (( SELECT signs.hotel_id,
            signs.enquiry_id,
            bool_or(signs.refused) AS refused
           FROM ( SELECT alerts.hotel_id,
                    alerts.enquiry_id,
                    true AS refused
                   FROM public.alerts
                  WHERE alerts.unresolved
                UNION ALL
                 SELECT alerts.hotel_id,
                    alerts.enquiry_id,
                    false
                   FROM public.alerts
                  WHERE (alerts.state = ANY (ARRAY['waiting'::text, 'retrying'::text]))
                UNION ALL
                 SELECT enquiries.hotel_id,
                    enquiries.id,
                    false
                   FROM public.enquiries
                  WHERE (enquiries.dispatched_at IS NULL)) signs
          GROUP BY signs.hotel_id, signs.enquiry_id) suspect
     CROSS JOIN LATERAL ( SELECT COALESCE(enquiries.released_at, enquiries.received_at) AS owed_since,
            enquiries.hotel_alerted_at,
            (enquiries.dispatched_at IS NOT NULL) AS dispatched,
            ((enquiries.source = 'form'::text) AND (NOT enquiries.spam) AND (enquiries.status <> 'erased'::text)) AS owed
           FROM public.enquiries
          WHERE ((enquiries.hotel_id = suspect.hotel_id) AND (enquiries.id = suspect.enquiry_id))
         LIMIT 1) e)
  WHERE (e.owed AND (suspect.refused OR ((e.hotel_alerted_at IS NULL) AND (e.owed_since < (now() - '00:05:00'::interval)))));
CREATE TABLE public.noticed_misses (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    told boolean DEFAULT false NOT NULL
);
CREATE TABLE public.password_resets (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    token_hash bytea,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.past_closures (
    hotel_id uuid NOT NULL,
    closed_at timestamp with time zone NOT NULL,
    reopened_at timestamp with time zone NOT NULL
);
CREATE TABLE public.pms_hotel_codes (
    hotel_id uuid NOT NULL,
    code text NOT NULL
);
CREATE TABLE public.pms_receipts (
    hotel_id uuid NOT NULL,
    enquiry_id uuid NOT NULL,
    refused boolean NOT NULL
);
CREATE TABLE public.recovery_codes (
    user_id uuid NOT NULL,
    code_hash bytea NOT NULL
);
CREATE TABLE public.refused_attempts (
    id uuid NOT NULL,
    hotel_id uuid,
    at timestamp with time zone NOT NULL,
    code text NOT NULL,
    fields text NOT NULL,
    origin text NOT NULL,
    reference text NOT NULL
);
CREATE TABLE public.retention_periods (
    hotel_id uuid NOT NULL,
    months integer NOT NULL,
    CONSTRAINT retention_periods_months_check CHECK ((months > 0))
);
CREATE TABLE public.retired_slugs (
    slug text NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.saved_replies (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    language text NOT NULL,
    title text NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.sessions (
    id uuid NOT NULL,
    user_id uuid NOT NULL,
    token_hash bytea NOT NULL,
    pending boolean NOT NULL,
    device text NOT NULL,
    address text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_seen_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE VIEW public.suggested_duplicates WITH (security_invoker='true') AS
 SELECT e.hotel_id,
    e.id AS enquiry_id
   FROM public.enquiries e
  WHERE ((NOT e.spam) AND (EXISTS ( SELECT
           FROM (public.duplicate_sides s
             JOIN public.enquiries other ON (((other.hotel_id = s.hotel_id) AND (other.id = s.other_id))))
          WHERE (((s.hotel_id = e.hotel_id) AND (s.enquiry_id = e.id)) AND (s.answer = 'open'::text) AND (NOT other.spam)))));
CREATE VIEW public.tested_hotels WITH (security_invoker='true') AS
 SELECT alerts.hotel_id,
    max(alerts.changed_at) AS accepted_at
   FROM public.alerts
  WHERE ((alerts.enquiry_id IS NULL) AND (alerts.state = 'accepted'::text))
  GROUP BY alerts.hotel_id;
CREATE TABLE public.webhook_deliveries (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    endpoint_id uuid NOT NULL,
    enquiry_id uuid,
    event text NOT NULL,
    state text NOT NULL,
    job_id bigint NOT NULL,
    attempts integer NOT NULL,
    attempted_at timestamp with time zone,
    http_status integer NOT NULL,
    problem text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT webhook_deliveries_state_check CHECK ((state = ANY (ARRAY['waiting'::text, 'delivered'::text, 'failed'::text, 'withheld'::text])))
);
CREATE TABLE public.webhook_endpoints (
    hotel_id uuid NOT NULL,
    id uuid NOT NULL,
    url text NOT NULL,
    format text NOT NULL,
    events jsonb NOT NULL,
    secret text NOT NULL,
    old_secret text DEFAULT ''::text NOT NULL,
    rotated_at timestamp with time zone,
    state text NOT NULL,
    failing_since timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT webhook_endpoints_format_check CHECK ((format = ANY (ARRAY['standard'::text, 'slack'::text]))),
    CONSTRAINT webhook_endpoints_state_check CHECK ((state = ANY (ARRAY['on'::text, 'off'::text, 'gone'::text])))
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
COPY public.acknowledgements (hotel_id, enquiry_id, address_hash, at) FROM stdin;
\.
COPY public.alert_attempts (hotel_id, alert_id, at, state, answer) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019e-7d78-9e2a-64069aecb783	2026-12-25 14:46:35.188002+00	accepted	250 2.0.0 OK: queued
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-01c1-7024-ba3a-28fa8239c027	2026-12-25 14:46:35.207401+00	accepted	250 2.0.0 OK: queued
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-01c1-7021-a759-61795587099d	2026-12-25 14:46:35.218889+00	accepted	250 2.0.0 OK: queued
\.
COPY public.alert_settings (hotel_id, reply_to_guest, acknowledge, remind_after_hours, reminded_at, owners_told_at) FROM stdin;
\.
COPY public.alerts (hotel_id, id, enquiry_id, recipient, resent, state, unresolved, relay_fault, answer, job_id, created_at, first_tried_at, changed_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019e-7d78-9e2a-64069aecb783	01a2adab-0188-77de-b110-719c3bdb78b4	desk@lagoon.example	f	accepted	f	f	250 2.0.0 OK: queued	1	2026-12-25 14:46:35.155534+00	2026-12-25 14:46:35.185506+00	2026-12-25 14:46:35.185506+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-01c1-7024-ba3a-28fa8239c027	01a2adab-019a-7c8f-9099-bb43e6b36ea2	desk@lagoon.example	f	accepted	f	f	250 2.0.0 OK: queued	3	2026-12-25 14:46:35.198109+00	2026-12-25 14:46:35.20674+00	2026-12-25 14:46:35.20674+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-01c1-7021-a759-61795587099d	01a2adab-0199-78e7-bf45-e26a0c057af6	desk@lagoon.example	f	accepted	f	f	250 2.0.0 OK: queued	2	2026-12-25 14:46:35.198109+00	2026-12-25 14:46:35.213379+00	2026-12-25 14:46:35.213379+00
\.
COPY public.api_keys (hotel_id, id, name, hash, ending, created_at, last_used_at) FROM stdin;
\.
COPY public.attempts (key, tries, expires_at) FROM stdin;
\.
COPY public.audit_log (id, hotel_id, at, actor_kind, actor_id, actor_name, action, details) FROM stdin;
01a2adab-00a1-7497-9aa2-725b48adc6cb	01a2adab-009c-7af7-b19f-82fb514e78ad	2026-12-25 14:46:34.913401+00	command	\N		hotel.added	{"Slug": "lagoon"}
01a2adab-011d-7855-92da-c19118d37032	01a2adab-009c-7af7-b19f-82fb514e78ad	2026-12-25 14:46:35.03766+00	command	\N		team.joined	{"Role": "owner", "Email": "owner@lagoon.example"}
01a2adab-0237-7191-a8b8-dfe8623b0391	01a2adab-009c-7af7-b19f-82fb514e78ad	2026-12-25 14:46:35.319213+00	command	\N		export.all	{"Format": "JSONL"}
\.
COPY public.block_lists (hotel_id, entries) FROM stdin;
\.
COPY public.duplicate_groups (hotel_id, enquiry_id, group_id, place) FROM stdin;
\.
COPY public.duplicate_pairs (hotel_id, earlier_id, later_id, answer) FROM stdin;
\.
COPY public.enquiries (hotel_id, id, submission_key, fingerprint, source, name, email, phone, message, arrival, departure, adults, children_ages, rooms, language, answers, form_version, origin, page, attempt, honeypot, after_closing, files_left_out, entered_by, written_at, received_at, status, assignee_id, revision, replied_at, spam, spam_reasons, released_at, dispatched_at, hotel_alerted_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0188-77de-b110-719c3bdb78b4	3f0c1a52-6d1e-4b8a-9a41-0c7b5e2d9f01	\\x6b31b412850213eb0b80fff16dd2eac60151b1fc7a11f5b167b3e25809e51f68	form	Çağla Işık	cagla@post.example	+90 532 000 00 00	İki satır:\nsessiz bir oda 🙂	2027-09-24	2027-09-27	2	[4, 9]	1	tr	[{"name": "diet", "label": "diet", "values": ["vegan", "no nuts"]}]	1			1	f	f	\N		2026-12-25 14:46:35.144462+00	2026-12-25 14:46:35.144462+00	new	\N	0	\N	f	\N	\N	2026-12-25 14:46:35.158295+00	2026-12-25 14:46:35.185506+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019a-7c8f-9099-bb43e6b36ea2	3f0c1a52-6d1e-4b8a-9a41-0c7b5e2d9f03	\\x6d80ac451efce0cb9e01de4da88440f0cf1ade18be497c218e46c2615c0f21ee	form	O'Brien \\ "Zoë"	zoe@post.example		=1+1\tand a tab	\N	\N	\N	\N	\N	en	\N	1			1	f	f	\N		2026-12-25 14:46:35.162805+00	2026-12-25 14:46:35.162805+00	new	\N	0	\N	f	\N	\N	2026-12-25 14:46:35.199169+00	2026-12-25 14:46:35.20674+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0199-78e7-bf45-e26a0c057af6	3f0c1a52-6d1e-4b8a-9a41-0c7b5e2d9f02	\\xee87c23a49102326e80d6e4f349e0d5bc9eba6997ac18e1252098138e285f4fa	form	ليلى حداد	layla@post.example		هل لديكم غرفة مطلة على البحر؟	\N	\N	\N	\N	\N	en	[{"name": "arrival", "label": "Arrival", "values": ["03/04/2027"]}]	1			1	f	f	\N		2026-12-25 14:46:35.147136+00	2026-12-25 14:46:35.147136+00	new	\N	0	\N	f	\N	\N	2026-12-25 14:46:35.199169+00	2026-12-25 14:46:35.213379+00
\.
COPY public.enquiry_events (hotel_id, enquiry_id, id, at, kind, actor_kind, actor_id, actor_name, details, note) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0188-77de-b110-719c3bdb78b4	01a2adab-01b4-7866-82eb-e22d9fc37958	2026-12-25 14:46:35.18865+00	alert_accepted	system	\N		{"Recipient": "desk@lagoon.example"}	
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019a-7c8f-9099-bb43e6b36ea2	01a2adab-01c7-77d9-8f79-9f8136991444	2026-12-25 14:46:35.207531+00	alert_accepted	system	\N		{"Recipient": "desk@lagoon.example"}	
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0199-78e7-bf45-e26a0c057af6	01a2adab-01d3-740c-8876-93b1b7c623e0	2026-12-25 14:46:35.2193+00	alert_accepted	system	\N		{"Recipient": "desk@lagoon.example"}	
\.
COPY public.enquiry_search (hotel_id, enquiry_id, terms) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0188-77de-b110-719c3bdb78b4	'#0000' '#00000' '#000000' '#0000000' '#05320000000' '#20000000' '#320000000' '#5320000000' '#905320000000' '@514e78ad' 'cagla' 'example' 'fdf2' 'isik' 'post' 'v7r1' '~514e78adbir' '~514e78adiki' '~514e78adno' '~514e78adnuts' '~514e78adoda' '~514e78adsatir' '~514e78adsessiz' '~514e78advegan'
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0199-78e7-bf45-e26a0c057af6	'@514e78ad' 'example' 'fdf2' 'layla' 'post' 'v7r2' '~514e78ad03' '~514e78ad04' '~514e78ad2027' '~514e78adالبحر' '~514e78adعلى' '~514e78adغرفة' '~514e78adلديكم' '~514e78adمطلة' '~514e78adهل' 'حداد' 'ليلى'
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019a-7c8f-9099-bb43e6b36ea2	'@514e78ad' 'brien' 'example' 'fdf2' 'o' 'post' 'v7r3' 'zoe' '~514e78ad1' '~514e78ada' '~514e78adand' '~514e78adtab'
\.
COPY public.feed_clocks (hotel_id, latest) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	2026-12-25 14:46:35.202569+00
\.
COPY public.feed_entries (hotel_id, enquiry_id, changed_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0188-77de-b110-719c3bdb78b4	2026-12-25 14:46:35.171782+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019a-7c8f-9099-bb43e6b36ea2	2026-12-25 14:46:35.202568+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0199-78e7-bf45-e26a0c057af6	2026-12-25 14:46:35.202567+00
\.
COPY public.form_versions (hotel_id, version, definition, created_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	1	{"dates": true, "phone": true, "adults": true, "children_ages": true}	2026-12-25 14:46:34.908509+00
\.
COPY public.goose_db_version (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-25 14:46:34.766159
2	1	t	2026-12-25 14:46:34.795488
3	2	t	2026-12-25 14:46:34.819
4	3	t	2026-12-25 14:46:34.837265
5	4	t	2026-12-25 14:46:34.853991
6	5	t	2026-12-25 14:46:34.859796
7	6	t	2026-12-25 14:46:34.870018
8	7	t	2026-12-25 14:46:34.871974
9	8	t	2026-12-25 14:46:34.876607
\.
COPY public.guest_keys (hotel_id, enquiry_id, email, phone, name, arrival, departure, written_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0188-77de-b110-719c3bdb78b4	4628935289762570741	7179422982962925104	-7033268863751481374	2027-09-24	2027-09-27	2026-12-25 14:46:35.144462+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-0199-78e7-bf45-e26a0c057af6	-2283277020329492765	\N	\N	\N	\N	2026-12-25 14:46:35.147136+00
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-019a-7c8f-9099-bb43e6b36ea2	-1508494245088652546	\N	\N	\N	\N	2026-12-25 14:46:35.162805+00
\.
COPY public.hotels (id, slug, name, timezone, language, country, website, alert_emails, contact_email, contact_phone, contact_whatsapp, colour, languages, sites, field_map, form_version, closed_at, closed_note, reopens_at, suspended_at, form_seen_at, form_seen_on, created_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	lagoon	Hotel lagoon	UTC	en			["desk@lagoon.example"]	desk@lagoon.example				\N	\N	\N	1	\N		\N	\N	\N		2026-12-25 14:46:34.909306+00
\.
COPY public.imported_hotels (hotel_id, alert_emails) FROM stdin;
\.
COPY public.installation (name, value) FROM stdin;
\.
COPY public.invitations (id, hotel_id, email, name, role, inviter_id, inviter_name, copied_hash, mailed_hash, mail, issued_at) FROM stdin;
\.
COPY public.memberships (hotel_id, user_id, role, created_at) FROM stdin;
01a2adab-009c-7af7-b19f-82fb514e78ad	01a2adab-011a-77da-89e7-ed86e35242f3	owner	2026-12-25 14:46:35.036486+00
\.
COPY public.noticed_misses (hotel_id, enquiry_id, told) FROM stdin;
\.
COPY public.password_resets (id, user_id, token_hash, expires_at) FROM stdin;
\.
COPY public.past_closures (hotel_id, closed_at, reopened_at) FROM stdin;
\.
COPY public.pms_hotel_codes (hotel_id, code) FROM stdin;
\.
COPY public.pms_receipts (hotel_id, enquiry_id, refused) FROM stdin;
\.
COPY public.recovery_codes (user_id, code_hash) FROM stdin;
\.
COPY public.refused_attempts (id, hotel_id, at, code, fields, origin, reference) FROM stdin;
\.
COPY public.retention_periods (hotel_id, months) FROM stdin;
\.
COPY public.retired_slugs (slug) FROM stdin;
\.
COPY public.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) FROM stdin;
2	completed	1	25	2026-12-25 14:46:35.203254+00	2026-12-25 14:46:35.201034+00	2026-12-25 14:46:35.220891+00	2026-12-25 14:46:35.201034+00	1	{"alert": "01a2adab-01c1-7021-a759-61795587099d", "hotel": "01a2adab-009c-7af7-b19f-82fb514e78ad"}	{vm_2026_12_25T14_46_35_113178}	\N	alert_send	{}	mail	{}	\N	\N
1	completed	1	25	2026-12-25 14:46:35.173018+00	2026-12-25 14:46:35.16694+00	2026-12-25 14:46:35.189627+00	2026-12-25 14:46:35.16694+00	1	{"alert": "01a2adab-019e-7d78-9e2a-64069aecb783", "hotel": "01a2adab-009c-7af7-b19f-82fb514e78ad"}	{vm_2026_12_25T14_46_35_113178}	\N	alert_send	{}	mail	{}	\N	\N
3	completed	1	25	2026-12-25 14:46:35.203254+00	2026-12-25 14:46:35.201034+00	2026-12-25 14:46:35.207933+00	2026-12-25 14:46:35.201034+00	1	{"alert": "01a2adab-01c1-7024-ba3a-28fa8239c027", "hotel": "01a2adab-009c-7af7-b19f-82fb514e78ad"}	{vm_2026_12_25T14_46_35_113178}	\N	alert_send	{}	mail	{}	\N	\N
\.
COPY public.river_migration (line, version, created_at) FROM stdin;
main	1	2026-12-25 14:46:34.769618+00
main	2	2026-12-25 14:46:34.77193+00
main	3	2026-12-25 14:46:34.778847+00
main	4	2026-12-25 14:46:34.779854+00
main	5	2026-12-25 14:46:34.78272+00
main	6	2026-12-25 14:46:34.788689+00
main	7	2026-12-25 14:46:34.790279+00
main	8	2026-12-25 14:46:34.794009+00
\.
COPY public.river_notification (id, created_at, payload, topic) FROM stdin;
\.
COPY public.river_queue (name, created_at, metadata, paused_at, updated_at) FROM stdin;
mail	2026-12-25 14:46:35.130014+00	{}	\N	2026-12-25 14:46:35.130014+00
webhooks	2026-12-25 14:46:35.131545+00	{}	\N	2026-12-25 14:46:35.131545+00
default	2026-12-25 14:46:35.132374+00	{}	\N	2026-12-25 14:46:35.132374+00
\.
COPY public.saved_replies (hotel_id, id, language, title, body) FROM stdin;
\.
COPY public.sessions (id, user_id, token_hash, pending, device, address, created_at, last_seen_at, expires_at) FROM stdin;
\.
COPY public.users (id, email, name, language, staff, password_hash, totp_secret, totp_enabled, totp_last_step, signed_in_at, created_at) FROM stdin;
01a2adab-011a-77da-89e7-ed86e35242f3	owner@lagoon.example	owner		f	$argon2id$v=19$m=12288,t=3,p=1$53eIMNlhPpr57t4IgWeM3A$7FjJ3bVp6rjcqgc5rkPKcfLNwgJr+XjpLaix0ijsDBM		f	0	\N	2026-12-25 14:46:35.034515+00
\.
COPY public.webhook_deliveries (hotel_id, id, endpoint_id, enquiry_id, event, state, job_id, attempts, attempted_at, http_status, problem, created_at) FROM stdin;
\.
COPY public.webhook_endpoints (hotel_id, id, url, format, events, secret, old_secret, rotated_at, state, failing_since, created_at) FROM stdin;
\.
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 9, true);
SELECT pg_catalog.setval('public.river_job_id_seq', 3, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
ALTER TABLE ONLY public.acknowledgements
    ADD CONSTRAINT acknowledgements_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.alert_settings
    ADD CONSTRAINT alert_settings_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (hotel_id, id);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (hotel_id, id);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.block_lists
    ADD CONSTRAINT block_lists_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.duplicate_groups
    ADD CONSTRAINT duplicate_groups_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.duplicate_pairs
    ADD CONSTRAINT duplicate_pairs_pkey PRIMARY KEY (hotel_id, earlier_id, later_id);
ALTER TABLE ONLY public.enquiries
    ADD CONSTRAINT enquiries_hotel_id_submission_key_key UNIQUE (hotel_id, submission_key);
ALTER TABLE ONLY public.enquiries
    ADD CONSTRAINT enquiries_pkey PRIMARY KEY (hotel_id, id);
ALTER TABLE ONLY public.enquiry_events
    ADD CONSTRAINT enquiry_events_pkey PRIMARY KEY (hotel_id, enquiry_id, id);
ALTER TABLE ONLY public.enquiry_search
    ADD CONSTRAINT enquiry_search_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.feed_clocks
    ADD CONSTRAINT feed_clocks_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.feed_entries
    ADD CONSTRAINT feed_entries_hotel_id_changed_at_key UNIQUE (hotel_id, changed_at);
ALTER TABLE ONLY public.feed_entries
    ADD CONSTRAINT feed_entries_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.form_versions
    ADD CONSTRAINT form_versions_pkey PRIMARY KEY (hotel_id, version);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.guest_keys
    ADD CONSTRAINT guest_keys_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.hotels
    ADD CONSTRAINT hotels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hotels
    ADD CONSTRAINT hotels_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.imported_hotels
    ADD CONSTRAINT imported_hotels_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_copied_hash_key UNIQUE (copied_hash);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_hotel_id_email_key UNIQUE NULLS NOT DISTINCT (hotel_id, email);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_mailed_hash_key UNIQUE (mailed_hash);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_pkey PRIMARY KEY (hotel_id, user_id);
ALTER TABLE ONLY public.noticed_misses
    ADD CONSTRAINT noticed_misses_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.password_resets
    ADD CONSTRAINT password_resets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.password_resets
    ADD CONSTRAINT password_resets_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.pms_hotel_codes
    ADD CONSTRAINT pms_hotel_codes_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.pms_receipts
    ADD CONSTRAINT pms_receipts_pkey PRIMARY KEY (hotel_id, enquiry_id);
ALTER TABLE ONLY public.recovery_codes
    ADD CONSTRAINT recovery_codes_pkey PRIMARY KEY (user_id, code_hash);
ALTER TABLE ONLY public.refused_attempts
    ADD CONSTRAINT refused_attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.retention_periods
    ADD CONSTRAINT retention_periods_pkey PRIMARY KEY (hotel_id);
ALTER TABLE ONLY public.retired_slugs
    ADD CONSTRAINT retired_slugs_pkey PRIMARY KEY (slug);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.saved_replies
    ADD CONSTRAINT saved_replies_pkey PRIMARY KEY (hotel_id, id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_email_key UNIQUE (email);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (hotel_id, id);
ALTER TABLE ONLY public.webhook_endpoints
    ADD CONSTRAINT webhook_endpoints_pkey PRIMARY KEY (hotel_id, id);
CREATE INDEX acknowledgements_address_hash_at_idx ON public.acknowledgements USING btree (address_hash, at);
CREATE INDEX acknowledgements_hotel_id_at_idx ON public.acknowledgements USING btree (hotel_id, at);
CREATE INDEX alert_attempts_hotel_id_alert_id_at_idx ON public.alert_attempts USING btree (hotel_id, alert_id, at);
CREATE INDEX alerts_accepted ON public.alerts USING btree (changed_at) WHERE (state = 'accepted'::text);
CREATE INDEX alerts_of_enquiry ON public.alerts USING btree (hotel_id, enquiry_id);
CREATE INDEX alerts_tests_accepted ON public.alerts USING btree (hotel_id) WHERE ((enquiry_id IS NULL) AND (state = 'accepted'::text));
CREATE INDEX alerts_unresolved ON public.alerts USING btree (hotel_id) WHERE unresolved;
CREATE INDEX alerts_unsent ON public.alerts USING btree (hotel_id) WHERE (state = ANY (ARRAY['waiting'::text, 'retrying'::text]));
CREATE INDEX audit_log_hotel_id_id_idx ON public.audit_log USING btree (hotel_id, id);
CREATE INDEX duplicate_groups_group_id_idx ON public.duplicate_groups USING btree (group_id);
CREATE INDEX duplicate_pairs_later_id_idx ON public.duplicate_pairs USING btree (later_id);
CREATE INDEX enquiries_assigned ON public.enquiries USING btree (hotel_id, assignee_id, id) WHERE (assignee_id IS NOT NULL);
CREATE INDEX enquiries_booked ON public.enquiries USING btree (hotel_id, departure) WHERE (status = 'booked'::text);
CREATE INDEX enquiries_by_tab ON public.enquiries USING btree (hotel_id, spam, status, id);
CREATE INDEX enquiries_to_dispatch ON public.enquiries USING btree (hotel_id, id) WHERE (dispatched_at IS NULL);
CREATE INDEX enquiry_search_terms ON public.enquiry_search USING gin (terms) WITH (gin_pending_list_limit='1024');
CREATE INDEX guest_keys_by_email ON public.guest_keys USING btree (email, written_at) WHERE (email IS NOT NULL);
CREATE INDEX guest_keys_by_name ON public.guest_keys USING btree (name, departure) WHERE (name IS NOT NULL);
CREATE INDEX guest_keys_by_phone ON public.guest_keys USING btree (phone, written_at) WHERE (phone IS NOT NULL);
CREATE INDEX invitations_intended ON public.invitations USING btree (hotel_id) WHERE (issued_at IS NULL);
CREATE INDEX memberships_user_id_idx ON public.memberships USING btree (user_id);
CREATE INDEX password_resets_user_id_idx ON public.password_resets USING btree (user_id);
CREATE INDEX past_closures_hotel_id_reopened_at_idx ON public.past_closures USING btree (hotel_id, reopened_at);
CREATE INDEX refused_attempts_hotel_id_id_idx ON public.refused_attempts USING btree (hotel_id, id);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX sessions_user_id_idx ON public.sessions USING btree (user_id);
CREATE INDEX webhook_deliveries_created_at_idx ON public.webhook_deliveries USING btree (created_at);
CREATE INDEX webhook_deliveries_hotel_id_endpoint_id_id_idx ON public.webhook_deliveries USING btree (hotel_id, endpoint_id, id);
CREATE INDEX webhook_deliveries_hotel_id_enquiry_id_idx ON public.webhook_deliveries USING btree (hotel_id, enquiry_id);
CREATE INDEX webhook_deliveries_waiting ON public.webhook_deliveries USING btree (hotel_id, endpoint_id) WHERE (state = 'waiting'::text);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit_log FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER history_never_changes BEFORE UPDATE ON public.enquiry_events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER slug_never_changes BEFORE UPDATE OF slug ON public.hotels FOR EACH ROW WHEN ((old.slug <> new.slug)) EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER versions_never_change BEFORE UPDATE ON public.form_versions FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE ONLY public.acknowledgements
    ADD CONSTRAINT acknowledgements_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.alert_attempts
    ADD CONSTRAINT alert_attempts_hotel_id_alert_id_fkey FOREIGN KEY (hotel_id, alert_id) REFERENCES public.alerts(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.alert_settings
    ADD CONSTRAINT alert_settings_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.block_lists
    ADD CONSTRAINT block_lists_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.duplicate_groups
    ADD CONSTRAINT duplicate_groups_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.duplicate_pairs
    ADD CONSTRAINT duplicate_pairs_hotel_id_earlier_id_fkey FOREIGN KEY (hotel_id, earlier_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.duplicate_pairs
    ADD CONSTRAINT duplicate_pairs_hotel_id_later_id_fkey FOREIGN KEY (hotel_id, later_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.enquiries
    ADD CONSTRAINT enquiries_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.enquiry_events
    ADD CONSTRAINT enquiry_events_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.enquiry_search
    ADD CONSTRAINT enquiry_search_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.feed_clocks
    ADD CONSTRAINT feed_clocks_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.feed_entries
    ADD CONSTRAINT feed_entries_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.form_versions
    ADD CONSTRAINT form_versions_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.guest_keys
    ADD CONSTRAINT guest_keys_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.imported_hotels
    ADD CONSTRAINT imported_hotels_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.memberships
    ADD CONSTRAINT memberships_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.noticed_misses
    ADD CONSTRAINT noticed_misses_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.password_resets
    ADD CONSTRAINT password_resets_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.past_closures
    ADD CONSTRAINT past_closures_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pms_hotel_codes
    ADD CONSTRAINT pms_hotel_codes_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pms_receipts
    ADD CONSTRAINT pms_receipts_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.recovery_codes
    ADD CONSTRAINT recovery_codes_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.refused_attempts
    ADD CONSTRAINT refused_attempts_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.retention_periods
    ADD CONSTRAINT retention_periods_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.saved_replies
    ADD CONSTRAINT saved_replies_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_hotel_id_endpoint_id_fkey FOREIGN KEY (hotel_id, endpoint_id) REFERENCES public.webhook_endpoints(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_hotel_id_enquiry_id_fkey FOREIGN KEY (hotel_id, enquiry_id) REFERENCES public.enquiries(hotel_id, id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhook_endpoints
    ADD CONSTRAINT webhook_endpoints_hotel_id_fkey FOREIGN KEY (hotel_id) REFERENCES public.hotels(id) ON DELETE CASCADE;
ALTER TABLE public.acknowledgements ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.alert_attempts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.alert_settings ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.alerts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.api_keys ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.audit_log ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.block_lists ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.duplicate_groups ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.duplicate_pairs ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.enquiries ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.enquiry_events ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.enquiry_search ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.feed_clocks ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.feed_entries ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.form_versions ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.guest_keys ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.hotels ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.imported_hotels ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.invitations ENABLE ROW LEVEL SECURITY;
CREATE POLICY kept ON public.enquiry_events AS RESTRICTIVE FOR DELETE USING (false);
ALTER TABLE public.memberships ENABLE ROW LEVEL SECURITY;
CREATE POLICY not_erased ON public.enquiries AS RESTRICTIVE FOR SELECT USING ((status <> 'erased'::text));
ALTER TABLE public.noticed_misses ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_hotel ON public.acknowledgements USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.alert_attempts USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.alert_settings USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.alerts USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.api_keys USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.audit_log USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.block_lists USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.duplicate_groups USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.duplicate_pairs USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.enquiries USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.enquiry_events USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.enquiry_search USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.feed_clocks USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.feed_entries USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.form_versions USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.guest_keys USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.hotels USING ((id = public.current_hotel()));
CREATE POLICY own_hotel ON public.imported_hotels USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.invitations USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.memberships USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.noticed_misses USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.past_closures USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.pms_hotel_codes USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.pms_receipts USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.refused_attempts USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.retention_periods USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.saved_replies USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.webhook_deliveries USING ((hotel_id = public.current_hotel()));
CREATE POLICY own_hotel ON public.webhook_endpoints USING ((hotel_id = public.current_hotel()));
ALTER TABLE public.past_closures ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.pms_hotel_codes ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.pms_receipts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.refused_attempts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.retention_periods ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.saved_replies ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.webhook_deliveries ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.webhook_endpoints ENABLE ROW LEVEL SECURITY;
