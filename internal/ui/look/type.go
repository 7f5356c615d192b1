package look

import (
	"fyne.io/fyne/v2/theme"

	"github.com/kango/kango/internal/ui/fonts"
)

func init() {
	if emoji := theme.DefaultEmojiFont(); emoji != nil {
		fonts.SpareEmoji.File = emoji.Content()
	}
}

// Font is a text style.
type Font struct {
	Typeface *fonts.Typeface
	// Leading is the height of one line.
	Size, Leading float32
}

// The type scale.
var (
	Title     = Font{fonts.SemiBold, 16, 22}
	Heading   = Font{fonts.SemiBold, 14, 20}
	Strong    = Font{fonts.SemiBold, 13, 18}
	Label     = Font{fonts.Medium, 13, 18}
	Body      = Font{fonts.Regular, 13, 20}
	Small     = Font{fonts.Regular, 12, 18}
	Caption   = Font{fonts.Regular, 11, 16}
	Overline  = Font{fonts.SemiBold, 11, 16}
	Code      = Font{fonts.Mono, 12, 18}
	SmallCode = Font{fonts.Mono, 11, 16}
)

// Width returns the width of one line of text.
func (f Font) Width(text string) float32 { return f.Typeface.Width(text) * f.Size }
