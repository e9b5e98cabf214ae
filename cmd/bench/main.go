// Command bench measures the real binary against its targets, on a private PostgreSQL with fsync
// on and a mail server on loopback, and prints a Markdown table.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// options are the sizes of a run. The targets hold for the defaults.
type options struct {
	Scenarios []string `arg:"" optional:"" enum:"${all}" help:"Any of ${all}. The default is all but hostile."`

	Binary    string        `type:"existingfile" default:"bin/hotelierkit" help:"The program to measure."`
	Dir       string        `type:"existingdir" default:"${temp}" help:"Where the database goes for the run. Its disk is part of the measure."`
	Rounds    int           `default:"3" help:"How often each intake run alternates with pgbench."`
	Round     time.Duration `default:"5s" help:"The length of one intake run."`
	Steady    time.Duration `default:"5m" help:"The length of the steady run."`
	Pace      float64       `default:"0.15" help:"The rate of the steady run, as a share of pgbench's."`
	Backlog   int           `default:"20000" help:"Enquiries that wait to be drained. The slow relay gets a quarter as many."`
	Stored    int           `default:"1000000" help:"Stored enquiries at full size. One hotel has a twentieth, and an export a tenth."`
	Hotels    int           `default:"10000" help:"Hotels at full size."`
	BigHotel  int           `default:"100000" help:"Enquiries of the hotel in the figures and erasure scenarios."`
	Figures   int           `default:"40" help:"Figures pages that are loading at once."`
	Samples   int           `default:"200" help:"How often each page is fetched, and half the number of timed alerts."`
	Uploads   int           `default:"50" help:"Uploads of 10 MiB that are sent at once."`
	Flood     time.Duration `default:"30s" help:"The length of the flood."`
	FloodBody int           `default:"250000" help:"The bytes of padding in each of its requests."`
	Deleted   int           `default:"100000" help:"Enquiries of the hotel that is deleted."`
	Stalled   int           `default:"5000" help:"Requests that stall."`
	Strangers int           `default:"1000000" help:"Distinct client addresses, and distinct slugs, in the hostile scenario."`
}

type scenario struct {
	name string
	run  func(*lab, context.Context) error
}

func main() {
	scenarios := []scenario{
		{"intake", (*lab).intake},
		{"single", (*lab).single},
		{"workers", (*lab).workers},
		{"alerts", (*lab).alerts},
		{"steady", (*lab).steady},
		{"drain", (*lab).drain},
		{"relay", (*lab).slowRelay},
		{"turns", (*lab).turns},
		{"outage", (*lab).outage},
		{"scale", (*lab).scale},
		{"uploads", (*lab).uploads},
		{"deletion", (*lab).deletion},
		{"stalled", (*lab).stalled},
		{"conversation", (*lab).conversation},
		{"flood", (*lab).flood},
		{"figures", (*lab).figures},
		{"erasure", (*lab).erasure},
		{"hostile", (*lab).hostile},
	}
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	var sizes options
	cli := kong.Parse(&sizes, kong.Description("Measure hotelierkit against its targets."), kong.Vars{
		"all": strings.Join(names, ","), "temp": os.TempDir(),
	})
	if len(sizes.Scenarios) == 0 {
		sizes.Scenarios = names[:len(names)-1]
	}
	log.SetFlags(log.Ltime)
	cli.FatalIfErrorf(measure(sizes, scenarios))
}

// measure prints what it has found even when a scenario fails. A missed target is a finding, not a failure.
func measure(sizes options, scenarios []scenario) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := openLab(ctx, sizes)
	if err != nil {
		return err
	}
	defer l.close()
	defer func() { fmt.Print(l.report) }()

	for _, s := range scenarios {
		if !slices.Contains(sizes.Scenarios, s.name) {
			continue
		}
		log.Print("running ", s.name)
		if err := s.run(l, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}
