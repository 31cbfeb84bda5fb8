package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

const (
	// More text than Notewire's cache holds, so that most reads go to SQLite.
	notesToRead = 50_000
	listRows    = 50
)

func init() {
	register(scenario{
		name:       "reads",
		title:      "16 clients of a restricted reader, among 50,000 notes",
		figures:    []figure{{unit: "reads/s of a random note with its text", ratio: 2}, {unit: "lists/s of the newest 50", ratio: 2}},
		contenders: each(reads, notewire, pocketbase),
	})
}

// A lookup is the request for one note, and the path that must come back.
type lookup struct {
	request
	path []byte
}

// A library is an archive whose notes can be read one by one.
type library interface {
	archive
	// lookups returns one for each note.
	lookups(token string) ([]lookup, error)
	// newest asks for the newest listRows notes, without their text.
	newest(token string) request
	do(request) ([]byte, error)
}

func reads(r *run) ([]float64, error) {
	s, err := r.start(true)
	if err != nil {
		return nil, err
	}
	l := s.(library)
	tokens, err := l.addReaders(1)
	if err != nil {
		return nil, err
	}
	if err := r.seed(l, notesToRead, inShared); err != nil {
		return nil, err
	}
	lookups, err := l.lookups(tokens[0])
	if err != nil {
		return nil, err
	}
	if len(lookups) != notesToRead {
		return nil, fmt.Errorf("listed %d notes of %d", len(lookups), notesToRead)
	}
	notes, err := r.callRate(func() error {
		one := &lookups[rand.IntN(len(lookups))]
		answer, err := l.do(one.request)
		if err == nil && (len(answer) < noteBytes || !bytes.Contains(answer, one.path)) {
			return fmt.Errorf("a read of %s gave %.300s", one.path, answer)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	newest, last := l.newest(tokens[0]), lookups[len(lookups)-1].path
	lists, err := r.callRate(func() error {
		answer, err := l.do(newest)
		if err == nil && (bytes.Count(answer, []byte{marker}) != listRows || !bytes.Contains(answer, last)) {
			return fmt.Errorf("the list of the newest is %.300s", answer)
		}
		return err
	})
	return []float64{notes, lists}, err
}

// callRate returns how many calls 16 clients get through in a second, after a short warm-up.
func (r *run) callRate(call func() error) (float64, error) {
	var calls atomic.Int64
	callFor := func(length time.Duration) error {
		calls.Store(0)
		end := time.Now().Add(length)
		return inParallel(writers, writers, func(int) (err error) {
			for ; err == nil && time.Now().Before(end); calls.Add(1) {
				err = call()
			}
			return err
		})
	}
	if err := callFor(r.duration / 10); err != nil {
		return 0, err
	}
	elapsed, err := r.timed(func() error { return callFor(r.duration) })
	return float64(calls.Load()) / elapsed.Seconds(), err
}

func (p *process) do(r request) ([]byte, error) { return p.client.do(r) }

func (h *hub) lookups(token string) (all []lookup, err error) {
	// Or the index would be built during the reads.
	if err := h.awaitIndex(); err != nil {
		return nil, err
	}
	var after *string
	for more := true; more; {
		var data struct {
			Notes struct {
				Notes     []note
				EndCursor *string
				HasMore   bool
			}
		}
		err := h.call(token, `query($after: String) { notes(first: 1000, after: $after) { notes { path } endCursor hasMore } }`, object{"after": after}, &data)
		if err != nil {
			return nil, err
		}
		for _, n := range data.Notes.Notes {
			read := operation(token, `query($path: String!) { note(path: $path) { id path versionId hash content } }`, object{"path": n.Path})
			all = append(all, lookup{read, []byte(n.Path)})
		}
		after, more = data.Notes.EndCursor, data.Notes.HasMore
	}
	return all, nil
}

func (h *hub) newest(token string) request {
	return operation(token, fmt.Sprintf(`{ notes(orderBy: NEWEST, first: %d) { notes { id path versionId hash } } }`, listRows), nil)
}

// lookups goes by record id, which is PocketBase's fastest read.
func (p pocketbaseServer) lookups(token string) (all []lookup, err error) {
	for number := 1; number <= notesToRead/pageRows; number++ {
		answer, err := p.do(request{method: "GET", token: token,
			target: fmt.Sprintf("/api/collections/changes/records?skipTotal=1&sort=versionId&perPage=%d&page=%d", pageRows, number)})
		if err != nil {
			return nil, err
		}
		var page struct{ Items []struct{ ID, Path string } }
		if err := json.Unmarshal(answer, &page); err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			all = append(all, lookup{request{method: "GET", token: token, target: "/api/collections/notes/records/" + item.ID}, []byte(item.Path)})
		}
	}
	return all, nil
}

func (p pocketbaseServer) newest(token string) request {
	return request{method: "GET", token: token, target: fmt.Sprint("/api/collections/changes/records?skipTotal=1&sort=-versionId&perPage=", listRows)}
}
