package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The notes come in projects of 100. The first is the same at every size, and
// sorts into the middle of the others.
const (
	projectNotes = 100
	home         = "area-12/project-0"
)

func projectFolder(project int) string {
	return fmt.Sprintf("area-%02d/project-%d", (project+12)%25, project)
}

// landmarks are the first notes of home, which features name. The plan has each common word, so that every search finds a note.
func landmarks(common []string) []note {
	var long, contents strings.Builder
	for i := range 200 {
		fmt.Fprintf(&long, "## Part %d\n\n%s\n\n- [ ] **do** `this`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n", i, prose()[i*1000:][:1000])
	}
	for i := range 50 {
		fmt.Fprintf(&contents, "- [[%s]]\n", noteName(projectNotes-1-i))
	}
	return []note{
		{home + "/README.md", "# About\n\nquokka\n"},
		{home + "/Handbook.md", "---\nsubgraph: team\n---\n# Handbook\n\nOne note in twenty links here.\n"},
		{home + "/Contents.md", "# Contents\n\n[[README]] ![[Plan]] [[Missing]]\n\n" + contents.String()},
		{home + "/Plan.md", "---\ntype: task\nstatus: open\nticket: 4711\n---\n# Plan\n\nquokka [[Contents]] 知识管理\n\n" + strings.Join(common, " ") + "\n\n" + prose()[:2000]},
		{home + "/Long.md", long.String()},
	}
}

func noteName(number int) string {
	if number%projectNotes == 0 {
		return "README"
	}
	return fmt.Sprint(strings.Join(strings.Fields(prose()[number*37%1_000_000:][:40])[1:3], " "), " ", number)
}

// inScript spells prose in the script whose letters start at first.
func inScript(text string, first rune, spaces bool) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		before := previous
		previous = r
		switch {
		case r == ' ' && !spaces:
			return -1
		case r < 'a' || r > 'z':
			return r
		case spaces:
			return first + (r-'a')%20
		}
		return first + r + before*26
	}, text)
}

// variedNote makes a task, a journal entry or a page. With samples, a page is one of those.
func variedNote(number int, samples []note) note {
	random := rand.New(rand.NewPCG(uint64(number), 3))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	project := number / projectNotes
	folder := path.Join(projectFolder(project), pick("", "docs", "docs/api", "meetings/2026/q3", "docs/design/old/drafts"))
	front := fmt.Sprintf("tags: [%s, %s]\ncreated: 2026-%02d-%02d\n", pick("red", "green", "blue"), pick("work", "life"), 1+random.IntN(12), 1+random.IntN(28))
	front += pick("subgraph: team\n", "", "")
	switch {
	case number%projectNotes == 0:
		folder = projectFolder(project)
	case number%5 == 1:
		folder = projectFolder(project) + "/tasks"
		front += fmt.Sprintf("type: task\nstatus: %s\npriority: %d\n", pick("open", "doing", "done", "done"), random.IntN(4))
	case number%10 == 2:
		folder = "journal"
	case len(samples) > 0:
		sample := samples[number%len(samples)]
		return note{path.Join(projectFolder(project), fmt.Sprint("copy-", number/len(samples)), sample.Path), sample.Content}
	}

	size := min(int(1200*math.Exp(random.NormFloat64())), 100_000)
	body := prose()[random.IntN(len(prose())-size):][:size]
	switch random.IntN(20) {
	case 0:
		body = inScript(body, 'а', true)
	case 1:
		body = inScript(body, 'ا', true)
	case 2:
		body = inScript(body[:size/2], '一', false)
	case 3:
		body += "\n\nSee [[Handbook]]."
	case 4:
		body += "\n\nSee [[README]]."
	}
	for range random.IntN(6) {
		body += fmt.Sprintf("\n- [[%s]]", noteName(project*projectNotes+random.IntN(projectNotes)))
	}
	name := noteName(number)
	return note{folder + "/" + name + ".md", fmt.Sprintf("---\n%s---\n# %s\n\n%s\n", front, name, body)}
}

// readSamples returns the markdown under dir in a seeded order, and nothing for "".
func readSamples(dir string) (samples []note, err error) {
	if dir == "" {
		return nil, nil
	}
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".md" || strings.Contains("/"+name, "/.") {
			return err
		}
		text, err := fs.ReadFile(files, name)
		samples = append(samples, note{name, string(text)})
		return err
	})
	if len(samples) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no markdown", dir))
	}
	rand.New(rand.NewPCG(1, 4)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	return samples, err
}

// commonWords are what the searches look for.
func commonWords(samples []note) []string {
	var text strings.Builder
	for _, sample := range samples {
		text.WriteString(sample.Content)
	}
	return commonest(text.String()+prose(), 10)
}

func writeVariedVault(dir string, notes int, samples []note) error {
	fixed := landmarks(commonWords(samples))
	for number := range notes {
		n := variedNote(number, samples)
		if number < len(fixed) {
			n = fixed[number]
		}
		file := filepath.Join(dir, n.Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(n.Content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
