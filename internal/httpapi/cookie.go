package httpapi

import (
	"net/http"
	"strings"

	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

// Browsers share cookies between ports, so two hubs on one host need two names.
func (a *API) cookieName() string { return "notewire-" + a.Auth.HubID() }

// setCookie stores a session's secret in the browser, or with "" removes it.
func (a *API) setCookie(w http.ResponseWriter, r *http.Request, secret string) {
	cookie := &http.Cookie{
		Name:     a.cookieName(),
		Value:    secret,
		Path:     "/",
		MaxAge:   int(auth.SessionLifetime.Seconds()),
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   r.TLS != nil || strings.HasPrefix(a.PublicURL, "https:"),
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

func (a *API) signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	// A link checker's HEAD must not use the link up.
	if r.Method != http.MethodGet {
		w.Header().Set("Allow", http.MethodGet)
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	secret, err := a.Auth.SignIn(r.Context(), r.URL.Query().Get("code"))
	switch {
	case err == nil:
		a.setCookie(w, r, secret)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case note.CodeOf(err) == note.Unauthenticated:
		http.Redirect(w, r, "/?signin=failed", http.StatusSeeOther)
	default:
		refuse(w, r, err)
	}
}

func (a *API) signOut(origins *origins) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie(a.cookieName()); err == nil && origins.isOwn(r) {
			if err := a.Auth.SignOut(r.Context(), cookie.Value); err != nil && note.CodeOf(err) != note.Unauthenticated {
				refuse(w, r, err)
				return
			}
			a.setCookie(w, r, "")
		}
		w.WriteHeader(http.StatusNoContent)
	})
}
