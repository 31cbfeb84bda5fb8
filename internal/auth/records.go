package auth

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/internal/store"
)

// record is the cached row of one credential, principal or kb. All are nil if
// there is no such row.
type record struct {
	credential *store.Credential
	principal  *store.Principal
	access     *acl.Access
	kb         *store.Kb

	load sync.Once
	err  error
	// stale is set once the log has a newer row about the subject.
	stale atomic.Bool
	// seenAt is when this node last stored a peer's visit, in Unix seconds.
	seenAt atomic.Int64
}

// records caches the rows that are in use. It never holds more than the
// database does, since misses are not kept.
type records struct {
	store     *store.Store
	bySubject sync.Map
}

// get enters the record before it reads the row, so that a change during the
// read finds the record and marks it stale.
func (rs *records) get(subject string, read func(*record) error) (*record, error) {
	entered, ok := rs.bySubject.Load(subject)
	if !ok {
		entered, _ = rs.bySubject.LoadOrStore(subject, &record{})
	}
	r := entered.(*record)
	r.load.Do(func() {
		if r.err = read(r); r.err != nil || r.credential == nil && r.principal == nil && r.kb == nil {
			r.stale.Store(true)
			rs.bySubject.CompareAndDelete(subject, r)
		}
	})
	return r, r.err
}

func (rs *records) credential(ctx context.Context, id string) (*record, error) {
	return rs.get(store.CredentialSubject(id), func(r *record) (err error) {
		r.credential, err = rs.store.Reader(context.WithoutCancel(ctx)).Credential(id)
		return err
	})
}

func (rs *records) principal(ctx context.Context, subject string) (*record, error) {
	return rs.get(subject, func(r *record) (err error) {
		r.principal, err = rs.store.Reader(context.WithoutCancel(ctx)).Principal(subject)
		if r.principal != nil {
			r.access = acl.Compile(r.principal.Rules)
		}
		return err
	})
}

func (rs *records) forget(subject string) {
	if r, ok := rs.bySubject.LoadAndDelete(subject); ok {
		r.(*record).stale.Store(true)
	}
}
