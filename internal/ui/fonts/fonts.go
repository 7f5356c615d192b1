// Package fonts holds the fonts that the apps bundle, finds another for a character that they lack,
// and sets lines of text. It belongs to the UI thread. LICENSE has the terms of the font files.
package fonts

import _ "embed" // for the font files

// The typefaces of the interface.
var (
	Regular  = &Typeface{File: regularFile}
	Medium   = &Typeface{File: mediumFile}
	SemiBold = &Typeface{File: semiBoldFile}
)

// The typefaces of terminals and code.
var (
	Mono           = &Typeface{File: monoFile}
	MonoBold       = &Typeface{File: monoBoldFile}
	MonoItalic     = &Typeface{File: monoItalicFile}
	MonoBoldItalic = &Typeface{File: monoBoldItalicFile}
)

// The typefaces for symbols that agents print and that few systems can draw, such as ⏵, ⎿ and ⧉.
var (
	shapes  = &Typeface{File: shapesFile}
	symbols = &Typeface{File: symbolsFile}
	maths   = &Typeface{File: mathsFile}
)

var (
	//go:embed Inter-Regular.otf
	regularFile []byte
	//go:embed Inter-Medium.otf
	mediumFile []byte
	//go:embed Inter-SemiBold.otf
	semiBoldFile []byte
	//go:embed JetBrainsMono-Regular.ttf
	monoFile []byte
	//go:embed JetBrainsMono-Bold.ttf
	monoBoldFile []byte
	//go:embed JetBrainsMono-Italic.ttf
	monoItalicFile []byte
	//go:embed JetBrainsMono-BoldItalic.ttf
	monoBoldItalicFile []byte
	//go:embed NotoSansSymbols2-Regular.ttf
	shapesFile []byte
	//go:embed NotoSansSymbols-Regular.ttf
	symbolsFile []byte
	//go:embed NotoSansMath-Regular.ttf
	mathsFile []byte
)
