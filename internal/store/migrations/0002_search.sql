-- The search index follows the log, and can always be built again from the notes.
-- Every live version up to this position is in it.
CREATE TABLE index_position (
    position BIGINT NOT NULL
);
INSERT INTO index_position (position) VALUES (0);

-- One row for each version in the index, with the links that it holds.
CREATE TABLE index_versions (
    version {{.Key}},
    links   {{.Bytes}} NOT NULL
);

-- A version's keys, as a set: the hub cuts words and ranks hits itself.
{{if .Postgres}}
-- A tsvector holds at most 1 MiB, so a large note has several rows.
CREATE TABLE index_keys (
    version BIGINT NOT NULL,
    keys    TSVECTOR NOT NULL
);
CREATE INDEX index_keys_by_version ON index_keys (version);
CREATE INDEX index_keys_by_key ON index_keys USING GIN (keys) WITH (gin_pending_list_limit = 512);
{{else}}
CREATE VIRTUAL TABLE index_keys USING fts5 (
    keys, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars ':+#'"
);
{{end}}
