package tddcompare

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"
)

// For each function: so many calls are looked at, apart for those that tests make and those that source makes.
const mostCalls = 400

// To find who made a call is slow. A function that a test calls millions of times is let be after so many.
const mostLooks = 20000

var (
	output = openOutput()
	lock   sync.Mutex
	counts = map[string]int{}
	looks  = map[[2]string]int{}
)

// Spread holds the arguments of a variadic parameter.
type Spread struct{ Slice interface{} }

func openOutput() *os.File {
	folder := filepath.Join(os.Getenv("TMPDIR"), session)
	os.MkdirAll(folder, 0700)
	file, _ := os.Create(filepath.Join(folder, fmt.Sprint(os.Getpid(), "-", time.Now().UnixNano())))
	return file
}

func write(line object) {
	text, _ := json.Marshal(line)
	output.Write(append(text, '\n'))
}

// Record writes a call down, if its arguments are plain data.
func Record(file, name string, args ...interface{}) {
	lock.Lock()
	defer lock.Unlock()
	function := [2]string{file, name}
	if looks[function]++; looks[function] > mostLooks {
		return
	}
	defer func() { recover() }()
	_, caller, _, _ := runtime.Caller(2)
	isDirect := strings.HasSuffix(caller, "_test.go")
	key := fmt.Sprint(file, name, isDirect)
	if counts[key]++; counts[key] > mostCalls {
		return
	}
	inputs := encoder{isInput: true}
	encoded := []object{}
	for _, arg := range args {
		if spread, isSpread := arg.(Spread); isSpread {
			encoded = append(encoded, inputs.encode(reflect.ValueOf(spread.Slice))["items"].([]object)...)
		} else {
			encoded = append(encoded, inputs.encode(reflect.ValueOf(arg)))
		}
	}
	steps := []object{{"how": "call", "args": encoded}}
	write(object{"call": object{"kind": "call", "file": file, "name": name, "steps": steps}, "isDirect": isDirect})
}
