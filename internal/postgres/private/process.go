package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

// runningName is a lock that every PostgreSQL process inherits. It is free exactly when all of them
// have ended, which a pid file cannot tell.
const runningName = "running.lock"

// watchdog runs its arguments, and interrupts them when the lifeline on descriptor 3 has no writer
// left. For PostgreSQL, that is a fast and clean shutdown. Unlike a parent-death signal, it lets the
// server outlive the process that happened to start it, and it works on macOS.
const watchdog = `trap exit INT
{ read -r _; kill -INT 0; } <&3 &
"$@" 3<&-
status=$?
kill $! 2>/dev/null
wait
exit $status`

func (c *cluster) running() (bool, error) {
	probe := flock.New(c.path(runningName))
	free, err := probe.TryRLock()
	return !free, errors.Join(err, probe.Unlock())
}

func (c *cluster) run(ctx context.Context, folder, input, program string, args ...string) error {
	cmd, err := c.launch(ctx, folder, input, program, args...)
	if err != nil {
		return err
	}
	if cmd.Wait() != nil {
		return c.failure("could not create its database")
	}
	return nil
}

// launch starts one of PostgreSQL's programs on a cluster folder, under the watchdog.
func (c *cluster) launch(ctx context.Context, folder, input, program string, args ...string) (*exec.Cmd, error) {
	owner, err := unprivilegedOwner(c.path(folder))
	if err != nil {
		return nil, err
	}
	// The lifeline must block when read, which a file opened by package os would not.
	pipe, pipeErr := syscall.Open(c.path(lifelineName), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	lifeline := os.NewFile(uintptr(pipe), lifelineName)
	running, runningErr := os.OpenFile(c.path(runningName), os.O_RDWR|os.O_CREATE, 0o600)
	data, dataErr := os.Open(c.path(folder))
	log, logErr := os.OpenFile(c.path(logName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	for _, file := range []*os.File{lifeline, running, data, log} {
		defer file.Close()
	}
	if err := errors.Join(pipeErr, runningErr, dataErr, logErr); err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(running.Fd()), syscall.LOCK_EX); err != nil {
		return nil, err
	}

	// The unprivileged user may be barred from a folder above the data, as it is from /root. The
	// path of an inherited descriptor leads past those.
	dataPath := c.path(folder)
	if owner != nil && runtime.GOOS == "linux" {
		dataPath = "/proc/self/fd/5"
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", append([]string{"-c", watchdog, "sh", program}, args...)...)
	cmd.Dir = "/"
	cmd.Env = []string{"PGDATA=" + dataPath, "LC_ALL=C", "TZ=UTC", "PATH=" + os.Getenv("PATH")}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), log, log
	cmd.ExtraFiles = []*os.File{lifeline, running, data}
	// In a session of its own, Ctrl-C does not take the database from a server that is draining.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: owner}
	return cmd, cmd.Start()
}

// unprivilegedOwner says who runs PostgreSQL in place of root, which it refuses to be: the folder's
// owner, or else a system user, who is given the folder. It is nil for anybody but root.
func unprivilegedOwner(folder string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil //nolint:nilnil // To package exec, nil means the present user.
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(folder, &stat); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", folder, err)
	}
	if stat.Uid != 0 {
		return &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}, nil
	}

	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	if err != nil {
		return nil, errors.New("PostgreSQL cannot run as root, and there is no user postgres or nobody: run as another user")
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, giveAway(folder, uid, gid)
}

// giveAway changes the folder's own owner last, so that an interrupted change is taken up again. The
// files inside are root's when root has copied them there.
func giveAway(folder string, uid, gid int) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		return root.Lchown(name, uid, gid)
	})
	if err != nil {
		return err
	}
	return os.Chown(folder, uid, gid)
}
