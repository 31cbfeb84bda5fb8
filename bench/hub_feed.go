package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

const (
	pageRows  = 1000
	mostPages = 100_000
)

func pageSelection(content bool) string {
	note := ""
	if content {
		note = "note { title content }"
	}
	return "{ changes { event path versionId hash " + note + " } nextCursor hasMore reset }"
}

func (h *hub) head() (string, error) {
	var data struct{ ChangesSince struct{ NextCursor string } }
	err := h.call(h.key, `{ changesSince { nextCursor } }`, nil, &data)
	return data.ChangesSince.NextCursor, err
}

func (h *hub) subscribe(token string) (*stream, error) { return h.openStream(token, nil, h.content) }

// openStream subscribes from a cursor, or from the head if that is nil.
func (h *hub) openStream(token string, cursor any, content bool) (*stream, error) {
	query := "subscription($cursor: String) { noteChanges(cursor: $cursor) " + pageSelection(content) + " }"
	return h.client.openStream(operation(token, query, object{"cursor": cursor}))
}

// readFeed calls changesSince again and again, and hands each answer to
// consume. It stops at the head, unless the variables have it wait there.
func (h *hub) readFeed(token string, variables object, content bool, consume func([]byte)) error {
	query := fmt.Sprintf(`query($cursor: String, $from: Start! = NOW, $wait: Int! = 0) {
		changesSince(cursor: $cursor, from: $from, waitSeconds: $wait, limit: %d) %s }`, pageRows, pageSelection(content))
	variables = maps.Clone(variables)
	for range mostPages {
		answer, err := h.client.do(operation(token, query, variables))
		if err != nil {
			return err
		}
		// Only the end is decoded, or the load would be what is measured.
		var end struct {
			NextCursor string
			HasMore    bool
		}
		at := bytes.LastIndex(answer, []byte(`"nextCursor":`))
		if at < 0 {
			return fmt.Errorf("the server answered %.500s", answer)
		}
		if err := json.NewDecoder(bytes.NewReader(append([]byte("{"), answer[at:]...))).Decode(&end); err != nil {
			return err
		}
		if err := errors.Join(refusal(answer[:min(len(answer), 500)]), refusal(answer[at:])); err != nil {
			return err
		}
		consume(answer)
		if !end.HasMore && variables["wait"] == nil {
			return nil
		}
		variables["cursor"] = end.NextCursor
	}
	return errors.New("the feed does not end")
}

func (h *hub) catchUp(token string, content bool, into *tally) error {
	return h.readFeed(token, object{"cursor": h.origin}, content, into.scan)
}
