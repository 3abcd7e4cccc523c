package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

const (
	// longestSide is where models scale a picture down anyway.
	longestSide = 1568
	// mostBytes leaves a message under 1 MB once it is in base64, which is where clients begin to refuse.
	mostBytes = 700 << 10
)

// ForModel bounds the size of a PNG. The note says what that has changed.
func ForModel(encoded []byte) (data []byte, mediaType, note string, err error) {
	size, err := png.DecodeConfig(bytes.NewReader(encoded))
	if err != nil || max(size.Width, size.Height) <= longestSide && len(encoded) <= mostBytes {
		return encoded, "image/png", "", err
	}
	shot, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, "", "", err
	}
	// At under half its size, no text could be read.
	part := shot.Bounds().Intersect(image.Rect(0, 0, size.Width, max(size.Width, 2*longestSide)))
	longest := max(part.Dx(), part.Dy(), longestSide)
	small := image.NewRGBA(image.Rect(0, 0, max(1, part.Dx()*longestSide/longest), max(1, part.Dy()*longestSide/longest)))
	draw.BiLinear.Scale(small, small.Bounds(), shot, part, draw.Src, nil)
	if small.Bounds() != part {
		note = fmt.Sprintf("; shown at %d×%d", small.Rect.Dx(), small.Rect.Dy())
	}
	if part != shot.Bounds() {
		note += fmt.Sprintf(", and only its top %d pixels: scroll for the rest", part.Dy())
	}
	var out bytes.Buffer
	for quality := 85; quality > 0 && err == nil && (out.Len() == 0 || out.Len() > mostBytes); quality -= 20 {
		out.Reset()
		err = jpeg.Encode(&out, small, &jpeg.Options{Quality: quality})
	}
	return out.Bytes(), "image/jpeg", note, err
}
