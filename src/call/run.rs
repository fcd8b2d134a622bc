//! Follows TokenEconomizer's command classification, but sees through more launchers and keeps the typed spelling.

use super::shell::{Command, Join, Word};
use super::vocabulary::{self as words, Ecosystem, Intent, LAUNCHERS, look_up, tool_name};
use super::{Digest, digest};

/// One of the tools that a command goes through: `uv run python -m pytest` has three.
#[derive(Clone, Debug)]
pub struct Layer {
    pub tool: String,
    /// The word that named it.
    pub typed: String,
    /// How many words of the spelling it takes to reach this tool.
    pub reach: usize,
    pub is_module: bool,
}

/// A simple command, understood.
#[derive(Clone, Debug)]
pub struct Run {
    pub intent: Intent,
    pub ecosystem: Ecosystem,
    /// Never empty. The last does the work.
    pub layers: Vec<Layer>,
    /// The words that say what runs, without its arguments.
    pub spelling: Vec<Word>,
    pub arguments: Vec<Word>,
    /// Launchers such as `timeout` that are no part of the spelling.
    pub wrappers: Vec<String>,
    /// It only prints help, a version or a plan.
    pub inert: bool,
    /// Variables set for it, inline or by an earlier `export`.
    pub variables: Vec<(String, Word)>,
    pub writes: Vec<Word>,
    pub input: String,
    pub join: Join,
    pub enclosed: bool,
    pub hides_errors: bool,
    /// It reads a pipe.
    pub piped: bool,
    /// Absolute, when known.
    pub directory: Option<String>,
    pub activation: Option<Activation>,
}

#[derive(Clone, Debug)]
pub enum Activation {
    /// The absolute path of a virtual environment's script.
    Script(String),
    /// Words such as `conda activate base`.
    Named(Vec<Word>),
    /// Something else was sourced, so nobody knows what the command relied on.
    Unknown,
}

impl Run {
    /// `None` for a command that names no program.
    pub fn of(command: Command) -> Option<Self> {
        let mut run = Self {
            intent: Intent::Other,
            ecosystem: Ecosystem::Any,
            layers: Vec::new(),
            spelling: Vec::new(),
            arguments: Vec::new(),
            wrappers: Vec::new(),
            inert: false,
            variables: command.assignments,
            writes: command.writes,
            input: command.input,
            join: command.join,
            enclosed: command.enclosed,
            hides_errors: command.hides_errors,
            piped: false,
            directory: None,
            activation: None,
        };
        let mut rest = command.words.as_slice();
        while let Some(after) = run.launcher(rest) {
            rest = after;
        }
        rest = run.program(rest)?;
        run.arguments = rest.to_vec();
        run.classify();
        Some(run)
    }

    pub fn tool(&self) -> &str {
        self.layers.last().map_or("", |layer| &layer.tool)
    }

    pub fn subcommand(&self) -> Option<&str> {
        self.spelling[self.layers.last()?.reach..]
            .last()
            .map(|word| word.text.as_str())
    }

    /// Its tool and subcommand, however its program is spelled.
    pub fn task(&self) -> Digest {
        digest([self.tool(), self.subcommand().unwrap_or_default()])
    }

    /// That, and what it is run on.
    pub fn work(&self) -> Digest {
        let operands = self.operands().map(|word| word.text.as_str());
        digest(
            [
                &self.task().to_string(),
                self.directory.as_deref().unwrap_or_default(),
                &self.input,
            ]
            .into_iter()
            .chain(operands),
        )
    }

    pub fn is_privileged(&self) -> bool {
        self.wrappers.iter().any(|wrapper| wrapper == "sudo")
    }

    pub fn has_argument(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.arguments.iter().any(|word| wanted(&word.text))
    }

    pub fn operands(&self) -> impl Iterator<Item = &Word> {
        self.arguments
            .iter()
            .filter(|word| !word.text.starts_with('-'))
    }

