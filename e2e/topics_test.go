package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/e2e/hubtest"
)

const (
	createTopicMutation = `mutation($name: String!, $schema: JSON) { createTopic(name: $name, schema: $schema) { name } }`
	publishMutation     = `mutation($topic: String! = "jobs", $fields: JSON, $body: String! = "", $key: String) {
		publish(topic: $topic, fields: $fields, body: $body, idempotencyKey: $key) { cursor changes { event path } } }`
)

func createTopic(t *testing.T, hub *hubtest.Hub, name string, schema any) {
	t.Helper()
	hub.Admin.Do(t, createTopicMutation, vars{"name": name, "schema": schema}).OK(t)
}

func publishMessage(t *testing.T, c *hubtest.Client, message vars) (path string) {
	t.Helper()
	return hubtest.Query[hubtest.Update](t, c, publishMutation, message).Changes[0].Path
}

func TestATopicsSchemaHoldsForEveryWrite(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	createTopic(t, hub, "Jobs", json.RawMessage(`{"required": ["kind"], "additionalProperties": false, "properties": {
		"kind": {"enum": ["dig"]}, "due": {"format": "date"}, "sizes": {"items": {"type": "number", "minimum": 1}}}}`))
	const good = "---\nkind: dig\n---\n"
	hub.Admin.Write(t, hubtest.Upsert("loose.md", "text"), hubtest.Upsert("topics/jobs/a.md", "\uFEFF---\r\nkind: dig\r\ndue: 2027-01-04\r\n---"))
	head := hub.Admin.Head(t)
	for _, c := range []struct {
		field string
		edit  vars
	}{
		{"kind", hubtest.Upsert("topics/jobs/deep/b.md", "text")},
		{"kind", hubtest.Append("topics/jobs/b.md", "text")},
		{"kind", hubtest.Move("loose.md", "topics/jobs/b.md")},
		{"kind", vars{"patch": vars{"path": "topics/jobs/a.md", "find": "dig", "replace": "nap"}}},
		{"due", vars{"setFields": vars{"path": "topics/jobs/a.md", "set": vars{"due": "soon"}}}},
		{"extra", vars{"setFields": vars{"path": "topics/jobs/a.md", "set": vars{"extra": 1}}}},
		{"sizes/1", hubtest.Upsert("topics/jobs/b.md", "---\nkind: dig\nsizes: [1, 0]\n---\n")},
		{"sizes/0", hubtest.Upsert("topics/jobs/b.md", "---\nkind: dig\nsizes: [1e-99999999]\n---\n")},
		{"", hubtest.Upsert("topics/jobs/b.md", "---\nkind: [\n---\n")},
	} {
		refusal := hub.Admin.Edit(t, hubtest.Upsert("topics/jobs/c.md", good), c.edit).Refused(t, "SCHEMA_VIOLATION", c.field)
		if got := refusal.Errors[0].Extensions["field"]; got != c.field {
			t.Errorf("%v points at %q, want %q", c.edit, got, c.field)
		}
	}
	hub.Admin.Do(t, publishMutation, vars{"body": good}).Refused(t, "SCHEMA_VIOLATION", "kind")
	hub.Admin.Edit(t, hubtest.Upsert("Topics/Jobs/b.md", good)).Refused(t, "PATH_CONFLICT", "topics/jobs/")
	if hub.Admin.Head(t) != head {
		t.Error("a refused write is in the log")
	}
	hub.Admin.Write(t, hubtest.Upsert("topics/jobs.md", "text"), hubtest.Upsert("topics/other/a.md", "text"), hubtest.Move("topics/jobs/a.md", "done.md"))
}

