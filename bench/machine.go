package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

func allowedCores() ([]int, error) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return nil, err
	}
	var cores []int
	for core := 0; len(cores) < set.Count(); core++ {
		if set.IsSet(core) {
			cores = append(cores, core)
		}
	}
	return cores, nil
}

// busyTime returns how long the servers' core and the load's have not been idle.
func busyTime() (time.Duration, error) {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	stat, statErr := fs.Stat()
	cores, coresErr := allowedCores()
	serverCore, err := strconv.Atoi(os.Getenv(serverCoreVariable))
	var seconds float64
	for _, core := range append(cores, serverCore) {
		c := stat.CPU[int64(core)]
		seconds += c.User + c.Nice + c.System + c.IRQ + c.SoftIRQ + c.Steal
	}
	return time.Duration(seconds * float64(time.Second)), errors.Join(statErr, coresErr, err)
}

// cpuTime includes the children that the process has waited for.
func cpuTime(pid int) (time.Duration, error) {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	stat, err := proc.Stat()
	const tick = 10 * time.Millisecond
	return time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * tick, err
}

// resident returns a process's resident size now and at its peak, in bytes.
func resident(pid int) (now, peak float64, err error) {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := proc.NewStatus()
	return float64(status.VmRSS), float64(status.VmHWM), err
}

func printHardware() error {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return err
	}
	var system unix.Utsname
	cpus, cpuErr := fs.CPUInfo()
	memory, memoryErr := fs.Meminfo()
	fsync, fsyncErr := fsyncTime()
	if err := errors.Join(cpuErr, memoryErr, fsyncErr, unix.Uname(&system)); err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, %.0f GiB, Linux %s, %s; a 4 KiB append with fsync takes %.2f ms\n",
		cpus[0].ModelName, len(cpus), float64(*memory.MemTotal)/(1<<20),
		unix.ByteSliceToString(system.Release[:]), runtime.Version(), fsync)
	return nil
}

// fsyncTime returns the median in milliseconds, on the disk of the data folders.
func fsyncTime() (float64, error) {
	file, err := os.Create(filepath.Join(scratch, "fsync"))
	if err != nil {
		return 0, err
	}
	times := make([]float64, 31)
	for i := range times {
		began := time.Now()
		_, writeErr := file.Write(make([]byte, 4096))
		err = errors.Join(err, writeErr, file.Sync())
		times[i] = milliseconds(time.Since(began))
	}
	return median(times), errors.Join(err, file.Close())
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
