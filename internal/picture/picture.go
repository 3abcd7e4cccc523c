// Package picture draws on a screenshot. Nothing is drawn in the page, which so stays as it was.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Mark is an element to outline and number.
type Mark struct {
	Ref int
	Box image.Rectangle
}

// Neighbours get different colours, so that a number is known by its outline. White reads well on each.
var palette = []color.RGBA{{200, 30, 60, 255}, {20, 90, 200, 255}, {150, 40, 170, 255}, {10, 115, 60, 255}, {175, 75, 0, 255}}

const labelHeight = 16

// Draw blacks out the secret boxes of a PNG, and draws the marks on it.
func Draw(encoded []byte, secrets []image.Rectangle, marks []Mark) ([]byte, error) {
	shot, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	canvas, ok := shot.(*image.RGBA)
	if !ok {
		canvas = image.NewRGBA(shot.Bounds())
		draw.Draw(canvas, canvas.Bounds(), shot, image.Point{}, draw.Src)
	}
	fill := func(box image.Rectangle, ink color.Color) {
		draw.Draw(canvas, box, image.NewUniform(ink), image.Point{}, draw.Src)
	}
	for _, box := range secrets {
		fill(box, color.Gray{Y: 60})
	}
	for index, mark := range marks {
		outer, ink := mark.Box.Inset(-1), palette[index%len(palette)]
		fill(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, outer.Min.Y+2), ink)
		fill(image.Rect(outer.Min.X, outer.Max.Y-2, outer.Max.X, outer.Max.Y), ink)
		fill(image.Rect(outer.Min.X, outer.Min.Y, outer.Min.X+2, outer.Max.Y), ink)
		fill(image.Rect(outer.Max.X-2, outer.Min.Y, outer.Max.X, outer.Max.Y), ink)
	}

	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 13, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	pen := font.Drawer{Dst: canvas, Src: image.White, Face: face}
	var labels []image.Rectangle
	for index, mark := range marks {
		text := strconv.Itoa(mark.Ref)
		label := place(mark.Box.Inset(-1), pen.MeasureString(text).Ceil()+6, canvas.Bounds(), labels, marks)
		labels = append(labels, label)
		fill(label, palette[index%len(palette)])
		pen.Dot = fixed.P(label.Min.X+3, label.Max.Y-3)
		pen.DrawString(text)
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}

// place returns the spot at a box's edge where its label hides the least: no other label, and few controls.
func place(box image.Rectangle, width int, bounds image.Rectangle, labels []image.Rectangle, marks []Mark) (best image.Rectangle) {
	least := -1
	for _, corner := range []image.Point{
		{box.Min.X, box.Min.Y - labelHeight}, {box.Min.X - width, box.Min.Y}, {box.Max.X, box.Min.Y}, {box.Min.X, box.Max.Y},
		{box.Max.X - width, box.Min.Y - labelHeight}, {box.Max.X - width, box.Max.Y}, {box.Max.X - width, box.Min.Y}, box.Min,
	} {
		corner.X = max(bounds.Min.X, min(corner.X, bounds.Max.X-width))
		corner.Y = max(bounds.Min.Y, min(corner.Y, bounds.Max.Y-labelHeight))
		label := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, labelHeight))}
		hidden := func(other image.Rectangle) int {
			size := label.Intersect(other).Size()
			return size.X * size.Y
		}
		cost := 0
		for _, other := range labels {
			cost += 50 * hidden(other)
		}
		for _, other := range marks {
			cost += hidden(other.Box)
		}
		if least < 0 || cost < least {
			best, least = label, cost
		}
		if cost == 0 {
			break
		}
	}
	return best
}
