package client_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

func TestEveryFailureHasACode(t *testing.T) {
	status := func(status int, body string) func(*call) {
		return func(c *call) { c.WriteHeader(status); c.send(body) }
	}
	for name, test := range map[string]struct {
		answer  func(*call)
		code    note.Code
		message string
	}{
		"error beside 200":     {status(200, failure(note.Conflict)), note.Conflict, "it went wrong"},
		"error beside data":    {status(200, `{"data":{"note":null},"errors":[{"message":"no","extensions":{"code":"FORBIDDEN"}}]}`), note.Forbidden, "no"},
		"401 from the hub":     {status(401, failure(note.Unauthenticated)), note.Unauthenticated, "it went wrong"},
		"401 from a proxy":     {status(401, "<html>"), note.Unauthenticated, "401"},
		"413 from a proxy":     {status(413, "<html>"), note.LimitExceeded, "413"},
		"500 from the hub":     {status(500, failure(note.Internal)), note.Unavailable, "it went wrong"},
		"502 from a proxy":     {status(502, "<html>"), note.Unavailable, "502"},
		"full disk":            {status(507, failure(note.DiskFull)), note.DiskFull, "it went wrong"},
		"another server":       {status(404, "not found"), client.BadAnswer, "404"},
		"a web page":           {status(200, "<html>"), client.BadAnswer, "not the expected JSON"},
		"no data":              {status(200, `{"data":null}`), client.BadAnswer, "no data"},
		"an empty object":      {status(200, `{}`), client.BadAnswer, "no data"},
		"data without a field": {status(200, `{"data":{}}`), client.BadAnswer, "no data"},
		"broken connection":    {func(*call) { panic(http.ErrAbortHandler) }, note.Unavailable, "no answer from http://hub.test/graphql"},
		"silence":              {func(c *call) { c.hold(time.Hour) }, note.Unavailable, "silent"},
		"dripping body": {func(c *call) {
			for c.hold(time.Second) {
				c.send(" ")
			}
		}, note.Unavailable, "silent"},
		"endless body": {func(c *call) {
			for c.hold(time.Millisecond) {
				c.send(strings.Repeat(" ", 4096))
			}
		}, client.BadAnswer, "over the limit of 65536 bytes"},
		"redirect": {func(c *call) {
			if c.number > 1 {
				t.Error("the redirect was followed")
			}
			http.Redirect(c, c.request, "/elsewhere", http.StatusTemporaryRedirect)
		}, client.BadAnswer, "/elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := mockHub(t, test.answer)
				hub.Endpoint += "?token=secret"
				hub.MaxAnswerBytes = 64 << 10
				_, err := hub.Note(t.Context(), "a.md", "")
				if note.CodeOf(err) != test.code || !strings.Contains(err.Error(), test.message) || strings.Contains(err.Error(), "secret") {
					t.Errorf("got %s: %v; want %s with %q", note.CodeOf(err), err, test.code, test.message)
				}
			})
		})
	}
}

func TestErrorKeepsItsDetails(t *testing.T) {
	hub := mockHub(t, func(c *call) {
		c.reply(`{"errors":[{"message":"changed","extensions":{"code":"CONFLICT","path":"a.md","actualHash":"f00"}}]}`)
	})
	_, err := hub.UpdateNotes(t.Context(), client.Update{})
	conflict, ok := errors.AsType[*note.Error](err)
	if !ok || len(conflict.Details) != 2 || conflict.Details["path"] != "a.md" || conflict.Details["actualHash"] != "f00" {
		t.Errorf("got %#v", err)
	}
}

func TestCancellationIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := mockHub(t, func(c *call) { c.hold(time.Hour) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := hub.Viewer(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestPrepareSeesTheBodyAndUnsetArgumentsStayOut(t *testing.T) {
	hub := mockHub(t, func(c *call) {
		if got := c.request.Header.Get("Body-Length"); len(got) != int(c.request.ContentLength) {
			t.Errorf("Prepare saw %d bytes of %d", len(got), c.request.ContentLength)
		}
		for _, argument := range []string{"kb", "consumer", "cursor:", "waitSeconds"} {
			if strings.Contains(c.Query, argument) != (c.number == 2) {
				t.Errorf("call %d, argument %s: %s", c.number, argument, c.Query)
			}
		}
		c.page(pageOf("c1"))
	})
	hub.Prepare = func(request *http.Request, body []byte) error {
		request.Header.Set("Body-Length", strings.Repeat("x", len(body)))
		return nil
	}
	for i, feed := range []client.Feed{{}, {Cursor: "c0", Kb: "lab", Consumer: "worker"}} {
		if _, err := hub.ChangesSince(t.Context(), feed, time.Duration(i)*time.Second); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRetryStopsAtTheFirstRealAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers := []note.Code{note.Unavailable, note.KbUnavailable, note.Forbidden, note.Unavailable}
		hub := mockHub(t, func(c *call) { c.reply(failure(answers[c.number-1])) })
		err := client.Retry(t.Context(), nil, func() error { return hub.Acknowledge(t.Context(), "worker", "c1") })
		if note.CodeOf(err) != note.Forbidden {
			t.Errorf("got %v", err)
		}
	})
}