    fn add_layer(&mut self, word: &Word, is_module: bool) {
        self.spelling.push(word.clone());
        let (typed, reach) = (word.text.clone(), self.spelling.len());
        self.layers.push(Layer {
            tool: tool_name(&typed),
            typed,
            reach,
            is_module,
        });
    }

    /// Takes one launcher off the front, if a command follows it.
    fn launcher<'a>(&mut self, all: &'a [Word]) -> Option<&'a [Word]> {
        let name = tool_name(&all.first()?.text);
        let verb = 1 + first_operand(&all[1..]);
        let runs_tool =
            |word: &Word| look_up(&word.text).is_some_and(|(intent, _)| intent.is_check());
        if words::BARE_LAUNCHERS.contains(&name.as_str()) && all.get(verb).is_some_and(runs_tool) {
            self.add_layer(&all[0], false);
            self.spelling.extend_from_slice(&all[1..verb]);
            return Some(&all[verb..]);
        }
        let launcher = LAUNCHERS
            .iter()
            .find(|launcher| match launcher.words.split_once(' ') {
                Some((program, word)) => {
                    program == name && all.get(verb).is_some_and(|typed| typed.text == word)
                }
                None => launcher.words == name,
            })?;
        let mut next = if launcher.words.contains(' ') {
            verb + 1
        } else {
            1
        };
        let mut variables = Vec::new();
        loop {
            let word = all.get(next)?;
            let text = word.text.as_str();
            if name == "command" && text.eq_ignore_ascii_case("-v") {
                return None;
            } else if launcher.valued.split(' ').any(|option| option == text) {
                next += 1;
            } else if let Some(variable) = word.as_assignment() {
                variables.push(variable);
            } else if !(text.starts_with('-')
                || name == "timeout" && text.starts_with(|c: char| c.is_ascii_digit()))
            {
                break;
            }
            next += 1;
        }
        self.variables.extend(variables);
        if launcher.matters {
            self.add_layer(&all[0], false);
            self.spelling.extend_from_slice(&all[1..next]);
        } else {
            self.wrappers.push(name);
        }
        Some(&all[next..])
    }

    /// Takes the program, and the module, script or nested tool that it is asked to run.
    fn program<'a>(&mut self, all: &'a [Word]) -> Option<&'a [Word]> {
        let (head, mut rest) = all.split_first()?;
        self.add_layer(head, false);
        if let [version, after @ ..] = rest
            && head.text == "py"
            && version.text.starts_with("-3")
        {
            self.spelling.push(version.clone());
            self.layers.last_mut()?.reach += 1;
            rest = after;
        }
        let interpreter = look_up(self.tool()).filter(|(intent, _)| *intent == Intent::Interpret);
        let first = first_operand(rest);
        let Some(operand) = rest.get(first) else {
            return Some(rest);
        };
        let has = |flags: &[&str]| {
            rest[..first]
                .iter()
                .any(|word| flags.contains(&word.text.as_str()))
        };
        let nested = words::NESTED_TOOLS
            .iter()
            .find(|(tool, verb, _)| *tool == self.tool() && *verb == operand.text);
        if let Some((.., tool)) = nested {
            self.add_layer(operand, false);
            self.layers.last_mut()?.tool = (*tool).to_owned();
        } else if self.tool() == "python" && has(&["-m"]) {
            self.spelling.push(Word {
                text: "-m".into(),
                ..Word::default()
            });
            self.add_layer(operand, true);
        } else if interpreter.is_some()
            && is_script(&operand.text)
            && !has(&["-c", "-e", "-p", "-", "--test"])
        {
            // An interpreter's long options can be what makes the script run.
            self.spelling.extend(
                rest[..first]
                    .iter()
                    .filter(|word| word.text.starts_with("--"))
                    .cloned(),
            );
            self.add_layer(operand, false);
        } else {
            return Some(rest);
        }
        if let Some((intent, ecosystem)) = interpreter {
            (self.intent, self.ecosystem) = (intent, ecosystem);
        }
        Some(&rest[first + 1..])
    }

    fn classify(&mut self) {
        let tool = self.tool().to_owned();
        let known = self
            .take_project_script(&tool)
            .or_else(|| self.take_subcommand(&tool))
            .or_else(|| look_up(&tool));
        let runs_project_script = self
            .layers
            .last()
            .is_some_and(|layer| layer.typed.contains(['/', '\\']));
        match known {
            // `bin/test` is the project's, not the shell's.
            Some(_) if tool == "test" && runs_project_script => self.intent = Intent::Test,
            Some(known) => (self.intent, self.ecosystem) = known,
            None if tool == "yarn" && self.operands().next().is_none() => {
                (self.intent, self.ecosystem) = (Intent::Install, Ecosystem::Node)
            }
            None if tool == "command" => self.intent = Intent::Search,
            None => {}
        }
        if tool == "git"
            && self.subcommand() == Some("stash")
            && self.has_argument(|text| ["list", "show"].contains(&text))
        {
            self.intent = Intent::View;
        }
        let asks_version = matches!(self.arguments.as_slice(), [only] if ["-V", "-h"].contains(&only.text.as_str()));
        self.inert = asks_version || self.has_argument(|text| words::INERT_FLAGS.contains(&text));
    }

    fn take_subcommand(&mut self, tool: &str) -> Option<(Intent, Ecosystem)> {
        let first = first_operand(&self.arguments);
        let last = if words::TASK_RUNNERS.contains(&tool) {
            first + 8
        } else {
            first
        };
        let (index, known) =
            self.arguments
                .iter()
                .enumerate()
                .take(last + 1)
                .find_map(|(index, word)| {
                    let task = word
                        .text
                        .rsplit(':')
                        .next()
                        .filter(|_| tool == "gradle")
                        .unwrap_or(&word.text);
                    let is_value = self.arguments[..index].last().is_some_and(|before| {
                        words::VALUED_OPTIONS.contains(&before.text.as_str())
                    });
                    Some((
                        index,
                        look_up(&format!("{tool} {task}")).filter(|_| !is_value)?,
                    ))
                })?;
        self.spell_through(index);
        Some(known)
    }

    /// `npm run test:unit`, `yarn lint`.
    fn take_project_script(&mut self, tool: &str) -> Option<(Intent, Ecosystem)> {
        if !words::SCRIPT_RUNNERS.contains(&tool) {
            return None;
        }
        let first = first_operand(&self.arguments);
        let says_run = self.arguments.get(first)?.text == "run";
        let last = first + usize::from(says_run);
        let intent = match self.arguments.get(last)?.text.split(':').next()? {
            "test" => Intent::Test,
            name if words::BUILD_SCRIPTS.contains(&name) => Intent::Build,
            _ if says_run => Intent::Other,
            _ => return None,
        };
        self.spell_through(last);
        Some((intent, look_up(&format!("{tool} test"))?.1))
    }

    /// What stands before a subcommand, such as `-C api`, is part of how it was typed.
    fn spell_through(&mut self, index: usize) {
        self.spelling.extend(
            self.arguments
                .drain(..=index)
                .filter(|word| !words::QUIET_FLAGS.contains(&word.text.as_str())),
        );
    }
}

fn first_operand(arguments: &[Word]) -> usize {
    let mut index = 0;
    while let Some(option) = arguments
        .get(index)
        .filter(|word| word.text.starts_with(['-', '+']))
    {
        index += if words::VALUED_OPTIONS.contains(&option.text.as_str()) {
            2
        } else {
            1
        };
    }
    index
}

fn is_script(word: &str) -> bool {
    (word.contains(['.', '/', '\\']) || ["gradlew", "mvnw"].contains(&word))
        && !word.contains(char::is_whitespace)
}
