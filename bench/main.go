// Command bench measures a Notewire binary from outside, beside Centrifuge and
// PocketBase. README.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var (
	scenarioFlag   = flag.String("scenario", "", "comma-separated `names`, which may hold * (default all)")
	serversFlag    = flag.String("servers", "notewire,centrifuge,pocketbase", "comma-separated servers to run")
	runsFlag       = flag.Int("runs", 3, "runs of each contender, of which the median counts")
	durationFlag   = flag.Duration("duration", 2*time.Second, "how long a burst writes; paced writes last twice as long")
	writeDelayFlag = flag.String("write-delay", "", "Centrifuge's WriteDelay, such as 20ms or 20ms+timer (default the best of a trial)")
	profileFlag    = flag.String("profile", "", "`folder` for CPU and heap profiles of Notewire")
	notewireFlag   = flag.String("notewire", "", "Notewire `binary` to measure (default one built from ..)")
	hubFlagsFlag   = flag.String("hub-flags", "", "more `flags` for notewire serve")
	workFlag       = flag.String("work", "../bin/bench", "`folder` for binaries and data, on a real disk")
	buildOnlyFlag  = flag.Bool("build-only", false, "build the servers and stop")
	listFlag       = flag.Bool("list", false, "list the scenarios and stop")
)

// serverCoreVariable marks the process as pinned, and names the servers' core.
const serverCoreVariable = "BENCH_SERVER_CORE"

func main() {
	flag.Parse()
	if err := bench(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench() error {
	chosen, err := chooseScenarios(*scenarioFlag, strings.Split(*serversFlag, ","))
	switch {
	case err != nil:
		return err
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; choose scenarios with -scenario", flag.Arg(0))
	case *runsFlag < 1 || *durationFlag < 100*time.Millisecond || *durationFlag > 10*time.Second:
		return errors.New("give -runs of at least 1, and a -duration from 100ms to 10s")
	case *listFlag:
		for _, s := range chosen {
			fmt.Printf("%-12s %s\n", s.name, s.title)
		}
		return nil
	case os.Getenv(serverCoreVariable) != "":
		return measureAll(chosen)
	}
	if *featuresFlag != "" {
		*serversFlag = notewire.name
	}
	if err := build(chosen); err != nil || *buildOnlyFlag {
		return err
	}
	return pinSelf()
}

func binary(server string) string {
	if server == notewire.name && *notewireFlag != "" {
		return *notewireFlag
	}
	return filepath.Join(*workFlag, server)
}

func build(chosen []scenario) error {
	for _, p := range products {
		needed := slices.ContainsFunc(chosen, func(s scenario) bool { return s.uses(p) })
		if !needed || p == notewire && *notewireFlag != "" {
			continue
		}
		output, err := filepath.Abs(binary(p.name))
		if err != nil {
			return err
		}
		cmd := exec.Command("go", "build", "-o", output, ".")
		cmd.Dir, cmd.Stderr = p.source, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("build %s (run this from bench/): %w", p.name, err)
		}
	}
	return nil
}

// pinSelf starts this program again on one core, so that every thread is
// pinned and the runtime sizes itself for that core.
func pinSelf() error {
	cores, err := allowedCores()
	if err != nil {
		return err
	}
	if len(cores) < 2 {
		return errors.New("the benchmark needs two cores: one for the server, one for the load")
	}
	taskset, err := exec.LookPath("taskset")
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := append([]string{taskset, "-c", strconv.Itoa(cores[len(cores)-1]), self}, os.Args[1:]...)
	return syscall.Exec(taskset, args, append(os.Environ(), fmt.Sprint(serverCoreVariable, "=", cores[0])))
}

// scratch holds the data folders of this invocation.
var scratch string

func measureAll(chosen []scenario) (err error) {
	debug.SetGCPercent(400)
	if err := os.MkdirAll(*workFlag, 0o755); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp(*workFlag, "data-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)

	// The servers die with this process, so an interrupt need not wait for them.
	finished := make(chan error, 1)
	go func() { finished <- compareAll(chosen) }()
	select {
	case err := <-finished:
		return err
	case <-interrupted:
		return errors.New("interrupted")
	}
}

func compareAll(chosen []scenario) error {
	if err := printHardware(); err != nil {
		return err
	}
	if *featuresFlag != "" {
		return timeFeatures()
	}
	began := time.Now()
	var failed, summary []string
	for _, s := range chosen {
		fmt.Printf("\n%s: %s\n", s.name, s.title)
		results, err := s.compare()
		if err != nil {
			fmt.Println("  FAILED:", err)
			failed = append(failed, s.name)
			continue
		}
		summary = append(summary, report(s, results)...)
	}
	if len(chosen) > 1 {
		fmt.Printf("\nGoals (medians of %d, in %s)\n", *runsFlag, time.Since(began).Round(time.Second))
		printTable(summary)
	}
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
