//! The files that a session's calls have changed, moved and deleted, less those that they put back.

use crate::call::run::Run;
use crate::call::shell::Join;
use crate::call::vocabulary::Intent;
use crate::call::{Digest, Extent, Place, Reading, Status, path};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Changed,
    Deleted,
    MovedTo(String),
}

#[derive(Debug)]
struct File {
    fate: Fate,
    /// Its place among all changes.
    order: usize,
    /// The passages that were replaced, while undoing them all would put the file back.
    passages: Option<Vec<(Digest, Digest)>>,
    /// A commit holds an earlier change, which git does not undo.
    is_committed: bool,
}

/// By absolute path.
#[derive(Debug, Default)]
pub struct Files {
    files: BTreeMap<String, File>,
    changes: usize,
}

impl Files {
    pub fn observe(&mut self, reading: &Reading) {
        // A script or a patch stands there for files whose names are not known.
        let is_named = |file: &&String| !path::file_name(file).starts_with('(');
        let is_plain = |file: &&String| !file.contains(['$', '`']);
        for file in reading.edited.iter().filter(is_named).filter(is_plain) {
            self.note_edit(file, reading.extent);
        }
        for (index, run) in reading.script.runs.iter().enumerate() {
            if took_effect(reading, index) {
                self.note_run(run, reading.place);
            }
        }
    }

    fn note_edit(&mut self, path: &str, extent: Extent) {
        let earlier = self.files.get_mut(path);
        let mut passages = earlier.map_or(Some(Vec::new()), |file| file.passages.take());
        match (extent, &mut passages) {
            (Extent::Passage { old, new }, Some(done)) => {
                match done.iter().rposition(|made| *made == (new, old)) {
                    Some(undone) => drop(done.remove(undone)),
                    None => done.push((old, new)),
                }
            }
            _ => passages = None,
        }
        if passages.as_ref().is_some_and(Vec::is_empty) {
            self.files.remove(path);
        } else {
            self.note(path, Fate::Changed).passages = passages;
        }
    }

    fn note_run(&mut self, run: &Run, Place { home, root, .. }: &Place) {
        let operands = run.operands().filter(|word| !word.expands);
        let located = operands.filter_map(|word| {
            path::resolve(run.directory.as_deref(), &word.text, home).map(|it| path::identity(&it))
        });
        let paths: Vec<String> = located.collect();
        let has = |option: &str| run.has_argument(|text| text == option);
        let ends_in_its_target = run.operands().all(|word| !word.expands)
            && !run.has_argument(|text| text == "-t" || text.starts_with("--target-directory"));
        match (run.tool(), run.subcommand().unwrap_or_default()) {
            ("rm" | "unlink" | "remove-item" | "del", _) | ("git", "rm") if !has("--cached") => {
                paths
                    .iter()
                    .for_each(|gone| self.note_gone(gone, Fate::Deleted));
            }
            ("mv" | "move-item", _) | ("git", "mv") if ends_in_its_target => self.note_move(&paths),
            ("git", "reset") if has("--hard") => self.put_back(&[path::identity(root)]),
            ("git", "checkout" | "restore") if !has("--staged") => self.put_back(&paths),
            ("git", "commit") => {
                let files = self.files.values_mut();
                files.for_each(|file| file.is_committed = true);
            }
            _ => {}
        }
    }

    fn note_move(&mut self, paths: &[String]) {
        if let Some((to, sources)) = paths.split_last() {
            self.files.remove(to);
            for from in sources {
                self.note_gone(from, Fate::MovedTo(to.clone()));
            }
        }
    }

    /// It may be a folder.
    pub fn note_gone(&mut self, gone: &str, fate: Fate) {
        self.files
            .retain(|file, _| path::below(gone, file).is_none());
        self.note(gone, fate);
    }

    fn put_back(&mut self, paths: &[String]) {
        self.files.retain(|name, file| {
            let is_named = paths.iter().any(|named| path::below(named, name).is_some());
            // Git cannot put back a file that it never had, and only an edit shows that one was there before.
            let was_there = file.passages.is_some() || paths.contains(name);
            !(is_named && was_there) || file.is_committed
        });
    }

    fn note(&mut self, path: &str, fate: Fate) -> &mut File {
        self.changes += 1;
        let file = File {
            fate,
            order: self.changes,
            passages: None,
            is_committed: self.files.get(path).is_some_and(|it| it.is_committed),
        };
        let entry = self.files.entry(path.to_owned());
        entry.insert_entry(file).into_mut()
    }

    /// Latest first, with the paths inside `folder` relative to it.
    pub fn list(&self, folder: &str) -> Vec<(String, Fate)> {
        let relative = |file: &str| path::below(folder, file).unwrap_or(file).to_owned();
        let mut files = Vec::from_iter(&self.files);
        files.sort_by_key(|(_, file)| std::cmp::Reverse(file.order));
        let listed = |(name, file): (&String, &File)| match &file.fate {
            Fate::MovedTo(to) => (relative(name), Fate::MovedTo(relative(to))),
            fate => (relative(name), fate.clone()),
        };
        files.into_iter().map(listed).collect()
    }
}

/// Programs that change files complain when they fail, whatever becomes of the line's status.
fn took_effect(reading: &Reading, index: usize) -> bool {
    let script = &reading.script;
    let complained = |run: &Run| {
        let leads = [run.tool(), "fatal", "error"];
        let leads = &leads[..if run.tool() == "git" { 3 } else { 1 }];
        let mut lines = reading.call.output.lines();
        lines.any(|line| {
            let lead = line.split(':').next().unwrap_or_default().trim();
            line.contains(':') && leads.iter().any(|it| lead.eq_ignore_ascii_case(it))
        })
    };
    let went_well = |run: &Run| {
        matches!(run.intent, Intent::Change | Intent::Builtin)
            && run.tool() != "false"
            && !complained(run)
    };
    let earlier = script.runs[..index].iter().rev();
    let mut conditions = earlier.take_while(|run| run.join == Join::And);
    let is_proven = script.status_covers(index) && reading.failure.is_none();
    let was_reached = is_proven || conditions.all(went_well);
    let has_run = matches!(reading.call.status, Status::Exited(_));
    has_run && script.surely_ran(index) && was_reached && !complained(&script.runs[index])
}
