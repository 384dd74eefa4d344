package settings

import (
	"iter"
	"slices"
	"strings"

	"subtick/input"
)

// Limits on alias expansion, whose output can be exponential in the file size.
// The byte budget applies once to the top level of the file, and once to each key.
const (
	maxAliasDepth     = 32
	maxExpansionBytes = 64 << 10
)

// GameConfig is the console state of a Source or Quake engine after it has
// executed a config file. All names and values are in lower case.
type GameConfig struct {
	sources   []string // as passed to ReadGameConfig
	variables map[string]string
	aliases   map[string]string
	binds     map[input.Key]string // "" for an explicitly unbound key
	bindOrder []input.Key          // the keys of binds, in order of first appearance
	// hasUnbindAll means that a key absent from binds is unbound.
	hasUnbindAll bool
	// report lists the commands that were skipped while parsing.
	report ImportReport
}

func newGameConfig() *GameConfig {
	return &GameConfig{variables: map[string]string{}, aliases: map[string]string{}, binds: map[input.Key]string{}}
}

// executeText executes the commands of a .cfg or .vcfg file.
func (c *GameConfig) executeText(text string) {
	expander := aliasExpander{config: c, visit: c.executeCommand}
	inBindings := false
	// Text that is copied from a web page has no-break spaces.
	for words := range splitCommands(strings.ReplaceAll(text, "\u00a0", " ")) {
		// A .vcfg file has "bindings" and "analogbindings" blocks of key and command pairs.
		switch name := words[0]; {
		case name == "bindings" || name == "analogbindings" || name == "}":
			inBindings = name != "}"
		case inBindings && len(words) > 1:
			c.bindKey(name, words[1:])
		default:
			expander.expandCommand(words)
		}
	}
	if expander.exceededLimit {
		c.report.addSkipped("aliases nested deeper than %d or expanding to more than %d KiB", maxAliasDepth, maxExpansionBytes>>10)
	}
}

func (c *GameConfig) executeCommand(words []string) {
	if len(words) > 1 && slices.Contains([]string{"set", "seta", "sets", "setu"}, words[0]) {
		if len(words) > 2 {
			c.variables[words[1]] = strings.Join(words[2:], " ")
		}
		return
	}
	name, args := words[0], words[1:]
	switch {
	case name == "unbindall":
		clear(c.binds)
		c.bindOrder, c.hasUnbindAll = nil, true
	case len(args) == 0 && strings.Index(name, "=") > 0:
		c.report.addSkipped("%.40q: a name and its value are separated by a space, not by =", name)
	case len(args) == 0: // Only prints a value.
	case name == "bind" && len(args) > 1, name == "unbind":
		c.bindKey(args[0], args[1:])
	case name == "alias":
		c.aliases[args[0]] = strings.Join(args[1:], " ")
	case name == "exec":
		c.report.addSkipped("exec %.40s: import that file too", args[0])
	default:
		// A .vcfg file may append a revision to the name, as in sensitivity$2.
		name, _, _ = strings.Cut(name, "$")
		c.variables[name] = args[0]
	}
}

func (c *GameConfig) bindKey(name string, words []string) {
	key, script := parseConsoleKey(name), strings.Join(words, " ")
	if script == "<unbound>" {
		script = ""
	}
	switch {
	case key.Bindable():
		if _, ok := c.binds[key]; !ok {
			c.bindOrder = append(c.bindOrder, key)
		}
		c.binds[key] = script
	case name == "mouse_y": // Counter-Strike 2 binds this axis to "pitch" or, inverted, "!pitch".
		c.variables[name] = script
	case script != "" && script != "yaw":
		c.report.addSkipped("%.20s %.40q: Subtick can't bind that key", name, script)
	}
}

// aliasExpander replaces Source aliases and Quake 3 vstr commands with their
// definitions, and passes every other command to visit.
type aliasExpander struct {
	config *GameConfig
	visit  func(words []string)

	stack         []string // names being expanded
	expandedBytes int
	exceededLimit bool
}

func (e *aliasExpander) expandCommand(words []string) {
	name, definitions := words[0], e.config.aliases
	if (name == "vstr" || name == "+vstr") && len(words) > 1 {
		name, definitions = words[1], e.config.variables
	} else if _, isBuiltIn := actionsByCommand[name]; isBuiltIn {
		definitions = nil // An alias cannot replace an engine command.
	}
	script, isDefined := definitions[name]
	switch {
	case !isDefined || slices.Contains(e.stack, name): // A script may loop by invoking itself.
		e.visit(words)
	case len(e.stack) == maxAliasDepth || e.expandedBytes+len(script) > maxExpansionBytes:
		e.exceededLimit = true
	default:
		e.expandedBytes += len(script)
		e.stack = append(e.stack, name)
		e.expandScript(script)
		e.stack = e.stack[:len(e.stack)-1]
	}
}

func (e *aliasExpander) expandScript(script string) {
	for words := range splitCommands(script) {
		e.expandCommand(words)
	}
}

// splitCommands tokenizes console text, and yields each command as lower-case words.
// Outside quotes, a semicolon or a newline ends a command and // starts a comment.
func splitCommands(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(text) {
			var words []string
			for atLineEnd := false; !atLineEnd; {
				line = strings.TrimLeft(line, " \t\n")
				atLineEnd = line == "" || strings.HasPrefix(line, "//")
				if !atLineEnd && line[0] != ';' {
					var word string
					word, line = cutWord(line)
					words = append(words, normalizeWord(word))
					continue
				}
				if words != nil && !yield(words) {
					return
				}
				words, line = nil, strings.TrimPrefix(line, ";")
			}
		}
	}
}

func cutWord(line string) (word, rest string) {
	if line[0] == '"' {
		word, rest, _ = strings.Cut(line[1:], `"`)
		return word, rest
	}
	end := 1
	for end < len(line) && !strings.ContainsRune(" \t\n;\"", rune(line[end])) && !strings.HasPrefix(line[end:], "//") {
		end++
	}
	return line[:end], line[end:]
}
