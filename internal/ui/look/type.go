package look

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/fonts"
)

// Font is a text style.
type Font struct {
	Size float32
	// Leading is the height of one line.
	Leading float32
	Style   fyne.TextStyle
	// Source is set for a weight that Fyne's styles cannot name.
	Source fyne.Resource
}

var (
	regular  = fyne.NewStaticResource("Inter-Regular.otf", fonts.Regular)
	medium   = fyne.NewStaticResource("Inter-Medium.otf", fonts.Medium)
	semiBold = fyne.NewStaticResource("Inter-SemiBold.otf", fonts.SemiBold)
	mono     = fyne.NewStaticResource("JetBrainsMono-Regular.ttf", fonts.Mono)

	bold = fyne.TextStyle{Bold: true}
)

// The type scale.
var (
	Title     = Font{Size: 16, Leading: 22, Style: bold}
	Heading   = Font{Size: 14, Leading: 20, Style: bold}
	Strong    = Font{Size: 13, Leading: 17, Style: bold}
	Label     = Font{Size: 13, Leading: 18, Source: medium}
	Body      = Font{Size: 13, Leading: 20}
	Small     = Font{Size: 12, Leading: 17}
	Caption   = Font{Size: 11, Leading: 16}
	Overline  = Font{Size: 11, Leading: 16, Style: bold}
	Code      = Font{Size: 12, Leading: 18, Style: fyne.TextStyle{Monospace: true}}
	SmallCode = Font{Size: 11, Leading: 16, Style: fyne.TextStyle{Monospace: true}}
)

// Measure returns the size of one line of text.
func (f Font) Measure(text string) fyne.Size {
	size, _ := fyne.CurrentApp().Driver().RenderedTextSize(text, f.Size, f.Style, f.Source)
	return size
}

// Width returns the width of one line of text.
func (f Font) Width(text string) float32 { return f.Measure(text).Width }
