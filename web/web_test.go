package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func get(path string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	Handler().ServeHTTP(response, request)
	return response
}

func TestPagesCarryTheirOwnNonce(t *testing.T) {
	seen := map[string]bool{}
	for path, status := range map[string]int{"/": 200, "/n/a%20b/c.md": 200, "/admin/peers": 200, "/graphiql": 200, "/nowhere": 404} {
		response := get(path)
		policy := response.Header().Get("Content-Security-Policy")
		nonce := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(policy)
		if response.Code != status || nonce == nil || strings.Contains(policy, "unsafe") {
			t.Fatalf("%s: status %d, policy %q", path, response.Code, policy)
		}
		if seen[nonce[1]] || !strings.Contains(response.Body.String(), `nonce="`+nonce[1]+`"`) {
			t.Errorf("%s: the nonce %s is used twice, or is not the page's", path, nonce[1])
		}
		seen[nonce[1]] = true
		if caching := response.Header().Get("Cache-Control"); caching != "no-store" {
			t.Errorf("%s: Cache-Control is %q", path, caching)
		}
	}
}

func TestAssetsAreCompressedAndCachedForGood(t *testing.T) {
	scripts, _ := fs.Glob(dist, "dist/assets/index-*.js")
	if len(scripts) != 1 {
		t.Fatalf("the app's scripts are %v, want one", scripts)
	}
	header := get(strings.TrimPrefix(scripts[0], "dist"), "Accept-Encoding", "gzip").Header()
	for name, want := range map[string]string{"Content-Encoding": "gzip", "Cache-Control": "immutable", "Content-Type": "javascript"} {
		if !strings.Contains(header.Get(name), want) {
			t.Errorf("%s is %q, want %q in it", name, header.Get(name), want)
		}
	}
	for _, path := range []string{"/assets/", "/assets/gone.js"} {
		if response := get(path); response.Code != http.StatusNotFound || response.Header().Get("Cache-Control") != "" {
			t.Errorf("%s: status %d, headers %v", path, response.Code, response.Header())
		}
	}
}

func TestLicenceNoticesAreServed(t *testing.T) {
	notices := get("/licenses.txt").Body.String()
	for _, library := range []string{"## react ", "## graphiql ", "## @codemirror/view "} {
		if !strings.Contains(notices, library) {
			t.Errorf("no notice for %q", library)
		}
	}
}
