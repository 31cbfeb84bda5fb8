package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A featureHub holds varied notes, three users, a topic, and itself as a kb.
type featureHub struct {
	*hub
	vault, scratch string
	tokens         map[string]string
	common         []string
	calls          int
}

var featureUsers = map[string]object{
	"narrow": {"write": []string{home + "/**", "topics/**"}, "kbs": []string{"self"}},
	"wide":   {"write": []string{home + "/**", "topics/**"}, "kbs": []string{"self"}, "subgraphs": []string{"team"}, "read": []string{"journal/**"}},
}

// load fills dir with a vault, and the data folder of a hub that has imported it.
func (r *run) load(dir string, notes int, samples []note, record func(name string, value float64)) error {
	vault, data := filepath.Join(dir, "vault"), filepath.Join(dir, "loading")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(data, 0o700), writeVariedVault(vault, notes, samples)); err != nil {
		return err
	}
	syscall.Sync() // or the hub's writes would wait for these files
	h, err := r.startHubIn(data)
	if err != nil {
		return err
	}
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"load: import", func() error { _, err := h.runCommand("import", vault); return err }},
		{"load: a search at once", func() error { _, err := h.runCommand("search", "quokka"); return err }},
		{"load: the rest of the indexing", h.awaitIndex},
	} {
		began := time.Now()
		if err := step.do(); err != nil {
			return err
		}
		record(step.name, milliseconds(time.Since(began)))
	}
	_, peak, err := resident(h.pid())
	record("load: MB resident at the peak", peak/1e6)
	if err := errors.Join(err, h.stop()); err != nil {
		return err
	}
	return os.Rename(data, filepath.Join(dir, "data"))
}

// startFeatureHub starts a hub on a copy of what load left in dir.
func (r *run) startFeatureHub(dir string, common []string, record func(name string, value float64)) (*featureHub, error) {
	own, err := r.folder()
	if err != nil {
		return nil, err
	}
	data := filepath.Join(own, "data")
	if err := errors.Join(os.CopyFS(data, os.DirFS(filepath.Join(dir, "data"))), os.Setenv("XDG_STATE_HOME", own)); err != nil {
		return nil, err
	}
	syscall.Sync()
	began := time.Now()
	started, err := r.startHubIn(data)
	if err != nil {
		return nil, err
	}
	record("hub: start", milliseconds(time.Since(began)))
	now, _, err := resident(started.pid())
	record("hub: MB resident at the start", now/1e6)

	h := &featureHub{hub: started, vault: filepath.Join(dir, "vault"), scratch: own, tokens: map[string]string{}, common: common}
	err = errors.Join(err, h.addKb("self", h.hub, "**"),
		h.call(h.key, `mutation { createTopic(name: "jobs", schema: {required: ["kind"]}) { name } }`, nil, nil))
	for name, access := range featureUsers {
		err = errors.Join(err, h.call(h.key, `mutation($name: String!, $access: AccessInput) { createUser(name: $name, access: $access) { name } }`,
			object{"name": name, "access": access}, nil))
	}
	for _, name := range []string{"admin", "narrow", "wide"} {
		var made struct{ CreatePersonalToken struct{ Secret string } }
		err = errors.Join(err, h.call(h.key, `mutation($name: String!) { createPersonalToken(user: $name) { secret } }`, object{"name": name}, &made))
		h.tokens[name] = made.CreatePersonalToken.Secret
	}
	h.key = h.tokens["admin"] // for commands too
	return h, err
}

// fill replaces the placeholders in a feature's text. $n is new in every call, and the words take turns.
func (h *featureHub) fill(text, user string) string {
	word := func(offset int) string { return h.common[(h.calls+offset)%len(h.common)] }
	return strings.NewReplacer("$home", home, "$n", strconv.Itoa(h.calls), "$user", user,
		"$common", word(0), "$second", word(1), "$prefix", string([]rune(word(0))[:3]),
		"$phrase", strings.Join(strings.Fields(prose()[:2000])[h.calls%100:][:2], " "),
		"$vault", h.vault, "$scratch", h.scratch, "$data", h.dir).Replace(text)
}

// time makes one call of a feature, and returns its milliseconds.
func (h *featureHub) time(f feature, c column) (float64, error) {
	h.calls++
	token, text, want := h.tokens[c.user], c.text(f), []byte(h.fill(f.want, c.user))
	untimed := func(query string) error {
		if query == "" {
			return nil
		}
		return h.call(token, h.fill(query, c.user), nil, nil)
	}
	if err := untimed(f.before); err != nil {
		return 0, err
	}

	var answer []byte
	var err error
	began := time.Now()
	switch {
	case text == f.cli:
		args := strings.Fields(text)
		for i, arg := range args {
			args[i] = strings.ReplaceAll(h.fill(arg, c.user), `\"`, `"`)
		}
		_, err = h.runCommand(args...)
		want = nil
	case text == f.mcp:
		tool, arguments, _ := strings.Cut(h.fill(text, c.user), " ")
		answer, err = h.client.do(request{target: "/mcp", token: token,
			body: fmt.Appendf(nil, `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, tool, arguments)})
	case strings.HasPrefix(text, "subscription"):
		var s *stream
		if s, err = h.client.openStream(operation(token, h.fill(text, c.user), nil)); err != nil {
			break
		}
		defer s.conn.Close()
		if answer = s.first; f.write != "" {
			began = time.Now()
			err = errors.Join(untimed(f.write), s.conn.SetDeadline(began.Add(patience)))
			for err == nil && !bytes.Contains(answer, want) {
				answer, err = s.conn.reader.ReadBytes('\n')
			}
		}
	default:
		answer, err = h.client.do(operation(token, h.fill(text, c.user), nil))
	}
	elapsed := time.Since(began)
	if err == nil && (refusal(answer) != nil || bytes.Contains(answer, []byte(`"isError":true`)) || !bytes.Contains(answer, want)) {
		err = fmt.Errorf("the answer is %.300s", answer)
	}
	return milliseconds(elapsed), errors.Join(err, untimed(f.after))
}
