package httpapi

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/notewire/notewire/note"
)

// origins decides which web pages may call the hub. Listed ones may, with a
// token; only the hub's own may use the cookie.
type origins struct {
	public  string
	allowed []string
}

func newOrigins(publicURL string, allowed []string) (*origins, error) {
	o := &origins{}
	var err error
	if o.public, err = originOf(publicURL); err != nil {
		return nil, fmt.Errorf("--public-url: %w", err)
	}
	for _, origin := range allowed {
		if origin != "*" {
			if origin, err = originOf(origin); err != nil {
				return nil, fmt.Errorf("--allow-origin: %w", err)
			}
		}
		o.allowed = append(o.allowed, origin)
	}
	return o, nil
}

// originOf spells a URL's origin as a browser does.
func originOf(raw string) (string, error) {
	u, err := url.Parse(strings.ToLower(raw))
	if err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.User != nil {
		return "", fmt.Errorf("%q is not an origin; write it like https://notes.example.com, with no path", raw)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}

// isOwn reports whether a request comes from the hub's own pages, or from no page.
func (o *origins) isOwn(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	if site != "" {
		return site == "same-origin" || site == "none"
	}
	_, host, _ := strings.Cut(origin, "://")
	return origin == "" || origin == o.public || strings.EqualFold(host, r.Host)
}

func (o *origins) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if origin == "" || o.isOwn(r) {
			next.ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Set("Vary", "Origin")
		if !slices.Contains(o.allowed, origin) && !slices.Contains(o.allowed, "*") {
			refuse(w, r, note.Errorf(note.Forbidden, "pages from %.200q may not call this hub; start it with --allow-origin and that origin", origin))
			return
		}
		header.Set("Access-Control-Allow-Origin", origin)
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Methods", "GET, POST")
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		header.Set("Access-Control-Max-Age", "7200")
		w.WriteHeader(http.StatusNoContent)
	})
}
