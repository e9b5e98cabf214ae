package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

// versionCommand takes the database flags as every command does, and has no use for them.
type versionCommand struct{ DatabaseFlags }

func (versionCommand) Run() error {
	build, _ := debug.ReadBuildInfo()
	fmt.Println("hotelierkit", cmp.Or(version, build.Main.Version), build.GoVersion)
	return nil
}
