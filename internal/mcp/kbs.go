package mcp

import "context"

type kb struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

type kbsResult struct {
	Kbs     []kb `json:"kbs"`
	Omitted int  `json:"omitted,omitempty" jsonschema:"How many more do not fit here."`
}

func (c caller) listKbs(ctx context.Context, _ struct{}) (kbsResult, error) {
	found, err := c.kbs.List(ctx, c.session)
	kbs := make([]kb, len(found))
	for i, k := range found {
		kbs[i] = kb{Name: k.Name, URL: k.URL}
	}
	shown := fitting(kbs)
	return kbsResult{Kbs: kbs[:shown], Omitted: len(kbs) - shown}, err
}
