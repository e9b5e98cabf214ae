package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// resident is a process's resident memory in bytes, or 0 once it has ended.
func resident(pid int) int64 {
	var size, used int64
	if runtime.GOOS == "linux" {
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		_, _ = fmt.Sscan(string(statm), &size, &used)
		return used * int64(os.Getpagesize())
	}
	kilobytes, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	_, _ = fmt.Sscan(string(kilobytes), &used)
	return used << 10
}

// processorTime is what a process has used so far, or 0 once it has ended.
func processorTime(pid int) time.Duration {
	var minutes, seconds float64
	if runtime.GOOS == "linux" {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		var user, system int64 // in hundredths of a second
		if fields := strings.Fields(string(stat)); len(fields) > 14 {
			_, _ = fmt.Sscan(fields[13]+" "+fields[14], &user, &system)
		}
		return time.Duration(user+system) * 10 * time.Millisecond
	}
	used, _ := exec.Command("ps", "-o", "time=", "-p", strconv.Itoa(pid)).Output()
	_, _ = fmt.Sscanf(strings.TrimSpace(string(used)), "%f:%f", &minutes, &seconds)
	return time.Duration((60*minutes + seconds) * float64(time.Second))
}

// peakMemory is the most that a process held while the work ran.
func peakMemory(pid int, work func() error) (peak int64, err error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for tick := time.Tick(20 * time.Millisecond); ; {
		peak = max(peak, resident(pid))
		select {
		case <-tick:
		case err := <-done:
			if err == nil && peak == 0 {
				err = errors.New("the process's memory could not be read")
			}
			return peak, err
		}
	}
}

// watch runs the load, and also returns the server's peak memory.
func (ld load) watch(ctx context.Context, server *process.Server, request func(*line, int) error) (result timings, peak int64, err error) {
	peak, err = peakMemory(server.Pid(), func() (err error) {
		result, err = ld.run(ctx, server.Addr, request)
		return err
	})
	return result, peak, err
}
