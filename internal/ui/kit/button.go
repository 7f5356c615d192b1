package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/look"
)

// ButtonHeight is the height of a button, and the width of one that has only an icon.
const ButtonHeight = 28

const (
	buttonPadding  = 11
	buttonIconSize = 14
	buttonIconGap  = 6
	maxButtonLabel = 220
)

// Emphasis is how a button is coloured.
type Emphasis struct{ fill, active, ink look.Color }

// The kinds of button.
var (
	Plain       = Emphasis{look.Control, look.Active, look.Text}
	Primary     = Emphasis{look.Accent, look.AccentActive, look.OnAccent}
	Destructive = Emphasis{look.Danger, look.DangerActive, look.OnAccent}
	Quiet       = Emphasis{look.Color{}, look.Control, look.MutedText}
)

// Pressable is a widget that answers a tap, Space or Enter, and knows if it is hovered or focused.
type Pressable struct {
	Base
	OnTapped func()
	// Disabled is for the time that the widget's action takes.
	Disabled bool

	Hovered, Focused bool
}

var _ interface {
	fyne.Tappable
	fyne.Focusable
	desktop.Hoverable
	desktop.Cursorable
} = (*Pressable)(nil)

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	if !p.Disabled && p.OnTapped != nil {
		p.OnTapped()
	}
}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		p.Tapped(nil)
	default:
		PassKey(p.Canvas(), event)
	}
}

// TypedRune implements fyne.Focusable.
func (p *Pressable) TypedRune(rune) {}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() { p.set(&p.Focused, true) }

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() { p.set(&p.Focused, false) }

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(*desktop.MouseEvent) { p.set(&p.Hovered, true) }

// MouseMoved implements desktop.Hoverable.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() { p.set(&p.Hovered, false) }

// Cursor implements desktop.Cursorable.
func (p *Pressable) Cursor() desktop.Cursor { return desktop.PointerCursor }

func (p *Pressable) set(field *bool, value bool) {
	*field = value
	p.Refresh()
}

// DrawFocus draws a ring round an area while the widget has the keyboard.
func (p *Pressable) DrawFocus(pen *Pen, area Area) {
	if p.Focused {
		pen.Box(area.Inset(-2, -2), look.Color{}, look.Accent, Radius+2)
	}
}

// PassKey gives a key that the focused widget has no use for to the window, as if nothing had focus.
func PassKey(canvas fyne.Canvas, event *fyne.KeyEvent) {
	if canvas != nil && canvas.OnTypedKey() != nil {
		canvas.OnTypedKey()(event)
	}
}

// Button has a label, an icon or both.
type Button struct {
	Pressable
	Label    string
	Icon     look.Icon
	Emphasis Emphasis
}

// NewButton returns a button. Either its label or its icon may be empty.
func NewButton(label string, icon look.Icon, emphasis Emphasis, onTapped func()) *Button {
	b := &Button{Label: label, Icon: icon, Emphasis: emphasis}
	b.OnTapped = onTapped
	b.Extend(b)
	return b
}

// Set changes what the button shows.
func (b *Button) Set(label string, icon look.Icon) {
	b.Label, b.Icon = label, icon
	b.Refresh()
}

// MinSize implements fyne.Widget.
func (b *Button) MinSize() fyne.Size {
	if b.Label == "" {
		return fyne.NewSquareSize(ButtonHeight)
	}
	return fyne.NewSize(b.contentWidth()+2*buttonPadding, ButtonHeight)
}

func (b *Button) contentWidth() float32 {
	width := min(look.Label.Width(b.Label)+1, maxButtonLabel)
	if b.Icon != "" {
		width += buttonIconSize + buttonIconGap
	}
	return width
}

// Draw implements Drawer.
func (b *Button) Draw(pen *Pen, area Area) {
	fill, ink := b.Emphasis.fill, b.Emphasis.ink
	switch {
	case b.Disabled:
		fill, ink = look.Control, look.MutedText
	case b.Hovered:
		fill = b.Emphasis.active
	}
	pen.Round(area, fill, Radius)
	b.DrawFocus(pen, area)
	if b.Label == "" {
		pen.Icon(area, b.Icon, IconSize, ink)
		return
	}
	row := area.Center(b.contentWidth(), area.H)
	if b.Icon != "" {
		pen.Icon(row.CutLeft(buttonIconSize), b.Icon, buttonIconSize, ink)
		row.CutLeft(buttonIconGap)
	}
	pen.Text(&row, b.Label, look.Label, ink)
}
