package watch

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strconv"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const maxURLBytes = 2048

// CreateWebhook registers a receiver, and returns the secret that calls to it are signed with.
func (s *Service) CreateWebhook(ctx context.Context, session *auth.Session, name, address string) (*auth.Issued, error) {
	if _, err := session.Manager(ctx); err != nil {
		return nil, err
	}
	name, err := note.CleanName("webhook", name)
	if err != nil {
		return nil, inField("name", err)
	}
	if address, err = cleanURL(address); err != nil {
		return nil, err
	}
	var key [32]byte
	rand.Read(key[:])
	hook := &store.Webhook{ID: newID("hook_"), Name: name, URL: address, Secret: "whsec_" + base64.StdEncoding.EncodeToString(key[:])}
	return &auth.Issued{ID: hook.ID, Secret: hook.Secret}, s.auth.Manage(ctx, session, func(tx *store.Tx) error {
		namesake, err := tx.Webhook(note.Label(name))
		if err != nil {
			return err
		}
		if namesake != nil {
			return inField("name", note.Errorf(note.AlreadyExists, "there is a webhook %q already; choose another name, or remove that one", namesake.Name))
		}
		return tx.AddWebhook(hook)
	})
}

// cleanURL's errors do not repeat the URL, which may hold a secret.
func cleanURL(address string) (string, error) {
	address, err := cleanLine("url", address, maxURLBytes)
	if err != nil {
		return "", err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return "", badField("url", "it is no web address; write it like https://example.com/hook")
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); parsed.Port() != "" && (err != nil || port == 0) {
		return "", badField("url", "its port is not between 1 and 65535; correct it")
	}
	if note.Exposed(parsed) {
		return "", badField("url", "plain HTTP is only for localhost, 127.0.0.1 and [::1]; use https")
	}
	return parsed.String(), nil
}

func findWebhook(r store.Reader, name string) (*store.Webhook, error) {
	name, err := note.CleanName("webhook", name)
	if err != nil {
		return nil, err
	}
	hook, err := r.Webhook(note.Label(name))
	if err == nil && hook == nil {
		return nil, note.Errorf(note.NotFound, "there is no webhook %q; `notewire webhook ls` lists them, and an admin can add one", name)
	}
	return hook, err
}

// Webhooks lists the receivers without their secrets. Only one who manages the
// hub gets their URLs.
func (s *Service) Webhooks(ctx context.Context, session *auth.Session) ([]*store.Webhook, error) {
	caller, err := session.Member(ctx)
	if err != nil {
		return nil, err
	}
	hooks, err := s.store.Reader(ctx).Webhooks()
	for _, hook := range hooks {
		if hook.Secret = ""; !caller.CanManage() {
			hook.URL = ""
		}
	}
	return hooks, err
}

// TestWebhook sends a test message, and returns why it was not accepted, or "".
func (s *Service) TestWebhook(ctx context.Context, session *auth.Session, name string) (whyNot string, err error) {
	if _, err := session.Manager(ctx); err != nil {
		return "", err
	}
	hook, err := findWebhook(s.store.Reader(ctx), name)
	if err != nil {
		return "", err
	}
	if refusal := s.post(ctx, hook, newID("test_"), testMessage(hook)); refusal != nil {
		whyNot = refusal.Error()
	}
	return whyNot, nil
}

// DeleteWebhook removes a receiver, suspends the watches that call it, and
// reports whether there was one.
func (s *Service) DeleteWebhook(ctx context.Context, session *auth.Session, name string) (deleted bool, err error) {
	caller, err := session.Manager(ctx)
	if err != nil {
		return false, err
	}
	if name, err = note.CleanName("webhook", name); err != nil {
		return false, err
	}
	err = s.auth.Manage(ctx, session, func(tx *store.Tx) error {
		callers, err := tx.WatchesCalling(note.Label(name))
		if err != nil {
			return err
		}
		for _, w := range callers {
			if err := halt(tx, w, note.WatchSuspended, caller.Name, "the webhook "+name+" was removed"); err != nil {
				return err
			}
		}
		deleted, err = tx.DeleteWebhook(note.Label(name))
		return err
	})
	return deleted, err
}
