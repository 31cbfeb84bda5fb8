package auth

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/note"
)

const longestScopedTokenSeconds = 24 * 60 * 60

// scopedClaims has the minter's credential as its subject.
type scopedClaims struct {
	jwt.RegisteredClaims
	Scope acl.Rules `json:"scope"`
}

type scopedToken struct {
	id        string
	scope     *acl.Access
	expiresAt time.Time
}

// CreateScopedToken signs a token that allows what both the scope and its
// minter allow. Nothing is stored.
func (s *Service) CreateScopedToken(ctx context.Context, by *Session, scope acl.Rules, ttlSeconds int) (string, error) {
	if _, err := by.Member(ctx); err != nil {
		return "", err
	}
	if ttlSeconds < 1 || ttlSeconds > longestScopedTokenSeconds {
		return "", note.Errorf(note.BadInput, "ttlSeconds is %d; a scoped token lives from 1 to %d seconds", ttlSeconds, longestScopedTokenSeconds)
	}
	scope, err := scope.Clean(s.limits)
	if err != nil {
		return "", err
	}
	// Claims hold whole seconds. Rounding up gives a token all of its lifetime.
	issuedAt := time.Now()
	lifetime := min(time.Duration(ttlSeconds+1), longestScopedTokenSeconds) * time.Second
	return jwt.NewWithClaims(jwt.SigningMethodHS256, scopedClaims{Scope: scope, RegisteredClaims: jwt.RegisteredClaims{
		ID:        newID(),
		Subject:   by.credentialID,
		IssuedAt:  jwt.NewNumericDate(issuedAt),
		ExpiresAt: jwt.NewNumericDate(issuedAt.Add(lifetime)),
	}}).SignedString(s.signingKey)
}

// ScopedToken checks a scoped token.
func (s *Service) ScopedToken(ctx context.Context, token string) (*Session, error) {
	var claims scopedClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return s.signingKey, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())
	if errors.Is(err, jwt.ErrTokenExpired) {
		return nil, refused("has expired")
	}
	if err != nil {
		return nil, refused("is not one of this hub's")
	}
	minter, err := s.lookUp(ctx, claims.Subject, KindAPIKey, KindPersonalToken, KindSession)
	if err != nil {
		return nil, err
	}
	return s.start(ctx, minter, &scopedToken{id: claims.ID, scope: acl.Compile(claims.Scope), expiresAt: claims.ExpiresAt.Time})
}
