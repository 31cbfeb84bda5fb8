package note

import (
	"net/netip"
	"net/url"
	"strings"
)

// Exposed reports whether calls to an address would cross a network unencrypted.
func Exposed(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname()) // A name gives the zero address, which is not loopback.
	return address.Scheme != "https" && !ip.IsLoopback() && !strings.EqualFold(address.Hostname(), "localhost")
}
