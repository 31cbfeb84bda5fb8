// Command pocketbase serves a collection of notes through PocketBase's own
// record and realtime API, behind a per-record rule. Its request log is off.
package main

import (
	"crypto/sha256"
	"encoding/hex"
	"flag"
	"log"
	"net"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
)

var (
	data    = flag.String("data", "", "data folder")
	content = flag.Bool("content", false, "show each note's text to readers")
)

func main() {
	flag.Parse()
	log.Fatal(serve())
}

func serve() error {
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: *data})
	if err := app.Bootstrap(); err != nil {
		return err
	}
	if _, err := app.FindCollectionByNameOrId("notes"); err != nil {
		if err := install(app); err != nil {
			return err
		}
	}
	app.Settings().Logs.MaxDays = 0

	stored, err := app.CountRecords("notes")
	if err != nil {
		return err
	}
	var version atomic.Int64
	version.Store(stored)
	app.OnRecordCreate("notes").BindFunc(func(e *core.RecordEvent) error {
		hash := sha256.Sum256([]byte(e.Record.GetString("content")))
		e.Record.Set("hash", hex.EncodeToString(hash[:]))
		e.Record.Set("event", "CREATE")
		e.Record.Set("folder", path.Dir(e.Record.GetString("path")))
		e.Record.Set("versionId", version.Add(1))
		return e.Next()
	})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Listener, e.InstallerFunc = listener, nil
		e.Router.POST("/setup/readers", addReaders).Bind(apis.RequireSuperuserAuth())
		e.Router.POST("/setup/notes", addNotes).Bind(apis.RequireSuperuserAuth())
		if err := e.Next(); err != nil {
			return err
		}
		return announce("hub.url", "http://"+listener.Addr().String())
	})
	return apis.Serve(app, apis.ServeConfig{HttpAddr: listener.Addr().String()})
}

func announce(file, line string) error {
	return os.WriteFile(filepath.Join(*data, file), []byte(line+"\n"), 0o600)
}
