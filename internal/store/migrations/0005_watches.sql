-- secret is kept as it is, since calls are signed with it.
CREATE TABLE webhooks (
    label      {{.Text}} PRIMARY KEY,
    id         {{.Text}} NOT NULL,
    name       {{.Text}} NOT NULL,
    url        {{.Text}} NOT NULL,
    secret     {{.Text}} NOT NULL,
    created_at BIGINT NOT NULL
);

-- position is the checkpoint's, or 0 for a kb. revision grows with every change
-- to the checkpoint or the status. While resting is set, the mark stands in for
-- an older checkpoint.
CREATE TABLE watches (
    id         {{.Text}} PRIMARY KEY,
    owner      {{.Text}} NOT NULL,
    owner_name {{.Text}} NOT NULL,
    name       {{.Text}} NOT NULL,
    name_key   {{.Bytes}} NOT NULL,
    webhook    {{.Text}} NOT NULL,
    status     {{.Text}} NOT NULL,
    reason     {{.Text}} NOT NULL,
    checkpoint {{.Text}} NOT NULL,
    position   BIGINT NOT NULL,
    resting    BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    revision   BIGINT NOT NULL,
    skipped    BIGINT NOT NULL,
    spec       {{.Bytes}} NOT NULL,
    UNIQUE (owner, name_key)
);

-- One row: the cursor up to which no resting watch has anything to report, and
-- the term of the evaluator that may move it.
CREATE TABLE watch_mark (
    id         {{.Key}},
    term       {{.Text}} NOT NULL,
    checkpoint {{.Text}} NOT NULL,
    position   BIGINT NOT NULL
);

-- A query watch's result as of its checkpoint.
CREATE TABLE watch_results (
    watch_id {{.Text}} PRIMARY KEY,
    result   {{.Bytes}} NOT NULL
);

-- position is that of the log row that announced the entry.
CREATE TABLE watch_log (
    position {{.Key}},
    watch_id {{.Text}} NOT NULL,
    at       BIGINT NOT NULL,
    action   {{.Text}} NOT NULL,
    actor    {{.Text}} NOT NULL,
    reason   {{.Text}} NOT NULL
);
CREATE INDEX watch_log_by_watch ON watch_log (watch_id, position);

-- A pending fire is its own delivery job. number orders a watch's fires.
CREATE TABLE fires (
    watch_id        {{.Text}} NOT NULL,
    number          BIGINT NOT NULL,
    id              {{.Text}} NOT NULL,
    at              BIGINT NOT NULL,
    status          {{.Text}} NOT NULL,
    reason          {{.Text}} NOT NULL,
    attempts        BIGINT NOT NULL,
    next_attempt_at BIGINT NOT NULL,
    report          {{.Bytes}} NOT NULL,
    PRIMARY KEY (watch_id, number)
);
CREATE INDEX fires_pending ON fires (watch_id, number) WHERE status = 'PENDING';

-- report is the recipient's part of the fire's.
CREATE TABLE inbox (
    recipient {{.Text}} NOT NULL,
    position  BIGINT NOT NULL,
    watch_id  {{.Text}} NOT NULL,
    number    BIGINT NOT NULL,
    report    {{.Bytes}} NOT NULL,
    PRIMARY KEY (recipient, position)
);
CREATE INDEX inbox_by_fire ON inbox (watch_id, number);
