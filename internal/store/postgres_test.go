package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/store/pgtest"
	"github.com/notewire/notewire/internal/store/storetest"
	"github.com/notewire/notewire/note"
)

// awaitLockWaiter returns once a statement in the database waits for a lock.
func awaitLockWaiter(t *testing.T, database *pgtest.Database) {
	t.Helper()
	eventually(t, "a statement waits for a lock", func() bool {
		return database.Exec(t, "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") > 0
	})
}

func TestNodesThatStartTogetherFoundOneLog(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	var nodes sync.WaitGroup
	for range 6 {
		nodes.Go(func() {
			db, err := store.OpenPostgres(t.Context(), database.URL)
			if err == nil {
				err = db.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	if nodes.Wait(); database.Exec(t, "SELECT FROM log") != 1 {
		t.Error("the log does not have exactly one row")
	}
}

func TestLogOrderIsCommitOrderWhateverTheServersDefaults(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	url := database.URL + "&default_transaction_isolation=serializable&synchronous_commit=off"
	a, b, c := storetest.Postgres(t, url), storetest.Postgres(t, url), storetest.Postgres(t, url)
	onB, onC := follow(t, b), follow(t, c)

	release := hold(t, a, save("a", ""))
	second := later(t, b, func(tx *store.Tx) error {
		if !onB.has("a") {
			return errors.New("the write runs before its node has the row before it")
		}
		return errors.Join(save("b", "")(tx), tx.Exec("INSERT INTO settings SELECT 'commit', current_setting('synchronous_commit')"))
	})
	awaitLockWaiter(t, database)
	check(t, c.CatchUp(t.Context()))
	onC.want(t)
	check(t, errors.Join(release(), <-second, c.CatchUp(t.Context())))
	onC.want(t, "a", "b")
	if got, _ := b.Reader(t.Context()).Setting("commit"); got != "on" {
		t.Errorf("synchronous_commit is %q in a write", got)
	}
}

func TestRefreshSeesEveryWriteAcknowledgedElsewhere(t *testing.T) {
	t.Parallel()
	// This mode prepares nothing, as an older pooler needs.
	url := pgtest.New(t).URL + "&default_query_exec_mode=exec"
	a, b := storetest.Postgres(t, url), storetest.Postgres(t, url)
	w := follow(t, b)
	var clients sync.WaitGroup
	for client := range 16 {
		clients.Go(func() {
			for i := range 20 {
				path := fmt.Sprint(client, "/", i)
				if err := errors.Join(a.Write(t.Context(), save(path, "")), b.Refresh(t.Context())); err != nil || !w.has(path) {
					t.Errorf("%s is missing after a refresh (%v)", path, err)
				}
			}
		})
	}
	clients.Wait()

	// One refresh also reads a backlog of many queries.
	check(t, a.Write(t.Context(), func(tx *store.Tx) (err error) {
		for i := 0; i < 2500 && err == nil; i++ {
			_, err = tx.Touch("many")
		}
		return err
	}))
	if check(t, b.Refresh(t.Context())); len(w.names()) != 320+2500 {
		t.Errorf("the follower has %d rows", len(w.names()))
	}
}

func TestConcurrentRefreshesShareAQuery(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t, pgtest.New(t).URL)
	follow(t, db)
	eventually(t, "200 refreshes take fewer than 50 statements", func() bool {
		before := db.Statements()
		var callers sync.WaitGroup
		for range 200 {
			callers.Go(func() {
				if err := db.Refresh(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		return db.Statements()-before < 50
	})
}

func TestACommitTakesTwoRoundTripsAndOneForEachNote(t *testing.T) {
	t.Parallel()
	// In this mode no statement costs a round trip to prepare, and each ends with a Sync message.
	link := pgtest.New(t).Link(t)
	db := storetest.Postgres(t, link.URL+"&default_query_exec_mode=exec")
	roundTrips := func() int { return link.Sent("S\x00\x00\x00\x04") }
	before := roundTrips()
	check(t, db.Write(t.Context(), func(tx *store.Tx) (err error) {
		for i := 0; i < 20 && err == nil; i++ {
			err = save(fmt.Sprint(i), "x")(tx)
		}
		return err
	}))
	if got := roundTrips() - before; got != 22 {
		t.Errorf("20 notes took %d round trips", got)
	}
}

func TestACommitNotifiesWithItsPositionOnly(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	db, next := storetest.Postgres(t, database.URL), database.Listen(t)
	put(t, db, "secret", strings.Repeat("x", 1<<20))
	if got := next(); got != "2" {
		t.Errorf("the payload is %.40q", got)
	}
}

func TestThePollFindsRowsThatNoNotificationAnnounced(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	w := follow(t, storetest.Postgres(t, database.URL))
	for _, subject := range []string{"first", "second"} {
		database.Exec(t, `CREATE TEMP TABLE next AS SELECT * FROM log ORDER BY position DESC LIMIT 1;
			UPDATE next SET position = position + 1, subject = '`+subject+`'; INSERT INTO log SELECT * FROM next`)
		eventually(t, "the row arrives", func() bool { return w.has(subject) })
	}
}

func TestAnUnconfirmedCommitIsReportedAsUnknown(t *testing.T) {
	t.Parallel()
	link := pgtest.New(t).Link(t)
	db := storetest.Postgres(t, link.URL)
	w := follow(t, db)
	link.LoseCommitAnswer()
	failure, _ := errors.AsType[*note.Error](db.Write(t.Context(), save("a", "")))
	if failure == nil || failure.Code != note.Unavailable || failure.Details["outcome"] != "UNKNOWN" {
		t.Fatalf("the write returned %+v", failure)
	}
	put(t, db, "b", "")
	w.want(t, "a", "b")
}

func TestASilentDatabaseFailsCallsButALongWaitForTheLockDoesNot(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	link := database.Link(t)
	cutOff, holder, waiter := storetest.Postgres(t, link.URL), storetest.Postgres(t, database.URL), storetest.Postgres(t, database.URL)
	w := follow(t, cutOff)
	thaw := link.Freeze(t)
	release := hold(t, holder, save("a", ""))
	waiting := later(t, waiter, save("b", ""))

	for _, err := range []error{receive(t, "the write to fail", later(t, cutOff, save("lost", ""))), cutOff.Refresh(t.Context()), cutOff.Ping(t.Context())} {
		if note.CodeOf(err) != note.Unavailable {
			t.Errorf("a call returned %v", err)
		}
	}
	thaw()
	check(t, errors.Join(release(), <-waiting))
	eventually(t, "the node follows again", func() bool { return w.has("b") })
	put(t, cutOff, "c", "")
	w.want(t, "a", "b", "c")
}

func TestANodeFailsForGoodWhenTheLogChangesUnderIt(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"rewound":     "DELETE FROM log WHERE position = 3",
		"rewritten":   "UPDATE log SET tag = 7 WHERE position = 3",
		"pruned past": "DELETE FROM log WHERE position < 3; UPDATE log SET position = 9",
	} {
		t.Run(name, func(t *testing.T) {
			database := pgtest.New(t)
			db := storetest.Postgres(t, database.URL)
			w := follow(t, db)
			put(t, db, "a", "")
			put(t, db, "b", "")
			database.Exec(t, change)
			for _, err := range []error{db.Write(t.Context(), save("c", "")), db.Refresh(t.Context()), db.Ping(t.Context())} {
				if note.CodeOf(err) != note.Unavailable {
					t.Errorf("a call returned %v", err)
				}
			}
			if err := receive(t, "the failure", db.Failed()); !strings.Contains(err.Error(), "start this node again") {
				t.Errorf("the failure is %v", err)
			}
			w.want(t, "a", "b")
		})
	}
}

func TestAPoolerThatLosesPreparedStatementsIsNamed(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t, pgtest.New(t).URL)
	put(t, db, "a", "")
	err := db.Write(t.Context(), func(tx *store.Tx) error { return errors.Join(tx.Exec("DEALLOCATE ALL"), save("b", "")(tx)) })
	if !strings.Contains(fmt.Sprint(err), "default_query_exec_mode=exec") {
		t.Errorf("the write returned %v", err)
	}
}

func TestANodeThatStallsInAWriteLosesTheLock(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	stuck, other := storetest.Postgres(t, database.URL), storetest.Postgres(t, database.URL)
	w, release := follow(t, other), hold(t, stuck, save("stuck", ""))
	check(t, receive(t, "the other node's write", later(t, other, save("other", ""))))
	if err := release(); note.CodeOf(err) != note.Unavailable {
		t.Errorf("the stuck write returned %v", err)
	}
	put(t, stuck, "afterwards", "")
	check(t, other.Refresh(t.Context()))
	w.want(t, "other", "afterwards")
}

func TestHubsInTwoSchemasAreApart(t *testing.T) {
	t.Parallel()
	database := pgtest.New(t)
	database.Exec(t, "CREATE SCHEMA north; CREATE SCHEMA south")
	north, south := storetest.Postgres(t, database.URL+"&search_path=north"), storetest.Postgres(t, database.URL+"&search_path=south")
	release := hold(t, north, save("a", "north"))
	put(t, south, "a", "south")
	if check(t, release()); contentOf(t, north, "a") != "north" || contentOf(t, south, "a") != "south" {
		t.Error("the hubs share a note")
	}
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	url := pgtest.New(t).URL
	with := func(password string) string { return strings.Replace(url, "postgres@", "nobody:"+password+"@", 1) }
	for address, mention := range map[string]string{
		with("hunter2"):                        `role "nobody" does not exist`,
		with("hunter2") + "&connect_timeout=x": "connect_timeout",
		with("1/hunter2"):                      "%2F",
		with("a@hunter2"):                      "%40",
		with("%hunter2"):                       "%25",
		url + "&password=hunter2&port=x":       "port",
		url + "&password=a&hunter2":            "%26",
		url + "&search_path=missing":           "search_path",
		"mysql://nobody:hunter2@127.0.0.1/db":  "postgres://",
	} {
		_, err := store.OpenPostgres(t.Context(), address)
		if message := fmt.Sprint(err); !strings.Contains(message, mention) || strings.Contains(message, "hunter2") {
			t.Errorf("%s: %s", address, message)
		}
	}
}
