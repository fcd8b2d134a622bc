//! What could not be read.

use crate::dsh::Gap;
use crate::fold::Index;
use crate::say;

pub fn gap(gap: Gap, count: usize) -> String {
    match gap {
        Gap::Format(format) => say!("gap-format", count = count, format = format),
        Gap::DamagedFrame => say!("gap-damaged-frame", count = count),
        Gap::DamagedRecord => say!("gap-damaged-record", count = count),
        Gap::OversizedRecord => say!("gap-oversized-record", count = count),
        Gap::NoHeader => say!("gap-no-header", count = count),
        Gap::Unopened => say!("gap-unopened", count = count),
        Gap::Folder => say!("gap-folder", count = count),
        Gap::Sqlite => say!("gap-sqlite"),
    }
}

/// The notes that stand beside every total.
pub fn notes(index: &Index) -> Vec<String> {
    let note = |(kind, count)| say!("gap-beside-total", gap = gap(kind, count));
    index.gaps().into_iter().map(note).collect()
}
