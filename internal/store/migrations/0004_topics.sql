-- json_schema is empty for a topic that takes any front matter.
CREATE TABLE topics (
    name        {{.Text}} PRIMARY KEY,
    json_schema {{.Text}} NOT NULL
);

-- start and filter_json are those of the consumer's last call, by which its lag is counted.
CREATE TABLE consumers (
    reader      {{.Text}} NOT NULL,
    name        {{.Text}} NOT NULL,
    next_cursor {{.Text}} NOT NULL,
    start       {{.Text}} NOT NULL,
    filter_json {{.Text}} NOT NULL,
    updated_at  BIGINT NOT NULL,
    PRIMARY KEY (reader, name)
);
