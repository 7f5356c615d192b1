package look

import (
	"bytes"
	"embed"
	"fmt"
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"github.com/srwiley/oksvg"
	"github.com/srwiley/rasterx"
)

// Icon names a Lucide icon in the icons folder, which also holds their licence.
type Icon string

// The bundled icons.
const (
	IconAdd      Icon = "plus"
	IconAlert    Icon = "triangle-alert"
	IconBoard    Icon = "square-kanban"
	IconBrowse   Icon = "folder-open"
	IconCheck    Icon = "check"
	IconClose    Icon = "x"
	IconCopy     Icon = "copy"
	IconDelete   Icon = "trash-2"
	IconDown     Icon = "chevron-down"
	IconLatest   Icon = "arrow-down"
	IconMaximise Icon = "maximize-2"
	IconOffline  Icon = "unplug"
	IconPause    Icon = "pause"
	IconPlay     Icon = "play"
	IconProject  Icon = "folder-git-2"
	IconRestore  Icon = "minimize-2"
	IconRetry    Icon = "rotate-cw"
	IconRight    Icon = "chevron-right"
	IconTerminal Icon = "square-terminal"
	IconUp       Icon = "chevron-up"
)

//go:embed icons/*.svg
var icons embed.FS

// Draw fills a square picture with the icon. Fyne would leave its strokes the same width at every size.
func (i Icon) Draw(picture *image.RGBA, ink color.NRGBA) {
	file, err := icons.ReadFile("icons/" + string(i) + ".svg")
	if err != nil {
		panic(err) // Each constant has its file.
	}
	hex := fmt.Sprintf("#%02x%02x%02x", ink.R, ink.G, ink.B)
	svg, err := oksvg.ReadReplacingCurrentColor(bytes.NewReader(file), hex)
	if err != nil {
		panic(err)
	}
	side := picture.Rect.Dx()
	svg.SetTarget(0, 0, float64(side), float64(side))
	for path := range svg.SVGPaths {
		svg.SVGPaths[path].LineWidth *= float64(side) / svg.ViewBox.W
	}
	svg.Draw(rasterx.NewDasher(side, side, rasterx.NewScannerGV(side, side, picture, picture.Rect)), 1)
}

// AppIcon is the icon of the window.
var AppIcon = fyne.NewStaticResource("kango.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">
<rect width="64" height="64" rx="14" fill="#141821"/>
<rect x="12" y="14" width="10" height="26" rx="3" fill="#6ea8fe"/>
<rect x="27" y="14" width="10" height="36" rx="3" fill="#4cc38a"/>
<rect x="42" y="14" width="10" height="17" rx="3" fill="#f5b73d"/>
</svg>`))
