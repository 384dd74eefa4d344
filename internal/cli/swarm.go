package cli

import (
	"time"

	"subtick/internal/lab/swarm"
)

type swarmCommand struct {
	Server   inviteArg     `embed:""`
	Players  int           `default:"10" help:"Number of clients."`
	Duration time.Duration `default:"10s" help:"Duration of the test."`
	Format   formatFlag    `embed:""`
	Network  networkFlags  `embed:"" group:"Simulated network"`
}

func (s *swarmCommand) Run(c *console) error {
	invite, err := s.Server.readInvite(c)
	if err != nil {
		return err
	}
	progress := c.startProgress("Playing")
	result, err := swarm.Run(c.ctx, swarm.Config{
		Invite: invite, Players: s.Players, Duration: s.Duration, Conditions: s.Network.toConditions(), OnProgress: progress.update,
	})
	if progress.finish(); err != nil {
		return err
	}
	return s.Format.printResult(c, result)
}
