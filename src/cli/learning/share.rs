//! `te facts share`

use crate::cli::context::Context;
use crate::mechanisms::facts::checkout::{Entry, MAX_ENTRIES, parse, taught};
use crate::say;
use crate::store::{CheckoutFile, Repository};
use anyhow::{Context as _, Result, ensure};
use serde_json::json;

/// It only adds: what is in the file has been reviewed, and may come from another machine.
pub fn run(repository: &Repository, context: &mut Context) -> Result<()> {
    let root = &repository.root;
    ensure!(
        root.is_dir(),
        say!("share-no-checkout", path = root.display())
    );
    let file = CheckoutFile::in_folder(root);
    let listed = file
        .read()
        .with_context(|| say!("checkout-not-written"))?
        .facts;
    let known: Vec<Entry> = listed.iter().flat_map(parse).collect();
    let settings = context.settings(Some(repository));
    let memory = context.env.memory(repository)?;
    let known_here = memory.known(&settings);
    let teacher = known_here.teacher();
    let mut new = Vec::new();
    let mut left_out = Vec::new();
    let place = context.env.place(repository);
    for (entry, line) in taught(&teacher, &place) {
        match entry {
            Some(entry) if known.iter().any(|known| known.is_about_the_same(&entry)) => {}
            Some(entry) => new.push((entry, line)),
            None => left_out.push(line),
        }
    }
    left_out.extend(teacher.own_lines().cloned());
    let room = MAX_ENTRIES.saturating_sub(listed.len());
    if new.len() > room {
        context.out.warn([say!("share-full", most = MAX_ENTRIES)]);
        new.truncate(room);
    }
    let (entries, lines): (Vec<Entry>, Vec<String>) = new.into_iter().unzip();
    if !entries.is_empty() {
        file.add_facts(entries.iter().map(Entry::fields).collect())?;
    }
    if context.json {
        let path = file.path.to_string_lossy();
        let shared = json!({ "path": path, "added": lines, "left_out": left_out });
        return context.out.json(&shared);
    }
    if lines.is_empty() {
        context.done(&say!("share-nothing"))?;
    } else {
        let path = file.path.display();
        context
            .out
            .heading(say!("share-added", count = lines.len(), path = path));
        context.out.indented(&lines.join("\n"));
        context.done(&say!("share-review"))?;
    }
    if !left_out.is_empty() {
        context.out.line("");
        context.out.heading(say!("share-left-out"));
        context.out.indented(&left_out.join("\n"));
        context.out.line(say!("share-agents"));
    }
    Ok(())
}
