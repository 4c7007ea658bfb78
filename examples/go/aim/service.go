// Package aim joins the game to leadshot.
package aim

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	pb "leadshot/gen/leadshot/v1"
)

// Service is the channel to leadshot. Open one and keep it: it reconnects by itself.
type Service struct {
	pb.AimServiceClient
	Deadline time.Duration
	Close    func() error
}

// Open reads LEADSHOT_SERVER and LEADSHOT_TIMEOUT. It does not wait for the server.
func Open() (*Service, error) {
	deadline, err := time.ParseDuration(cmp.Or(os.Getenv("LEADSHOT_TIMEOUT"), "0.25") + "s")
	if err != nil {
		return nil, fmt.Errorf("LEADSHOT_TIMEOUT: %w", err)
	}
	// By default the wait between attempts to reconnect grows to two minutes.
	retry := backoff.DefaultConfig
	retry.MaxDelay = time.Second
	channel, err := grpc.NewClient(
		cmp.Or(os.Getenv("LEADSHOT_SERVER"), "127.0.0.1:50051"),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: 20 * time.Second}),
	)
	if err != nil {
		return nil, err
	}
	return &Service{pb.NewAimServiceClient(channel), deadline, channel.Close}, nil
}
