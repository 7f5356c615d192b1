package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/kango/kango/internal/ui/fonts"
)

// Theme dresses Fyne's own widgets, such as entries and menus, in Kango's tokens.
type Theme struct{}

var _ fyne.Theme = Theme{}

var (
	regular  = fyne.NewStaticResource("Inter-Regular.otf", fonts.Regular.File)
	semiBold = fyne.NewStaticResource("Inter-SemiBold.otf", fonts.SemiBold.File)
	mono     = fyne.NewStaticResource("JetBrainsMono-Regular.ttf", fonts.Mono.File)
)

var stockColors = map[fyne.ThemeColorName]Color{
	theme.ColorNameBackground:          Window,
	theme.ColorNameButton:              Control,
	theme.ColorNameDisabled:            MutedText,
	theme.ColorNameDisabledButton:      Hover,
	theme.ColorNameError:               Danger,
	theme.ColorNameFocus:               Accent.Fade(0.25),
	theme.ColorNameForeground:          Text,
	theme.ColorNameForegroundOnPrimary: OnAccent,
	theme.ColorNameHeaderBackground:    Chrome,
	theme.ColorNameHover:               Text.Fade(0.08),
	theme.ColorNameHyperlink:           Accent,
	theme.ColorNameInputBackground:     Input,
	theme.ColorNameInputBorder:         StrongLine,
	theme.ColorNameMenuBackground:      token(0x272e3c, 0xffffff),
	theme.ColorNameOverlayBackground:   Card,
	theme.ColorNamePlaceHolder:         MutedText,
	theme.ColorNamePrimary:             Accent,
	theme.ColorNameScrollBar:           StrongLine,
	theme.ColorNameSelection:           Accent.Fade(0.3),
	theme.ColorNameSeparator:           StrongLine,
	theme.ColorNameSuccess:             Success,
	theme.ColorNameWarning:             Warning,
}

var stockSizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            Body.Size,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     6,
	theme.SizeNameSelectionRadius: 4,
}

// Color implements fyne.Theme.
func (Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if token, ok := stockColors[name]; ok {
		return token.In(variant)
	}
	return theme.DefaultTheme().Color(name, variant)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Symbol:
		return theme.DefaultTheme().Font(style)
	case style.Monospace:
		return mono
	case style.Bold:
		return semiBold
	default:
		return regular
	}
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := stockSizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}
