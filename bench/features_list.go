package main

// A feature is one thing that users do, in each interface that has it. Its
// texts may hold the placeholders that featureHub.fill replaces.
type feature struct {
	name              string
	graphql, cli, mcp string // mcp is a tool's name, a space and its arguments
	// want must be in every answer by GraphQL or MCP. A command must only succeed.
	want string
	// before and after are operations that go around each call, and are not timed.
	before, after string
	// write is timed in place of the subscription in graphql, until that has an event with want.
	write       string
	admin, once bool
}

const (
	listed  = `{ hasMore notes { path title updatedAt } }`
	counted = `{ totalCount notes { path title fields } }`
	hits    = `{ hits { snippet note { path title } } }`
	page    = `{ nextCursor hasMore changes { event path hash } }`

	openTasks = `filter: {types: ["task"]}, where: [{field: "status", equals: "open"}]`
	newTask   = `mutation { updateNotes(edits: {upsert: {path: "$home/new/$n.md", content: "---\ntype: task\nstatus: open\n---\nword$n"}}) { cursor } }`
	addWatch  = `mutation { createWatch(watch: {name: "w$n"}) { status } }`
	endWatch  = `mutation { deleteWatch(id: "w$n") }`
	addUser   = `mutation { createUser(name: "u$n", access: {read: ["journal/**"]}) { name } }`
	endUser   = `mutation { removeUser(name: "u$n") }`
)

func edit(name, one, cli, arguments string) feature {
	return feature{name: name, before: newTask, want: "path", cli: cli, mcp: `edit_notes {"edits": [` + arguments + `]}`,
		graphql: `mutation { updateNotes(edits: ` + one + `) { changes { path } } }`}
}

func search(name, words string) feature {
	return feature{name: "search: " + name, want: "snippet", graphql: `{ search(query: "` + words + `") ` + hits + ` }`,
		cli: "search " + words, mcp: `search {"query": "` + words + `", "first": 20}`}
}

