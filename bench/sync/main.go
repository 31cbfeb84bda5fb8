// Command sync measures `notewire sync` on folders of several sizes: the first
// sync each way, a sync with nothing to do beside find, and the time from a save
// to a subscriber. Run it from the bench folder: go run ./sync
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	notesPerFolder = 100
	idleRuns       = 9
	saves          = 21
)

func main() {
	sizes := flag.String("files", "1000,10000,100000", "the folders' sizes")
	binary := flag.String("binary", "", "the program to measure; by default it is built")
	flag.Parse()
	if err := run(*binary, strings.Split(*sizes, ",")); err != nil {
		log.Fatal(err)
	}
}

func run(binary string, sizes []string) error {
	scratch, err := os.MkdirTemp("", "notewire-sync-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if binary == "" {
		binary = filepath.Join(scratch, "notewire")
		if output, err := exec.Command("go", "build", "-C", "..", "-o", binary).CombinedOutput(); err != nil {
			return fmt.Errorf("build: %w: %s", err, output)
		}
	}
	fmt.Println("| Files | First upload, µs a file | First download, µs a file | Nothing to do, ms | find, ms | Ratio | Save to subscriber, ms |")
	fmt.Println("|--:|--:|--:|--:|--:|--:|--:|")
	for _, size := range sizes {
		files, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		if err := measure(&hub{binary: binary, dir: filepath.Join(scratch, size)}, files); err != nil {
			return err
		}
	}
	return nil
}

func measure(h *hub, files int) (err error) {
	vault := filepath.Join(h.dir, "vault")
	if err := writeVault(vault, files); err != nil {
		return err
	}
	if err := h.start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop(h.server)) }()

	up, err := timed(h.command("sync", vault), fmt.Sprintf("%d uploaded, 0 downloaded\n", files))
	if err != nil {
		return err
	}
	down, err := timed(h.command("sync", filepath.Join(h.dir, "copy")), fmt.Sprintf("0 uploaded, %d downloaded\n", files))
	if err != nil {
		return err
	}
	syscall.Sync()
	var idle, find []time.Duration
	for range idleRuns {
		ours, err := timed(h.command("sync", vault), "0 uploaded, 0 downloaded\n")
		// No file is this large, so find stats each one and prints nothing.
		theirs, findErr := timed(exec.Command("find", vault, "-size", "+1G"), "")
		if err = errors.Join(err, findErr); err != nil {
			return err
		}
		idle, find = append(idle, ours), append(find, theirs)
	}
	latency, err := h.saveToSubscriber(vault, files)
	if err != nil {
		return err
	}
	perFile := func(d time.Duration) int64 { return d.Microseconds() / int64(files) }
	fmt.Printf("| %d | %d | %d | %.1f | %.1f | %.1f | %.0f |\n", files, perFile(up), perFile(down),
		median(idle), median(find), median(idle)/median(find), median(latency))
	return nil
}

func noteName(number int) string { return fmt.Sprintf("%d/%d.md", number/notesPerFolder, number) }

// writeVault writes notes of about 1 KiB.
func writeVault(vault string, files int) error {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("the hub tells each reader what changed in order and at once while a folder of notes stays equal to it")
	for number := range files {
		text := fmt.Appendf(nil, "---\ntype: note\n---\n# Note %d\n\n", number)
		for len(text) < 1024 {
			text = append(append(text, words[random.IntN(len(words))]...), ' ')
		}
		name := filepath.Join(vault, noteName(number))
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, text, 0o644)); err != nil {
			return err
		}
	}
	syscall.Sync()
	return nil
}

// timed runs a command, whose output must end as given.
func timed(cmd *exec.Cmd, ending string) (time.Duration, error) {
	start := time.Now()
	output, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil || !strings.HasSuffix("\n"+string(output), "\n"+ending) {
		return 0, errors.Join(err, fmt.Errorf("%v should end in %q, and ended in %q", cmd.Args, ending, output[max(0, len(output)-300):]))
	}
	return took, nil
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
