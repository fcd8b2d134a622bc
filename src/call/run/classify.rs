//! Works out what a run is for, from its tool and subcommand.

use super::{Layer, Run, first_operand};
use crate::call::vocabulary::{
    BUILD_SCRIPTS, Ecosystem, INERT_FLAGS, Intent, QUIET_FLAGS, SCRIPT_RUNNERS, TASK_RUNNERS,
    VALUED_OPTIONS, look_up,
};

/// How many words may stand before a task runner's task.
const WORDS_BEFORE_TASK: usize = 8;

impl Run {
    pub(super) fn set_kind(&mut self, (intent, ecosystem): (Intent, Ecosystem)) {
        self.intent = intent;
        self.ecosystem = ecosystem;
    }

    pub(super) fn classify(&mut self) {
        let tool = self.tool().to_owned();
        let kind = self
            .take_project_script(&tool)
            .or_else(|| self.take_subcommand(&tool))
            .or_else(|| look_up(&tool));
        let is_path = self.layers.last().is_some_and(Layer::is_path);
        let has_operand = self.operands().next().is_some();
        match (kind, tool.as_str()) {
            // `bin/test` is the project's, not the shell's.
            (Some(_), "test") if is_path => self.intent = Intent::Test,
            (Some(kind), _) => self.set_kind(kind),
            (None, "yarn") if !has_operand => self.set_kind((Intent::Install, Ecosystem::Node)),
            (None, "command") => self.intent = Intent::Search,
            (None, _) => {}
        }
        let is_stash = tool == "git" && self.subcommand() == Some("stash");
        if is_stash && self.has_argument(|text| ["list", "show"].contains(&text)) {
            self.intent = Intent::View;
        }
        let asks_briefly =
            self.arguments.len() == 1 && self.has_argument(|text| ["-V", "-h"].contains(&text));
        self.inert = asks_briefly || self.has_argument(|text| INERT_FLAGS.contains(&text));
    }

    fn take_subcommand(&mut self, tool: &str) -> Option<(Intent, Ecosystem)> {
        let mut last = first_operand(&self.arguments);
        if TASK_RUNNERS.contains(&tool) {
            last += WORDS_BEFORE_TASK;
        }
        let (index, kind) =
            (0..=last).find_map(|index| Some((index, self.subcommand_at(tool, index)?)))?;
        self.spell_through(index);
        Some(kind)
    }

    fn subcommand_at(&self, tool: &str, index: usize) -> Option<(Intent, Ecosystem)> {
        let word = &self.arguments.get(index)?.text;
        let before = self.arguments[..index].last();
        if before.is_some_and(|option| VALUED_OPTIONS.contains(&option.text.as_str())) {
            return None;
        }
        let task = match word.rsplit_once(':') {
            Some((_project, task)) if tool == "gradle" => task,
            _ => word,
        };
        look_up(&format!("{tool} {task}"))
    }

    /// `npm run test:unit`, `yarn lint`.
    fn take_project_script(&mut self, tool: &str) -> Option<(Intent, Ecosystem)> {
        if !SCRIPT_RUNNERS.contains(&tool) {
            return None;
        }
        let first = first_operand(&self.arguments);
        let says_run = self.arguments.get(first)?.text == "run";
        let last = first + usize::from(says_run);
        let intent = match self.arguments.get(last)?.text.split(':').next()? {
            "test" => Intent::Test,
            name if BUILD_SCRIPTS.contains(&name) => Intent::Build,
            _ if says_run => Intent::Other,
            _ => return None,
        };
        self.spell_through(last);
        let (_, ecosystem) = look_up(&format!("{tool} test"))?;
        Some((intent, ecosystem))
    }

    /// What stands before a subcommand, such as `-C api`, is part of how it was typed.
    fn spell_through(&mut self, index: usize) {
        let words = self.arguments.drain(..=index);
        let kept = words.filter(|word| !QUIET_FLAGS.contains(&word.text.as_str()));
        self.spelling.extend(kept);
    }
}
