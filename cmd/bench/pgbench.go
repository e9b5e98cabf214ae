package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
)

// The baseline is the least that any store could do for an enquiry: one idempotent insert, committed.
const (
	baselineTable = `CREATE TABLE IF NOT EXISTS baseline (hotel int, key uuid, message text, PRIMARY KEY (hotel, key))`
	baselineWork  = `\set hotel random(1, 20)
INSERT INTO baseline VALUES (:hotel, gen_random_uuid(), 'Do you have a double room with a balcony?') ON CONFLICT DO NOTHING;`
)

var processed = regexp.MustCompile(`actually processed: (\d+)(?s:.*)tps = ([\d.]+)`)

// pgbench runs the baseline, prepared, on the site's own database.
func (s *site) pgbench(ctx context.Context, connections int, length time.Duration) (timings, error) {
	tool, err := private.Tool("pgbench")
	if err != nil {
		return timings{}, err
	}
	if _, err := s.db.Exec(ctx, baselineTable); err != nil {
		return timings{}, err
	}
	logs, err := os.MkdirTemp(s.Dir, "pgbench")
	if err != nil {
		return timings{}, err
	}
	cmd := exec.CommandContext(ctx, tool, "--no-vacuum", "--protocol=prepared", "--file=-", "--log", "--sampling-rate=0.25",
		fmt.Sprint("--client=", connections), fmt.Sprint("--jobs=", min(connections, runtime.NumCPU())),
		fmt.Sprint("--time=", max(1, int(length.Seconds()))), s.DatabaseURL)
	cmd.Dir, cmd.Stdin = logs, strings.NewReader(baselineWork)
	out, err := cmd.CombinedOutput()
	summary := processed.FindStringSubmatch(string(out))
	if err != nil || summary == nil {
		return timings{}, errors.Join(fmt.Errorf("pgbench failed: %s", out), err)
	}

	count, _ := strconv.Atoi(summary[1])
	rate, _ := strconv.ParseFloat(summary[2], 64)
	each, err := loggedLatencies(logs)
	return timings{each: each, count: count, elapsed: time.Duration(float64(count) / rate * float64(time.Second))}, err
}

// loggedLatencies reads pgbench's logs, whose third column is a transaction's time in microseconds.
func loggedLatencies(dir string) (each []time.Duration, err error) {
	files, _ := filepath.Glob(filepath.Join(dir, "pgbench_log.*"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for row := range strings.Lines(string(text)) {
			took, err := time.ParseDuration(strings.Fields(row)[2] + "us")
			if err != nil {
				return nil, err
			}
			each = append(each, took)
		}
	}
	return each, nil
}
