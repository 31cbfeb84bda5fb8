// Package folder joins a folder of markdown files to a hub: Import copies it in,
// Export copies the hub out, and Sync and Watch keep the two equal.
//
// Sync never loses an edit, because of three rules:
//
//   - It compares three texts for each path: the file's, the hub's and the last
//     one that both had. A side is replaced only if it still has that last one.
//   - Every change is conditional. The hub checks a hash; a file is looked at
//     again after it has been swapped out, and kept if it changed meanwhile.
//   - The saved state may lag but never runs ahead. Files are on disk before it
//     names them, and a write to the hub counts only once the feed shows it.
//
// Each write to either side is saved as an intention first. After a kill, the
// files and the feed show which were made, so sync does not take its own work for
// an edit. A file that was edited since shows nothing, and is kept as a conflict copy.
//
// A "path" here is a note's NFC path relative to the folder. A "name" is how the
// disk spells it, with slashes.
package folder
