package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
)

type pocketbaseServer struct{ *process }

func (r *run) startPocketBase(content bool) (server, error) {
	dir, err := r.folder()
	if err != nil {
		return nil, err
	}
	p, err := r.launch(dir, binary(pocketbase.name), "-data", dir, fmt.Sprint("-content=", content))
	return pocketbaseServer{p}, err
}

func (p pocketbaseServer) addReaders(n int) (tokens []string, err error) {
	folders := make([]string, n)
	for i := range folders {
		folders[i] = ownFolder(i)
	}
	body, err := p.client.do(request{target: "/setup/readers", token: p.key, body: encode(object{"folders": folders})})
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(body, &tokens)
	return tokens, err
}

func (p pocketbaseServer) subscribe(token string) (*stream, error) {
	s, err := p.client.openStream(request{method: "GET", target: "/api/realtime", unchunked: true})
	if err != nil {
		return nil, err
	}
	var hello struct{ ClientID string }
	if err := json.Unmarshal(s.first, &hello); err != nil {
		return nil, err
	}
	_, err = p.client.do(request{target: "/api/realtime", token: token,
		body: encode(object{"clientId": hello.ClientID, "subscriptions": []string{"notes/*"}})})
	return s, err
}

func (p pocketbaseServer) write(n note) error {
	_, err := p.client.do(request{target: "/api/collections/notes/records", token: p.key, body: encode(n)})
	return err
}

func (p pocketbaseServer) store(notes []note) error {
	_, err := p.client.do(request{target: "/setup/notes", token: p.key, body: encode(object{"notes": notes})})
	return err
}

// catchUp pages by key and counts no total, which is PocketBase's fastest list.
func (p pocketbaseServer) catchUp(token string, content bool, into *tally) error {
	collection := "changes"
	if content {
		collection = "notes"
	}
	for range mostPages {
		query := url.Values{
			"perPage": {fmt.Sprint(pageRows)}, "skipTotal": {"1"},
			"sort": {"versionId"}, "filter": {fmt.Sprint("versionId>", into.version)},
		}
		target := "/api/collections/" + collection + "/records?" + query.Encode()
		page, err := p.client.do(request{method: "GET", target: target, token: token})
		if err != nil {
			return err
		}
		before := into.count
		if into.scan(page); into.count-before < pageRows {
			return nil
		}
	}
	return errors.New("the list does not end")
}