func TestATopicsSchemaLoadsNothing(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	remote := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the hub fetched a schema") }))
	defer remote.Close()
	file := "file://" + filepath.Join(hubtest.Folder(t, map[string]string{"schema.json": "{}"}), "schema.json")
	for _, schema := range []any{vars{"$ref": remote.URL}, vars{"$schema": remote.URL}, vars{"$ref": file}, vars{"type": "thing"}, "{}"} {
		hub.Admin.Do(t, createTopicMutation, vars{"name": "jobs", "schema": schema}).Refused(t, "BAD_INPUT")
	}
	createTopic(t, hub, "jobs", vars{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/job", "definitions": vars{"job": vars{"required": []string{"kind"}}}})
	hub.Admin.Do(t, publishMutation, nil).Refused(t, "SCHEMA_VIOLATION", "kind")
	hub.Admin.Do(t, createTopicMutation, vars{"name": "JOBS"}).Refused(t, "ALREADY_EXISTS")
}

func TestMessagesSortInOrderAndPublishOnce(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	createTopic(t, hub, "jobs", nil)
	head := hub.Admin.Head(t)
	// A note that has the name which the next message would get.
	var position int
	_, _ = fmt.Sscan(hub.Admin.Put(t, "a.md", "").Changes[0].VersionID, &position)
	taken := fmt.Sprintf("topics/jobs/%012d.md", position+2)
	hub.Admin.Put(t, taken, "mine")
	var publishers sync.WaitGroup
	for i := range 60 {
		publishers.Go(func() {
			if response, err := hub.Admin.Try(publishMutation, vars{"body": fmt.Sprint(i % 20), "key": fmt.Sprint(i % 20)}); err != nil || response.Code() != "" {
				t.Error(response, err)
			}
		})
	}
	publishers.Wait()
	var paths []string
	for _, change := range hub.Admin.Drain(t, feed{Cursor: head, Filter: vars{"topics": []string{"JOBS"}}}).Changes {
		paths = append(paths, change.Path)
	}
	if len(paths) != 21 || !slices.IsSorted(paths) || hub.Admin.Note(t, taken).Content != "mine" {
		t.Errorf("the messages are %q", paths)
	}
	hub.Admin.Do(t, publishMutation, vars{"body": "another", "key": "0"}).Refused(t, "CONFLICT")
	if message := hub.Admin.Note(t, publishMessage(t, hub.Admin, vars{"body": hubtest.InSubgraph("public", "text")})); len(message.Subgraphs)+len(message.Fields)+len(message.Warnings) > 0 {
		t.Errorf("a body set front matter: %+v", message)
	}
}

func TestTopicsFollowAccess(t *testing.T) {
	t.Parallel()
	hub := hubtest.Start(t)
	for _, name := range []string{"jobs", "news", "pay", "shared"} {
		createTopic(t, hub, name, nil)
	}
	publishMessage(t, hub.Admin, vars{"topic": "shared", "fields": vars{"subgraph": "team"}})
	ada := hub.NewUser(t, "ada", access{Subgraphs: []string{"team"}, Read: []string{"topics/news/**"}, Write: []string{"topics/jobs/**"}})
	if got := fmt.Sprint(hubtest.Query[[]struct{ Name string }](t, ada, `{ topics { name } }`, nil)); got != "[{jobs} {news} {shared}]" {
		t.Errorf("ada lists %s", got)
	}
	publishMessage(t, ada, nil)
	for _, message := range []vars{{"topic": "news"}, {"topic": "absent"}, {"fields": vars{"subgraph": "board"}}} {
		ada.Do(t, publishMutation, message).Refused(t, "FORBIDDEN")
	}
	ada.Do(t, createTopicMutation, vars{"name": "mine"}).Refused(t, "FORBIDDEN")
	ada.Do(t, `mutation { removeTopic(name: "jobs") }`, nil).Refused(t, "FORBIDDEN")
	hub.Admin.Do(t, publishMutation, vars{"topic": "absent"}).Refused(t, "NOT_FOUND")
}

func TestTopicCommands(t *testing.T) {
	t.Parallel()
	s := newUserShell(t)
	schema := filepath.Join(hubtest.Folder(t, map[string]string{"job.json": "\uFEFF{\"properties\":\r\n{\"size\": {\"type\": \"integer\"}}}"}), "job.json")
	s.fails(2, "line 2", "topic", "create", "jobs", "--schema", "{\n,}")
	s.prints("jobs\ttopics/jobs/\tschema\n", "topic", "create", "Jobs", "--schema", schema)
	s.prints("jobs\ttopics/jobs/\tschema\n", "topic", "ls")
	s.fails(1, "size", "topic", "publish", "jobs", "-F", "size=big")
	path := s.piping("text").secret("topic", "publish", "jobs", "-", "-F", "size=3", "-F", "code=007", "--fields", `{"id": 9007199254740993}`)
	if got := s.hub.Admin.Note(t, path); !strings.Contains(got.Content, "id: 9007199254740993\nsize: 3\n---\ntext") || got.Fields["code"] != "007" {
		t.Errorf("the message is %+v", got)
	}
	s.ok("topic", "rm", "jobs")
	s.fails(1, "no topic", "topic", "rm", "jobs")
	s.prints(path+"\n", "ls")
}
