// The patcher writes an overlay for `go build`: copies of some files of the user's own Go with calls
// to the probe spliced in, and the probe's files beside them. Each call goes on the line of the code
// that it hooks, so tracebacks keep their line numbers.
//
// Usage: patcher GOROOT FOLDER, which has the probe's files and gets the rest.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An edit replaces the bytes from start to end; where they are equal, it inserts.
type edit struct {
	start, end int
	text       string
}

type file struct {
	path   string
	source []byte
	syntax *ast.File
	tokens *token.File
	edits  []edit
}

func (f *file) text(node ast.Node) string {
	return string(f.source[f.tokens.Offset(node.Pos()):f.tokens.Offset(node.End())])
}

func (f *file) replace(start, end token.Pos, text string) {
	f.edits = append(f.edits, edit{f.tokens.Offset(start), f.tokens.Offset(end), text})
}

func (f *file) insert(at token.Pos, text string) { f.replace(at, at, text) }

func (f *file) patched() []byte {
	slices.SortStableFunc(f.edits, func(a, b edit) int {
		if a.start != b.start {
			return a.start - b.start
		}
		return a.end - b.end
	})
	var out []byte
	done := 0
	for _, e := range f.edits {
		out = append(append(out, f.source[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, f.source[done:]...)
}

type function struct {
	*file
	*ast.FuncDecl
}

// fill puts the function's own names in place of $r, its receiver, and of $0, $1..., its parameters.
func (fn function) fill(code string) string {
	if fn.Recv != nil {
		code = strings.ReplaceAll(code, "$r", fn.Recv.List[0].Names[0].Name)
	}
	index := 0
	for _, field := range fn.Type.Params.List {
		for _, name := range field.Names {
			code = strings.ReplaceAll(code, fmt.Sprint("$", index), name.Name)
			index++
		}
	}
	return code
}

// A patch is the parsed files of one package, and the hooks that found no place in them.
type patch struct {
	files      []*file
	functions  map[string]function // a method is "Type.Name"
	redirected map[*ast.CallExpr]bool
	missing    []string
}

func load(folder string, names ...string) *patch {
	p := &patch{functions: map[string]function{}, redirected: map[*ast.CallExpr]bool{}}
	for _, name := range names {
		f := &file{path: filepath.Join(folder, name)}
		set := token.NewFileSet()
		var err error
		f.source, err = os.ReadFile(f.path)
		check(err)
		f.syntax, err = parser.ParseFile(set, f.path, f.source, parser.SkipObjectResolution)
		check(err)
		f.tokens = set.File(f.syntax.Pos())
		p.files = append(p.files, f)
		for _, declaration := range f.syntax.Decls {
			if d, ok := declaration.(*ast.FuncDecl); ok && d.Body != nil {
				key := d.Name.Name
				if d.Recv != nil {
					key = strings.TrimPrefix(f.text(d.Recv.List[0].Type), "*") + "." + key
				}
				p.functions[key] = function{f, d}
			}
		}
	}
	return p
}

// each offers every node of some functions to place, which says whether it put the hook there. In
// `names`, a space separates functions that must all take the hook, and "|" separates those that
// stand for each other in different versions of Go; "*" is every function.
func (p *patch) each(names, hook string, place func(function, ast.Node) bool) {
	for _, choices := range strings.Fields(names) {
		placed := false
		for name, fn := range p.functions {
			if choices == "*" || slices.Contains(strings.Split(choices, "|"), name) {
				ast.Inspect(fn.Body, func(node ast.Node) bool {
					placed = node != nil && place(fn, node) || placed
					return true
				})
			}
		}
		if !placed {
			p.missing = append(p.missing, hook+" in "+choices)
		}
	}
}

// atEntry makes the code the functions' first statement.
func (p *patch) atEntry(names, code string) {
	p.each(names, "the start", func(fn function, node ast.Node) bool {
		if node == fn.Body {
			fn.insert(fn.Body.Lbrace+1, fn.fill(code)+";")
		}
		return node == fn.Body
	})
}

// atEnd makes it their last.
func (p *patch) atEnd(names, code string) {
	p.each(names, "the end", func(fn function, node ast.Node) bool {
		if node == fn.Body {
			fn.insert(fn.Body.Rbrace, fn.fill(code))
		}
		return node == fn.Body
	})
}

// around puts code before and after every simple statement that contains `part`.
func (p *patch) around(names, part, before, after string) {
	p.each(names, part, func(fn function, node ast.Node) bool {
		switch node.(type) {
		case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt:
			if strings.Contains(fn.text(node), part) && !strings.Contains(fn.text(node), "\n") {
				fn.insert(node.Pos(), fn.fill(before)+";")
				fn.insert(node.End(), ";"+fn.fill(after))
				return true
			}
		}
		return false
	})
}

// redirect changes the calls of `callee` that no earlier redirect has. `opening` takes the place of
// the name and the parenthesis, so it may add arguments at the front.
func (p *patch) redirect(names, callee, opening string) {
	p.each(names, "a call of "+callee, func(fn function, node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || p.redirected[call] || fn.text(call.Fun) != callee {
			return false
		}
		p.redirected[call] = true
		fn.replace(call.Pos(), call.Lparen+1, fn.fill(opening))
		return true
	})
}

// filterResult passes what the functions return through a call, which `opening` begins.
func (p *patch) filterResult(names, opening string) {
	p.each(names, "a return", func(fn function, node ast.Node) bool {
		statement, ok := node.(*ast.ReturnStmt)
		if !ok || len(statement.Results) != 1 {
			return false
		}
		fn.insert(statement.Results[0].Pos(), fn.fill(opening))
		fn.insert(statement.End(), ")")
		return true
	})
}

// addField appends a field to a struct type.
func (p *patch) addField(name, field string) {
	for _, f := range p.files {
		for node := range ast.Preorder(f.syntax) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name {
				f.insert(spec.Type.End()-1, field)
				return
			}
		}
	}
	p.missing = append(p.missing, "the type "+name)
}

// The folder under GOROOT/src of each package that the probe adds files to.
var folders = map[string]string{
	"runtime":   "runtime",
	"sync":      "sync",
	"syscall":   "syscall",
	"goversion": "internal/goversion",
}

func addProbe(overlay map[string]string, src, probe string) {
	entries, err := os.ReadDir(probe)
	check(err)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		path := filepath.Join(probe, entry.Name())
		syntax, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
		check(err)
		if folder, ok := folders[syntax.Name.Name]; ok {
			overlay[filepath.Join(src, folder, "gmp_"+entry.Name())] = path
		}
	}
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	if len(os.Args) != 3 {
		check(fmt.Errorf("usage: patcher GOROOT FOLDER"))
	}
	src, probe := filepath.Join(os.Args[1], "src"), os.Args[2]
	output := filepath.Join(probe, "patched")
	check(os.MkdirAll(output, 0o700))
	overlay := map[string]string{}
	addProbe(overlay, src, probe)
	var missing []string
	for _, p := range []*patch{hookRuntime(src), hookSync(src), hookSyscall(src)} {
		missing = append(missing, p.missing...)
		for _, f := range p.files {
			overlay[f.path] = filepath.Join(output, f.syntax.Name.Name+"-"+filepath.Base(f.path))
			// Go's cache would mix packages that were compiled under two GOROOTs, and those of
			// the other would pass for the user's. This comment keeps them apart.
			text := fmt.Appendf(f.patched(), "\n// %q\n", f.path)
			check(os.WriteFile(overlay[f.path], text, 0o600))
		}
	}
	if len(missing) > 0 {
		check(fmt.Errorf("there is no place for a hook at %s", strings.Join(missing, ", nor at ")))
	}
	text, err := json.Marshal(map[string]any{"Replace": overlay})
	check(err)
	draft := filepath.Join(output, "overlay.json")
	check(os.WriteFile(draft, text, 0o600))
	check(os.Rename(draft, filepath.Join(probe, "overlay.json")))
}
