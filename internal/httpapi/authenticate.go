package httpapi

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

// authenticate puts the caller's session into the request. A credential that
// does not check out is refused, and never treated as none.
func (a *API) authenticate(origins *origins, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := a.Database.Refresh(r.Context())
		var session *auth.Session
		if err == nil {
			session, err = a.session(w, r, origins)
		}
		var reader *acl.Reader
		if err == nil {
			reader, err = session.Reader(r.Context())
		}
		if err != nil {
			refuse(w, r, err)
			return
		}
		a.rooms.of(reader).admit(w, r, func() { next.ServeHTTP(w, r.WithContext(auth.NewContext(r.Context(), session))) })
	})
}

func (a *API) session(w http.ResponseWriter, r *http.Request, origins *origins) (*auth.Session, error) {
	ctx := r.Context()
	if _, given := r.Header["Authorization"]; given {
		token, err := bearer(r)
		if err != nil {
			return nil, err
		}
		return a.Auth.Bearer(ctx, token)
	}
	if key, given := r.Header["X-Api-Key"]; given {
		return a.Auth.APIKey(ctx, key[0])
	}
	if query := r.URL.Query(); query.Has("token") {
		session, err := a.Auth.ScopedToken(ctx, query.Get("token"))
		if note.CodeOf(err) == note.Unauthenticated {
			err = note.Errorf(note.Unauthenticated, "the token in the URL is no scoped token of this hub, or has ended; make one with createScopedToken. "+
				"A URL takes no other credential, since URLs end up in logs")
		}
		return session, err
	}
	if cookie, err := r.Cookie(a.cookieName()); err == nil && origins.isOwn(r) {
		session, err := a.Auth.Cookie(ctx, cookie.Value)
		if note.CodeOf(err) == note.Unauthenticated {
			a.setCookie(w, r, "")
		}
		return session, err
	}
	return a.Auth.Anonymous(), nil
}

func bearer(r *http.Request) (string, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || token == "" {
		return "", note.Errorf(note.Unauthenticated, "the request has no bearer token; send Authorization: Bearer TOKEN")
	}
	return token, nil
}

// authenticatePeer admits only peers, each by a token for this very body.
func (a *API) authenticatePeer(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			gqlhttp.Refuse(w, r, http.StatusMethodNotAllowed, note.Errorf(note.BadInput, "a peer's token signs the body, so use POST"))
			return
		}
		token, err := bearer(r)
		if err != nil {
			refuse(w, r, err)
			return
		}
		// Until its body is read, a peer cannot be told from a stranger.
		a.rooms.readers.admit(w, r, func() {
			session, err := a.peerSession(w, r, token)
			if err != nil {
				refuse(w, r, err)
				return
			}
			next.ServeHTTP(w, r.WithContext(auth.NewContext(r.Context(), session)))
		})
	})
}

func (a *API) peerSession(w http.ResponseWriter, r *http.Request, token string) (*auth.Session, error) {
	body, err := gqlhttp.ReadBody(w, r)
	if err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if err := a.Database.Refresh(r.Context()); err != nil {
		return nil, err
	}
	kid, err := federation.Verify(r.Context(), a.Auth, token, body)
	if err != nil {
		return nil, err
	}
	return a.Auth.AdmitPeer(r.Context(), kid)
}
