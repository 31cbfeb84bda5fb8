package graph

import (
	"flag"
	"os"
	"testing"

	"github.com/notewire/notewire/federation"
)

var updatePeerSchema = flag.Bool("update-peer-schema", false, "rewrite testdata/peer.graphqls")

// What peers see changes only on purpose, and in plain sight of a review.
func TestThePeerSchemaIsPinned(t *testing.T) {
	const golden = "testdata/peer.graphqls"
	_, got, err := federation.PeerSchema(Schema())
	if err == nil && *updatePeerSchema {
		err = os.WriteFile(golden, []byte(got), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if want, err := os.ReadFile(golden); err != nil || got != string(want) {
		t.Errorf("peers would see another schema than %s (%v). If that is meant, run this and review the difference:\n"+
			"go test ./graph -run PeerSchema -update-peer-schema", golden, err)
	}
}
