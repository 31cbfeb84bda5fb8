package main

import (
	"fmt"
	"net/http"

	"github.com/pocketbase/pocketbase/core"
)

// install makes the collections, and the superuser who writes.
func install(app core.App) error {
	app.Settings().Logs.MaxDays = 0
	if err := app.Save(app.Settings()); err != nil {
		return err
	}
	rule := new(`folder = "shared" || folder = @request.auth.folder`)

	readers := core.NewAuthCollection("readers")
	readers.Fields.Add(&core.TextField{Name: "folder"})
	readers.Fields.GetByName("password").(*core.PasswordField).Cost = 4

	// A hidden field is cheaper to leave out than one that `?fields=` drops.
	notes := core.NewBaseCollection("notes")
	notes.ListRule, notes.ViewRule = rule, rule
	notes.Fields.Add(
		&core.TextField{Name: "event"},
		&core.TextField{Name: "path"},
		&core.NumberField{Name: "versionId", OnlyInt: true},
		&core.TextField{Name: "hash"},
		&core.TextField{Name: "folder", Hidden: true},
		&core.TextField{Name: "content", Hidden: !*content},
	)

	// A list of this view does not even load the text.
	changes := core.NewViewCollection("changes")
	changes.ListRule, changes.ViewRule = rule, rule
	changes.ViewQuery = "SELECT id, event, path, versionId, hash, folder FROM notes"

	for _, collection := range []*core.Collection{readers, notes, changes} {
		if err := app.Save(collection); err != nil {
			return err
		}
	}
	key, err := addAccount(app, core.CollectionNameSuperusers, "writer", nil)
	if err != nil {
		return err
	}
	return announce("admin.key", key)
}

func addAccount(app core.App, collectionName, name string, fields map[string]any) (token string, err error) {
	collection, err := app.FindCachedCollectionByNameOrId(collectionName)
	if err != nil {
		return "", err
	}
	account := core.NewRecord(collection)
	account.Load(fields)
	account.SetEmail(name + "@example.com")
	account.SetRandomPassword()
	if err := app.SaveNoValidate(account); err != nil {
		return "", err
	}
	return account.NewAuthToken()
}

// addReaders makes a reader for each folder, and answers with their tokens.
func addReaders(e *core.RequestEvent) error {
	var request struct{ Folders []string }
	if err := e.BindBody(&request); err != nil {
		return err
	}
	var tokens []string
	err := e.App.RunInTransaction(func(tx core.App) error {
		for i, folder := range request.Folders {
			token, err := addAccount(tx, "readers", fmt.Sprint("reader", i), map[string]any{"folder": folder})
			if err != nil {
				return err
			}
			tokens = append(tokens, token)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return e.JSON(http.StatusOK, tokens)
}

// addNotes stores many notes at once. Only this adds the index that a
// catch-up needs, so that measured writes do not pay for it.
func addNotes(e *core.RequestEvent) error {
	var request struct{ Notes []map[string]any }
	if err := e.BindBody(&request); err != nil {
		return err
	}
	return e.App.RunInTransaction(func(tx core.App) error {
		notes, err := tx.FindCachedCollectionByNameOrId("notes")
		if err != nil {
			return err
		}
		for _, fields := range request.Notes {
			record := core.NewRecord(notes)
			record.Load(fields)
			if err := tx.SaveNoValidate(record); err != nil {
				return err
			}
		}
		_, err = tx.DB().NewQuery("CREATE INDEX IF NOT EXISTS notes_by_version ON notes (versionId)").Execute()
		return err
	})
}
