// Command centrifuge is the smallest hub that Centrifuge makes: writes come in
// over HTTP and go out on one channel, with history on. It stores no note,
// checks no credential and sends no pings.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/centrifugal/centrifuge"
)

const channel = "notes"

var (
	data       = flag.String("data", "", "folder in which to announce the URL")
	content    = flag.Bool("content", false, "send each note's title and text")
	writeDelay = flag.Duration("write-delay", 0, "how long a connection collects messages")
	writeTimer = flag.Bool("write-timer", false, "write from a timer, not from a goroutine for each connection")
)

type note struct {
	Title   string `json:"title"`
	Content string `json:"content"`
}

type change struct {
	Event     string `json:"event"`
	Path      string `json:"path"`
	VersionID uint64 `json:"versionId,string"`
	Hash      string `json:"hash"`
	Note      *note  `json:"note,omitempty"`
}

func main() {
	flag.Parse()
	log.Fatal(serve())
}

func serve() error {
	// The default queue of 1 MiB would disconnect subscribers during a burst.
	node, err := centrifuge.New(centrifuge.Config{ClientQueueMaxSize: 1 << 30})
	if err != nil {
		return err
	}
	node.OnConnecting(func(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{
			Credentials:        &centrifuge.Credentials{},
			Subscriptions:      map[string]centrifuge.SubscribeOptions{channel: {}},
			WriteDelay:         *writeDelay,
			WriteWithTimer:     *writeTimer,
			MaxMessagesInFrame: -1,
		}, nil
	})
	if err := node.Run(); err != nil {
		return err
	}

	mux := http.NewServeMux()
	mux.Handle("POST /publish", &publisher{node: node})
	mux.Handle("POST /stream", centrifuge.NewSSEHandler(node, centrifuge.SSEConfig{
		PingPongConfig: centrifuge.PingPongConfig{PingInterval: -1, PongTimeout: -1},
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "\n"
	if err := os.WriteFile(filepath.Join(*data, "hub.url"), []byte(url), 0o600); err != nil {
		return err
	}
	return http.Serve(listener, mux)
}

type publisher struct {
	node *centrifuge.Node

	// Versions must go out in order. Centrifuge locks the channel for each
	// publication anyway, so this lock takes no parallelism away.
	mu      sync.Mutex
	version uint64
}

func (p *publisher) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var write struct{ Path, Content string }
	if err := json.NewDecoder(r.Body).Decode(&write); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	hash := sha256.Sum256([]byte(write.Content))
	c := change{Event: "CREATE", Path: write.Path, Hash: hex.EncodeToString(hash[:])}
	if *content {
		heading, _, _ := strings.Cut(write.Content, "\n")
		c.Note = &note{Title: strings.TrimPrefix(heading, "# "), Content: write.Content}
	}
	if err := p.publish(c); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (p *publisher) publish(c change) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.version++
	c.VersionID = p.version
	message, err := json.Marshal(c)
	if err != nil {
		return err
	}
	_, err = p.node.Publish(channel, message, centrifuge.WithHistory(1000, time.Minute))
	return err
}
