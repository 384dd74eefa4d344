//go:build cgo

package app

import (
	"cmp"
	"errors"
	"fmt"
	stdnet "net"

	"subtick/game/level"
	"subtick/internal/client/connection"
	"subtick/internal/server/host"
	"subtick/internal/ui/menu"
	"subtick/net"
)

// localServer is a server that runs in this process.
type localServer struct {
	host  *host.Host
	match menu.MatchConfig
	level *level.Level
	// isPublic is true if other machines can join; otherwise the server listens on loopback only.
	isPublic bool
	// lanName is host.MatchConfig.LANName.
	lanName string

	// watcher is nil unless a private match runs on a level file. watchErr is why it could not be created.
	watcher  *fileWatcher
	watchErr error
}

func newLocalServer(match menu.MatchConfig, isPublic bool) *localServer {
	s := &localServer{match: match, isPublic: isPublic}
	if !isPublic && !level.IsBuiltIn(match.Level) {
		s.watcher, s.watchErr = watchFile(match.Level)
	}
	return s
}

func (s *localServer) buildMatchConfig(appConfig *Config) host.MatchConfig {
	return host.MatchConfig{
		Mode: s.match.Mode, Levels: []*level.Level{s.level}, MaxBots: s.match.Bots, Skill: s.match.Skill, Limits: s.match.Limits, LANName: s.lanName,
		Seed: appConfig.Seed, CustomDrill: appConfig.customDrill,
	}
}

// startHost starts the server on s.level.
func (s *localServer) startHost(appConfig *Config) (err error) {
	config, listenAddress := host.Config{MatchConfig: s.buildMatchConfig(appConfig)}, appConfig.ListenAddress
	if s.isPublic {
		// A router is most likely to forward the default port.
		config.ListenAddress = cmp.Or(listenAddress, DefaultListenAddress)
	}
	s.host, err = host.Start(config)
	if s.isPublic && listenAddress == "" && errors.Is(err, net.ErrPortInUse) {
		config.ListenAddress = ":0"
		s.host, err = host.Start(config)
	}
	return err
}

func (s *localServer) close() {
	if s.watcher != nil {
		s.watcher.close()
	}
	if s.host != nil {
		s.host.Close()
	}
}

// startInitialMatch starts Config.Match on Config.Level, which is already loaded.
func (m *sessionManager) startInitialMatch() error {
	server := newLocalServer(m.config.Match, false)
	server.level = m.config.Level
	if err := server.startHost(m.config); err != nil {
		server.close()
		return err
	}
	m.joinLocalServer(server)
	return nil
}

// startMatch loads the level in the background and then starts match. The current session continues until then,
// and also on failure, which calls onError on the main thread.
func (m *sessionManager) startMatch(match menu.MatchConfig, isPublic bool, onError func(error)) {
	m.tasks.runAsync(func() (complete, cleanUp func()) {
		server := newLocalServer(match, isPublic) // The watcher starts before the load, so that no write is missed.
		var err error
		server.level, err = level.Load(match.Level)
		return func() {
			if err == nil {
				err = m.switchToServer(server)
			}
			if err != nil {
				server.close()
				onError(err)
			}
		}, server.close
	})
}

// switchToServer starts and joins next. If both next and the current server are public, the running host changes
// its match instead, which keeps the invite and every player's session.
func (m *sessionManager) switchToServer(next *localServer) error {
	if next.isPublic && next.match.Announce {
		next.lanName = cmp.Or(m.settings.Name, "Player")
	}
	running := m.current.server
	if !next.isPublic || running == nil || !running.isPublic {
		err := next.startHost(m.config)
		if err == nil {
			m.joinLocalServer(next)
		}
		return err
	}
	m.levelCache.Add(next.level)
	if err := running.host.ChangeMatch(next.buildMatchConfig(m.config)); err != nil {
		return err
	}
	next.host = running.host
	if m.current.status.Stage == connection.Disconnected {
		m.current.server = nil // The new session takes over the host.
		m.joinLocalServer(next)
	} else {
		m.current.server = next
		m.screens.menu.ShowInvite(next.host.Invite())
	}
	return nil
}

// joinLocalServer connects to server over UDP, like any other client.
func (m *sessionManager) joinLocalServer(server *localServer) {
	invite := server.host.Invite()
	invite.Address = selectLocalAddress(m.config.ListenAddress, invite.Address)
	m.levelCache.Add(server.level)
	m.connectTo(invite)
	m.current.server = server
	if server.isPublic {
		m.screens.menu.ShowInvite(server.host.Invite())
	}
	if server.watchErr != nil {
		m.screens.showErrorToast(fmt.Errorf("the level will not reload when it is saved: %w", server.watchErr))
	}
}

// selectLocalAddress returns the address at which this process reaches its own server. For a
// wildcard listenAddress that is loopback, which stays valid when the network changes.
func selectLocalAddress(listenAddress, advertisedAddress string) string {
	hostName, _, _ := stdnet.SplitHostPort(listenAddress)
	if hostName != "" && !stdnet.ParseIP(hostName).IsUnspecified() {
		return advertisedAddress
	}
	_, port, _ := stdnet.SplitHostPort(advertisedAddress)
	return stdnet.JoinHostPort("127.0.0.1", port)
}

// reloadModifiedLevel restarts the match if its level file has been saved.
func (m *sessionManager) reloadModifiedLevel() {
	if server := m.current.server; server != nil && server.watcher != nil && server.watcher.pollModified() {
		m.screens.hud.ShowToast("Reloading the level") // It replaces the error of the previous save.
		m.startMatch(server.match, false, m.screens.showErrorToast)
	}
}
