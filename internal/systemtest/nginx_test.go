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
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// nginxFrame stands in for the distribution's nginx.conf, which includes ours.
const nginxFrame = `daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 1000; }
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	scgi_temp_path scgi;
	uwsgi_temp_path uwsgi;
	%s
}`

// proxy is real nginx, running deploy/nginx.conf with only its addresses and paths changed.
type proxy struct {
	url    string
	client *http.Client
}

func startNginx(t *testing.T, first, second *process.Server) proxy {
	t.Helper()
	dir, addr := t.TempDir(), process.FreeAddr()
	site, err := os.ReadFile("../../deploy/nginx.conf")
	require.NoError(t, err)
	config := string(site)
	for _, swap := range [][2]string{
		{"127.0.0.1:8081", first.Addr},
		{"127.0.0.1:8082", second.Addr},
		{"listen 443", "listen " + addr},
		{"listen 80;", "listen " + process.FreeAddr() + ";"},
		{"listen [::]", "# listen [::]"},
		{"/etc/letsencrypt/live/forms.example", dir},
		{"/var/log/nginx", dir},
		{"/var/cache/hotelierkit-nginx", filepath.Join(dir, "cache")},
	} {
		require.Contains(t, config, swap[0])
		config = strings.ReplaceAll(config, swap[0], swap[1])
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxFrame, config), 0o600))
	edge := proxy{url: "https://" + addr, client: writeCertificate(t, dir)}

	binary, err := exec.LookPath("nginx")
	if err != nil {
		binary = "/usr/sbin/nginx"
	}
	log := filepath.Join(dir, "error.log")
	nginx := exec.CommandContext(t.Context(), binary, "-p", dir, "-c", "nginx.conf", "-e", log)
	nginx.Cancel = func() error { return nginx.Process.Signal(syscall.SIGTERM) }
	check, err := exec.CommandContext(t.Context(), binary, append(nginx.Args[1:], "-t")...).CombinedOutput()
	require.NoError(t, err, string(check))
	require.NoError(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() })

	require.Eventually(t, func() bool {
		response, err := edge.client.Get(edge.url + "/healthz")
		return err == nil && response.Body.Close() == nil
	}, patience, tick)
	return edge
}

// writeCertificate borrows httptest's certificate for loopback, and returns a client that trusts it.
func writeCertificate(t *testing.T, dir string) *http.Client {
	t.Helper()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	for name, block := range map[string]*pem.Block{
		"fullchain.pem": {Type: "CERTIFICATE", Bytes: donor.Certificate().Raw},
		"privkey.pem":   {Type: "PRIVATE KEY", Bytes: key},
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))
	}
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 64}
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
	proxy
	servers [2]*process.Server
}

func startPair(t *testing.T, installation process.Installation, flags ...string) pair {
	t.Helper()
	flags = append(flags, "--trusted-proxies", "127.0.0.1/32")
	first, second := installation.Serve(t, flags...), installation.Serve(t, flags...)
	return pair{proxy: startNginx(t, first, second), servers: [2]*process.Server{first, second}}
}
