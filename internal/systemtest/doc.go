// Package systemtest tests the real binary from outside: how it starts, stops, crashes, is upgraded
// and is restored, alone and behind the nginx configuration in deploy.
package systemtest
