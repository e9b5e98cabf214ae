package main

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"
)

const megabyte = 1_000_000

// report is the table of findings, under a line that says where they were made.
type report struct {
	setting string
	rows    []string
}

func (r *report) add(measure, result, target string, met bool) {
	verdict := "yes"
	if !met {
		verdict = "**no**"
	}
	row := "| " + strings.Join([]string{measure, result, target, verdict}, " | ") + " |"
	log.Print(row)
	r.rows = append(r.rows, row)
}

func (r *report) addMemory(measure string, bytes, limitMB int64) {
	r.add(measure, fmt.Sprintf("%d MB", bytes/megabyte), fmt.Sprintf("at most %d MB", limitMB), bytes <= limitMB*megabyte)
}

func (r *report) addTime(measure string, took, limit time.Duration) {
	r.add(measure, ms(took), "within "+limit.String(), took <= limit)
}

func (r *report) String() string {
	return fmt.Sprintf("\n%s\n\n| Measure | Result | Target | Met |\n|---|---|---|---|\n%s\n", r.setting, strings.Join(r.rows, "\n"))
}

// timings are the latencies of some operations, and the time that all of them took together.
type timings struct {
	each    []time.Duration
	count   int // more than len(each) when those are a sample
	elapsed time.Duration
}

func (t *timings) merge(other timings) {
	t.each = append(t.each, other.each...)
	t.count += other.count
	t.elapsed += other.elapsed
}

func (t *timings) rate() float64 { return float64(t.count) / t.elapsed.Seconds() }

// percentile uses the nearest rank.
func (t *timings) percentile(p float64) time.Duration {
	slices.Sort(t.each)
	return t.each[int(math.Ceil(p*float64(len(t.each))/100))-1]
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
