import{i,r,t}from"./client-Be7Cmocx.js";import{_ as n,g as e,h,v as o}from"./graphiql-libraries-DvpDAKG4.js";import{a,r as c}from"./react-CmVrR91e.js";import{t as l}from"./nonce-Bhz83vPC.js";var u=c(),d=[`# Run this, then change a note: each change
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
`].map(i=>({query:i})),f=[{query:`# The documentation pane shows all that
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
`}],p=a();e(l);var m=new URLSearchParams(location.search).get(`schema`)===`peer`,s=await new t({url:location.origin}).request(`query Admin { viewer { access { all } } }`).then(({viewer:i})=>i.access.all,()=>!1);u.createRoot(document.getElementById(`root`)??document.body).render(p.jsx(h,{fetcher:(t=>async(e,h)=>{let a=h?.headers;if((h?.documentAST&&n(h.documentAST,e.operationName))?.operation!==o.SUBSCRIPTION)return await(await fetch(t,{method:`POST`,headers:{"Content-Type":`application/json`,...a},body:JSON.stringify(e)})).json();let c=i({url:t,headers:a,retryAttempts:0});return{subscribe:i=>({unsubscribe:c.subscribe({query:e.query,operationName:e.operationName??void 0,variables:e.variables},{next:r=>i.next(r),complete:i.complete,error(t){let n=t instanceof r?t.response:void 0;n?n.json().then(i.next).then(i.complete,()=>i.error(t)):i.error(t)}})})}})(m?`/peer/schema`:`/graphql`),defaultTabs:m?f:d,storage:m?{getItem:i=>i===`graphiql:visiblePlugin`?`Documentation Explorer`:null,setItem:()=>void 0,removeItem:()=>void 0,clear:()=>void 0,length:0}:void 0,children:p.jsxs(h.Logo,{children:[s&&(m?p.jsx(`a`,{href:`/graphiql`,children:`Main schema`}):p.jsx(`a`,{href:`/graphiql?schema=peer`,children:`Peer schema`})),p.jsx(`a`,{href:`/`,children:`Notewire`})]})}));