-- With the front matter's terms on both sides of a change, a query watch needs no
-- stored result. Older rows get them only if a query watch has yet to read them.
ALTER TABLE log ADD COLUMN before_terms {{.Bytes}} NOT NULL DEFAULT {{if .Postgres}}''{{else}}x''{{end}};

-- sender is the name of a user or an API key whose fires the recipient does not want.
CREATE TABLE mutes (
    recipient {{.Text}} NOT NULL,
    sender    {{.Text}} NOT NULL,
    PRIMARY KEY (recipient, sender)
);
