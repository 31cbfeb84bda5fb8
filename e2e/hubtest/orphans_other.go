//go:build !linux

package hubtest

import "os/exec"

func dieWithTests(*exec.Cmd) {}
