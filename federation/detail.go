package federation

// Detail says which parts of a note to fetch from a kb, beyond what describes
// it. The local hub needs none, since it loads a part when it is read.
type Detail struct {
	Content bool
	// Fields stands for the warnings too.
	Fields           bool
	HTML             bool
	Links, Backlinks *Detail
}

// selection returns the GraphQL selection of a note.
func (d *Detail) selection() string {
	selection := "{ id path title hash versionId updatedAt type subgraphs"
	if d.Content {
		selection += " content"
	}
	if d.Fields {
		selection += " fields warnings"
	}
	if d.HTML {
		selection += " html"
	}
	if d.Links != nil {
		selection += " links " + d.Links.selection()
	}
	if d.Backlinks != nil {
		selection += " backlinks " + d.Backlinks.selection()
	}
	return selection + " }"
}
