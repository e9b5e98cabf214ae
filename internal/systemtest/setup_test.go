package systemtest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// system is another computer for deploy/setup.sh: the path of each of its programs, and the script that stands in for it.
type system map[string]string

// aptWith offers these packages, each as NAME=VERSION. It installs nothing, and says "INSTALL" with what it was asked for.
func aptWith(candidates ...string) system {
	return system{
		"/bin/id":        "echo 0",
		"/bin/apt-get":   `if [ $1 = install ]; then shift 3; echo "INSTALL $*."; fi`,
		"/bin/apt-cache": `for c in ` + strings.Join(candidates, " ") + `; do if [ ${c%=*} = $2 ]; then echo "  Candidate: ${c#*=}"; fi; done`,
	}
}

func mac() system { return system{"/bin/brew": `shift; echo "INSTALL $*."`} }

func debian12() system {
	return aptWith("postgresql=15+248", "nodejs=18.20.4+dfsg-1", "chromium=140.0", "chromium-headless-shell=140.0", "firefox-esr=140.3")
}

func ubuntu2204() system {
	return aptWith("postgresql=14+238", "nodejs=12.22.9~dfsg", "'chromium=(none)'").
		with("/bin/chromium-browser", `exec /snap/bin/chromium "$@"`).with("/snap/bin/chromium", "").
		with("/bin/firefox", `exec /snap/bin/firefox "$@"`)
}

func (s system) with(path, script string) system {
	s[path] = script
	return s
}

func (s system) withPostgres(folder, version string) system {
	return s.with(folder+"/initdb", "").with(folder+"/postgres", "echo 'postgres (PostgreSQL) "+version+"'")
}

func (s system) withNode(version string) system {
	return s.with("/bin/node", "echo "+version).with("/bin/npm", "")
}

// setup runs a command line in which "setup" is the script. No real installer is on its PATH.
func (s system) setup(t *testing.T, line string) (output string, err error) {
	t.Helper()
	root := t.TempDir()
	for path, script := range s {
		require.NoError(t, os.MkdirAll(filepath.Dir(root+path), 0o755))
		require.NoError(t, os.WriteFile(root+path, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	}
	for _, tool := range []string{"sh", "awk", "env", "grep", "head", "sed"} {
		path, err := exec.LookPath(tool)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(root, "bin", tool)))
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(line, "setup", "sh ../../deploy/setup.sh", 1))
	cmd.Env = []string{"SETUP_ROOT=" + root, "HOME=" + root + "/home", "PATH=" + root + "/bin:" + root + "/snap/bin"}
	out, err := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), root, ""), err
}

const (
	macChrome  = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
	macEdge    = "/home/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"
	macFirefox = "/Applications/Firefox.app/Contents/MacOS/firefox"
)

