package mcp

// tools returns every tool. The descriptions are written for a model.
func tools() []tool {
	return []tool{
		define("search", "Search notes", reads,
			"Find the notes that have all of some words, best first, each with a snippet. It matches words and not meaning, so use a few telling "+
				"ones, and try others if nothing comes. Quotes make a phrase. Read a hit with read_note, passing its kb if it has one.",
			caller.search),
		define("similar_notes", "Find similar notes", reads,
			"Find the notes that share the most telling words with one note, such as related work or a duplicate.",
			caller.similarNotes),
		define("read_note", "Read a note", reads,
			"Read one note's markdown, front matter included, and its hash. A long note comes in parts: while the result has nextOffset, "+
				"call again with that as offset. If the hash differs between parts, the note changed and you must start again. "+
				"Never write back a part as if it were the whole note.",
			caller.readNote),
		define("list_notes", "List notes", reads,
			"List this hub's notes by folder, type, topic or front-matter field. While hasMore is true, call again with endCursor as after. "+
				"To find notes by their words use search, and to learn what changed use changes_since.",
			caller.listNotes),
		define("edit_notes", "Edit notes", destroys,
			"Create, change, move or remove this hub's notes: all of the edits, or none. Prefer patch, append and setFields to replacing a whole note. "+
				"Pass the hash that you read as expectedHash. If someone changed the note meanwhile, the call fails with CONFLICT and actualHash: "+
				"read the note again and redo your edit on what is there now.",
			caller.editNotes),
		define("changes_since", "Follow changes", reads,
			"Learn which notes were created, updated, moved or removed, in order and with nothing missed. The first call, without a cursor, "+
				"returns a starting point. Pass each nextCursor to the next call, with the same filter. With waitSeconds the call waits for a change; "+
				"if none comes it returns no changes and a cursor, and you may simply call again. "+
				"To work through a topic across restarts, pass filter.topics and a consumer name, and call acknowledge after each page.",
			caller.changesSince),
		define("acknowledge", "Acknowledge changes", adds,
			"Record that a named consumer is done with a page of changes_since. Until you do, a call with that consumer and no cursor "+
				"returns the page again, so acknowledge only after the work is finished.",
			caller.acknowledge),
		define("ask_note", "Ask and wait", adds,
			"Append a question to a note, and wait for a person or another agent to add an answer to it. With answer, wait for a note that matches "+
				"that glob instead; with kb too, for one on that remote hub. If answers is empty, nobody has replied yet and the question stands: "+
				"call again with the same path, answer and kb, with nextCursor as cursor and without question. That misses nothing.",
			caller.askNote),
		define("list_topics", "List topics", reads,
			"List the topics that you may read or publish to, each with the JSON Schema that its messages' fields must meet.",
			caller.listTopics),
		define("publish", "Publish a message", adds,
			"Publish a message to a topic. It becomes a new note in topics/NAME/, and reaches everyone who follows the topic. "+
				"If the fields miss the topic's schema, the call fails with SCHEMA_VIOLATION and names them. Pass idempotencyKey if you may retry.",
			caller.publish),
		define("list_kbs", "List remote hubs", reads,
			"List the remote knowledge bases (other hubs) that you may read. Their names go into other tools' kb and kbs. They cannot be written to.",
			caller.listKbs),
		define("create_watch", "Create a watch", adds,
			"Have the hub report matching changes from now on, also while you are away: to your inbox (see read_inbox), to other users' inboxes, "+
				"or to a registered webhook. To wait for a change right now, use changes_since.",
			caller.createWatch),
		define("list_watches", "List watches", reads,
			"List your watches, with what each follows and whether it is active.",
			caller.listWatches),
		define("delete_watch", "Delete a watch", destroys,
			"Delete one of your watches for good, together with what it has put into inboxes.",
			caller.deleteWatch),
		define("read_inbox", "Read the inbox", reads,
			"Read what watches have reported to you, newest first. Each fire lists the paths that changed; read_note gives their text. "+
				"Reading removes nothing, so remember the ids that you have dealt with.",
			caller.readInbox),
	}
}
