package architecture_test

import (
	"errors"
	"slices"
	"testing"

	"chuhe/configs"
	"chuhe/internal/architecture"
	"chuhe/nn"
)

func TestASecondArchitectureSharesAnEncodingWithTheFirst(t *testing.T) {
	var files [][]byte
	store := func(t *testing.T) {
		t.Helper()
		network, err := configs.Default().RandomNetwork()
		if err != nil {
			t.Fatal(err)
		}
		file, err := network.Encode()
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	store(t)
	t.Run("while it is known", func(t *testing.T) {
		architecture.AddExtraTable(t)
		store(t)
		for i, want := range [][]string{{"input", "hidden", "value", "policy"}, {"input", "hidden", "value", "extra", "policy"}} {
			network, err := nn.Decode(files[i])
			if err != nil {
				t.Fatal(err)
			}
			if got := architecture.TableNames(network.Metadata()); !slices.Equal(got, want) {
				t.Errorf("got the tables %v, want %v", got, want)
			}
		}
	})
	if _, err := nn.Decode(files[1]); !errors.Is(err, nn.ErrNewer) {
		t.Errorf("got %v from a program that lacks the architecture, want ErrNewer", err)
	}
}
