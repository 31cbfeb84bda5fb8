package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// patience bounds every wait for a server.
const patience = 60 * time.Second

// A run is one contender's turn, on fresh servers. It owns all that it starts.
type run struct {
	product  *product
	tuning   tuning
	duration time.Duration
	profile  string // the name under which to save profiles, if any

	ledger    ledger
	processes []*process
	cleanups  []func() error
	windows   int
	result    sample
}

// A sample is what one run found.
type sample struct {
	values []float64
	// Totals over the run's timed windows.
	elapsed, serverCPU, loadCPU, busy time.Duration
	remark                            string
}

func (r *run) sample(c contender) (sample, error) {
	values, err := c.measure(r)
	for _, cleanup := range slices.Backward(r.cleanups) {
		err = errors.Join(err, cleanup())
	}
	r.result.values = values
	return r.result, err
}

// atEnd has cleanup called when the run ends, the last added first.
func (r *run) atEnd(cleanup func() error) { r.cleanups = append(r.cleanups, cleanup) }

// folder makes a folder that lasts as long as the run.
func (r *run) folder() (string, error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err == nil {
		r.atEnd(func() error { return os.RemoveAll(dir) })
	}
	return dir, err
}

// timed runs the measured part of a scenario and returns how long it took. It
// records the CPU use of both sides, and profiles the run's first server if asked.
func (r *run) timed(work func() error) (time.Duration, error) {
	runtime.GC()
	r.windows++
	var profiler errgroup.Group
	if r.profile != "" {
		seconds := math.Ceil(2 * r.duration.Seconds())
		profiler.Go(func() error { return r.saveProfile("cpu", fmt.Sprint("profile?seconds=", seconds)) })
		time.Sleep(200 * time.Millisecond) // for the profiler to start
	}

	serverBefore, loadBefore, busyBefore, errBefore := r.cpuTimes()
	began := time.Now()
	err := work()
	elapsed := time.Since(began)
	server, load, busy, errAfter := r.cpuTimes()
	r.result.elapsed += elapsed
	r.result.serverCPU += server - serverBefore
	r.result.loadCPU += load - loadBefore
	r.result.busy += busy - busyBefore

	err = errors.Join(err, errBefore, errAfter, profiler.Wait())
	if err == nil && r.profile != "" {
		err = r.saveProfile("heap", "heap?gc=1")
	}
	return elapsed, err
}

func (r *run) cpuTimes() (servers, load, busy time.Duration, err error) {
	for _, p := range r.processes {
		used, err := cpuTime(p.pid())
		if err != nil {
			return 0, 0, 0, err
		}
		servers += used
	}
	load, loadErr := cpuTime(os.Getpid())
	busy, err = busyTime()
	return servers, load, busy, errors.Join(loadErr, err)
}

func (r *run) saveProfile(kind, endpoint string) error {
	p := r.processes[0]
	profile, err := p.client.do(request{method: "GET", target: "/debug/pprof/" + endpoint, token: p.key})
	if err != nil {
		return fmt.Errorf("fetch a profile: %w", err)
	}
	if err := os.MkdirAll(*profileFlag, 0o755); err != nil {
		return err
	}
	file := filepath.Join(*profileFlag, fmt.Sprintf("%s-%d.%s.prof", r.profile, r.windows, kind))
	fmt.Println("  saved", file)
	return os.WriteFile(file, profile, 0o644)
}

// inParallel calls do for 0 to n-1, at most limit at a time, until one fails.
func inParallel(n, limit int, do func(i int) error) error {
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(limit)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
