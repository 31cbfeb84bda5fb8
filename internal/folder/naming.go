package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/notewire/notewire/note"
)

const (
	trashFolder = ".trash"
	// maxStemBytes leaves room for a label within the usual 255 bytes of a name.
	maxStemBytes = 200
)

// nameFor returns the name of a new file, and makes the folders that it needs.
func (d *disk) nameFor(notePath string) (string, error) {
	if _, err := filepath.Localize(notePath); err != nil {
		return "", errors.New("this system allows no such name")
	}
	folder, err := d.makeFolder(path.Dir(notePath))
	return path.Join(folder, path.Base(notePath)), err
}

// makeFolder returns the name of the folder for a path. It uses one that is there
// in another Unicode form or, if the disk sees no difference, in another case.
func (d *disk) makeFolder(folderPath string) (string, error) {
	if name, known := d.spellings[folderPath]; known {
		return name, nil
	}
	if folderPath == "." {
		return ".", nil
	}
	parent, err := d.makeFolder(path.Dir(folderPath))
	if err != nil {
		return "", err
	}
	base, err := d.makeSubfolder(parent, path.Base(folderPath))
	if err != nil {
		return "", err
	}
	d.spellings[folderPath] = path.Join(parent, base)
	return d.spellings[folderPath], nil
}

func (d *disk) makeSubfolder(parent, base string) (string, error) {
	in, _, err := d.parent(path.Join(parent, base))
	if err != nil {
		return "", err
	}
	bases, err := d.namesIn(parent, in)
	if err != nil {
		return "", err
	}
	alike := bases[note.Fold(base)]
	if i := slices.IndexFunc(alike, func(other string) bool { return pathOf(other) == base }); i >= 0 {
		return alike[i], nil
	}
	switch err = in.root.Mkdir(base, 0o777); {
	case err == nil:
		d.touched[parent] = true
		bases[note.Fold(base)] = append(alike, base)
		return base, nil
	case errors.Is(err, fs.ErrExist) && len(alike) > 0:
		return alike[0], nil
	}
	// A name that exists but is not listed is an alias, as GIT~1 is for .git on Windows.
	return "", err
}

// namesIn returns a folder's names by their folded form.
func (d *disk) namesIn(folder string, in *dir) (map[string][]string, error) {
	if d.names[folder] == nil {
		bases, err := in.list()
		if err != nil {
			return nil, err
		}
		d.names[folder] = map[string][]string{}
		for _, base := range bases {
			d.names[folder][note.Fold(base)] = append(d.names[folder][note.Fold(base)], base)
		}
	}
	return d.names[folder], nil
}

// removeEmptyFolders removes the folders above a name that has gone, as far as
// they hold nothing else.
func (d *disk) removeEmptyFolders(name string) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		d.forgetRecent()
		if found, err := d.stat(folder); err != nil || found.kind != fs.ModeDir || d.remove(folder) != nil {
			return
		}
		clear(d.spellings)
		clear(d.names)
	}
}

// trash moves a file to where a note's path would be under .trash, and returns
// its name there.
func (d *disk) trash(name, notePath string) (string, error) {
	to, err := d.nameFor(path.Join(trashFolder, notePath))
	if err != nil {
		return "", err
	}
	if err := d.rename(name, to); !errors.Is(err, fs.ErrExist) {
		return to, err
	}
	return d.renameWithLabel(name, to, "removed")
}

// renameWithLabel gives a file a free name like "Plan (label 2026-03-01 9f2c).md".
// The random part keeps two folders from choosing the same one.
func (d *disk) renameWithLabel(name, like, label string) (string, error) {
	stem := note.Stem(like)
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], "")
	for {
		to := path.Join(path.Dir(like), fmt.Sprintf("%s (%s %s %04x).md", stem, label, time.Now().Format(time.DateOnly), rand.N(1<<16)))
		if err := d.rename(name, to); !errors.Is(err, fs.ErrExist) {
			return to, err
		}
	}
}
