package cli

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// shellGrace is how long a command has between SIGTERM and being killed.
const shellGrace = 5 * time.Second

// runShell runs a command that the user wrote. Text from notes reaches it only as
// input, never as part of the command.
func runShell(ctx context.Context, script, input string) error {
	shell, flag := "sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/C"
	}
	command := exec.CommandContext(ctx, shell, flag, script)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), os.Stdout, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = shellGrace
	err := command.Run()
	if command.ProcessState != nil && command.ProcessState.Success() && ctx.Err() == nil {
		// It may have left a child behind that holds its input.
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
