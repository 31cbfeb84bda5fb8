package note

// WatchStatus says whether a watch runs.
type WatchStatus string

// The statuses of a watch.
const (
	WatchActive    WatchStatus = "ACTIVE"
	WatchPaused    WatchStatus = "PAUSED"
	WatchSuspended WatchStatus = "SUSPENDED"
)

// Cadence says when a watch's window closes.
type Cadence string

// The cadences.
const (
	Immediate Cadence = "IMMEDIATE"
	Hourly    Cadence = "HOURLY"
	Daily     Cadence = "DAILY"
	Weekly    Cadence = "WEEKLY"
)

// WatchAction is what was done to a watch.
type WatchAction string

// The actions. Only the evaluator sees a deletion, and then forgets it.
const (
	ActionCreated   WatchAction = "CREATED"
	ActionPaused    WatchAction = "PAUSED"
	ActionSuspended WatchAction = "SUSPENDED"
	ActionEnabled   WatchAction = "ENABLED"
	ActionDeleted   WatchAction = "DELETED"
)

// FireStatus says what became of a fire.
type FireStatus string

// The statuses of a fire.
const (
	FirePending   FireStatus = "PENDING"
	FireDelivered FireStatus = "DELIVERED"
	FireSkipped   FireStatus = "SKIPPED"
	FireFailed    FireStatus = "FAILED"
)

// MaxWatchLag is where the count of the changes that wait for a fire stops.
const MaxWatchLag = 1000
