package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// The server keeps its defaults, fsync among them, and ends when its input closes.
const postgresScript = `
initdb -D data -U postgres -A trust -E UTF8 --locale=C --no-sync >log 2>&1 &&
pg_ctl start -D data -l log -o "-k '$PWD' -p 5432 -c listen_addresses= -c shared_preload_libraries=pg_stat_statements -c pg_stat_statements.track_utility=off" >/dev/null &&
echo ready || cat log
exec >/dev/null 2>&1
read -r _
pg_ctl stop -D data -m immediate
rm -rf "$PWD"`

// A database is a PostgreSQL server on the servers' core.
type database struct{ url, psql string }

func (r *run) startPostgres() (*database, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	if len(found) == 0 {
		return nil, errors.New("this scenario needs PostgreSQL; install the Debian package postgresql")
	}
	programs := found[len(found)-1]
	// Unlike /tmp this is on a disk, and unlike the work folder any user can reach it.
	dir, err := os.MkdirTemp("/var/tmp", "notewire-bench")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("taskset", "-c", os.Getenv(serverCoreVariable), "sh", "-c", postgresScript)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + programs + ":" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		const nobody = 65534 // PostgreSQL refuses to run as root.
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = os.Chown(dir, nobody, nobody)
	}
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err = errors.Join(err, inputErr, outputErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	r.atEnd(func() error { return errors.Join(input.Close(), cmd.Wait()) })
	if said, _ := bufio.NewReader(output).ReadString(0); said != "ready\n" {
		return nil, fmt.Errorf("PostgreSQL did not start: %s", said)
	}
	return &database{url: "postgres://postgres@/postgres?port=5432&host=" + url.QueryEscape(dir), psql: filepath.Join(programs, "psql")}, nil
}

// statements returns how many statements the server has run, by its own count.
// BEGIN, SAVEPOINT and the like are left out, since it misses prepared ones.
func (d *database) statements() (float64, error) {
	output, err := exec.Command(d.psql, "-XqAt", d.url, "-c", "SET client_min_messages = error",
		"-c", "CREATE EXTENSION IF NOT EXISTS pg_stat_statements", "-c", "SELECT sum(calls) FROM pg_stat_statements").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("count statements: %w: %s", err, output)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}

// startNodes starts one hub of several nodes, which share the first one's key and writer.
func (r *run) startNodes(count int) ([]*hub, *database, error) {
	db, err := r.startPostgres()
	if err != nil {
		return nil, nil, err
	}
	first, err := r.startHub("--db", db.url)
	if err != nil {
		return nil, nil, err
	}
	nodes := []*hub{first}
	for len(nodes) < count {
		dir, err := r.folder()
		if err != nil {
			return nil, nil, err
		}
		node, err := r.startHubIn(dir, "--db", db.url)
		if err != nil {
			return nil, nil, err
		}
		node.key, node.writer = first.key, first.writer
		nodes = append(nodes, node)
	}
	return nodes, db, nil
}
