package federation

import (
	"testing"
	"testing/synctest"

	"github.com/notewire/notewire/note"
)

func TestReadersShareOnlyAFlightThatHasNotLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fs, outcomes, sent := flights{boarding: map[string]*flight{}}, make(chan error), 0
		board := func() *flight {
			defer synctest.Wait()
			return fs.board("question", func() (any, error) {
				sent++
				return sent, <-outcomes
			})
		}
		land := func(err error) {
			outcomes <- err
			synctest.Wait()
		}
		first, second, third := board(), board(), board()
		land(nil)
		land(nil)
		if first.result != 1 || second.result != 2 || third != second {
			t.Errorf("three readers got the answers %v, %v and %v", first.result, second.result, third.result)
		}

		outage := note.Errorf(note.KbUnavailable, "silence")
		_, waiting := board(), board()
		if land(outage); note.CodeOf(waiting.err) != note.KbUnavailable || sent != 3 || len(fs.boarding) != 0 {
			t.Errorf("behind an outage came %v, after %d requests, with %d questions left", waiting.err, sent, len(fs.boarding))
		}
	})
}
