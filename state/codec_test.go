package state

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/mailru/easyjson"
)

// A codec that was not generated again after a change would drop a field without a word.
func TestGeneratedCodecsAgreeWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, record := range []easyjson.Marshaler{Session{}, storedEntry{}, Injection{}, storedPins{}, shellRecord{}, Call{}} {
		kind := reflect.TypeOf(record)
		t.Run(kind.Name(), func(t *testing.T) {
			for range 200 {
				value := reflect.New(kind)
				fillAtRandom(value.Elem(), random)
				checkCodec(t, value.Interface())
			}
		})
	}
}

// checkCodec checks that each codec reads what the other writes, with the same result.
func checkCodec(t *testing.T, record any) {
	t.Helper()
	read := func(with func([]byte, any) error, data []byte) any {
		t.Helper()
		into := reflect.New(reflect.TypeOf(record).Elem()).Interface()
		given := bytes.Clone(data)
		if err := with(given, into); err != nil {
			t.Fatalf("%v in %s", err, data)
		}
		if !bytes.Equal(given, data) {
			t.Fatalf("reading changed %s to %s", data, given)
		}
		clear(given) // A database's bytes go with its transaction.
		return into
	}
	standard, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	generated, err := encode(record)
	if err != nil {
		t.Fatal(err)
	}
	want := read(json.Unmarshal, standard)
	if !reflect.DeepEqual(read(json.Unmarshal, generated), want) {
		t.Fatalf("run `go generate ./state`; encode wrote\n%s\nwant\n%s", generated, standard)
	}
	if got := read(decode, standard); !reflect.DeepEqual(got, want) {
		t.Fatalf("run `go generate ./state`; decode read\n%+v\nfrom\n%s", got, standard)
	}
}

// fillAtRandom sets about three in four of the exported values within v.
func fillAtRandom(v reflect.Value, random *rand.Rand) {
	if !v.CanSet() || random.IntN(4) == 0 {
		return
	}
	texts := []string{"plain", "不要改 go.mod", "\"quoted\" \\ <b>&", "two\r\nlines\t\b\x00", "😀\u2028", "cut \xe4\xb8"}
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(0, random.Int64()).In(time.FixedZone("", 8*60*60))))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fillAtRandom(field, random)
		}
	case v.Kind() == reflect.Slice:
		length := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fillAtRandom(v.Index(i), random)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillAtRandom(v.Elem(), random)
	case v.Kind() == reflect.String:
		v.SetString(texts[random.IntN(len(texts))])
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(random.Uint64()))
	case v.CanUint():
		v.SetUint(random.Uint64())
	default:
		panic("fillAtRandom cannot fill a " + v.Type().String())
	}
}
