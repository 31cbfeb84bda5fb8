package store

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// pollEvery is how often a node reads the log unasked, asks whether the database
	// is there, and tries for the lead.
	pollEvery = time.Second
	// A database that is silent for answerWithin counts as away.
	answerWithin = 5 * time.Second
)

// cluster is one node's ties to the others: it hears of their commits, knows
// whether the database is there, and competes for the lead.
type cluster struct {
	config   *pgconn.Config
	presence presence
	lead     leadership

	// wake is signalled when another node has committed.
	wake chan struct{}
	// own is the position that this node announced last.
	own atomic.Int64

	stop    context.CancelFunc
	running sync.WaitGroup
}

// newCluster takes over the notifications of config's connections. Behind a
// pooler any of them may get some, and pgx would pile those up.
func newCluster(config *pgx.ConnConfig) *cluster {
	c := &cluster{config: &config.Config, wake: make(chan struct{}, 1)}
	config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) {
		if n.Payload != strconv.FormatInt(c.own.Load(), 10) {
			c.nudge()
		}
	}
	c.presence.set(true)
	return c
}

func (c *cluster) join(s *Store) {
	ctx, stop := context.WithCancel(context.Background())
	s.cluster, c.stop = c, stop
	c.running.Go(func() { c.listen(ctx) })
	c.running.Go(func() { c.poll(ctx, s) })
}

func (c *cluster) leave() {
	c.stop()
	c.presence.set(false)
	c.running.Wait()
}

// announce has the commit wake the other nodes.
func (c *cluster) announce(tx *Tx) error {
	position := tx.Head().Position
	c.own.Store(position)
	return tx.post("SELECT pg_notify('notewire', ?)", strconv.FormatInt(position, 10))
}

func (c *cluster) nudge() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// poll reads the log when woken, and at intervals in case a notification was lost.
func (c *cluster) poll(ctx context.Context, s *Store) {
	for failing := false; ; {
		select {
		case <-c.wake:
		case <-time.After(pollEvery):
		case <-ctx.Done():
			return
		}
		if at, _ := s.follower.place(); at.Position == 0 {
			continue
		}
		err := s.CatchUp(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("cannot read the database's log", "error", err)
		} else if err == nil && failing {
			slog.Info("the database answers again")
		}
		failing = err != nil
	}
}

// listen keeps a connection that receives notifications. It runs nothing slow,
// so silence on it means that the database is away.
func (c *cluster) listen(ctx context.Context) {
	for ctx.Err() == nil {
		err := c.connected(ctx, func(conn *pgconn.PgConn) error {
			// A pooler may refuse this, which leaves the poll.
			if _, err := ask(ctx, conn, "LISTEN notewire"); conn.IsClosed() {
				return err
			}
			c.presence.set(ctx.Err() == nil)
			c.nudge()
			return keepAlive(ctx, conn)
		})
		// Where connections are refused, statements fail quickly by themselves.
		c.presence.set(ctx.Err() == nil && !timedOut(err))
		pause(ctx, pollEvery/4)
	}
}

// connected runs use on a connection of its own.
func (c *cluster) connected(ctx context.Context, use func(*pgconn.PgConn) error) error {
	conn, err := pgconn.ConnectConfig(ctx, c.config)
	if err != nil {
		return err
	}
	defer func() {
		closing, cancel := context.WithTimeout(context.Background(), pollEvery)
		defer cancel()
		_ = conn.Close(closing) // It closes the socket in any case.
	}()
	return use(conn)
}

// ask runs statements that the database should answer at once.
func ask(ctx context.Context, conn *pgconn.PgConn, statements string) ([]*pgconn.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	return conn.Exec(ctx, statements).ReadAll()
}

// keepAlive takes in notifications until the connection is closed or stops answering.
func keepAlive(ctx context.Context, conn *pgconn.PgConn) error {
	for {
		interval, cancel := context.WithTimeout(ctx, pollEvery)
		var err error
		for err == nil {
			err = conn.WaitForNotification(interval)
		}
		cancel()
		if conn.IsClosed() {
			return err
		}
		if _, err := ask(ctx, conn, "SELECT"); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}
