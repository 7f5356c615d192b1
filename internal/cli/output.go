package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
)

// output keeps data on stdout and remarks on stderr.
type output struct {
	stdout, stderr io.Writer
	json           bool
}

func (a *app) output(cmd *cobra.Command) output {
	return output{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), json: a.json}
}

// show prints data as JSON if that was asked for, and the text otherwise.
func show[T any](o output, data T, text string) error {
	if o.json {
		return printJSON(o, data)
	}
	return o.print(text)
}

func printJSON[T any](o output, data T) error {
	encoder := json.NewEncoder(o.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(data)
}

func (o output) print(text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(o.stdout, printable(strings.TrimRight(text, "\n")))
	return err
}

func (o output) remark(text string) { fmt.Fprintln(o.stderr, printable(text)) }

// printable keeps text from tasks and agents from steering the user's terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}

// table lines up rows. Free text goes last, where its width moves nothing.
func table(rows [][]string) string {
	var text strings.Builder
	writer := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(writer, strings.Join(row, "\t"))
	}
	_ = writer.Flush() // A strings.Builder cannot fail.
	return text.String()
}

// facts lines up names and values, and leaves out the empty ones.
func facts(pairs ...[2]string) string {
	var rows [][]string
	for _, pair := range pairs {
		if pair[1] != "" {
			rows = append(rows, []string{pair[0] + ":", pair[1]})
		}
	}
	return table(rows)
}
