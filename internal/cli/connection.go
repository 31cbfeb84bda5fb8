package cli

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/datadir"
	"github.com/notewire/notewire/note"
)

// Connection holds the flags that say which hub to call, and as whom. Commands
// embed it.
type Connection struct {
	URL   string `group:"Connection:" notempty:"" placeholder:"URL" help:"The hub's address. Without it, the hub that runs on --data."`
	Token string `group:"Connection:" notempty:"" placeholder:"TOKEN" help:"An API key or token. Without it, the key in --data; with --url, none."`
	Data  string `group:"Connection:" notempty:"" default:"./notewire-data" placeholder:"DIR" help:"The local hub's data folder (default: ${default})."`
}

// AfterApply lets a --data that was typed win over NOTEWIRE_URL, and over the
// NOTEWIRE_TOKEN that goes with that.
func (c *Connection) AfterApply(parsed *kong.Context) error {
	if c.URL != "" && typed(parsed, "data") && !typed(parsed, "url") {
		c.URL = ""
		if !typed(parsed, "token") {
			c.Token = ""
		}
	}
	return nil
}

// Client returns the hub's client. A fault in the flags shows at its first call.
func (c *Connection) Client() *client.Client {
	hub := &client.Client{Prepare: c.prepare}
	if c.URL == "" {
		// The local key goes to the local hub and through no proxy.
		hub.HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}}
	}
	return hub
}

// prepare looks the local hub up for each request, since after a restart it may
// have another port, and someone else its old one.
func (c *Connection) prepare(request *http.Request, body []byte) (err error) {
	address, token := c.URL, strings.TrimSpace(c.Token)
	if address == "" {
		if address, err = c.localURL(); err != nil {
			return err
		}
		if c.Token == "" {
			if token, err = datadir.Dir(c.Data).Key(); err != nil {
				return fmt.Errorf("cannot read the local hub's key (%w); pass --token, or restart the hub with --new-admin-key", err)
			}
		}
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return usagef("the token has a space or a character that no token has; copy it again")
	}
	if request.URL, err = endpoint(address); err != nil {
		return err
	}
	return client.Bearer(token)(request, body)
}

func (c *Connection) localURL() (string, error) {
	address, err := datadir.Dir(c.Data).URL()
	if errors.Is(err, datadir.ErrNotRunning) {
		return "", note.Errorf(note.Unavailable, "%v; name another with --data or --url, or start one with: notewire serve", err)
	}
	if err != nil {
		return "", fmt.Errorf("cannot look into the data folder (%w); pass --url and --token", err)
	}
	return address, nil
}

// endpoint takes a hub's address with or without its /graphql.
func endpoint(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, usagef("--url must start with http:// or https://, like http://127.0.0.1:8080")
	}
	parsed.Path = strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/graphql") + "/graphql"
	return parsed, nil
}
