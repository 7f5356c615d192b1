// Package fonts holds the font files that the apps bundle. LICENSE, beside them, has their terms.
package fonts

import _ "embed" // for the font files

// The fonts of the interface.
var (
	//go:embed Inter-Regular.otf
	Regular []byte
	//go:embed Inter-Medium.otf
	Medium []byte
	//go:embed Inter-SemiBold.otf
	SemiBold []byte
)

// The fonts of terminals and code.
var (
	//go:embed JetBrainsMono-Regular.ttf
	Mono []byte
	//go:embed JetBrainsMono-Bold.ttf
	MonoBold []byte
	//go:embed JetBrainsMono-Italic.ttf
	MonoItalic []byte
	//go:embed JetBrainsMono-BoldItalic.ttf
	MonoBoldItalic []byte
)

// The fonts for symbols that agents print and that few systems can draw, such as ⏵, ⎿ and ⧉.
var (
	//go:embed NotoSansSymbols2-Regular.ttf
	Shapes []byte
	//go:embed NotoSansSymbols-Regular.ttf
	Symbols []byte
	//go:embed NotoSansMath-Regular.ttf
	Math []byte
)
