//! Parses a command line, and words the help and the errors in the person's language.
//! The English is clap's own and the doc comments'. Other languages have theirs in `help.ftl`.

use super::Cli;
use crate::call::safe::printable;
use crate::messages::{self, Language};
use crate::say;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Command, CommandFactory, Parser};
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

const CANNOT_PARSE: u8 = 2;
/// The help lists these first, in this order.
const EVERYDAY_COMMANDS: &[&str] = &[
    "install",
    "why",
    "save",
    "usage",
    "report",
    "status",
    "config",
    "doctor",
    "uninstall",
];

/// What is printed in place of running a command.
pub struct Help {
    /// With a terminal's styles.
    text: String,
    pub is_error: bool,
}

impl Help {
    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.text).to_string()
    }

    pub fn print(&self) -> ExitCode {
        if self.is_error {
            let _ = anstream::stderr().write_all(self.text.as_bytes());
            return ExitCode::from(CANNOT_PARSE);
        }
        let _ = anstream::stdout().write_all(self.text.as_bytes());
        ExitCode::SUCCESS
    }
}

pub fn parse(words: &[OsString]) -> Result<Cli, Help> {
    Cli::try_parse_from(words).map_err(|error| Help {
        is_error: error.use_stderr(),
        text: answer(words, error),
    })
}

fn answer(words: &[OsString], error: clap::Error) -> String {
    let is_help = matches!(
        error.kind(),
        ErrorKind::DisplayHelp
            | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            | ErrorKind::DisplayVersion
    );
    if is_help {
        let command = with_everyday_commands_first(translated(Cli::command(), ""));
        let help = command.try_get_matches_from(words).err().unwrap_or(error);
        return with_own_phrases(help.render().ansi().to_string());
    }
    match messages::language() {
        Language::English => error.render().ansi().to_string(),
        Language::Chinese => explained(&error),
    }
}

/// clap has only one heading for commands, so each list is rendered with the other hidden.
fn with_everyday_commands_first(command: Command) -> Command {
    let list = |is_everyday: bool| {
        let arrange = |inner: Command| {
            let place = EVERYDAY_COMMANDS
                .iter()
                .position(|name| *name == inner.get_name());
            let is_hidden = inner.is_hide_set() || place.is_some() != is_everyday;
            let order = place.unwrap_or(inner.get_display_order());
            inner.hide(is_hidden).display_order(order)
        };
        let arranged = command.clone().mut_subcommands(arrange);
        let arranged = arranged.disable_help_subcommand(is_everyday);
        let text = arranged.help_template("{subcommands}").render_help();
        text.ansi().to_string()
    };
    let style = command.get_styles().get_header();
    let heading = |text: String| format!("{style}{text}{style:#}");
    let lines = [
        "{about-with-newline}".to_owned(),
        "{usage-heading} {usage}\n".to_owned(),
        heading(say!("usage-everyday-commands")),
        list(true),
        heading(say!("usage-other-commands")),
        list(false),
        heading(say!("usage-options")),
        "{options}{after-help}".to_owned(),
    ];
    command.help_template(lines.join("\n"))
}

/// `path` is empty for `te` itself, and then such as `-config-set`.
fn translated(command: Command, path: &str) -> Command {
    let command = match messages::find(&format!("help{path}")) {
        Some(about) => command.about(about).long_about(None),
        None => command,
    };
    let translate = |argument: Arg| {
        let ids = argument_ids(path, &argument);
        match ids.iter().find_map(|id| messages::find(id)) {
            Some(help) => argument.help(help).long_help(None),
            None => argument,
        }
    };
    command.mut_args(translate).mut_subcommands(|inner| {
        let path = format!("{path}-{}", inner.get_name());
        translated(inner, &path)
    })
}

/// Its own message, and then the one for all commands that have such an argument.
fn argument_ids(path: &str, argument: &Arg) -> [String; 2] {
    let name = argument.get_long().unwrap_or(argument.get_id().as_str());
    [format!("help{path}--{name}"), format!("help--{name}")]
}

/// clap has no setting for most of these.
fn with_own_phrases(text: String) -> String {
    let phrases = [
        ("Usage:", say!("usage-usage")),
        ("Commands:", say!("usage-commands")),
        ("Arguments:", say!("usage-arguments")),
        ("Options:", say!("usage-options")),
        ("Examples:", say!("usage-examples")),
        ("[default: ", say!("usage-default")),
        ("[possible values: ", say!("usage-values")),
        ("[aliases: ", say!("usage-alias")),
        ("[alias: ", say!("usage-alias")),
        ("Print help", say!("usage-help")),
        ("Print version", say!("usage-version")),
        (
            "Print this message or the help of the given subcommand(s)",
            say!("usage-help-command"),
        ),
    ];
    let replace = |text: String, (english, own): &(&str, String)| text.replace(english, own);
    phrases.iter().fold(text, replace)
}

