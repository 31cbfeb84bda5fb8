package cli

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/notewire/notewire/internal/client"
	"github.com/notewire/notewire/internal/folder"
)

// While a vault is stopped it is tried again this often, and the log says so this often.
const (
	vaultRetry    = 5 * time.Second
	vaultReminder = 5 * time.Minute
)

// syncVault keeps a folder and the hub equal until ctx ends, and calls ready once,
// after the first sync. A folder that cannot be opened at the start is an error.
//
// Any later stop, such as before a mass deletion, is logged and leaves the hub
// running and the folder unlocked: `notewire sync` needs both to settle it. Ready
// is then called too, so that the start is not held up.
func syncVault(ctx context.Context, dir string, hub *client.Client, log *slog.Logger, ready func()) error {
	if err := folder.Check(dir); err != nil {
		return err
	}
	log = log.With("vault", dir)
	var stopped string
	var reminded time.Time
	announce := func() {
		ready()
		ready = func() {}
	}
	options := folder.Options{Folder: dir, StateDir: syncStateDir(), Report: func(event folder.Event) {
		if event.Quotes {
			event.Message = "its front matter has a fault, which notewire get --json shows"
		}
		// serve has no such flag.
		if event.Message = strings.TrimSuffix(event.Message, ", or leave it out with --exclude"); event.Message != "" {
			log.Warn("vault: "+string(event.Kind), "path", event.Path, "reason", event.Message)
		} else {
			log.Debug("vault: "+string(event.Kind), "path", event.Path)
		}
	}}
	for {
		err := folder.Watch(ctx, hub, options, func(summary folder.Summary) {
			stopped = ""
			log.Info("the vault is in sync", "changes", describeSummary(summary, folder.Uploaded, folder.Downloaded))
			announce()
		})
		if err == nil {
			return nil
		}
		if err.Error() != stopped || time.Since(reminded) > vaultReminder {
			stopped, reminded = err.Error(), time.Now()
			log.Error("THE VAULT IS NOT BEING SYNCED", "reason", stopped)
		}
		announce()
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(vaultRetry):
		}
	}
}
