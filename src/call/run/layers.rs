//! Finds the tools that a command goes through: its launchers, its program, and what that is asked to run.

use super::{Layer, Run, first_operand};
use crate::call::shell::Word;
use crate::call::vocabulary::{
    BARE_LAUNCHERS, Intent, LAUNCHER_FLAGS, LAUNCHERS, Launcher, NESTED_TOOLS, intent_of,
    is_listed, look_up, tool_name,
};

/// With one of these, an interpreter's operand is code or a test, and no script.
const INLINE_CODE: &[&str] = &["-c", "-e", "-p", "-", "--test"];

impl Run {
    /// Returns the words that are left, which are arguments.
    pub(super) fn take_layers<'a>(&mut self, mut words: &'a [Word]) -> Option<&'a [Word]> {
        while let Some(rest) = self.take_launcher(words) {
            words = rest;
        }
        let rest = self.take_program(words)?;
        Some(self.take_inner_tool(rest).unwrap_or(rest))
    }

    fn add_layer(&mut self, word: &Word) -> &mut Layer {
        self.spelling.push(word.clone());
        self.layers.push_mut(Layer {
            tool: tool_name(&word.text),
            typed: word.text.clone(),
            reach: self.spelling.len(),
            is_module: false,
        })
    }

    /// Takes one launcher off the front, if a command follows it.
    fn take_launcher<'a>(&mut self, words: &'a [Word]) -> Option<&'a [Word]> {
        let name = tool_name(&words.first()?.text);
        let verb_at = 1 + first_operand(&words[1..]);
        let verb = words.get(verb_at).map(|word| word.text.as_str());
        let runs_check = || verb.and_then(intent_of).is_some_and(Intent::is_check);
        if BARE_LAUNCHERS.contains(&name.as_str()) && runs_check() {
            self.add_layer(&words[0]);
            self.spelling.extend_from_slice(&words[1..verb_at]);
            return Some(&words[verb_at..]);
        }
        let launcher = LAUNCHERS
            .iter()
            .find(|launcher| match launcher.words.split_once(' ') {
                Some((program, its_verb)) => program == name && verb == Some(its_verb),
                None => launcher.words == name,
            })?;
        let has_verb = launcher.words.contains(' ');
        let options_at = if has_verb { verb_at + 1 } else { 1 };
        let command_at = options_at + self.take_options(launcher, &words[options_at..])?;
        if launcher.matters {
            self.add_layer(&words[0]);
            self.spelling.extend_from_slice(&words[1..command_at]);
        } else {
            self.wrappers.push(name);
        }
        Some(&words[command_at..])
    }

    /// How many words stand before the command that is launched. `None` if there is none.
    fn take_options(&mut self, launcher: &Launcher, words: &[Word]) -> Option<usize> {
        let mut variables = Vec::new();
        let mut taken = 0;
        loop {
            let word = words.get(taken)?;
            let only_looks_up = launcher.words == "command" && word.text.eq_ignore_ascii_case("-v");
            let is_duration =
                launcher.words == "timeout" && word.text.starts_with(|c: char| c.is_ascii_digit());
            if only_looks_up {
                return None;
            } else if launcher.takes_value(&word.text) {
                taken += 1;
            } else if let Some(variable) = word.as_assignment() {
                variables.push(variable);
            } else if word.is_option() {
                let is_whole = word.text.contains('=') || is_listed(LAUNCHER_FLAGS, &word.text);
                self.may_be_misread |= !is_whole;
            } else if !is_duration {
                break;
            }
            taken += 1;
        }
        self.variables.extend(variables);
        Some(taken)
    }

    fn take_program<'a>(&mut self, words: &'a [Word]) -> Option<&'a [Word]> {
        let (program, rest) = words.split_first()?;
        let layer = self.add_layer(program);
        match rest.split_first() {
            Some((version, rest)) if program.text == "py" && version.text.starts_with("-3") => {
                layer.reach += 1;
                self.spelling.push(version.clone());
                Some(rest)
            }
            _ => Some(rest),
        }
    }

    /// Takes the module, script or nested tool that the program is asked to run, if there is one.
    fn take_inner_tool<'a>(&mut self, words: &'a [Word]) -> Option<&'a [Word]> {
        let (options, rest) = words.split_at_checked(first_operand(words))?;
        let (operand, arguments) = rest.split_first()?;
        let has_option = |wanted: &[&str]| {
            options
                .iter()
                .any(|word| wanted.contains(&word.text.as_str()))
        };
        let interpreter = look_up(self.tool()).filter(|(intent, _)| *intent == Intent::Interpret);
        let runs_script =
            interpreter.is_some() && is_script(&operand.text) && !has_option(INLINE_CODE);
        let nested = NESTED_TOOLS
            .iter()
            .find(|(tool, verb, _)| *tool == self.tool() && *verb == operand.text);
        if let Some((.., tool)) = nested {
            self.add_layer(operand).tool = (*tool).to_owned();
        } else if self.tool() == "python" && has_option(&["-m"]) {
            self.spelling.push(Word::plain("-m"));
            self.add_layer(operand).is_module = true;
        } else if runs_script {
            // An interpreter's long options can be what makes the script run.
            let long_options = options.iter().filter(|word| word.text.starts_with("--"));
            self.spelling.extend(long_options.cloned());
            self.add_layer(operand);
        } else {
            return None;
        }
        if let Some(kind) = interpreter {
            self.set_kind(kind);
        }
        Some(arguments)
    }
}

fn is_script(word: &str) -> bool {
    let is_file = word.contains(['.', '/', '\\']) || ["gradlew", "mvnw"].contains(&word);
    is_file && !word.contains(char::is_whitespace)
}
