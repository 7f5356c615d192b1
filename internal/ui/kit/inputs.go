package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"github.com/kango/kango/internal/ui/look"
)

// InputHeight is the height of a one-line field or a choice.
const InputHeight = 32

// Field is a text entry that reports Enter and Escape.
type Field struct {
	widget.Entry
	// OnEnter is called for Enter in a one-line field, and for Ctrl+Enter in any.
	OnEnter func()
	// OnEscape, if nil, leaves the key to the window.
	OnEscape func()
}

// NewField returns a field of one line.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder, f.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

// NewTextArea returns a field of many lines.
func NewTextArea(placeholder string) *Field {
	f := NewField(placeholder)
	f.MultiLine, f.Wrapping = true, fyne.TextWrapWord
	return f
}

// AcceptsTab lets Tab move on to the next field.
func (f *Field) AcceptsTab() bool { return false }

// TypedKey implements fyne.Focusable.
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	switch {
	case event.Name == fyne.KeyEscape && f.OnEscape != nil:
		f.OnEscape()
	case event.Name == fyne.KeyEscape:
		PassKey(fyne.CurrentApp().Driver().CanvasForObject(f), event)
	case isEnter(event.Name) && !f.MultiLine:
		f.OnEnter()
	default:
		f.Entry.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	if keys, ok := shortcut.(*desktop.CustomShortcut); ok && isEnter(keys.KeyName) {
		f.OnEnter()
		return
	}
	f.Entry.TypedShortcut(shortcut)
}

func isEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// Option is one thing that a Choice offers.
type Option struct{ Value, Label string }

// Choice is a drop-down list.
type Choice struct {
	Pressable
	options []Option
	chosen  int
}

// NewChoice returns a list with a value chosen, or the first if no option has it. It needs an option.
func NewChoice(options []Option, value string) *Choice {
	c := &Choice{options: options}
	for i, option := range options {
		if option.Value == value {
			c.chosen = i
		}
	}
	c.OnTapped = c.open
	c.Extend(c)
	return c
}

// Value returns the value of the chosen option.
func (c *Choice) Value() string { return c.options[c.chosen].Value }

func (c *Choice) choose(index int) {
	c.chosen = min(max(index, 0), len(c.options)-1)
	c.Refresh()
}

func (c *Choice) open() {
	items := make([]MenuItem, len(c.options))
	for i, option := range c.options {
		items[i] = MenuItem{Label: option.Label, Checked: i == c.chosen, Action: func() { c.choose(i) }}
	}
	ShowMenu(c.Canvas(), c.OnCanvas(), items)
}

// TypedKey implements fyne.Focusable.
func (c *Choice) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyUp:
		c.choose(c.chosen - 1)
	case fyne.KeyDown:
		c.choose(c.chosen + 1)
	default:
		c.Pressable.TypedKey(event)
	}
}

// Draw implements Drawer.
func (c *Choice) Draw(pen *Pen, area Area) {
	edge := look.StrongLine
	if c.Focused {
		edge = look.Accent
	}
	pen.Box(area, look.Input, edge, Radius)
	row := area.Inset(Gap, 0)
	pen.Icon(row.CutRight(IconSize), look.IconDown, IconSize, look.MutedText)
	pen.Text(&row, c.options[c.chosen].Label, look.Body, look.Text)
}

// Check is a box to tick, with a label.
type Check struct {
	Pressable
	Checked bool
	label   string
}

// NewCheck returns a box with no tick.
func NewCheck(label string) *Check {
	c := &Check{label: label}
	c.OnTapped = func() { c.set(&c.Checked, !c.Checked) }
	c.Extend(c)
	return c
}

// Draw implements Drawer.
func (c *Check) Draw(pen *Pen, area Area) {
	box := area.CutLeft(IconSize).Center(IconSize, IconSize)
	if c.Checked {
		pen.Round(box, look.Accent, 4)
		pen.Icon(box, look.IconCheck, 12, look.OnAccent)
	} else {
		pen.Box(box, look.Input, look.StrongLine, 4)
	}
	c.DrawFocus(pen, box)
	area.CutLeft(Gap)
	pen.Text(&area, c.label, look.Body, look.Text)
}
