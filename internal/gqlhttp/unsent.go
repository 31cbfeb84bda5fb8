package gqlhttp

import (
	"sync"
	"time"
)

const (
	// Large answers that wait for their clients may hold so much for StallTimeout.
	mostUnsentBytes = 256 << 20
	// Beyond that, a client must keep up.
	crowdedStallTimeout = time.Second
)

// unsent is the large answers that are being written, in the whole process.
// Bytes that several streams share count once.
var unsent = struct {
	sync.Mutex
	bytes   int
	answers map[*byte]*unsentAnswer
}{answers: map[*byte]*unsentAnswer{}}

type unsentAnswer struct {
	senders, counted int
}

// Patience returns how long a client may take over each StallBytes of an answer.
// Call done once it is written. So stalled clients hold a bounded amount of
// memory, and yet nobody waits for them.
func Patience(answer []byte) (timeout time.Duration, done func()) {
	if len(answer) <= StallBytes {
		return StallTimeout, func() {}
	}
	unsent.Lock()
	defer unsent.Unlock()
	key := &answer[0]
	held := unsent.answers[key]
	if held == nil {
		if unsent.bytes+len(answer) > mostUnsentBytes {
			return crowdedStallTimeout, func() {}
		}
		held = &unsentAnswer{counted: len(answer)}
		unsent.answers[key], unsent.bytes = held, unsent.bytes+held.counted
	}
	held.senders++
	return StallTimeout, func() {
		unsent.Lock()
		defer unsent.Unlock()
		if held.senders--; held.senders == 0 {
			delete(unsent.answers, key)
			unsent.bytes -= held.counted
		}
	}
}
