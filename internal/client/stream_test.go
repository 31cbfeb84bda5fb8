package client_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// streamingHub answers the poll that comes before a stream with the cursor c0, and
// does not count it.
func streamingHub(t *testing.T, answer func(*call)) *client.Client {
	t.Helper()
	return mockHub(t, func(c *call) {
		if c.number--; c.number == 0 && !c.streams() {
			c.page(pageOf("c0"))
			return
		}
		answer(c)
	})
}

func TestStreamResumesFromTheLastWholePage(t *testing.T) {
	for name, end := range map[string]func(*call){
		"closed":          func(*call) {},
		"torn":            func(*call) { panic(http.ErrAbortHandler) },
		"completed":       func(c *call) { c.send("event: complete\ndata:\n\n"); c.hold(time.Hour) },
		"retryable error": func(c *call) { c.reply(failure(note.Unavailable)); c.hold(time.Hour) },
		"no heartbeats":   func(c *call) { c.hold(2 * time.Hour) },
		"cut in an event": func(c *call) {
			c.send("event: next\ndata: " + `{"data":{"noteChanges":{"nextCursor":"c9","changes":[{"path":"lost"}]}}}` + "\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := streamingHub(t, func(c *call) {
					switch {
					case c.number == 1:
						c.page(pageOf("c0"))
						c.page(pageOf("c1", "a"))
						end(c)
					case c.Variables.Cursor != "c1" || c.Variables.From != "BEGINNING" || !c.streams():
						t.Errorf("resumed with %+v", c)
					case c.number < 5:
						c.WriteHeader(http.StatusBadGateway)
					default:
						c.page(pageOf("c2", "last"))
					}
				})
				result := follow(t, hub, client.Following{Feed: client.Feed{From: note.Beginning}})
				result.mustHave(t, "a last")
				if len(result.troubles) != 5 || !strings.Contains(result.troubles[1], "502") || result.troubles[4] != "<nil>" {
					t.Errorf("reported %q", result.troubles)
				}
			})
		})
	}
}

func TestStreamFallsBackBehindABufferingProxy(t *testing.T) {
	for name, leak := range map[string]func(*call){
		"holds everything": func(*call) {},
		"passes headers":   func(c *call) { c.send("") },
		"passes a part":    func(c *call) { c.send("event: next\ndata: {\"data\":") },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := streamingHub(t, func(c *call) {
					switch {
					case c.streams():
						leak(c)
						c.hold(time.Hour)
					case c.Variables.Cursor == "c0":
						c.page(pageOf("c1", "a"))
					case c.Variables.WaitSeconds > 0:
						c.page(pageOf("c2", "last"))
					}
				})
				result := follow(t, hub, client.Following{})
				result.mustHave(t, "a last")
				if len(result.troubles) != 1 || !strings.Contains(result.troubles[0], "buffering proxy") {
					t.Errorf("reported %q", result.troubles)
				}
			})
		})
	}
}

func TestHeartbeatsAndASlowHandlerKeepAStreamOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := streamingHub(t, func(c *call) {
			if c.number > 1 {
				t.Error("the client connected again")
			}
			c.page(pageOf("c0"))
			for range 100 {
				c.hold(15 * time.Second)
				c.send(": ping\n\n")
			}
			c.page(pageOf("c1", "last"))
		})
		err := hub.Follow(t.Context(), client.Following{}, func(page client.Page) error {
			if len(page.Changes) > 0 {
				return errEnough
			}
			time.Sleep(5 * time.Minute)
			return nil
		})
		if !errors.Is(err, errEnough) {
			t.Errorf("got %v", err)
		}
	})
}

func TestStreamReadsEveryFormOfEvent(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	hub := streamingHub(t, func(c *call) {
		c.send(": hello\r\n\r\nretry: 10\r\nid: c1\r\nevent:next\r\ndata:{\"data\":\r\ndata: " +
			`{"noteChanges":{"nextCursor":"c1","changes":[{"path":"a"}]}}}` + "\r\n\r\nevent: other\ndata: 1\n\n")
		c.page(pageOf("c2", long, "last"))
	})
	follow(t, hub, client.Following{}).mustHave(t, "a "+long+" last")
}

func TestStreamRefusesAnEndlessEvent(t *testing.T) {
	for name, piece := range map[string]string{"one line": "data: xxxxxxxx", "many lines": "data: xxxxxxxx\n"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := streamingHub(t, func(c *call) {
					for c.hold(time.Millisecond) {
						c.send(strings.Repeat(piece, 100))
					}
				})
				hub.MaxAnswerBytes = 64 << 10
				if err := follow(t, hub, client.Following{}).err; note.CodeOf(err) != client.BadAnswer {
					t.Errorf("got %v", err)
				}
			})
		})
	}
}
