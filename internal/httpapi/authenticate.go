package httpapi

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/gqlhttp"
	"github.com/notewire/notewire/note"
)

// Callers who cannot write have no use for a large body.
const readOnlyBodyBytes = 1 << 20

// authenticate puts the caller's session into the request. A credential that
// does not check out is refused, and never treated as none.
func (a *API) authenticate(origins *origins, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := a.Database.Refresh(r.Context())
		var session *auth.Session
		if err == nil {
			session, err = a.session(w, r, origins)
		}
		if err == nil {
			err = a.boundBody(w, r, session.Credential() != "")
		}
		if err != nil {
			refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(auth.NewContext(r.Context(), session)))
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
			err = note.Errorf(note.Unauthenticated, "%v. A URL takes only a scoped token, since URLs end up in logs", err)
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

func (a *API) boundBody(w http.ResponseWriter, r *http.Request, mayWrite bool) error {
	limit := int64(a.Limits.MaxRequestBytes)
	if !mayWrite {
		limit = min(limit, int64(readOnlyBodyBytes+a.Limits.MaxQueryBytes))
	}
	if r.ContentLength > limit {
		return gqlhttp.TooLarge(limit)
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	return nil
}

// authenticatePeer admits only peers, each by a token for this very body.
func (a *API) authenticatePeer(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			gqlhttp.Refuse(w, r, http.StatusMethodNotAllowed, note.Errorf(note.BadInput, "a peer's token signs the body, so use POST"))
			return
		}
		session, err := a.peerSession(w, r)
		if err != nil {
			refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(auth.NewContext(r.Context(), session)))
	})
}

func (a *API) peerSession(w http.ResponseWriter, r *http.Request) (*auth.Session, error) {
	token, err := bearer(r)
	if err != nil {
		return nil, err
	}
	if err := a.boundBody(w, r, false); err != nil {
		return nil, err
	}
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
