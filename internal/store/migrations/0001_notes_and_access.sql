CREATE TABLE settings (
    name  {{.Text}} PRIMARY KEY,
    value {{.Text}} NOT NULL
);

-- One row for each change, with no gaps. A note's id is the position that created
-- it, and a version's id the position that wrote it. Times are Unix microseconds.
-- An empty before_path or path means that the note was absent on that side.
CREATE TABLE log (
    position         {{.Key}},
    tag              BIGINT NOT NULL,
    subject          {{.Text}} NOT NULL,
    before_path      {{.Text}} NOT NULL,
    before_type      {{.Text}} NOT NULL,
    before_subgraphs {{.Text}} NOT NULL,
    note_id          BIGINT NOT NULL,
    path             {{.Text}} NOT NULL,
    type             {{.Text}} NOT NULL,
    subgraphs        {{.Text}} NOT NULL,
    title            {{.Text}} NOT NULL,
    hash             {{.Text}} NOT NULL,
    size             BIGINT NOT NULL,
    at               BIGINT NOT NULL,
    actor            {{.Text}} NOT NULL,
    terms            {{.Bytes}} NOT NULL
);

-- path_key is the path with its letter case folded. A hidden note keeps it, so
-- that a write can revive the note, until another note moves there.
CREATE TABLE notes (
    note_id   {{.Key}},
    path_key  {{.Bytes}} UNIQUE,
    hidden    BIGINT NOT NULL,
    version   BIGINT NOT NULL,
    path      {{.Text}} NOT NULL,
    type      {{.Text}} NOT NULL,
    subgraphs {{.Text}} NOT NULL,
    title     {{.Text}} NOT NULL,
    hash      {{.Text}} NOT NULL,
    size      BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    actor     {{.Text}} NOT NULL,
    terms     {{.Bytes}} NOT NULL
);

-- previous chains a note's versions, newest first, and is 0 on its first one. The
-- chain spares each write an index entry at a random place.
CREATE TABLE versions (
    version   {{.Key}},
    previous  BIGINT NOT NULL,
    note_id   BIGINT NOT NULL,
    path      {{.Text}} NOT NULL,
    subgraphs {{.Text}} NOT NULL,
    size      BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    actor     {{.Text}} NOT NULL,
    content   {{.Bytes}} NOT NULL
);

CREATE TABLE receipts (
    writer {{.Text}} NOT NULL,
    key    {{.Text}} NOT NULL,
    digest {{.Text}} NOT NULL,
    result {{.Bytes}} NOT NULL,
    at     BIGINT NOT NULL,
    PRIMARY KEY (writer, key)
);
CREATE INDEX receipts_by_age ON receipts (at);

-- Users, peers and the public. created and changed are log positions.
CREATE TABLE principals (
    subject      {{.Text}} PRIMARY KEY,
    kind         {{.Text}} NOT NULL,
    name         {{.Text}} NOT NULL,
    admin        BIGINT NOT NULL,
    rules        {{.Text}} NOT NULL,
    created      BIGINT NOT NULL,
    changed      BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL
);

-- secret is a hash, except for a peer, whose tokens are signed with it.
CREATE TABLE credentials (
    id         {{.Text}} PRIMARY KEY,
    kind       {{.Text}} NOT NULL,
    owner      {{.Text}} NOT NULL,
    name       {{.Text}} NOT NULL,
    secret     {{.Text}} NOT NULL,
    replaces   BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX credentials_by_owner ON credentials (owner);
CREATE INDEX credentials_by_expiry ON credentials (expires_at);
