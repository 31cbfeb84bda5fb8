// Package e2e tests the real binary from outside. Package hubtest runs it.
package e2e

import (
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

// Short names for what every test spells often.
type (
	vars   = hubtest.Vars
	access = hubtest.Access
	feed   = hubtest.Feed
)
