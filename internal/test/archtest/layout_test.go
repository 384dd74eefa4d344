package archtest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// matchesPattern reports whether importPath matches a pattern. A pattern that ends in /... includes subpackages.
func matchesPattern(importPath string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		root, recursive := strings.CutSuffix(pattern, "/...")
		return importPath == root || (recursive && strings.HasPrefix(importPath, root+"/"))
	})
}

// allowedImports lists, for the packages that match a key, every permitted import outside the standard library.
var allowedImports = map[string][]string{
	"predict/...":           {"subtick/predict"},
	"game/geom":             {},
	"game/level":            {"subtick/game/geom", "subtick/internal/textfile"},
	"game/...":              {"subtick/game/...", "subtick/internal/textfile"},
	"input":                 {"subtick/game/..."},
	"net":                   {"github.com/...", "golang.org/..."},
	"net/wire":              {"subtick/game/...", "golang.org/x/text/unicode/norm"},
	"net/lan":               {"subtick/net", "subtick/net/wire", "github.com/...", "golang.org/..."},
	"net/netsim":            {},
	"shaders":               {},
	"render/...":            {"subtick/game/...", "subtick/render/...", "subtick/shaders", "github.com/go-gl/...", "golang.org/x/image/..."},
	"internal/client":       {"subtick/game/...", "subtick/input", "subtick/predict", "subtick/net/wire"},
	"internal/server":       {"subtick/game/...", "subtick/predict", "subtick/net/wire", "subtick/internal/server/rules"},
	"internal/server/rules": {"subtick/game/..."},
	"internal/compare/...":  {"github.com/go-gl/...", "github.com/jezek/xgb/..."},
}

// allowedImporters lists, for the imports that match a key, the only packages that may import them.
var allowedImporters = map[string][]string{
	"github.com/go-gl/gl/...":       {"render", "internal/compare/emptyroom"},
	"github.com/go-gl/glfw/...":     {"internal/platform", "internal/compare/emptyroom"},
	"github.com/pion/...":           {"net", "net/lan"},
	"subtick/internal/app":          {"internal/cli"},
	"subtick/internal/cli":          {"."},
	"subtick/internal/platform":     {".", "internal/app", "internal/cli"},
	"subtick/internal/server/rules": {"internal/server/..."},
	"subtick/internal/test/...":     {"internal/test/..."},
}

// The simulation does no I/O: time and packets are parameters.
var (
	simulationPackages = []string{
		"game/...", "predict/...", "input", "net/wire",
		"internal/client", "internal/server", "internal/server/rules", "internal/bot/...", "internal/lab",
	}
	ioPackages = []string{"net/...", "syscall", "crypto/rand", "math/rand", "subtick/net"}
	// nondeterministicCalls read a clock or an unseeded random source, or round differently on another CPU.
	nondeterministicCalls = strings.Fields(`time.Now time.Since time.Until time.Sleep time.After time.AfterFunc time.Tick time.NewTimer time.NewTicker
		rand.N rand.Int rand.IntN rand.Uint32 rand.Uint64 rand.Float64
		math.Sin math.Cos math.Sincos math.Tan math.Asin math.Acos math.Atan math.Atan2 math.Exp math.Log math.Pow math.Hypot`)
)

// findViolations checks every non-test Go file in tree against the rules above.
func findViolations(t *testing.T, tree fs.FS) (violations []string, fileCount int) {
	t.Helper()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
		if err != nil {
			return err
		}
		for _, use := range findForbiddenUses(path.Dir(name), file) {
			violations = append(violations, fmt.Sprint(name, " uses ", use))
		}
		fileCount++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return violations, fileCount
}

func findForbiddenUses(pkg string, file *ast.File) (uses []string) {
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.ImportSpec:
			if importPath, _ := strconv.Unquote(n.Path.Value); !isImportAllowed(pkg, importPath) {
				uses = append(uses, importPath)
			}
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && matchesPattern(pkg, simulationPackages...) && slices.Contains(nondeterministicCalls, x.Name+"."+n.Sel.Name) {
				uses = append(uses, x.Name+"."+n.Sel.Name)
			}
		}
	}
	return uses
}

func isImportAllowed(pkg, importPath string) bool {
	firstElement, _, _ := strings.Cut(importPath, "/")
	isStandard := firstElement != "subtick" && !strings.Contains(firstElement, ".")
	for pattern, imports := range allowedImports {
		if matchesPattern(pkg, pattern) && !isStandard && !matchesPattern(importPath, imports...) {
			return false
		}
	}
	for pattern, importers := range allowedImporters {
		if matchesPattern(importPath, pattern) && !matchesPattern(pkg, importers...) {
			return false
		}
	}
	return !matchesPattern(pkg, simulationPackages...) || !matchesPattern(importPath, ioPackages...)
}

func TestLayout_ProjectHasNoViolations(t *testing.T) {
	violations, fileCount := findViolations(t, os.DirFS("../../.."))
	if len(violations) > 0 || fileCount < 100 {
		t.Errorf("checked %d files, expected at least 100 and no violation:\n%s", fileCount, strings.Join(violations, "\n"))
	}
}

func TestLayout_DetectsEachKindOfViolation(t *testing.T) {
	for name, source := range map[string]string{
		"predict/a.go":         `import "subtick/game"`,
		"game/geom/a.go":       `import "subtick/game/level"`,
		"internal/ui/hud/a.go": `import "github.com/go-gl/gl/v4.1-core/gl"`,
		"internal/app/a.go":    `import "github.com/go-gl/glfw/v3.3/glfw"`,
		"internal/bot/a.go":    `import "subtick/internal/server/rules"`,
		"internal/server/a.go": `import "net"`,
		"game/level/a.go":      `var x = math.Sin(1)`,
		"internal/client/a.go": `var t = time.Now()`,
	} {
		if violations, _ := findViolations(t, fstest.MapFS{name: {Data: []byte("package a\n" + source)}}); len(violations) != 1 {
			t.Errorf("findViolations(%s in %s) = %q, expected one violation", source, name, violations)
		}
	}
}