// These tests are not parallel, since a script cannot be run while another test's fork holds it open for writing.
func TestSetupUsesWhatIsInstalledAndInstallsTheRest(t *testing.T) {
	for name, c := range map[string]struct {
		on            system
		command, says string
	}{
		"a Mac's Chrome":  {mac().with(macChrome, "").with("/bin/chromium", "exit 1"), "setup --path chromium", macChrome + "\n"},
		"a user's Edge":   {mac().with(macEdge, ""), "setup --path chromium", macEdge + "\n"},
		"a Mac's Firefox": {mac().with(macFirefox, ""), "setup --path firefox", macFirefox + "\n"},
		"a chosen one":    {mac().with(macChrome, "").with("/bin/brave", ""), "CHROMIUM=brave setup --path chromium", "/bin/brave\n"},
		"not the snap":    {ubuntu2204().with("/bin/google-chrome", ""), "setup --path chromium", "/bin/google-chrome\n"},
		"Mozilla's own":   {ubuntu2204().with("/opt/firefox/firefox", ""), "setup --path firefox", "/opt/firefox/firefox\n"},

		"a Mac with everything": {
			mac().with(macChrome, "").with(macFirefox, "").withNode("v24.1.0").withPostgres("/opt/homebrew/opt/postgresql@17/bin", "17.6 (Homebrew)"),
			"setup postgres node chromium firefox", "",
		},
		"Postgres.app": {mac().withPostgres("/Applications/Postgres.app/Contents/Versions/18/bin", "18beta1"), "setup postgres", ""},
		"a newer PostgreSQL beside Ubuntu's": {
			ubuntu2204().withPostgres("/usr/lib/postgresql/14/bin", "14.19").withPostgres("/usr/lib/postgresql/17/bin", "17.6"), "setup postgres", "",
		},
		"a newer PostgreSQL later on PATH": {mac().withPostgres("/bin", "14.19").withPostgres("/opt/bin", "16.4"), "PATH=$PATH:$SETUP_ROOT/opt/bin setup postgres", ""},
		"a Mac with only an old PostgreSQL": {
			mac().withPostgres("/bin", "14.19 (Homebrew)"), "setup postgres node chromium firefox",
			"INSTALL postgresql@17 node homebrew/cask/google-chrome homebrew/cask/firefox.\n",
		},
		"Debian 12 with a newer Node.js": {
			debian12().withNode("v20.19.0"), "setup postgres node chromium firefox", "INSTALL postgresql chromium-headless-shell firefox-esr.\n",
		},
		"WebKit":    {aptWith("webkit2gtk-driver=2.50.6"), "setup webkit", "INSTALL webkit2gtk-driver xvfb.\n"},
		"Debian 13": {aptWith("postgresql=17+278", "nodejs=20.19.2+dfsg-1"), "setup postgres node", "INSTALL postgresql nodejs npm.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := c.on.setup(t, c.command)
			require.NoError(t, err, out)
			if strings.HasPrefix(c.says, "INSTALL") {
				require.Regexp(t, "^Installing with ", out)
				_, out, _ = strings.Cut(out, "\n")
			}
			require.Equal(t, c.says, out)
		})
	}
}

func TestSetupSaysAllThatMustBeDoneByHandAndInstallsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		on      system
		command string
		says    []string
	}{
		"Ubuntu 22.04": {
			ubuntu2204().withPostgres("/usr/lib/postgresql/14/bin", "14.19"), "setup postgres nginx node chromium firefox",
			[]string{"apt has 14+238", "apt.postgresql.org.sh", "apt has 12.22.9", "snap install node", "google-chrome-stable", "firefox.tar.xz"},
		},
		"Debian 12's Node.js":    {debian12(), "setup postgres node", []string{"apt has 18.20.4", "nodejs.org"}},
		"an old Node.js on PATH": {mac().withNode("v20.18.3"), "setup postgres node", []string{"/bin/node is v20.18.3"}},
		"an old Go":              {mac().with("/bin/go", "echo 'invalid go version' >&2; exit 1"), "setup go", []string{"go.dev/dl", "invalid go version"}},
		"no sudo":                {debian12().with("/bin/id", "echo 1000"), "setup postgres", []string{"as root", "--no-install-recommends postgresql\n"}},
		"no Homebrew":            {system{"/bin/id": ""}, "setup postgres", []string{"brew.sh", "postgresql"}},
		"Patroni on a Mac":       {mac(), "setup patroni", []string{"pipx install"}},
		"WebKit on a Mac":        {mac(), "setup nginx webkit", []string{"on Linux", "--grep-invert WebKit"}},
		"no WebKit in apt":       {aptWith(), "setup webkit", []string{"WEBKIT_DRIVER", "webkitgtk-webdriver"}},
		"a wrong CHROMIUM":       {mac().with(macChrome, ""), "CHROMIUM=/gone setup chromium", []string{"CHROMIUM is /gone"}},
		"a wrong folder":         {debian12(), "HOTELIERKIT_POSTGRES_BIN=/gone setup postgres", []string{"HOTELIERKIT_POSTGRES_BIN is /gone"}},
		"only a snap":            {ubuntu2204(), "setup --path chromium", []string{"setup.sh chromium"}},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := c.on.setup(t, c.command)
			require.Error(t, err, out)
			require.NotContains(t, out, "INSTALL")
			for _, words := range c.says {
				require.Contains(t, out, words)
			}
		})
	}
}
