// Pack makes a folder and a zip for each browser from the extension's files, which differ only in the manifest.
//
//	pack OUT FOLDER...
package main

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
)

// Each browser warns of the other's keys.
var ownKeys = map[string]string{
	"chrome": `{"minimum_chrome_version": "127", "background": {"service_worker": "background.js"}}`,
	"firefox": `{"background": {"scripts": ["background.js"]}, "browser_specific_settings": {"gecko": {
		"id": "pagelens@pagelens", "strict_min_version": "149.0", "data_collection_permissions": {"required": ["none"]}}}}`,
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: pack OUT FOLDER...")
	}
	for browser, keys := range ownKeys {
		folder := filepath.Join(os.Args[1], browser)
		if err := gather(folder, os.Args[2:], keys); err != nil {
			log.Fatal(err)
		}
		if err := compress(folder, filepath.Join(os.Args[1], "pagelens-"+browser+".zip")); err != nil {
			log.Fatal(err)
		}
	}
}

func gather(folder string, sources []string, keys string) error {
	for _, source := range sources {
		if err := os.CopyFS(folder, os.DirFS(source)); err != nil {
			return err
		}
	}
	path := filepath.Join(folder, "manifest.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var manifest, own map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(text, &manifest), json.Unmarshal([]byte(keys), &own)); err != nil {
		return err
	}
	maps.Copy(manifest, own)
	if text, err = json.MarshalIndent(manifest, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

func compress(folder, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.BestCompression) })
	return errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close(), file.Close())
}
