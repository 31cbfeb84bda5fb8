package e2e

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

// behindProxy returns a shell that reaches its hub through a reverse proxy, which
// answers 502 while the hub is down.
func (s userShell) behindProxy(modify func(*http.Response) error) userShell {
	target, _ := url.Parse(s.hub.URL)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ModifyResponse: modify,
		ErrorLog:       log.New(io.Discard, "", 0),
	})
	s.t.Cleanup(proxy.Close)
	return s.with("NOTEWIRE_URL="+proxy.URL, "NOTEWIRE_TOKEN="+s.hub.Key)
}

func TestWaitWorksBehindABufferingProxy(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t).behindProxy(func(response *http.Response) error {
		whole, err := io.ReadAll(response.Body)
		response.Body = io.NopCloser(bytes.NewReader(whole))
		return err
	})
	wait := sh.startWait("--follow")
	// This write comes while the stream's first event is still held back.
	sh.hub.Admin.Put(t, "early.md", "")
	hubtest.Eventually(t, "wait notices the proxy", func() bool { return strings.Contains(wait.Stderr.String(), "buffering proxy") })
	sh.hub.Admin.Put(t, "late.md", "")
	awaitLastLine(t, wait, "CREATE\tearly.md\nCREATE\tlate.md")
}

func TestWaitResumesThroughAProxyThatAnswers502(t *testing.T) {
	t.Parallel()
	sh := newUserShell(t).behindProxy(nil)
	wait := sh.startWait("--follow")
	sh.hub.Admin.Put(t, "before.md", "")
	sh.hub.Stop(t)
	hubtest.Eventually(t, "wait meets the 502", func() bool { return strings.Contains(wait.Stderr.String(), "502") })
	sh.hub.Restart(t)
	sh.hub.Admin.Put(t, "after.md", "")
	awaitLastLine(t, wait, "CREATE\tafter.md")
	if got := wait.Stdout.Lines(); !slices.Equal(got, []string{"CREATE\tbefore.md", "CREATE\tafter.md"}) {
		t.Errorf("printed %q", got)
	}
}
