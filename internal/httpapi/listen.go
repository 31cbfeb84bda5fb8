package httpapi

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Shutdown waits this long for requests under way.
const shutdownGrace = 3 * time.Second

// Listener is the sockets that a hub answers on.
type Listener struct {
	// URL is the address that was asked for. LocalURL is one that commands on this
	// machine can use without a certificate.
	URL, LocalURL string

	main, local net.Listener
	server      *http.Server
}

// Listen opens the address. With a certificate, it speaks TLS there, and opens a
// plain port on loopback too.
func Listen(ctx context.Context, address, certFile, keyFile string) (*Listener, error) {
	l := &Listener{server: &http.Server{
		ReadHeaderTimeout: arrivalTimeout,
		IdleTimeout:       2 * time.Minute,
		// A query by GET, escaped, with a scoped token.
		MaxHeaderBytes: 512 << 10,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
		HTTP2:          &http.HTTP2Config{MaxConcurrentStreams: 2000},
	}}
	scheme := "http"
	if certFile != "" {
		certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err != nil {
			return nil, fmt.Errorf("load --tls-cert and --tls-key: %w", err)
		}
		scheme, l.server.TLSConfig = "https", &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	var config net.ListenConfig
	var err error
	if l.main, err = config.Listen(ctx, "tcp", address); err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen, such as 127.0.0.1:9000", err)
	}
	bound := l.main.Addr().(*net.TCPAddr)
	host := bound.IP.String()
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	l.URL = scheme + "://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	l.LocalURL = l.URL
	if certFile == "" {
		if !bound.IP.IsLoopback() {
			slog.Warn("listening beyond this machine without TLS: anyone on the network path can read notes and steal credentials; "+
				"use --tls-cert and --tls-key, or a proxy that ends TLS", "address", bound.String())
		}
		return l, nil
	}
	if l.local, err = config.Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
		return nil, errors.Join(err, l.main.Close())
	}
	l.LocalURL = "http://" + l.local.Addr().String()
	return l, nil
}

// Serve starts answering. The channel gets an error if that stops by itself.
func (l *Listener) Serve(handler http.Handler) <-chan error {
	l.server.Handler = handler
	failed := make(chan error, 2)
	serve := func(run func() error) {
		if err := run(); !errors.Is(err, http.ErrServerClosed) {
			failed <- err
		}
	}
	if l.local == nil {
		go serve(func() error { return l.server.Serve(l.main) })
		return failed
	}
	// Whichever starts first sets HTTP/2 up for both, and Serve does so only if it is offered.
	l.server.TLSConfig.NextProtos = []string{"h2", "http/1.1"}
	go serve(func() error { return l.server.ServeTLS(l.main, "", "") })
	go serve(func() error { return l.server.Serve(l.local) })
	return failed
}

// Shutdown stops taking connections, calls interrupt to end the requests that
// would never end, and gives the others a moment to finish.
func (l *Listener) Shutdown(interrupt func()) error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	interrupted := make(chan struct{})
	l.server.RegisterOnShutdown(func() {
		defer close(interrupted)
		interrupt()
	})
	err := l.server.Shutdown(ctx)
	<-interrupted
	if err != nil {
		return l.server.Close()
	}
	return nil
}
