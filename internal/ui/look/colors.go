// Package look is the theme of Kango's apps: colours, type and icons.
package look

import (
	"image/color"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Color is a theme token: one colour for the dark theme and one for the light. Its zero value is clear.
type Color struct{ dark, light color.NRGBA }

// Surfaces, from the back to the front.
var (
	Window  = token(0x0f1218, 0xf4f5f8)
	Chrome  = token(0x141821, 0xfbfbfd)
	Card    = token(0x1b202b, 0xffffff)
	Hover   = token(0x1f2532, 0xf1f3f7)
	Control = token(0x272e3c, 0xe8ebf1)
	// Active is a control under the pointer.
	Active = token(0x333c4e, 0xdce0e9)
	Input  = token(0x0f1218, 0xffffff)
	Scrim  = token(0x05070a, 0x1a2030).Fade(0.5)
	Shadow = Color{color.NRGBA{A: 0x10}, color.NRGBA{A: 0x05}}
	// WarningGround and DangerGround lie behind a message of that kind.
	WarningGround = token(0x2a2416, 0xfff5de)
	DangerGround  = token(0x2a181d, 0xfdecee)
)

// Lines and text.
var (
	Line       = token(0x272e3c, 0xdde1e9)
	StrongLine = token(0x3d475b, 0xbfc6d4)
	Text       = token(0xe8ebf2, 0x171b24)
	SoftText   = token(0xb4bccb, 0x414a5c)
	MutedText  = token(0x8b94a7, 0x636c80)
	// OnAccent is text on Accent or Danger.
	OnAccent = token(0x0b1220, 0xffffff)
)

// Colours that carry a meaning.
var (
	Accent       = token(0x6ea8fe, 0x2563d9)
	AccentActive = token(0x8dbbff, 0x1d52b8)
	Success      = token(0x4cc38a, 0x16804d)
	Warning      = token(0xf5b73d, 0xa55b00)
	Danger       = token(0xf47076, 0xc92a35)
	DangerActive = token(0xf78f94, 0xab212b)
)

func token(dark, light uint32) Color { return Color{rgb(dark), rgb(light)} }

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Fixed returns a colour that is the same in both themes, from 0xrrggbb.
func Fixed(hex uint32) Color { return token(hex, hex) }

// Parse is Fixed for #rrggbb. Anything else gives a grey.
func Parse(text string) Color {
	hex, err := strconv.ParseUint(strings.TrimPrefix(text, "#"), 16, 24)
	if err != nil {
		return MutedText
	}
	return Fixed(uint32(hex))
}

// Fade returns the colour with an opacity from 0 to 1.
func (c Color) Fade(opacity float32) Color {
	c.dark.A = uint8(opacity * 0xff)
	c.light.A = c.dark.A
	return c
}

// Now returns the colour in the theme that is showing.
func (c Color) Now() color.NRGBA { return c.In(fyne.CurrentApp().Settings().ThemeVariant()) }

// In returns the colour in one theme.
func (c Color) In(variant fyne.ThemeVariant) color.NRGBA {
	if variant == theme.VariantLight {
		return c.light
	}
	return c.dark
}
