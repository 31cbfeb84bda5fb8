import{i,r,t}from"./client-Be7Cmocx.js";import{_,g,h,v as o,y as s}from"./graphiql-libraries-DQFsPvCk.js";import{a,r as l}from"./react-CmVrR91e.js";import{t as u}from"./nonce-Bhz83vPC.js";var d=l(),f=[`# Run this, then change a note: each change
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
`,`query Newest {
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
`,`query Search {
  search(query: "note", first: 5) {
    hits {
      snippet
      note {
        path
      }
    }
  }
}
`,`# Adds a line to a note, creating it if need be.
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
`,`# Pass nextCursor as cursor to read on from here.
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
`].map(i=>({query:i})),p=[{query:`# The book at the top left shows all that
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
`}];function m({query:i,operationName:r}){try{let t=o(i);return _(t)??_(t,r)}catch{}}var c=a();g(u);var e=new URLSearchParams(location.search).get(`schema`)===`peer`,n=await new t({url:location.origin}).request(`query Admin { viewer { access { all } } }`).then(({viewer:i})=>i.access.all,()=>!1);d.createRoot(document.getElementById(`root`)??document.body).render(c.jsx(h,{fetcher:(t=>async(_,g)=>{let h=g?.headers,o=m(_);if(o&&(_={..._,operationName:o.name?.value}),o?.operation!==s.SUBSCRIPTION)return await(await fetch(t,{method:`POST`,headers:{"Content-Type":`application/json`,...h},body:JSON.stringify(_)})).json();let a=i({url:t,headers:h,retryAttempts:0});return{subscribe:i=>({unsubscribe:a.subscribe({query:_.query,operationName:_.operationName??void 0,variables:_.variables},{next:r=>i.next(r),complete:i.complete,error(t){let _=t instanceof r?t.response:void 0;_?_.json().then(i.next).then(i.complete,()=>i.error(t)):i.error(t)}})})}})(e?`/peer/schema`:`/graphql`),defaultTabs:e?p:f,storage:e?{getItem:()=>null,setItem:()=>void 0,removeItem:()=>void 0,clear:()=>void 0,length:0}:void 0,children:c.jsxs(h.Logo,{children:[n&&(e?c.jsx(`a`,{href:`/graphiql`,children:`Main schema`}):c.jsx(`a`,{href:`/graphiql?schema=peer`,children:`Peer schema`})),c.jsx(`a`,{href:`/`,children:`Notewire`})]})}));