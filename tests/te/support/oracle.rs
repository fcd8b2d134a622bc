//! Compares the shell scanner with tree-sitter-bash.

use te::call::shell::{Dialect, scan};

/// A word whose value only the shell knows.
const EXPANDED: &str = "$";

/// The programs that the scanner finds, sorted.
pub fn ours(line: &str) -> Option<Vec<String>> {
    let commands = scan(Dialect::Posix, line)?;
    let heads = commands.iter().filter_map(|command| command.words.first());
    Some(comparable(heads.map(|word| {
        if word.expands {
            EXPANDED.into()
        } else {
            word.text.clone()
        }
    })))
}

pub fn tree_sitters(line: &str) -> Option<Vec<String>> {
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .unwrap();
    let tree = parser
        .parse(line, None)
        .filter(|tree| !tree.root_node().has_error())?;
    let (mut names, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        if node.kind() == "command_name" {
            let name = &line[node.byte_range()];
            names.push(if name.contains(['$', '`']) {
                EXPANDED.into()
            } else {
                name.replace(['"', '\'', '\\'], "")
            });
        }
        pending.extend(node.children(&mut node.walk()));
    }
    Some(comparable(names.into_iter()))
}

/// tree-sitter takes these for syntax, and the scanner for commands.
fn comparable(names: impl Iterator<Item = String>) -> Vec<String> {
    let syntax = [
        "[", "[[", "export", "unset", "declare", "local", "readonly", "typeset",
    ];
    let mut names: Vec<String> = names
        .filter(|name| !syntax.contains(&name.as_str()))
        .collect();
    names.sort();
    names
}
