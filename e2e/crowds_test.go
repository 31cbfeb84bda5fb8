package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/notewire/notewire/e2e/hubtest"
	"github.com/notewire/notewire/internal/datadir"
)

// beginPost sends a POST's head and no body.
func beginPost(t *testing.T, url, path string, headers ...string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(hubtest.Patience))
	if _, err := fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: hub\r\nContent-Type: application/json\r\n%s\r\n\r\n", path, strings.Join(headers, "\r\n")); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestABodyThatNeverComesLosesItsConnection(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	conns := map[string]net.Conn{}
	for _, path := range []string{"/graphql", "/peer/graphql", "/mcp", "/metrics", "/signout", "/signin", "/"} {
		for _, length := range []string{"Content-Length: 100", "Transfer-Encoding: chunked"} {
			conns[path+", "+length] = beginPost(t, hub.URL, path, length, "Authorization: Bearer "+hub.Key)
			conns[path+", "+length+", refused"] = beginPost(t, hub.URL, path, length, "Authorization: Bearer wrong")
		}
	}
	for name, conn := range conns {
		if _, err := io.ReadAll(conn); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLargeBodiesWaitOnlyForTheirOwnKind(t *testing.T) {
	t.Parallel()
	hub := hubtest.StartTLS(t, "--max-request-bytes", "1000000")
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	ada := hub.NewUser(t, "ada", access{Write: []string{"**"}})
	plain, err := datadir.Dir(hub.Data).URL()
	if err != nil {
		t.Fatal(err)
	}
	// The hub asks for a body once it has room for it.
	var holders []net.Conn
	for range 4 {
		conn := beginPost(t, plain, "/graphql", "Content-Length: 1000000", "Expect: 100-continue")
		if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, "100 Continue") {
			t.Fatalf("got %q, %v", line, err)
		}
		// Each 32 KiB buys a second.
		_, _ = conn.Write(make([]byte, 999_999))
		holders = append(holders, conn)
	}
	large := vars{"unused": strings.Repeat("x", 100_000)}
	if got := hub.Anonymous().Do(t, `{ viewer { id } }`, large).Refused(t, "UNAVAILABLE", "large requests"); got.Status != http.StatusServiceUnavailable {
		t.Errorf("got %s", got)
	}
	hub.Anonymous().Do(t, `{ viewer { id } }`, nil).OK(t)
	ada.Do(t, `{ viewer { id } }`, large).OK(t)
	hub.Admin.Do(t, `{ viewer { id } }`, large).OK(t)
	_ = holders[0].Close()
	hub.Anonymous().Do(t, `{ viewer { id } }`, large).OK(t)
}

func TestABodyOfUnknownLengthIsBoundedToo(t *testing.T) {
	t.Parallel()
	eachProtocol(t, func(t *testing.T, hub *hubtest.Hub) {
		put := func(size int) *hubtest.Response {
			request := hub.Admin.Request(t.Context(), hubtest.UpdateNotes, vars{"edits": []vars{hubtest.Upsert("a.md", strings.Repeat("x", size))}})
			request.ContentLength = -1
			return hubtest.Send(t, request)
		}
		for _, size := range []int{1, 70_000, 99_000} {
			if put(size).OK(t); len(hub.Admin.Note(t, "a.md").Content) != size {
				t.Errorf("a note of %d bytes did not arrive whole", size)
			}
		}
		put(100_000).Refused(t, "LIMIT_EXCEEDED", "--max-request-bytes")
	}, "--max-request-bytes", "100000")
}

func TestOnlyWritersMaySendALargeBody(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	for name, token := range map[string]string{"reader": hub.Admin.Mint(t, access{Read: []string{"**"}}, 600), "peer": "unchecked"} {
		path := map[string]string{"reader": "/graphql", "peer": "/peer/graphql"}[name]
		answer, err := io.ReadAll(beginPost(t, hub.URL, path, "Content-Length: 2000000", "Authorization: Bearer "+token))
		if err != nil || !strings.Contains(string(answer), "413") || !strings.Contains(string(answer), "cannot write") {
			t.Errorf("a %s gets %s, %v", name, answer, err)
		}
	}
	hub.As(hub.Admin.Mint(t, access{Write: []string{"**"}}, 600)).Put(t, "a.md", strings.Repeat("x", 2_000_000))
}

func TestLargeAnswersTakeTurnsAndAllArrive(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	admin.Put(t, "a.md", strings.Repeat("word ", 8000))
	var reading sync.WaitGroup
	for range 2 * max(4, runtime.GOMAXPROCS(0)) {
		reading.Go(func() {
			if got, err := admin.Try(`{ note(path: "a.md") { html links { path } } }`, nil); err != nil || strings.Count(got.Body, "word") != 8000 {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	reading.Wait()
}

func TestTooManyValuesAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	t.Parallel()
	admin := hubtest.Start(t).Admin
	many := vars{"unused": make([]int, 250_000)}
	admin.Do(t, `{ viewer { id } }`, many).Refused(t, "LIMIT_EXCEEDED", "250000 values")
	got, err := admin.TryTool("list_notes", many)
	if err != nil {
		t.Fatal(err)
	}
	got.Refused(t, "LIMIT_EXCEEDED", "250000 values")
	admin.Put(t, "a.md", strings.Repeat(`",`, 250_000))
}

func TestStrangersCannotShutOutThoseWhoAreSignedIn(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t, "--max-streams", "4")
	hub.SetPublicAccess(t, access{Read: []string{"**"}})
	ada := hub.NewUser(t, "ada", access{})
	hub.Anonymous().Listen(t, feed{})
	hub.Anonymous().Listen(t, feed{})
	refusal(t, hub.Anonymous().Subscribe(t, feed{})).Refused(t, "TOO_MANY_STREAMS", "the public", "--max-streams")

	// Wrong guesses at a real key must not lock that key out either.
	var guessing sync.WaitGroup
	for guesser := range 8 {
		guessing.Go(func() {
			for n := range 25 {
				if got, err := hub.As(fmt.Sprint(hub.Key, guesser, n)).Try(`{ viewer { id } }`, nil); err != nil || got.Status != http.StatusUnauthorized {
					t.Errorf("a wrong key gets %v, %v", got, err)
				}
			}
		})
	}
	stream := ada.Listen(t, feed{})
	guessing.Wait()
	hub.Admin.Put(t, "a.md", "")
	stream.Page(t).Changes.Want(t, "CREATE a.md")
	if log := hub.Stderr.Lines(); len(log) > 1 {
		t.Errorf("strangers can fill the log: %q", log)
	}
}
