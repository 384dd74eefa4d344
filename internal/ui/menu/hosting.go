package menu

import (
	"fmt"
	"slices"
	"strconv"

	"subtick/game"
	"subtick/internal/ui"
)

// RemotePlayer is a player in the hosted match, other than the host.
type RemotePlayer struct {
	ID   int
	Name string
}

// stepPreset returns the next larger or smaller preset, or value if there is none. presets is ascending.
func stepPreset[T uint8 | uint16](value T, up bool, presets ...T) T {
	i, found := slices.BinarySearch(presets, value)
	if !up {
		i--
	} else if found {
		i++
	}
	if i < 0 || i == len(presets) {
		return value
	}
	return presets[i]
}

// buildLimitRows returns the score and time limits of the form's mode.
func (f *matchForm) buildLimitRows() []row {
	limits := &f.Limits
	formatSeconds := func(seconds uint16) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }
	if f.Mode == game.Rounds {
		seconds := uint16(limits.RoundDuration().Seconds())
		return []row{{
			label: "Rounds to win", value: strconv.Itoa(int(limits.WinLimit())), help: "The teams swap sides after one round fewer.",
			onStep: func(up bool) { limits.Wins = stepPreset(limits.WinLimit(), up, 2, 3, 5, 7, 9, 13, 16) },
		}, {
			label: "Round time", value: formatSeconds(seconds), help: "How long the attackers have to plant the bomb.",
			onStep: func(up bool) { limits.RoundSeconds = stepPreset(seconds, up, 45, 60, 90, 120, 180, 300) },
		}}
	}
	seconds := uint16(limits.MatchDuration().Seconds())
	return []row{{
		label: "Kills to win", value: strconv.Itoa(limits.KillLimit()), help: "The match ends when a player has this many kills.",
		onStep: func(up bool) { limits.Kills = stepPreset(uint8(limits.KillLimit()), up, 5, 10, 20, 30, 50, 100, 250) },
	}, {
		label: "Time limit", value: formatSeconds(seconds), help: "The match also ends after this long.",
		onStep: func(up bool) { limits.MatchSeconds = stepPreset(seconds, up, 120, 300, 600, 900, 1200, 1800, 3600) },
	}}
}

func (f *matchForm) buildAnnounceRow() row {
	value := "off"
	if f.Announce {
		value = "on"
	}
	return row{
		label: "List on local network", value: value, onStep: func(bool) { f.Announce = !f.Announce },
		help: "Shows your name and match to people who search from Join. They still need the invite.",
	}
}

// buildKickRows returns a row that selects a player and one that kicks that player. Their count is constant, so that a
// player who joins or leaves does not move the focus.
func (m *Menu) buildKickRows() []row {
	remotePlayers := m.window.ListRemotePlayers()
	index := slices.IndexFunc(remotePlayers, func(p RemotePlayer) bool { return p.ID == m.selectedPlayerID })
	selector := row{label: "Player", value: "choose", help: "Chooses a player to kick.", onStep: func(up bool) {
		if remotePlayers := m.window.ListRemotePlayers(); len(remotePlayers) > 0 {
			m.selectedPlayerID = remotePlayers[cycleIndex(min(index, len(remotePlayers)-1), len(remotePlayers), up)].ID
		} else {
			m.message = statusMessage{"Nobody else is here.", ui.Accent}
		}
	}}
	button := row{label: "Kick", help: "Removes that player, who cannot come back for five minutes.", onActivate: func() {
		m.message = statusMessage{"Choose a player first.", ui.Danger}
	}}
	if index >= 0 {
		player := remotePlayers[index]
		selector.value, button.onActivate = player.Name, func() {
			m.window.Kick(player.ID)
			m.message = statusMessage{"Kicked " + player.Name + ".", ui.Success}
		}
	}
	return []row{selector, button}
}