fn explained(error: &clap::Error) -> String {
    let part = |kind: ContextKind| {
        let text = error.get(kind).map(ToString::to_string);
        text.filter(|text| !text.is_empty())
    };
    let problem = printable(&problem(error));
    let mut lines = vec![format!("{}: {problem}", say!("label-error"))];
    if let Some(values) = part(ContextKind::ValidValue) {
        lines.push(format!("  {}", say!("usage-takes", values = values)));
    }
    let suggestions = [
        ContextKind::SuggestedSubcommand,
        ContextKind::SuggestedArg,
        ContextKind::SuggestedValue,
    ];
    if let Some(nearest) = suggestions.into_iter().find_map(part) {
        lines.push(format!("  {}", say!("usage-nearest", nearest = nearest)));
    }
    if let Some(usage) = part(ContextKind::Usage) {
        lines.push(format!("\n{}", with_own_phrases(usage)));
    }
    lines.push(format!("\n{}\n", say!("usage-more")));
    lines.join("\n")
}

fn problem(error: &clap::Error) -> String {
    let part = |kind: ContextKind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let argument = part(ContextKind::InvalidArg);
    let value = part(ContextKind::InvalidValue);
    let other = part(ContextKind::PriorArg);
    let command = part(ContextKind::InvalidSubcommand);
    match error.kind() {
        ErrorKind::UnknownArgument => say!("usage-unknown-argument", argument = argument),
        ErrorKind::InvalidSubcommand => say!("usage-unknown-command", command = command),
        ErrorKind::MissingSubcommand => say!("usage-needs-command", command = command),
        ErrorKind::MissingRequiredArgument => say!("usage-missing", argument = argument),
        ErrorKind::InvalidValue if value.is_empty() => say!("usage-no-value", argument = argument),
        ErrorKind::InvalidValue | ErrorKind::TooManyValues => {
            say!("usage-bad-value", argument = argument, value = value)
        }
        ErrorKind::ValueValidation => {
            let cause = std::error::Error::source(error).map(ToString::to_string);
            say!(
                "usage-refused-value",
                argument = argument,
                value = value,
                cause = cause.unwrap_or_default()
            )
        }
        ErrorKind::ArgumentConflict if argument == other => {
            say!("usage-repeated", argument = argument)
        }
        ErrorKind::ArgumentConflict => {
            say!(
                "usage-conflict",
                argument = argument + &command,
                other = other
            )
        }
        ErrorKind::InvalidUtf8 => say!("usage-not-unicode"),
        _ => say!("usage-other", argument = argument),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    /// For each text of the help: the ids that may translate it, and its English.
    fn texts(command: &Command, path: &str) -> Vec<(Vec<String>, String)> {
        let english = |text: Option<&clap::builder::StyledStr>| text.unwrap().to_string();
        let mut all = vec![(vec![format!("help{path}")], english(command.get_about()))];
        for argument in command.get_arguments().filter(|one| !one.is_hide_set()) {
            let ids = argument_ids(path, argument).to_vec();
            all.push((ids, english(argument.get_help())));
        }
        for inner in command.get_subcommands().filter(|one| !one.is_hide_set()) {
            all.extend(texts(inner, &format!("{path}-{}", inner.get_name())));
        }
        all
    }

    #[test]
    fn the_help_lists_each_command_once_and_the_everyday_ones_first() {
        let help = with_everyday_commands_first(Cli::command()).render_help();
        let help = help.to_string();
        let names_in = |paragraph: usize| -> Vec<&str> {
            let rows = help.split("\n\n").nth(paragraph).unwrap().lines().skip(1);
            rows.filter_map(|row| row.split_whitespace().next())
                .collect()
        };
        let command = Cli::command();
        let shown = command.get_subcommands().filter(|one| !one.is_hide_set());
        let mut others: Vec<&str> = shown.map(Command::get_name).chain(["help"]).collect();
        others.retain(|name| !EVERYDAY_COMMANDS.contains(name));
        assert_eq!(names_in(2), EVERYDAY_COMMANDS);
        assert_eq!(names_in(3), others);
    }

    #[test]
    fn every_command_and_argument_has_its_chinese() {
        let lines = Language::Chinese
            .sources()
            .iter()
            .flat_map(|text| text.lines());
        let defined: Vec<&str> = lines
            .filter_map(|line| Some(line.split_once(" =")?.0))
            .filter(|id| id.split('-').next() == Some("help"))
            .collect();
        let mut used = BTreeMap::new();
        let mut faults = Vec::new();
        for (ids, english) in texts(&Cli::command(), "") {
            let found = ids.iter().find(|id| defined.contains(&id.as_str()));
            let is_translated = found
                .is_some_and(|id| *used.entry(id.clone()).or_insert(english.clone()) == english);
            if !is_translated {
                faults.push(format!("missing: {} = {english}", ids[0]));
            }
        }
        let unused = defined.iter().filter(|id| !used.contains_key(**id));
        faults.extend(unused.map(|id| format!("unused: {id}")));
        assert!(
            faults.is_empty(),
            "locales/zh-CN/help.ftl:\n{}",
            faults.join("\n")
        );
    }
}
