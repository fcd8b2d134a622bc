//! The shim's files, as they are built into the binary.

macro_rules! embedded {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../hooks/", $name)))),+] };
}

/// The entry point is last, so DSH never finds it before the files that it imports.
pub const FILES: &[(&str, &str)] = embedded!(
    "hooks.json",
    "package.json",
    "client.js",
    "assembly.mjs",
    "attempt.mjs",
    "binary.mjs",
    "budget.mjs",
    "calls.mjs",
    "changes.mjs",
    "compaction.mjs",
    "features.mjs",
    "headless.mjs",
    "history.mjs",
    "hold.mjs",
    "meter.mjs",
    "model.mjs",
    "opening.mjs",
    "panel.mjs",
    "person.mjs",
    "recall.mjs",
    "repetition.mjs",
    "reply.mjs",
    "route.mjs",
    "runner.mjs",
    "search.mjs",
    "session.mjs",
    "settings.mjs",
    "stream.mjs",
    "summaries.mjs",
    "summarised.mjs",
    "tools.mjs",
    "variables.mjs",
    "words.mjs",
    "shim.mjs"
);
