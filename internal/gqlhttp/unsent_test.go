package gqlhttp

import "testing"

func TestPatienceEndsWhenTooMuchIsUnsent(t *testing.T) {
	shared, other := make([]byte, mostUnsentBytes), make([]byte, StallBytes+1)
	patient := func(answer []byte) bool {
		timeout, done := Patience(answer)
		done()
		return timeout == StallTimeout
	}
	_, done := Patience(shared)
	if !patient(shared) || !patient(other[1:]) || patient(other) {
		t.Error("want patience only for the shared answer and the small one")
	}
	if done(); !patient(other) {
		t.Error("the room of a written answer is not freed")
	}
}
