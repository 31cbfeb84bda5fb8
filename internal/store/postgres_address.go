package store

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const escapeAdvice = "in a name or password write @ as %40, / as %2F, ? as %3F, # as %23, & as %26 and % as %25, or put the password in PGPASSWORD"

// parseAddress reads a PostgreSQL URL. Its errors never repeat the URL, which may hold a password.
func parseAddress(address string) (*pgx.ConnConfig, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("the database URL must look like postgres://USER:PASSWORD@HOST/DATABASE")
	}
	// Part of such a password would pass for the host or the database, which errors name.
	user, after, hasUser := strings.Cut(rest, "@")
	_, escapeErr := url.PathUnescape(rest)
	if escapeErr != nil || hasUser && (strings.ContainsAny(user, "/?#") || strings.Contains(after, "@")) {
		return nil, errors.New("the database URL is ambiguous; " + escapeAdvice)
	}
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// pgx quotes the URL and parts of it, and hides the password only where it can find it.
		reason := err.Error()
		reason, _, _ = strings.Cut(reason[strings.LastIndex(reason, "`")+1:], `"`)
		return nil, fmt.Errorf("the database URL is not valid%s; %s", strings.TrimRight(reason, ": "), escapeAdvice)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = answerWithin
	}
	// These probes close idle connections to a server that a fail-over left behind.
	dialer := &net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 2 * time.Second, Interval: time.Second, Count: 3}}
	config.DialFunc = dialer.DialContext
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "notewire"
	}
	return config, nil
}
