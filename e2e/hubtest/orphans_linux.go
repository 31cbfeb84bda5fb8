package hubtest

import (
	"os/exec"
	"syscall"
)

// dieWithTests ends a process even if the tests time out, which skips their cleanup.
func dieWithTests(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
