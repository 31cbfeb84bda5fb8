-- Other hubs that this one reads from, each with its invite.
CREATE TABLE kbs (
    name     {{.Text}} PRIMARY KEY,
    url      {{.Text}} NOT NULL,
    audience {{.Text}} NOT NULL,
    kid      {{.Text}} NOT NULL,
    secret   {{.Text}} NOT NULL
);
