//! The shim's files, as they are built into the binary.

macro_rules! embedded {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../hooks/", $name)))),+] };
}

/// The entry point is last, so DSH never finds it before the files that it imports.
pub const FILES: &[(&str, &str)] = embedded!(
    "hooks.json",
    "binary.mjs",
    "runner.mjs",
    "session.mjs",
    "tools.mjs",
    "model.mjs",
    "person.mjs",
    "shim.mjs"
);
