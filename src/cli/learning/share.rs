//! `te facts share`

use crate::cli::context::Context;
use crate::microskills::checkout::{Entry, MAX_ENTRIES, parse, shareable};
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
    let mut new = shareable(
        &memory.known(&settings).teacher(),
        &context.env.place(repository),
    );
    new.retain(|(entry, _)| !known.iter().any(|known| known.is_about_the_same(entry)));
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
        return context
            .out
            .json(&json!({ "path": file.path.to_string_lossy(), "added": lines }));
    }
    if lines.is_empty() {
        return context.done(&say!("share-nothing"));
    }
    context.out.heading(say!(
        "share-added",
        count = lines.len(),
        path = file.path.display()
    ));
    context.out.indented(&lines.join("\n"));
    context.done(&say!("share-review"))
}
