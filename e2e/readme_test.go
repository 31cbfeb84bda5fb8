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

func TestTheCommandsOfTheReadmeWork(t *testing.T) {
	t.Parallel()
	hubtest.NeedsSQLite(t)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readDocument(t, "../README.md"), -1)
	if len(blocks) != 3 || blocks[1][1] != "make check\n" {
		t.Fatalf("the README has other commands than this test runs: %q", blocks)
	}
	arguments, ok := strings.CutPrefix(blocks[0][1], "go run . ")
	if !ok {
		t.Fatalf("the first command is %q", blocks[0][1])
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
	tried := hubtest.Spawn(t, shell(blocks[2][1]))
	if status := tried.Wait(t); status != 0 || strings.Count(tried.Stdout.String(), "inbox/hello.md") < 3 {
		t.Fatalf("status %d, and output:\n%s%s", status, tried.Stdout.String(), tried.Stderr.String())
	}
	hubtest.Eventually(t, "the stream has an example and the new note, and the folder has the note", func() bool {
		_, err := os.Stat(filepath.Join(serve.Dir, "examples/vault/inbox/hello.md"))
		return err == nil && strings.Contains(stream.Stdout.String(), `"Welcome.md"`) && strings.Contains(stream.Stdout.String(), `"inbox/hello.md"`)
	})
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
