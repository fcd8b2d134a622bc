//! Which module may import which. Clippy holds the pure ones to being so.

use crate::support::dsh::checkout;
use crate::support::world::files_in;

/// A module may import only from later rows.
const LAYERS: &[&[&str]] = &[
    &["cli", "hook"],
    &["wording"],
    &["report"],
    &["fold"],
    &["environment"],
    &["dsh"],
    &["store"],
    &["os", "messages", "say"],
    &["session"],
    &["mechanisms"],
    &["money"],
    &["config"],
    &["call"],
    &["bounded"],
];

fn layer(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|row| row.contains(&module))
        .unwrap_or_else(|| panic!("{module} is in no layer"))
}

fn imports(text: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for after in text.split("crate::").skip(1) {
        match after.strip_prefix('{') {
            Some(group) => modules.extend(group.split('}').next().unwrap().split(", ")),
            None => modules.extend(after.split(|c: char| !c.is_ascii_lowercase()).next()),
        }
    }
    modules
}

#[test]
fn imports_point_down() {
    let source = checkout().join("src");
    for path in files_in(&source) {
        let top = path.strip_prefix(&source).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for imported in imports(&text) {
            assert!(
                imported == module || layer(imported) > layer(module),
                "{} imports {imported}",
                path.display()
            );
        }
        if let Ok(inside) = path.strip_prefix(source.join("mechanisms")) {
            let own = inside.iter().next().unwrap().to_str().unwrap();
            let mut imported = text.split("crate::mechanisms::").skip(1);
            assert!(
                imported.all(|after| after.starts_with(own)),
                "{} imports another mechanism",
                path.display()
            );
        }
        let is_system_specific = ["cfg(unix)", "cfg(windows)", "std::os::"]
            .iter()
            .any(|mark| text.contains(mark));
        assert!(
            module == "os" || !is_system_specific,
            "{} is tied to one system",
            path.display()
        );
    }
}
