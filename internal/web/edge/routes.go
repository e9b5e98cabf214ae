// Package edge is what every request passes before it reaches a handler: who may
// ask, the security headers, the log line, and the one mapping of faults to HTTP.
package edge

import (
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// Config is what the edge needs to know of the deployment.
type Config struct {
	// BaseURL is our public address, with no slash at the end.
	BaseURL string
	// TrustedProxies are the only peers whose X-Forwarded-For counts.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
}

// Access says who may use a route.
type Access string

// AccessPublic is for routes that use no cookie.
const AccessPublic Access = "public"

// Route is one registered method and path.
type Route struct {
	Access Access
	Method string
	Path   string
}

// Routes is the only way to mount a handler, and each way names who may use it.
type Routes struct {
	config Config
	engine *gin.Engine
	access map[string]Access // by method and path
	gate   *gate
}

// NewRoutes returns a router with no routes.
func NewRoutes(config Config) *Routes {
	gin.SetMode(gin.ReleaseMode)
	r := &Routes{config: config, engine: gin.New(), access: map[string]Access{}, gate: newGate(config.BaseURL)}
	r.engine.HandleMethodNotAllowed = true
	r.engine.RemoteIPHeaders = []string{"X-Forwarded-For"}
	proxies := make([]string, len(config.TrustedProxies))
	for i, network := range config.TrustedProxies {
		proxies[i] = network.String()
	}
	_ = r.engine.SetTrustedProxies(proxies) // they are parsed already

	r.engine.Use(r.logRequest, recoverPanic)
	r.engine.NoRoute(r.unrouted(fault.Missing()))
	r.engine.NoMethod(r.unrouted(fault.New(fault.NoSuchMethod, "fault.method")))
	return r
}

// BaseURL returns our public address. Links are made from it, and never from the Host header.
func (r *Routes) BaseURL() string { return r.config.BaseURL }

// Public mounts a route that uses no cookie. Its errors are answered as problem+json.
func (r *Routes) Public(method, path string, handler func(*gin.Context) error) {
	r.mount(Route{AccessPublic, method, path}, func(c *gin.Context) {
		if err := handler(c); err != nil {
			Fail(c, err)
		}
	})
}

func (r *Routes) mount(route Route, handler gin.HandlerFunc) {
	r.access[route.Method+" "+route.Path] = route.Access
	r.engine.Handle(route.Method, route.Path, handler)
}

// Table lists every route that Gin serves. One that got there by any other way
// than the methods of Routes has no Access.
func (r *Routes) Table() []Route {
	var table []Route
	for _, served := range r.engine.Routes() {
		table = append(table, Route{r.access[served.Method+" "+served.Path], served.Method, served.Path})
	}
	return table
}

// ServeHTTP marks every response as ours before anything can go wrong. A client
// tells our refusals from a proxy's or a captive portal's by that header.
func (r *Routes) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	header := w.Header()
	header.Set("X-App-Handled", "1")
	header.Set("X-Content-Type-Options", "nosniff")
	request = request.WithContext(postgres.ForRequest(request.Context()))
	if request.Method == http.MethodHead {
		// The server drops the body, since its own copy of the request still says HEAD.
		request.Method = http.MethodGet
	}
	r.engine.ServeHTTP(w, request)
}

// Client returns the address that a request comes from.
func Client(c *gin.Context) netip.Addr {
	address, _ := netip.ParseAddr(c.ClientIP())
	return address
}
