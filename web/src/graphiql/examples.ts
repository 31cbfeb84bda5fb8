/** The tabs that GraphiQL opens with. Each runs as it is. */
export const examples = [
  `# Run this, then change a note: each change
# arrives as it happens.
#
# You act as whoever is signed in to the app.
# To act as someone else, put this under Headers:
# {"Authorization": "Bearer TOKEN"}
subscription Changes {
  noteChanges {
    changes {
      event
      path
      actor
      note {
        title
      }
    }
    nextCursor
  }
}
`,
  `query Newest {
  viewer {
    class
    name
  }
  notes(orderBy: NEWEST, first: 10) {
    totalCount
    notes {
      path
      title
      updatedAt
    }
  }
}
`,
  `query Search {
  search(query: "note", first: 5) {
    hits {
      snippet
      note {
        path
      }
    }
  }
}
`,
  `# Adds a line to a note, creating it if need be.
mutation Append {
  updateNotes(
    edits: [{
      append: { path: "Scratch.md", text: "Hello\\n" }
    }]
  ) {
    cursor
    changes {
      event
      path
    }
  }
}
`,
  `# Pass nextCursor as cursor to read on from here.
query Snapshot {
  changesSince(from: BEGINNING, limit: 5) {
    changes {
      event
      path
    }
    nextCursor
    hasMore
  }
}
`,
].map((query) => ({ query }));

/** The tab that the peer schema opens with. */
export const peerExamples = [
  {
    query: `# The book at the top left shows all that
# another hub can ask of this one. To see
# which notes a peer can read, use
# Admin > Peers > Preview in the app.
query Roots {
  __type(name: "Query") {
    fields {
      name
      description
    }
  }
}
`,
  },
];
