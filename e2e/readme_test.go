package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

func readDocument(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// codeBlocks returns the text of a page's fenced blocks in one language.
func codeBlocks(page, language string) (blocks []string) {
	for _, found := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, found[1])
	}
	return blocks
}

func TestTheCommandsOfTheReadmeWork(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	blocks := codeBlocks(readDocument(t, "../README.md"), "sh")
	if len(blocks) != 3 || blocks[1] != "make check\n" {
		t.Fatalf("the README has other commands than this test runs: %q", blocks)
	}
	arguments, ok := strings.CutPrefix(blocks[0], "go run . ")
	if !ok {
		t.Fatalf("the first command is %q", blocks[0])
	}
	serve := hubtest.Command(t, strings.Fields(arguments)...)
	if err := os.CopyFS(filepath.Join(serve.Dir, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	serve.Env = append(serve.Env, "NOTEWIRE_LISTEN=127.0.0.1:0", "PATH="+filepath.Dir(serve.Path)+string(os.PathListSeparator)+os.Getenv("PATH"))
	shell := func(script string) *exec.Cmd {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = serve.Dir, serve.Env
		return cmd
	}
	hub := hubtest.Spawn(t, serve)
	var curl string
	hubtest.Eventually(t, "the hub prints its curl command", func() bool {
		curl = regexp.MustCompile(`(?s)curl .*'\n`).FindString(hub.Stdout.String())
		return strings.Contains(curl, "subscription")
	})
	if !strings.Contains(hub.Stdout.String(), "/signin?code=") {
		t.Errorf("no sign-in link in %q", hub.Stdout.String())
	}
	stream := hubtest.Spawn(t, shell("exec "+curl))
	tried := hubtest.Spawn(t, shell(blocks[2]))
	if status := tried.Wait(t); status != 0 || strings.Count(tried.Stdout.String(), "inbox/hello.md") < 3 {
		t.Fatalf("status %d, and output:\n%s%s", status, tried.Stdout.String(), tried.Stderr.String())
	}
	hubtest.Eventually(t, "the stream has an example and the new note, and the folder has the note", func() bool {
		_, err := os.Stat(filepath.Join(serve.Dir, "examples/vault/inbox/hello.md"))
		return err == nil && strings.Contains(stream.Stdout.String(), `"Welcome.md"`) && strings.Contains(stream.Stdout.String(), `"inbox/hello.md"`)
	})
}

func TestTheCurlCommandsOfTheManualWork(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	page := strings.ReplaceAll(readDocument(t, "../docs/api.md"), "http://127.0.0.1:8080", hub.URL)
	commands, answers := codeBlocks(page, "sh"), codeBlocks(page, "json")
	if len(commands) != 2 || len(answers) != 1 {
		t.Fatalf("the page has other examples than this test runs: %q and %q", commands, answers)
	}
	shell := exec.Command("sh", "-ec", commands[0]+"exec "+commands[1])
	shell.Dir = hubtest.Folder(t, map[string]string{"notewire-data/admin.key": hub.Key})
	curl := hubtest.Spawn(t, shell)
	hubtest.Eventually(t, "curl prints the answer and the event that the page shows", func() bool {
		_, event, _ := strings.Cut(codeBlocks(page, "text")[0], "data: ")
		printed := curl.Stdout.String()
		return strings.Contains(printed, strings.TrimSpace(answers[0])) && strings.Contains(printed, "data: "+event)
	})
	for _, operation := range codeBlocks(page, "graphql") {
		hub.Admin.Do(t, operation, nil).OK(t)
	}
}

func TestTheLinksOfTheManualLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../docs/*.md")
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]*))?\)`)
	for _, page := range append(pages, "../README.md", "../bench/README.md") {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(readDocument(t, page), ""), -1) {
			target := filepath.Join(filepath.Dir(page), found[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is missing", page, found[1])
			} else if heading := `(?im)^#+ .*` + strings.ReplaceAll(found[2], "-", `\W+`); found[2] != "" && !regexp.MustCompile(heading).MatchString(readDocument(t, target)) {
				t.Errorf("%s links to the missing heading %s#%s", page, found[1], found[2])
			}
		}
	}
}
