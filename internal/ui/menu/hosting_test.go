package menu

import (
	"net/netip"
	"slices"
	"testing"

	"subtick/net/lan"
)

func (f *fixture) SearchLAN()                        { f.searchCount++ }
func (f *fixture) ListRemotePlayers() []RemotePlayer { return f.remotePlayers }
func (f *fixture) Kick(id int) {
	f.remotePlayers = slices.DeleteFunc(f.remotePlayers, func(p RemotePlayer) bool { return p.ID == id })
}

// focusRow moves the keyboard focus to the row with label.
func (f *fixture) focusRow(label string) {
	f.menu.setFocus(slices.IndexFunc(f.menu.rows, func(r row) bool { return r.label == label }))
}

func TestHostPage_AnnouncesOnlyOnRequest(t *testing.T) {
	f := newFixture(t, "")
	f.clickOn(f.menu.entryRect(hostEntry))
	for _, label := range []string{"Kills to win", "List on local network"} {
		f.focusRow(label)
		f.pressKeys(right)
		f.focusRow("Start hosting")
		f.pressKeys(enter)
	}
	if len(f.hosted) != 2 || f.hosted[0].Announce || !f.hosted[1].Announce || f.hosted[0].Limits.KillLimit() != 50 {
		t.Errorf("Host calls = %+v, expected 50 kills, and Announce only in the second", f.hosted)
	}
}

func TestHostPage_KicksTheChosenPlayer(t *testing.T) {
	f := newFixture(t, "")
	f.remotePlayers = []RemotePlayer{{2, "Ana"}, {5, "Ben"}, {6, "Cy"}}
	f.clickOn(f.menu.entryRect(hostEntry))
	f.menu.ShowInvite(testInvite)
	f.focusRow("Player")
	f.pressKeys(right, right, down)
	f.remotePlayers = f.remotePlayers[1:] // Ana leaves after Ben was chosen.
	if f.pressKeys(enter, enter); !slices.Equal(f.remotePlayers, []RemotePlayer{{6, "Cy"}}) {
		t.Errorf("remotePlayers after two presses of Kick = %v, expected only Cy", f.remotePlayers)
	}
}

func TestHostPage_FindsPlayerWhoJoinsWhileItIsOpen(t *testing.T) {
	f := newFixture(t, "")
	f.clickOn(f.menu.entryRect(hostEntry))
	f.menu.ShowInvite(testInvite)
	f.focusRow("Player")
	f.pressKeys(right)
	f.expectText("Nobody else is here")
	f.remotePlayers = []RemotePlayer{{2, "Ana"}}
	if row, _ := f.findRow("Player"); row.value != "choose" {
		t.Errorf("the Player row after a join shows %q, expected choose", row.value)
	}
	f.pressKeys(right)
	f.expectText("Ana")
}

func TestJoinPage_PrivateLANGameNeedsItsOwnInvite(t *testing.T) {
	f := newFixture(t, "")
	f.clickOn(f.menu.entryRect(joinEntry))
	f.focusRow("Search the local network")
	searchesBefore := f.searchCount
	if f.pressKeys(enter, enter); searchesBefore != 0 || f.searchCount != 1 {
		t.Errorf("searches before and after two presses = %d, %d; expected 0, 1", searchesBefore, f.searchCount)
	}
	address := netip.MustParseAddrPort("192.0.2.9:27960")
	f.clipboard = testInvite.URL()
	f.menu.ShowLANGames([]lan.Game{
		{Name: "Other", Address: address, Pin: [32]byte{0xee}, IsPrivate: true},
		{Name: "Friend", Address: address, Pin: testInvite.Pin, IsPrivate: true},
	}, nil)
	f.pressKeys(down, enter)
	f.expectText("That game is private")
	expected := testInvite
	expected.Address = address.String()
	if f.pressKeys(down, enter); len(f.joined) != 1 || f.joined[0].URL() != expected.URL() {
		t.Errorf("Join calls = %v, expected only %v", f.joined, expected)
	}
}
