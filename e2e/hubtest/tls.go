package hubtest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"testing"
)

// certificate is package httptest's, for loopback. Clients trust it, and use HTTP/2 with it.
var certificate tls.Certificate

func init() {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	certificate = server.TLS.Certificates[0]
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	transport.TLSClientConfig, transport.ForceAttemptHTTP2 = &tls.Config{RootCAs: roots}, true
}

// CertificateFiles writes a certificate that clients trust, and its key.
func CertificateFiles(t testing.TB) (certFile, keyFile string) {
	t.Helper()
	dir := Folder(t, map[string]string{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})),
	})
	return filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
}

var secureURL = regexp.MustCompile(`(https://\S+)\n`)

// StartTLS is Start for a hub that is called over HTTPS and HTTP/2. It cannot Restart.
func StartTLS(t testing.TB, flags ...string) *Hub {
	t.Helper()
	certFile, keyFile := CertificateFiles(t)
	h := Start(t, append(flags, "--tls-cert", certFile, "--tls-key", keyFile)...)
	Eventually(t, "the hub prints its URL", func() bool { return secureURL.MatchString(h.Stdout.String()) })
	h.URL = secureURL.FindStringSubmatch(h.Stdout.String())[1]
	h.Admin = h.As(h.Key)
	return h
}

// Protocol returns the stream's version of HTTP, such as "HTTP/2.0".
func (s *Stream) Protocol() string { return s.answer.Proto }
