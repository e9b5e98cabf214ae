package process

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// reservations keeps the sockets from being collected, which would close them.
var reservations sync.Map

// FreeAddr returns a loopback address that stays free while its server is down. The port lies below
// the range that the kernel hands to outgoing connections, and the UDP port of the same number is
// held until this process ends, to keep other test processes off it.
func FreeAddr() string {
	for range 1000 {
		addr := fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(10000))
		reservation, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		reservations.Store(addr, reservation)
		if listener, err := net.Listen("tcp", addr); err == nil && listener.Close() == nil {
			return addr
		}
	}
	panic("no free port on loopback")
}
