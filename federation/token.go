package federation

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/notewire/notewire/note"
)

const (
	tokenLifetime = 30 * time.Second
	clockSkew     = 5 * time.Second
)

// claims ties a token to one provider, one body and half a minute.
type claims struct {
	jwt.RegisteredClaims
	BodyHash string `json:"bh"`
}

func bodyHash(body []byte) string {
	sum := sha256.Sum256(body)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Sign returns the token for one request with this body.
func (i *Invite) Sign(body []byte, now time.Time) (string, error) {
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{BodyHash: bodyHash(body), RegisteredClaims: jwt.RegisteredClaims{
		Audience:  jwt.ClaimStrings{i.Audience},
		IssuedAt:  jwt.NewNumericDate(now),
		ExpiresAt: jwt.NewNumericDate(now.Add(tokenLifetime)),
	}})
	token.Header["kid"] = i.Kid
	return token.SignedString([]byte(i.Secret))
}

// Provider is the hub that a token is checked for.
type Provider interface {
	HubID() string
	PeerSecret(ctx context.Context, kid string) ([]byte, error)
}

// Verify checks a request's token on arrival, and returns its key id.
func Verify(ctx context.Context, provider Provider, token string, body []byte) (kid string, err error) {
	var c claims
	_, err = jwt.ParseWithClaims(token, &c, func(parsed *jwt.Token) (any, error) {
		kid, _ = parsed.Header["kid"].(string)
		return provider.PeerSecret(ctx, kid)
	}, jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithAudience(provider.HubID()),
		jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithLeeway(clockSkew))
	switch {
	case note.CodeOf(err).Retryable():
		return "", err
	case errors.Is(err, jwt.ErrTokenUnverifiable):
		return "", badToken("has a kid that is unknown here, or was revoked; ask this hub's admin for a new invite")
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return "", badToken("is for another hub; set aud to the invite's audience")
	case errors.Is(err, jwt.ErrTokenExpired), errors.Is(err, jwt.ErrTokenUsedBeforeIssued):
		return "", badToken("has expired or is from the future: the provider's clock says " + time.Now().UTC().Format(time.RFC3339) +
			"; sign a token for each request, and check that neither clock is off")
	case err != nil && !errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "", badToken("is not an HS256 JWT signed with the invite's secret; sign one for each request")
	case err != nil, c.IssuedAt == nil, c.BodyHash == "":
		return "", badToken("lacks a claim; give aud, iat, exp and bh")
	case c.ExpiresAt.Sub(c.IssuedAt.Time) > tokenLifetime:
		return "", badToken("lives too long; set exp at most 30 seconds after iat")
	case c.BodyHash != bodyHash(body):
		return "", badToken("is for another body; set bh to the SHA-256 of the bytes sent, in unpadded base64url")
	}
	return kid, nil
}

func badToken(why string) error { return note.Errorf(note.Unauthenticated, "the peer token %s", why) }
