// Package tddcompare is what the code that adapter.ts adds to a probe calls. The formats are those of values.ts.
// It is compiled as part of the project's module, so it keeps to old Go.
package tddcompare

import (
	"fmt"
	"math"
	"reflect"
	"sort"
	"strings"
	"time"
	"unicode/utf8"
)

const mostValues = 2000

type object = map[string]interface{}

var timeType = reflect.TypeOf(time.Time{})

// The panic of a value that is too large, is no plain data, or does not fit its type.
type unfit struct{}

type encoder struct {
	isInput bool
	count   int
}

func fixed(text string) object {
	return object{"kind": "fixed", "text": text}
}

// The name of a type, as the tests of its package write it.
func nameOf(kind reflect.Type) string {
	name := kind.String()
	dot := strings.LastIndex(name, ".")
	return name[:strings.LastIndexAny(name[:dot+1], "]*")+1] + name[dot+1:]
}

func (e *encoder) encode(value reflect.Value) object {
	if e.count++; e.count > mostValues {
		panic(unfit{})
	}
	switch value.Kind() {
	case reflect.Invalid:
		return fixed("nil")
	case reflect.Bool:
		return object{"kind": "boolean", "value": value.Bool()}
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return number(float64(value.Int()), "", value)
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return number(float64(value.Uint()), "unsigned", value)
	case reflect.Float32, reflect.Float64:
		return number(value.Float(), "float", value)
	case reflect.String:
		if !utf8.ValidString(value.String()) {
			return fixed(fmt.Sprintf("%q", value.String()))
		}
		return object{"kind": "string", "value": value.String()}
	case reflect.Slice, reflect.Array:
		return e.encodeList(value)
	case reflect.Map:
		return e.encodeMap(value)
	case reflect.Struct:
		if e.isInput && value.Type() == timeType {
			return encodeTime(value.Interface().(time.Time))
		}
		return e.encodeStruct(value)
	case reflect.Ptr, reflect.Interface:
		encoded := e.encode(value.Elem())
		if name, isNamed := encoded["name"].(string); isNamed && value.Kind() == reflect.Ptr {
			encoded["name"] = "&" + name
		}
		return encoded
	}
	if e.isInput {
		panic(unfit{})
	}
	return object{"kind": "function", "text": ""}
}

func number(amount float64, form string, value reflect.Value) object {
	if math.IsNaN(amount) || math.IsInf(amount, 0) || (form != "float" && math.Abs(amount) >= 1<<53) {
		return fixed(fmt.Sprint(value))
	}
	return object{"kind": "number", "value": amount, "type": form}
}

func (e *encoder) encodeList(value reflect.Value) object {
	items := []object{}
	for index := 0; index < value.Len(); index++ {
		items = append(items, e.encode(value.Index(index)))
	}
	form := "list"
	if value.Kind() == reflect.Array {
		form = "tuple"
	}
	return object{"kind": "list", "type": form, "name": nameOf(value.Type()), "items": items}
}

func (e *encoder) encodeMap(value reflect.Value) object {
	keys := value.MapKeys()
	sort.Slice(keys, func(a, b int) bool { return fmt.Sprint(keys[a]) < fmt.Sprint(keys[b]) })
	entries := [][]object{}
	for _, key := range keys {
		entries = append(entries, []object{e.encode(key), e.encode(value.MapIndex(key))})
	}
	return object{"kind": "map", "type": "map", "name": nameOf(value.Type()), "entries": entries}
}

// A struct with a private field is no plain data. As a result, it is compared by its public fields and its text.
func (e *encoder) encodeStruct(value reflect.Value) object {
	entries := [][]object{}
	for index := 0; index < value.NumField(); index++ {
		field := value.Type().Field(index)
		if field.PkgPath == "" {
			entries = append(entries, []object{{"kind": "string", "value": field.Name}, e.encode(value.Field(index))})
		} else if e.isInput {
			panic(unfit{})
		}
	}
	if e.isInput {
		return object{"kind": "map", "type": "object", "name": nameOf(value.Type()), "entries": entries}
	}
	if stringer, hasText := value.Interface().(fmt.Stringer); hasText && len(entries) < value.NumField() {
		entries = append(entries, []object{{"kind": "string", "value": "String"}, e.encode(reflect.ValueOf(stringer.String()))})
	}
	return object{"kind": "instance", "type": nameOf(value.Type()), "entries": entries}
}

// A time is written as the call that makes it. Only one in UTC is plain data.
func encodeTime(moment time.Time) object {
	_, offset := moment.Zone()
	require(offset == 0)
	args := []object{}
	for _, part := range []int{moment.Year(), int(moment.Month()), moment.Day(), moment.Hour(), moment.Minute(), moment.Second(), moment.Nanosecond()} {
		args = append(args, object{"kind": "number", "value": part})
	}
	steps := []object{{"how": "call", "args": append(args, fixed("time.UTC"))}}
	return object{"kind": "call", "file": "", "name": "time.Date", "steps": steps}
}

func buildTime(data object) time.Time {
	args := data["steps"].([]interface{})[0].(object)["args"].([]interface{})
	part := func(index int) int { return int(args[index].(object)["value"].(float64)) }
	return time.Date(part(0), time.Month(part(1)), part(2), part(3), part(4), part(5), part(6), time.UTC)
}

// Builds a value of the type. It panics where the value does not fit, as after a change to the type.
func build(encoded interface{}, kind reflect.Type) reflect.Value {
	data := encoded.(object)
	value := reflect.New(kind).Elem()
	switch {
	case data["text"] == "nil":
		value.IsNil()
	case kind.Kind() == reflect.Ptr:
		value.Set(build(data, kind.Elem()).Addr())
	case kind == timeType:
		value.Set(reflect.ValueOf(buildTime(data)))
	case kind.Kind() == reflect.Interface:
		// Only a string or a boolean shows its type.
		require(data["kind"] == "string" || data["kind"] == "boolean")
		value.Set(reflect.ValueOf(data["value"]))
	case data["kind"] == "list":
		items := data["items"].([]interface{})
		if kind.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(kind, len(items), len(items)))
		}
		for index, item := range items {
			value.Index(index).Set(build(item, kind.Elem()))
		}
	case data["kind"] == "map":
		fill(value, data["entries"].([]interface{}))
	default:
		given := reflect.ValueOf(data["value"])
		value.Set(given.Convert(kind))
		require(kind.Kind() == reflect.Float32 || value.Convert(given.Type()).Interface() == data["value"])
	}
	return value
}

func fill(value reflect.Value, entries []interface{}) {
	kind := value.Type()
	if kind.Kind() == reflect.Map {
		value.Set(reflect.MakeMap(kind))
	} else {
		require(kind.NumField() == len(entries))
	}
	for _, entry := range entries {
		key, item := entry.([]interface{})[0], entry.([]interface{})[1]
		if kind.Kind() == reflect.Map {
			value.SetMapIndex(build(key, kind.Key()), build(item, kind.Elem()))
		} else {
			field := value.FieldByName(key.(object)["value"].(string))
			field.Set(build(item, field.Type()))
		}
	}
}

func require(fits bool) {
	if !fits {
		panic(unfit{})
	}
}