// features are in the order of their running: reads, then writes, then whole folders.
var features = []feature{
	{name: "read a note", want: "quokka", graphql: `{ note(path: "$home/Plan.md") { title content fields } }`,
		cli: "get $home/Plan.md", mcp: `read_note {"path": "$home/Plan.md"}`},
	{name: "html: 50 links, an embed", want: "embed", graphql: `{ note(path: "$home/Contents.md") { html } }`},
	{name: "html: 200 KB", want: "Part 199", graphql: `{ note(path: "$home/Long.md") { html } }`},
	{name: "links", want: "README", graphql: `{ note(path: "$home/Contents.md") { links { path } } }`},
	{name: "backlinks: one", want: "Contents", graphql: `{ note(path: "$home/Plan.md") { backlinks { path } } }`},
	{name: "backlinks: a common name", want: "Contents", graphql: `{ note(path: "$home/README.md") { backlinks { path } } }`},
	{name: "backlinks: 1 note in 20", want: "path", graphql: `{ note(path: "$home/Handbook.md") { backlinks { path } } }`},
	{name: "backlinks: the first 12 of those", want: "path", graphql: `{ note(path: "$home/Handbook.md") { backlinks(first: 12) { path } } }`},
	{name: "versions", want: "quokka", graphql: `{ note(path: "$home/Plan.md") { versions { at content } } }`},

	{name: "list: 50", want: "title", graphql: `{ notes(first: 50) ` + listed + ` }`, cli: "ls -n 50", mcp: "list_notes {}"},
	{name: "list: 50, counted", want: "title", graphql: `{ notes(first: 50) ` + counted + ` }`},
	{name: "list: newest", want: "title", graphql: `{ notes(first: 50, orderBy: NEWEST) ` + listed + ` }`,
		cli: "ls --newest -n 50", mcp: `list_notes {"orderBy": "NEWEST"}`},
	{name: "list: a folder", want: "title", graphql: `{ notes(filter: {includePatterns: ["$home/*"]}) ` + counted + ` }`,
		cli: "ls $home/*", mcp: `list_notes {"filter": {"includePatterns": ["$home/*"]}}`},
	{name: "list: the top folder", want: "totalCount", graphql: `{ notes(filter: {includePatterns: ["*"]}) ` + counted + ` }`},
	{name: "list: a name anywhere", want: "Handbook", graphql: `{ notes(filter: {includePatterns: ["**/Handbook.md"]}) ` + listed + ` }`,
		cli: "ls **/Handbook.md", mcp: `list_notes {"filter": {"includePatterns": ["**/Handbook.md"]}}`},
	{name: "list: type and field, counted", want: "open", graphql: `{ notes(first: 50, ` + openTasks + `) ` + counted + ` }`},
	{name: "list: one by field", want: "Plan", graphql: `{ notes(where: [{field: "ticket", equals: 4711}]) ` + listed + ` }`,
		cli: "ls --where ticket=4711", mcp: `list_notes {"where": [{"field": "ticket", "equals": 4711}]}`},
	{name: "folders: the top", want: "area-12", graphql: `{ folders { path noteCount } }`},
	{name: "folders: a project", want: "tasks", graphql: `{ folders(parent: "$home") { path noteCount } }`},

	search("a rare word", "quokka"),
	search("Chinese", "知识"),
	search("a common word", "$common"),
	search("rare and common", "$common quokka"),
	search("two common words", "$common $second"),
	search("a phrase", `\"$phrase\"`),
	search("three letters", "$prefix"),
	{name: "similar notes", want: "snippet", graphql: `{ similarNotes(path: "$home/Plan.md") { snippet note { path } } }`,
		mcp: `similar_notes {"path": "$home/Plan.md"}`},

	{name: "feed: snapshot, 50", want: "CREATE", graphql: `{ changesSince(from: BEGINNING, limit: 50) ` + page + ` }`,
		cli: "wait --from-beginning --cursor-file /dev/null", mcp: `changes_since {"from": "BEGINNING", "limit": 50}`},
	{name: "feed: snapshot of a folder", want: "nextCursor", mcp: `changes_since {"from": "BEGINNING", "filter": {"includePatterns": ["$home/**"]}}`,
		graphql: `{ changesSince(from: BEGINNING, filter: {includePatterns: ["$home/**"]}) ` + page + ` }`,
		cli:     "wait --from-beginning --cursor-file /dev/null --path $home"},
	{name: "stream: open", want: "nextCursor", graphql: `subscription { noteChanges ` + page + ` }`},
	{name: "live list: open", want: "open", graphql: `subscription { liveNotes(first: 50, orderBy: NEWEST, ` + openTasks + `) ` + counted + ` }`},

	{name: "kb: read a note", want: "quokka", graphql: `{ note(path: "$home/Plan.md", kb: "self") { content } }`,
		cli: "get $home/Plan.md --kb self", mcp: `read_note {"path": "$home/Plan.md", "kb": "self"}`},
	{name: "kb: search", want: `self`, graphql: `{ search(query: "quokka", kbs: ["self"]) { hits { kb snippet } } }`,
		cli: "search quokka --kb self", mcp: `search {"query": "quokka", "kbs": ["self"]}`},
	{name: "kb: snapshot, 50", want: "CREATE", graphql: `{ changesSince(kb: "self", from: BEGINNING, limit: 50) ` + page + ` }`,
		mcp: `changes_since {"kb": "self", "from": "BEGINNING", "limit": 50}`},
	{name: "kb: list", want: "self", graphql: `{ kbs { name status { reachable } } }`, cli: "kb ls", mcp: "list_kbs {}"},
	{name: "peer: preview", admin: true, want: "title", graphql: `{ peerPreview(name: "self", first: 50) ` + counted + ` }`},
	{name: "peer: invite", admin: true, want: "invite", graphql: `mutation { invitePeer(name: "p$n", access: {subgraphs: ["team"]}) { invite } }`,
		cli: "peer invite p$n --subgraph team", after: `mutation { revokePeer(name: "p$n") }`},

	edit("edit: create", `{upsert: {path: "$home/new/$n-b.md", content: "text"}}`, "put $home/new/$n-b.md", `{"upsert": {"path": "$home/new/$n-b.md", "content": "text"}}`),
	edit("edit: replace", `{upsert: {path: "$home/new/$n.md", content: "text"}}`, "put $home/new/$n.md", `{"upsert": {"path": "$home/new/$n.md", "content": "text"}}`),
	edit("edit: append", `{append: {path: "$home/new/$n.md", text: "more"}}`, "put $home/new/$n.md --append", `{"append": {"path": "$home/new/$n.md", "text": "more"}}`),
	edit("edit: patch", `{patch: {path: "$home/new/$n.md", find: "word", replace: "w"}}`, "", `{"patch": {"path": "$home/new/$n.md", "find": "word", "replace": "w"}}`),
	edit("edit: set fields", `{setFields: {path: "$home/new/$n.md", set: {status: "done"}}}`, "", `{"setFields": {"path": "$home/new/$n.md", "set": {"status": "done"}}}`),
	edit("edit: move", `{move: {path: "$home/new/$n.md", to: "$home/old/$n.md"}}`, "mv $home/new/$n.md $home/old/", `{"move": {"path": "$home/new/$n.md", "to": "$home/old/$n.md"}}`),
	edit("edit: remove", `{hide: {path: "$home/new/$n.md"}}`, "rm $home/new/$n.md", `{"hide": {"path": "$home/new/$n.md"}}`),
	{name: "after a write: search", before: newTask, want: "snippet", graphql: `{ search(query: "word$n ") ` + hits + ` }`},
	{name: "after a write: html", before: newTask, want: "embed", graphql: `{ note(path: "$home/Contents.md") { html } }`},
	{name: "after a write: folders", before: newTask, want: "area-12", graphql: `{ folders { path noteCount } }`},
	{name: "write to stream", write: newTask, want: "/$n.md", graphql: `subscription { noteChanges ` + page + ` }`},
	{name: "write to kb stream", write: newTask, want: "/$n.md", graphql: `subscription { noteChanges(kb: "self") ` + page + ` }`},
	{name: "write to live list", write: newTask, want: "/$n.md", graphql: `subscription { liveNotes(first: 50, orderBy: NEWEST, ` + openTasks + `) ` + counted + ` }`},
	{name: "ask", want: `"c`, graphql: `mutation { ask(path: "$home/asked.md", question: "Why $n?") }`,
		mcp: `ask_note {"path": "$home/asked.md", "question": "Why $n?", "waitSeconds": 0}`},

	{name: "topic: publish", want: "topics/jobs", graphql: `mutation { publish(topic: "jobs", fields: {kind: "dig"}) { changes { path } } }`,
		cli: "topic publish jobs text -F kind=dig", mcp: `publish {"topic": "jobs", "fields": {"kind": "dig"}}`},
	{name: "topic: list", want: "jobs", graphql: `{ topics { name schema } }`, cli: "topic ls", mcp: "list_topics {}"},
	{name: "topic: create", admin: true, want: "name", graphql: `mutation { createTopic(name: "t$n") { name } }`,
		cli: "topic create t$n", after: `mutation { removeTopic(name: "t$n") }`},
	{name: "consumer: lag", want: "worker", graphql: `{ consumers { name lag } }`, cli: "consumer ls",
		before: `{ changesSince(consumer: "worker", from: BEGINNING, filter: {topics: ["jobs"]}) { nextCursor } }`},
	{name: "watch: create", want: "ACTIVE", graphql: addWatch, after: endWatch, cli: "watch create w$n", mcp: `create_watch {"name": "w$n"}`},
	{name: "watch: create on a query", want: "ACTIVE", after: endWatch, cli: "watch create w$n --type task --where status=open",
		graphql: `mutation { createWatch(watch: {name: "w$n", ` + openTasks + `}) { status } }`,
		mcp:     `create_watch {"name": "w$n", "filter": {"types": ["task"]}, "where": [{"field": "status", "equals": "open"}]}`},
	{name: "watch: list", want: "ACTIVE", before: addWatch, after: endWatch, graphql: `{ watches { status lag } }`, cli: "watch ls", mcp: "list_watches {}"},
	{name: "watch: delete", want: "true", before: addWatch, graphql: endWatch, cli: "watch rm w$n", mcp: `delete_watch {"id": "w$n"}`},
	{name: "watch: write to inbox (1 s debounce)", once: true, write: newTask, want: "/$n.md", graphql: `subscription { liveInbox { changes { path } } }`, after: endWatch,
		before: `mutation { createWatch(watch: {name: "w$n", debounceSeconds: 1, users: ["$user"], ` + openTasks + `}) { id } }`},
	{name: "watch: inbox", want: "inbox", graphql: `{ inbox { at changes { path } } }`, cli: "watch inbox"},

	{name: "access: add a user", admin: true, want: "name", graphql: addUser, after: endUser, cli: "user add u$n --read journal/**"},
	{name: "access: change a grant", admin: true, want: "name", before: addUser, after: endUser, cli: "user grant u$n --subgraph team",
		graphql: `mutation { setUserAccess(name: "u$n", access: {subgraphs: ["team"]}) { name } }`},
	{name: "access: make public", admin: true, want: "read", cli: "public set --read public/$n/**",
		graphql: `mutation { setPublicAccess(access: {read: ["public/$n/**"]}) { read } }`},
	{name: "access: scoped token", want: "ey", graphql: `mutation { createScopedToken(access: {read: ["$home/**"]}) }`, cli: "token scoped --read $home/**"},
	{name: "access: who can read", admin: true, want: "narrow", graphql: `{ readers(path: "$home/Plan.md") { name reason } }`},
	{name: "access: list users", admin: true, want: "narrow", graphql: `{ users { name access { read } } }`, cli: "user ls"},

	{name: "whole: list", once: true, cli: "ls"},
	{name: "whole: import again", once: true, cli: "import $vault"},
	{name: "whole: backup", once: true, cli: "backup $scratch/backup.db --data $data"},
	{name: "whole: export", once: true, cli: "export $scratch/export"},
	{name: "whole: first sync of an export", once: true, cli: "sync $scratch/export"},
	{name: "whole: sync again", once: true, cli: "sync $scratch/export"},
	{name: "one folder: export", cli: "export $scratch/$n --prefix $home"},
	{name: "one folder: import", cli: "import $vault/$home --prefix $home"},
}
