package netsim_test

import (
	"fmt"
	"time"

	"subtick/net/netsim"
)

func ExamplePipe() {
	pipe := netsim.NewPipe(netsim.Conditions{RTT: 100 * time.Millisecond}, 1)
	pipe.Send(0, []byte("jump"))
	pipe.Send(15*time.Millisecond, []byte("fire"))

	for now, ok := pipe.Next(); ok; now, ok = pipe.Next() {
		packet, _ := pipe.Receive(now)
		fmt.Println(now, string(packet))
	}
	// Output:
	// 50ms jump
	// 65ms fire
}
