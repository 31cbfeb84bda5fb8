package main

import (
	"fmt"
	"strings"
	"time"
)

// Each owner has as many watches as a hub allows by default.
const watchesPerOwner = 100

func init() {
	register(scenario{
		name:    "watches",
		title:   "acknowledged writes from 16 writers, with watches on other folders",
		figures: []figure{{unit: "writes/s", ratio: 0.9}},
		contenders: []contender{
			{"10,000 watches", notewire, writesBesideWatches(10_000)},
			{"no watches", notewire, writesBesideWatches(0)},
		},
	})
}

func writesBesideWatches(watches int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		h, err := r.startHub()
		if err != nil {
			return nil, err
		}
		// They can read what is written, so only their filters keep the watches quiet.
		accesses := make([]object, watches/watchesPerOwner)
		for i := range accesses {
			accesses[i] = object{"read": []string{"**"}}
		}
		owners, err := h.addUsers("owner", accesses)
		if err != nil {
			return nil, err
		}
		err = inParallel(len(owners), writers, func(o int) error {
			var fields strings.Builder
			for i := o * watchesPerOwner; i < (o+1)*watchesPerOwner; i++ {
				fmt.Fprintf(&fields, `w%[1]d: createWatch(watch: {name: "%[1]d", filter: {includePatterns: ["%s/**"]}, debounceSeconds: 1}) { id } `, i, ownFolder(i))
			}
			return h.call(owners[o], "mutation { "+fields.String()+"}", nil, nil)
		})
		if err != nil {
			return nil, err
		}
		if watches > 0 {
			// The last watch to fire also shows that all have started.
			if err := h.awaitFire(owners[len(owners)-1], ownFolder(watches-1)); err != nil {
				return nil, err
			}
		}
		rate, err := r.writeRate(h, inShared)
		return []float64{rate}, err
	}
}

// awaitFire writes to a watched folder, and waits for the fire in the owner's inbox.
func (h *hub) awaitFire(owner, folder string) error {
	err := h.call(h.writer, `mutation($path: String!) { updateNotes(edits: [{upsert: {path: $path, content: ""}}]) { cursor } }`,
		object{"path": folder + "/watched.md"}, nil)
	for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var answer struct{ Inbox []object }
		if err = h.call(owner, `{ inbox { id } }`, nil, &answer); len(answer.Inbox) == 1 {
			return nil
		}
	}
	if err == nil {
		err = fmt.Errorf("the watch on %s did not fire once", folder)
	}
	return err
}
