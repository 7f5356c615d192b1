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

// done prints what a command did, unless it failed.
func (o output) done(err error, format string, args ...any) error {
	if err != nil {
		return err
	}
	return o.print(fmt.Sprintf(format, args...))
}

// list prints things as a JSON array or as a table. An empty table gives way to advice.
func list[M, T any](c call, messages []M, describe func(M) T, advice string, heading []string, row func(T) []string) error {
	things, rows := []T{}, [][]string{heading}
	for _, message := range messages {
		thing := describe(message)
		things, rows = append(things, thing), append(rows, row(thing))
	}
	if len(things) == 0 && !c.json {
		c.remark(advice)
		return nil
	}
	return show(c.output, things, table(rows))
}
