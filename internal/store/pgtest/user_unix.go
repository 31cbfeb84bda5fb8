//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody is the customary id of the user without rights.
const nobody = 65534

// unprivileged has cmd run in dir as a user that PostgreSQL accepts, which root is
// not. Its own process group lets it outlive a Ctrl-C, and so clean up.
func unprivileged(cmd *exec.Cmd, dir string) error {
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(dir, nobody, nobody)
}
