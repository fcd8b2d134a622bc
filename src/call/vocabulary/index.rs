//! The vocabulary's tables by word. A fold looks up every word of every command.

use super::programs::PROGRAMS;
use super::{Ecosystem, Intent, LAUNCHERS, harmless};
use std::collections::HashMap;
use std::sync::LazyLock;

/// Where several rows have a word, the first counts.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub program: Option<(Intent, Ecosystem)>,
    pub ecosystem: Option<Ecosystem>,
    pub is_name: bool,
    pub is_part: bool,
}

struct Index(HashMap<&'static str, Entry>);

static INDEX: LazyLock<Index> = LazyLock::new(Index::build);

pub fn entry(word: &str) -> Entry {
    INDEX.0.get(word).copied().unwrap_or_default()
}

impl Index {
    fn build() -> Self {
        let mut index = Self(HashMap::with_capacity(1792));
        for &(intent, ecosystem, commands) in PROGRAMS {
            for command in commands.split(',') {
                let program = &mut index.at(command).program;
                program.get_or_insert((intent, ecosystem));
                index.add_command(command, ecosystem);
            }
        }
        for (ecosystem, names) in [
            (Ecosystem::Python, harmless::PYTHON_PACKAGES),
            (Ecosystem::Node, harmless::NODE_PACKAGES),
            (Ecosystem::Any, harmless::NAMES),
        ] {
            for name in names.split(',') {
                index.add_command(name, ecosystem);
            }
        }
        for launcher in LAUNCHERS {
            index.add_command(launcher.words, Ecosystem::Any);
        }
        for part in harmless::PARTS.split(',') {
            index.at(part).is_part = true;
        }
        index
    }

    /// A name, perhaps with its subcommand.
    fn add_command(&mut self, command: &'static str, ecosystem: Ecosystem) {
        let mut words = command.split(' ');
        let name = self.at(words.next().unwrap_or_default());
        name.is_name = true;
        if ecosystem != Ecosystem::Any {
            name.ecosystem.get_or_insert(ecosystem);
        }
        if let Some(subcommand) = words.next() {
            self.at(subcommand).is_part = true;
        }
    }

    fn at(&mut self, word: &'static str) -> &mut Entry {
        self.0.entry(word).or_default()
    }
}
