package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/note"
)

// inEachMode runs a test on fake time for each way to follow.
func inEachMode(t *testing.T, test func(*testing.T, client.Following)) {
	t.Helper()
	for name, mode := range map[string]client.Mode{"stream": client.Stream, "long-poll": client.LongPoll, "poll": client.Poll} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { test(t, client.Following{Mode: mode, Feed: client.Feed{Cursor: "c0"}}) })
		})
	}
}

// repeat answers a poll once, and a stream for as long as it stays.
func (c *call) repeat(next func() client.Page) {
	for c.page(next()); c.streams() && c.hold(time.Second); {
		c.page(next())
	}
}

func TestRefusalIsFinal(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusUnauthorized} {
		inEachMode(t, func(t *testing.T, following client.Following) {
			hub := streamingHub(t, func(c *call) {
				if status == http.StatusOK {
					c.reply(failure(note.Unauthenticated))
					return
				}
				http.Error(c, failure(note.Unauthenticated), status)
			})
			if result := follow(t, hub, following); note.CodeOf(result.err) != note.Unauthenticated || len(result.troubles) > 0 {
				t.Errorf("status %d: got %v after %q", status, result.err, result.troubles)
			}
		})
	}
}

func TestHandlersErrorIsNeverRetried(t *testing.T) {
	inEachMode(t, func(t *testing.T, following client.Following) {
		hub := mockHub(t, func(c *call) { c.page(pageOf("c1", "a")) })
		own, handled := note.Errorf(note.Unavailable, "the handler's own"), 0
		err := hub.Follow(t.Context(), following, func(client.Page) error { handled++; return own })
		if !errors.Is(err, own) || handled != 1 {
			t.Errorf("got %v after %d pages", err, handled)
		}
	})
}

func TestOutageIsRiddenOutWithGrowingJitteredPauses(t *testing.T) {
	inEachMode(t, func(t *testing.T, following client.Following) {
		back := time.Now().Add(10 * time.Minute)
		hub := mockHub(t, func(c *call) {
			if time.Now().Before(back) {
				c.WriteHeader(http.StatusBadGateway)
				return
			}
			c.page(pageOf("c1", "last"))
		})
		result := follow(t, hub, following)
		result.mustHave(t, "last")
		late := result.pauses[20 : len(result.pauses)-1]
		if result.pauses[0] > time.Second || slices.Min(late) < 5*time.Second || slices.Min(late) == slices.Max(late) {
			t.Errorf("paused %v", result.pauses)
		}
	})
}

func TestHubThatFailsAfterEachGreetingIsNotHammered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		hub := mockHub(t, func(c *call) {
			calls.Add(1)
			c.page(pageOf("c0"))
			if c.streams() {
				c.reply(failure(note.Unavailable))
			}
		})
		if follow(t, hub, client.Following{}); calls.Load() > 800 {
			t.Errorf("%d calls in an hour", calls.Load())
		}
	})
}

func TestEndlessResetsAreSlowedAndReported(t *testing.T) {
	for name, next := range map[string]func(n int32) client.Page{
		"in place": func(int32) client.Page { return client.Page{NextCursor: "c0", Reset: true, HasMore: true} },
		"every other page": func(n int32) client.Page {
			return client.Page{NextCursor: fmt.Sprint("c", n), Reset: n%2 == 1, HasMore: n%2 == 1}
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEachMode(t, func(t *testing.T, following client.Following) {
				var pages atomic.Int32
				hub := mockHub(t, func(c *call) { c.repeat(func() client.Page { return next(pages.Add(1)) }) })
				result := follow(t, hub, following)
				if !errors.Is(result.err, context.DeadlineExceeded) || pages.Load() > 300 {
					t.Errorf("got %v after %d pages", result.err, pages.Load())
				}
				if len(result.troubles) == 0 || !strings.Contains(result.troubles[0], "reset the feed 3 times") {
					t.Errorf("reported %q", result.troubles)
				}
			})
		})
	}
}

func TestResetsWithOrdinaryPagesBetweenAreNotSlowed(t *testing.T) {
	inEachMode(t, func(t *testing.T, following client.Following) {
		var pages atomic.Int32
		hub := mockHub(t, func(c *call) {
			c.repeat(func() client.Page {
				n := pages.Add(1)
				if n == 20 {
					return pageOf("end", "last")
				}
				return client.Page{NextCursor: fmt.Sprint("c", n), Reset: n%2 == 1}
			})
		})
		result := follow(t, hub, following)
		if result.mustHave(t, "last"); len(result.troubles) > 0 {
			t.Errorf("reported %q", result.troubles)
		}
	})
}

func TestCursorThatDoesNotMoveIsAnError(t *testing.T) {
	for _, page := range []client.Page{{NextCursor: "c0", HasMore: true}, pageOf("c0", "again"), pageOf("", "nowhere")} {
		inEachMode(t, func(t *testing.T, following client.Following) {
			hub := mockHub(t, func(c *call) { c.repeat(func() client.Page { return page }) })
			result := follow(t, hub, following)
			if note.CodeOf(result.err) != client.BadAnswer || !strings.Contains(result.err.Error(), "cursor") || len(result.paths) > 0 {
				t.Errorf("%+v: got %v and %q", page, result.err, result.paths)
			}
		})
	}
}

func TestLongPollWaitsOnlyAtTheHeadAndWithinTheHubsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var waits []int
		hub := mockHub(t, func(c *call) {
			if c.Variables.WaitSeconds > 10 {
				c.reply(`{"errors":[{"message":"too long","extensions":{"code":"LIMIT_EXCEEDED","limit":"max-wait-seconds"}}]}`)
				return
			}
			switch {
			case c.Variables.WaitSeconds == 0 && c.Variables.Cursor != "c1":
				c.page(pageOf("c0"))
			case c.Variables.Cursor == "c0":
				waits = append(waits, c.Variables.WaitSeconds)
				c.page(client.Page{NextCursor: "c1", HasMore: true})
			default:
				waits = append(waits, c.Variables.WaitSeconds)
				c.page(pageOf("c2", "last"))
			}
		})
		follow(t, hub, client.Following{Mode: client.LongPoll}).mustHave(t, "last")
		if !slices.Equal(waits, []int{6, 0}) {
			t.Errorf("waited %v", waits)
		}
	})
}

func TestIdlePollsKeepTheirPace(t *testing.T) {
	for _, test := range []struct {
		following client.Following
		calls     int32
	}{
		{client.Following{Mode: client.Poll, Interval: time.Minute}, 60},
		{client.Following{Mode: client.LongPoll}, 3601}, // against a hub that never parks
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int32
			hub := mockHub(t, func(c *call) {
				calls.Add(1)
				if test.following.Mode == client.Poll && c.Variables.WaitSeconds != 0 {
					t.Error("a plain poll asked to wait")
				}
				c.page(pageOf("c0"))
			})
			if follow(t, hub, test.following); calls.Load() < test.calls || calls.Load() > test.calls+1 {
				t.Errorf("%d calls in an hour, want %d", calls.Load(), test.calls)
			}
		})
	}
}
