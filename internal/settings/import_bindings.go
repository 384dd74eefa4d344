package settings

import (
	"slices"
	"strconv"
	"strings"

	"subtick/input"
)

// importBindings gives each action that the file binds up to input.KeysPerAction
// keys. In order of priority, they are its plain binds, the keys that it already
// has and that the file does not take away, and its macros.
func (m *importer) importBindings() {
	plainKeys, macroKeys, actionsByKey := m.classifyBinds()
	before, bindings := m.settings.Bindings, &m.settings.Bindings
	var isImported [input.NumActions]bool
	for action := range input.NumActions {
		isImported[action] = plainKeys[action] != nil || macroKeys[action] != nil
		if !isImported[action] {
			continue
		}
		keys := plainKeys[action]
		for _, key := range before.Keys(action) {
			if key != input.NoKey && !slices.Contains(keys, key) && m.keepsKey(action, key, actionsByKey) {
				keys = append(keys, key)
			}
		}
		for _, key := range macroKeys[action] {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		var slots [input.KeysPerAction]input.Key
		for _, key := range keys[copy(slots[:], keys):] {
			m.report.addSkipped("%s: %s already has %d keys", key, action.Label(), input.KeysPerAction)
		}
		bindings.SetKeys(action, slots)
	}
	for action := range input.NumActions {
		if isImported[action] || bindings.Keys(action) != before.Keys(action) {
			m.reportField(LookupField("keys." + action.String()))
		}
	}
}

// keepsKey reports whether action keeps key, which it has before the import. A
// key that the file binds to an unsupported command is never taken away.
func (m *importer) keepsKey(action input.Action, key input.Key, actionsByKey map[input.Key]input.Action) bool {
	if newAction, ok := actionsByKey[key]; ok {
		return newAction == action
	}
	if script, ok := m.binds[key]; ok {
		return script != ""
	}
	return !m.hasUnbindAll
}

// classifyBinds finds the binds that perform exactly one supported action. A bind
// is plain if it has no other command, and is a macro otherwise.
func (m *importer) classifyBinds() (plainKeys, macroKeys [input.NumActions][]input.Key, actionsByKey map[input.Key]input.Action) {
	commandsByKey, isBound := map[input.Key][]string{}, map[string]bool{}
	for key, script := range m.binds {
		commandsByKey[key] = m.listCommands(script)
		for _, command := range commandsByKey[key] {
			isBound[command] = true
		}
	}
	actionsByKey = map[input.Key]input.Action{}
	for _, key := range m.bindOrder {
		actions := findActions(key, commandsByKey[key], isBound)
		switch {
		case m.binds[key] == "":
		case len(actions) == 0:
			m.report.addSkipped("%s %.40q: Subtick has no such action", key, m.binds[key])
		case len(actions) > 1:
			m.report.addSkipped("%s %.40q: a key has one action", key, m.binds[key])
		case len(commandsByKey[key]) == 1:
			actionsByKey[key] = actions[0]
			plainKeys[actions[0]] = append(plainKeys[actions[0]], key)
		default:
			actionsByKey[key] = actions[0]
		}
	}
	for _, key := range m.bindOrder {
		action, ok := actionsByKey[key]
		if !ok || len(commandsByKey[key]) == 1 {
			continue
		}
		// A macro whose action also has a plain bind exists for its other commands,
		// as in a jump-throw. It must not displace the key's current action.
		current, isInUse := m.settings.Bindings.Action(key)
		if isInUse && current != action && plainKeys[action] != nil {
			delete(actionsByKey, key)
			m.report.addSkipped("%s %.40q: a macro, and the key is in use for %s", key, m.binds[key], current.Label())
			continue
		}
		macroKeys[action] = append(macroKeys[action], key)
		m.report.addSkipped("%s %.40q: all but %s", key, m.binds[key], action.Label())
	}
	return plainKeys, macroKeys, actionsByKey
}

// listCommands returns the distinct command names in script after alias
// expansion, or nil if the expansion exceeds a limit.
func (c *GameConfig) listCommands(script string) (names []string) {
	expander := aliasExpander{config: c, visit: func(words []string) { names = append(names, words[0]) }}
	if expander.expandScript(script); expander.exceededLimit {
		return nil
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// findActions returns the distinct actions of the commands bound to key.
// isBound holds the commands bound to any key.
func findActions(key input.Key, commands []string, isBound map[string]bool) (actions []input.Action) {
	for _, command := range commands {
		action, isSupported := actionsByCommand[command]
		if preferred, isAmbiguous := ambiguousCommands[command]; isAmbiguous {
			isSupported = !isBound[preferred] && key != input.ArrowLeft && key != input.ArrowRight
		}
		if isSupported && !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// actionsByCommand maps Counter-Strike and Quake console commands to actions.
var actionsByCommand = map[string]input.Action{
	"+forward": input.Forward, "+back": input.Back,
	"+moveleft": input.Left, "+moveright": input.Right, "+left": input.Left, "+right": input.Right,
	"+jump": input.Jump, "+moveup": input.Jump,
	"+duck": input.Crouch, "+crouch": input.Crouch, "+movedown": input.Crouch,
	"+speed": input.Walk, "+sprint": input.Walk,
	"+attack": input.Fire, "+button0": input.Fire, "+attack2": input.Zoom, "+zoom": input.Zoom, "+reload": input.Reload,
	"slot1": input.SelectRifle, "slot2": input.SelectPistol, "slot3": input.SelectKnife, "lastinv": input.SelectLastWeapon,
	"buymenu": input.Buy, "+showscores": input.Scoreboard, "+scores": input.Scoreboard, "messagemode": input.Chat,
	"messagemode2": input.TeamChat, "+use": input.Use, "drop": input.DropBomb, "teammenu": input.SwitchTeam, "chooseteam": input.SwitchTeam,
}

// ambiguousCommands maps each command whose meaning depends on the game to an
// unambiguous equivalent. If a file binds the equivalent too, the command turns the view or swims.
var ambiguousCommands = map[string]string{"+left": "+moveleft", "+right": "+moveright", "+moveup": "+jump", "+movedown": "+duck"}

// keyNamesByConsoleName maps the engines' key names to Subtick's, where they differ.
var keyNamesByConsoleName = map[string]string{
	"ctrl": "LeftCtrl", "shift": "LeftShift", "alt": "LeftAlt", "lctrl": "LeftCtrl", "lshift": "LeftShift", "lalt": "LeftAlt",
	"rctrl": "RightCtrl", "rshift": "RightShift", "ralt": "RightAlt", "lwin": "LeftSuper", "rwin": "RightSuper",
	"uparrow": "Up", "downarrow": "Down", "leftarrow": "Left", "rightarrow": "Right",
	"ins": "Insert", "del": "Delete", "pgup": "PageUp", "pgdn": "PageDown", "~": "Grave",
	"mouse1": "MouseLeft", "mouse2": "MouseRight", "mouse3": "MouseMiddle", "mwheelup": "WheelUp", "mwheeldown": "WheelDown",
	"kp_ins": "Pad0", "kp_end": "Pad1", "kp_downarrow": "Pad2", "kp_pgdn": "Pad3", "kp_leftarrow": "Pad4",
	"kp_rightarrow": "Pad6", "kp_home": "Pad7", "kp_uparrow": "Pad8", "kp_pgup": "Pad9",
	"kp_del": "PadPeriod", "kp_multiply": "PadStar", "kp_divide": "PadSlash",
}

// keyNamesByUSBUsage decodes Counter-Strike 2's "scancodeN", where N is a USB HID
// usage ID. Each entry lists consecutive IDs, starting at its map key.
var keyNamesByUSBUsage = map[int][]string{
	4: strings.Fields(`A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 1 2 3 4 5 6 7 8 9 0
		Enter Escape Backspace Tab Space - = [ ] \ \ ; ' Grave , . / CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
		PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown Right Left Down Up NumLock
		PadSlash PadStar PadMinus PadPlus PadEnter Pad1 Pad2 Pad3 Pad4 Pad5 Pad6 Pad7 Pad8 Pad9 Pad0 PadPeriod`),
	224: strings.Fields("LeftCtrl LeftShift LeftAlt LeftSuper RightCtrl RightShift RightAlt RightSuper"),
}

// parseConsoleKey returns the key with an engine's lower-case name, or input.NoKey.
func parseConsoleKey(name string) input.Key {
	if keyName, ok := keyNamesByConsoleName[name]; ok {
		name = keyName
	}
	if digits, ok := strings.CutPrefix(name, "scancode"); ok {
		usage, _ := strconv.Atoi(digits)
		for first, names := range keyNamesByUSBUsage {
			if usage >= first && usage < first+len(names) {
				name = names[usage-first]
			}
		}
	}
	key, _ := input.ParseKey(strings.Replace(name, "kp_", "Pad", 1))
	return key
}
