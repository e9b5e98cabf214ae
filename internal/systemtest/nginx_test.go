package systemtest_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// nginxFrame stands in for the distribution's nginx.conf, which includes ours.
const nginxFrame = `daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 4096; }
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	scgi_temp_path scgi;
	uwsgi_temp_path uwsgi;
	%s
}`

// proxy is real nginx, running files of deploy/ with only their addresses and paths changed.
type proxy struct {
	url, dir string
	// plainAddr stands in for port 80.
	plainAddr string
	client    *http.Client
	t         *testing.T
	process   *exec.Cmd
}

func newProxy(t *testing.T) *proxy {
	t.Helper()
	dir := t.TempDir()
	return &proxy{url: "https://" + process.FreeAddr(), dir: dir, plainAddr: process.FreeAddr(), client: writeCertificate(t, dir), t: t}
}

// startNginx adds deploy/nginx-standby.conf when there is a standby, and reaches that without TLS.
func startNginx(t *testing.T, first, second, standby *process.Server) *proxy {
	t.Helper()
	edge, hop := newProxy(t), process.FreeAddr()
	config := edge.site("nginx.conf",
		"127.0.0.1:8081", first.Addr,
		"127.0.0.1:8082", second.Addr,
		"127.0.0.1:8083", hop,
		"/var/cache/hotelierkit-nginx", filepath.Join(edge.dir, "cache"),
	)
	if standby != nil {
		config += deployed(t, "nginx-standby.conf",
			"127.0.0.1:8083", hop,
			"https://standby.example", standby.URL,
			"/var/log/nginx", edge.dir,
			"/etc/ssl/certs/ca-certificates.crt", filepath.Join(edge.dir, "fullchain.pem"),
		)
	}
	edge.run(config)
	return edge
}

var certificateFolder = regexp.MustCompile(`/etc/letsencrypt/live/[^/]+`)

// site is [deployed] for a file that holds ports 80 and 443.
func (p *proxy) site(name string, oldNew ...string) string {
	p.t.Helper()
	return certificateFolder.ReplaceAllLiteralString(deployed(p.t, name, append(oldNew,
		"listen 443", "listen "+strings.TrimPrefix(p.url, "https://"),
		"listen 80;", "listen "+p.plainAddr+";",
		"listen [::]", "# listen [::]",
		"/var/log/nginx", p.dir,
		"/var/www/html", p.webroot(),
	)...), p.dir)
}

func (p *proxy) webroot() string { return filepath.Join(p.dir, "www") }

func (p *proxy) run(config string) {
	p.t.Helper()
	require.NoError(p.t, os.WriteFile(filepath.Join(p.dir, "nginx.conf"), fmt.Appendf(nil, nginxFrame, config), 0o600))
	check, err := p.command("-t").CombinedOutput()
	require.NoError(p.t, err, string(check))
	p.t.Cleanup(p.kill)
	p.start()
}

// deployed is a file of deploy/, with each old text replaced by the new one after it.
func deployed(t *testing.T, name string, oldNew ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../deploy", name))
	require.NoError(t, err)
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(t, string(text), oldNew[i])
	}
	return strings.NewReplacer(oldNew...).Replace(string(text))
}

func (p *proxy) command(args ...string) *exec.Cmd {
	binary, err := exec.LookPath("nginx")
	if err != nil {
		binary = "/usr/sbin/nginx"
	}
	return exec.CommandContext(p.t.Context(), binary, append(args, "-p", p.dir, "-c", "nginx.conf", "-e", filepath.Join(p.dir, "error.log"))...)
}

func (p *proxy) start() {
	nginx := p.command()
	require.NoError(p.t, nginx.Start())
	p.process = nginx
	require.Eventually(p.t, func() bool {
		response, err := p.client.Get(p.url + "/healthz")
		return err == nil && response.Body.Close() == nil
	}, waitTimeout, pollInterval)
}

// kill is kill -9 for the one process that nginx has here.
func (p *proxy) kill() {
	if p.process != nil {
		_ = p.process.Process.Kill() // It may have ended already.
		_ = p.process.Wait()
	}
}

// writeCertificate borrows httptest's certificate for loopback, and returns a client that trusts it.
func writeCertificate(t *testing.T, dir string) *http.Client {
	t.Helper()
	server := httptest.NewTLSServer(nil)
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	for name, block := range map[string]*pem.Block{
		"fullchain.pem": {Type: "CERTIFICATE", Bytes: server.Certificate().Raw},
		"privkey.pem":   {Type: "PRIVATE KEY", Bytes: key},
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))
	}
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 256}
	return &http.Client{Transport: transport, Timeout: 20 * time.Second}
}

// get takes headers as pairs of name and value.
func get(t *testing.T, client *http.Client, url string, headers ...string) (answer, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{Status: response.StatusCode, Header: response.Header}, string(body)
}

// pair is two servers on one database, behind nginx.
type pair struct {
	*proxy
	servers [2]*process.Server
}

func startPair(t *testing.T, installation process.Installation, flags ...string) pair {
	t.Helper()
	flags = append(flags, "--trusted-proxies", "127.0.0.1/32")
	first, second := installation.Serve(t, flags...), installation.Serve(t, flags...)
	return pair{proxy: startNginx(t, first, second, nil), servers: [2]*process.Server{first, second}}
}
