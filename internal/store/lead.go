package store

import (
	"context"
	"log/slog"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// Lead runs work on one node at a time, until ctx ends or work is done. work's
// context also ends when this node loses the lead, and work runs again when it
// regains it. All of a node's calls lead together.
//
// A node that is frozen or cut off learns late that it has lost the lead, so what
// must happen only once still has to be checked inside its Write.
func (s *Store) Lead(ctx context.Context, work func(context.Context)) {
	if s.cluster == nil {
		work(ctx)
		return
	}
	lead := &s.cluster.lead
	defer lead.enter(s)()
	for ctx.Err() == nil {
		term, begun := lead.present()
		if term == nil || term.Err() != nil {
			select {
			case <-begun:
			case <-ctx.Done():
			}
			continue
		}
		working, stop := context.WithCancel(ctx)
		unhook := context.AfterFunc(term, stop)
		work(working)
		unhook()
		if stop(); term.Err() == nil {
			return
		}
	}
}

// leadership is a node's claim on the lead, which it pursues while anyone is in Lead.
type leadership struct {
	entry   sync.Mutex
	callers int
	resign  func()

	mu sync.Mutex
	// term is nil or done unless the node leads. begun closes when the next one starts.
	term  context.Context
	begun chan struct{}
}

func (l *leadership) enter(s *Store) (leave func()) {
	l.entry.Lock()
	defer l.entry.Unlock()
	if l.callers++; l.callers == 1 {
		ctx, cancel := context.WithCancel(context.Background())
		var campaigning sync.WaitGroup
		campaigning.Go(func() { l.campaign(ctx, s) })
		l.resign = func() {
			cancel()
			campaigning.Wait()
		}
	}
	return func() {
		l.entry.Lock()
		defer l.entry.Unlock()
		if l.callers--; l.callers == 0 {
			l.resign()
		}
	}
}

func (l *leadership) present() (term context.Context, begun <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.begun == nil {
		l.begun = make(chan struct{})
	}
	return l.term, l.begun
}

func (l *leadership) begin(term context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.begun != nil {
		close(l.begun)
	}
	l.term, l.begun = term, nil
}

func (l *leadership) campaign(ctx context.Context, s *Store) {
	for ctx.Err() == nil {
		err := s.cluster.connected(ctx, func(conn *pgconn.PgConn) error {
			if err := awaitLead(ctx, conn); err != nil {
				return err
			}
			// The last leader's work is in the log.
			if err := s.CatchUp(ctx); err != nil {
				return err
			}
			term, end := context.WithCancel(ctx)
			defer end()
			l.begin(term)
			slog.Info("this node now leads the hub")
			return keepAlive(ctx, conn)
		})
		if ctx.Err() == nil {
			slog.Debug("this node does not lead the hub", "error", err)
		}
		pause(ctx, pollEvery)
	}
}

// awaitLead returns inside a transaction that holds the lead. PostgreSQL ends it
// if the node falls silent, later than keepAlive would give up. The node tries
// again and again, since a statement that waits would hold back vacuum.
func awaitLead(ctx context.Context, conn *pgconn.PgConn) error {
	for {
		results, err := ask(ctx, conn, `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s';
			SELECT WHERE pg_try_advisory_xact_lock(`+leadLock+`)`)
		if err != nil || results[len(results)-1].CommandTag.RowsAffected() == 1 {
			return err
		}
		if _, err := ask(ctx, conn, "ROLLBACK"); err != nil {
			return err
		}
		pause(ctx, pollEvery)
	}
}
