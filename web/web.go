// Package web serves the browser app and GraphiQL from the binary. `npm run
// build` makes dist, which is committed so that Go alone builds the product.
package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"path"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed dist
var dist embed.FS

// noncePlaceholder is what the build writes wherever a page needs its nonce.
const noncePlaceholder = "CSP_NONCE"

// appRoutes are the addresses of the app's views; src/App.tsx has the same list.
var appRoutes = []string{"/{$}", "/n/", "/edit/", "/history/", "/new", "/search", "/account", "/board", "/inbox", "/watches", "/admin", "/admin/"}

// Handler serves the app, /graphiql and their files. An unknown address gets
// the app too, with status 404, so that a person sees a way back.
func Handler() http.Handler {
	mux := http.NewServeMux()
	app := page("index.html", http.StatusOK)
	for _, route := range appRoutes {
		mux.Handle("GET "+route, app)
	}
	mux.Handle("GET /", page("index.html", http.StatusNotFound))
	mux.Handle("GET /graphiql", page("graphiql.html", http.StatusOK))
	// An asset's name holds a hash of its bytes.
	mux.Handle("GET /assets/", file("public, max-age=31536000, immutable"))
	mux.Handle("GET /licenses.txt", file("no-cache"))
	return gzhttp.GzipHandler(mux)
}

// page serves an HTML file under a policy that lets nothing load from another
// host and no inline script run. The editors add style elements, hence the nonce.
func page(name string, status int) http.HandlerFunc {
	html, err := dist.ReadFile("dist/" + name)
	if err != nil {
		panic(err) // the binary was built without the app
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		nonce := rand.Text()
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-"+nonce+"'; "+
			"img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		header.Set("Content-Type", "text/html; charset=utf-8")
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		w.WriteHeader(status)
		_, _ = w.Write(bytes.ReplaceAll(html, []byte(noncePlaceholder), []byte(nonce)))
	}
}

func file(cacheControl string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := path.Join("dist", r.URL.Path)
		if info, err := fs.Stat(dist, name); err != nil || info.IsDir() {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", cacheControl)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.ServeFileFS(w, r, dist, name)
	}
}
