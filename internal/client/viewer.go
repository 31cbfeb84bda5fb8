package client

import "context"

// AccessFields selects all of an Access.
const AccessFields = "all subgraphs read write kbs"

// Access is what someone may do.
type Access struct {
	All       bool     `json:"all"`
	Subgraphs []string `json:"subgraphs"`
	Read      []string `json:"read"`
	Write     []string `json:"write"`
	Kbs       []string `json:"kbs"`
}

// Viewer is the caller, as the hub sees it. ID and HubID are the keys for state
// that a client keeps.
type Viewer struct {
	Class  string `json:"class"`
	Name   string `json:"name,omitempty"`
	Access Access `json:"access"`
	ID     string `json:"id"`
	HubID  string `json:"hubId"`
}

// Viewer asks the hub who the caller is.
func (c *Client) Viewer(ctx context.Context) (Viewer, error) {
	return Call[Viewer](ctx, c, "{ viewer { class name id hubId access { "+AccessFields+" } } }", nil)
}
