package main

import (
	"os"
	"path/filepath"
	"syscall"
)

func init() {
	register(scenario{
		name:  "import",
		title: "`notewire import` of a folder",
		figures: []figure{
			{unit: "notes/s", ratio: 1 / flat},
			{unit: "MB resident at the hub's peak", lowerIsBetter: true, limit: 150},
			{unit: "MB resident at the command's peak", lowerIsBetter: true, limit: 150},
		},
		contenders: []contender{
			{"10,000 notes", notewire, importFolder(10_000)},
			{"1,000 notes", notewire, importFolder(1000)},
		},
	})
}

func importFolder(notes int) func(*run) ([]float64, error) {
	return func(r *run) ([]float64, error) {
		vault, err := r.writeVault(notes)
		if err != nil {
			return nil, err
		}
		h, err := r.startHub()
		if err != nil {
			return nil, err
		}
		tokens, err := h.addReaders(1)
		if err != nil {
			return nil, err
		}
		var commandPeak float64
		elapsed, err := r.timed(func() (err error) {
			commandPeak, err = h.runCommand("import", vault)
			return err
		})
		if err != nil {
			return nil, err
		}
		_, hubPeak, err := resident(h.pid())
		if err != nil {
			return nil, err
		}
		var got tally
		if err := h.catchUp(tokens[0], false, &got); err != nil {
			return nil, err
		}
		return []float64{float64(notes) / elapsed.Seconds(), hubPeak / 1e6, commandPeak / 1e6},
			got.check(r.ledger.in(shared), true)
	}
}

func (r *run) writeVault(notes int) (string, error) {
	vault, err := r.folder()
	if err != nil {
		return "", err
	}
	if err := os.Mkdir(filepath.Join(vault, shared), 0o755); err != nil {
		return "", err
	}
	for range notes {
		_, n := r.ledger.next(inShared, noteBytes)
		if err := os.WriteFile(filepath.Join(vault, n.Path), []byte(n.Content), 0o644); err != nil {
			return "", err
		}
	}
	syscall.Sync() // or the hub's writes would wait for these files
	return vault, nil
}
