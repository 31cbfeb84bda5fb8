package auth

import (
	"context"
	"time"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/note"
)

const (
	// SessionLifetime is how long a browser stays signed in.
	SessionLifetime = 30 * 24 * time.Hour
	linkLifetime    = 24 * time.Hour

	adminSignedInSetting = "admin_signed_in"
)

// CreateSignInCode makes the secret of a link that signs a user in once.
func (s *Service) CreateSignInCode(ctx context.Context, by *Session, user string) (code string, err error) {
	err = s.Manage(ctx, by, func(tx *store.Tx) (err error) {
		code, err = signInCode(tx, user)
		return err
	})
	return code, err
}

// FirstSignInCode is CreateSignInCode for the user admin, or "" once any admin
// has signed in or that user is gone.
func (s *Service) FirstSignInCode(ctx context.Context) (code string, err error) {
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		signedIn, err := tx.Setting(adminSignedInSetting)
		if err == nil && signedIn == "" {
			code, err = signInCode(tx, firstAdmin)
		}
		return err
	})
	if note.CodeOf(err) == note.NotFound {
		return "", nil
	}
	return code, err
}

func signInCode(tx *store.Tx, user string) (string, error) {
	link, err := issueFor(tx, user, kindSignInLink, tx.Now().Add(linkLifetime))
	if err != nil {
		return "", err
	}
	return link.Secret, nil
}

// SignIn uses up a sign-in code, and returns the secret of a new session.
func (s *Service) SignIn(ctx context.Context, code string) (secret string, err error) {
	link, err := s.check(ctx, code, kindSignInLink)
	if err != nil {
		return "", err
	}
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		// Read again, so that only one of two racing uses wins.
		unused, err := tx.Credential(link.ID)
		if err != nil {
			return err
		}
		if unused == nil || expired(unused) {
			return refused("was used already, or has expired")
		}
		if err := tx.DeleteCredential(link.ID); err != nil {
			return err
		}
		session, err := issueFor(tx, link.Name, KindSession, tx.Now().Add(SessionLifetime))
		if err != nil {
			return err
		}
		secret = session.Secret
		user, err := tx.Principal(link.Owner)
		if err != nil || !user.Admin {
			return err
		}
		return tx.SetSetting(adminSignedInSetting, "yes")
	})
	return secret, err
}

// Cookie checks a session's secret.
func (s *Service) Cookie(ctx context.Context, secret string) (*Session, error) {
	return s.present(ctx, secret, KindSession)
}

// SignOut ends the session that has this secret.
func (s *Service) SignOut(ctx context.Context, secret string) error {
	c, err := s.check(ctx, secret, KindSession)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteCredential(c.ID) })
}

// SignInLink returns the URL at which a code is used.
func SignInLink(publicURL, code string) string { return publicURL + "/signin?code=" + code }
