//! The manual's reference pages are written from the code. `UPDATE_MANUAL=1 cargo test manual` rewrites them.

#[path = "../../examples/demo/month.rs"]
mod month;

use crate::support::dsh::checkout;
use clap::{Arg, Command, CommandFactory};
use te::config::{KEYS, Key, Listed, THRESHOLD_PREFIX, THRESHOLDS};

const MARKER: &str =
    "<!-- The rest is generated from the code: UPDATE_MANUAL=1 cargo test manual -->\n";

fn assert_current(page: &str, generated: &str) {
    let path = checkout().join("docs").join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let expected = format!("{}{MARKER}{generated}", text.split_once(MARKER).unwrap().0);
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
}

/// Such as `--since DAY`.
fn spelling(argument: &Arg) -> String {
    let value = argument
        .get_value_names()
        .map_or(argument.get_id().as_str().to_uppercase(), |names| {
            names[0].to_string()
        });
    match argument.get_long() {
        Some(long) if argument.get_action().takes_values() => format!("--{long} {value}"),
        Some(long) => format!("--{long}"),
        None => value,
    }
}

fn shown_arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|it| !it.is_hide_set())
}

/// Those under `command`, each with the words that run it.
fn commands_under<'a>(command: &'a Command, path: &str) -> Vec<(String, &'a Command)> {
    let mut all = Vec::new();
    for inner in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let path = format!("{path} {}", inner.get_name());
        all.push((path.clone(), inner));
        all.extend(commands_under(inner, &path));
    }
    all
}

fn command_row((path, command): &(String, &Command)) -> String {
    let word = |argument: &Arg| match argument.is_required_set() {
        true => format!(" {}", spelling(argument)),
        false => format!(" [{}]", spelling(argument)),
    };
    let arguments: String = shown_arguments(command).map(word).collect();
    let about = command.get_about().unwrap();
    format!("| `{path}{arguments}` | {about}. |\n")
}

/// The options of `te` itself, and those that mean the same in three commands or more.
fn shared_option_rows(te: &Command, commands: &[(String, &Command)]) -> String {
    let row = |it: &Arg| format!("| `{}` | {} |\n", spelling(it), it.get_help().unwrap());
    let arguments = commands.iter().flat_map(|(_, it)| shown_arguments(it));
    let all: Vec<String> = arguments.map(row).collect();
    let mut rows: Vec<String> = shown_arguments(te).map(row).collect();
    for one in &all {
        if all.iter().filter(|it| *it == one).count() >= 3 && !rows.contains(one) {
            rows.push(one.clone());
        }
    }
    rows.concat()
}

fn examples(command: &Command) -> Vec<String> {
    let help = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    help.lines()
        .skip(1)
        .map(|line| line.trim().to_owned())
        .collect()
}

#[test]
fn the_commands_page_is_current() {
    let te = te::cli::Cli::command();
    let commands = commands_under(&te, "te");
    let rows: String = commands.iter().map(command_row).collect();
    let options = shared_option_rows(&te, &commands);
    let generated = format!(
        "\n| Command | What it does |\n|---|---|\n{rows}\n## Shared options\n\n\
         The first three work with every command.\n\n| Option | Meaning |\n|---|---|\n{options}"
    );
    assert_current("commands.md", &generated);
}

#[test]
fn the_settings_page_is_current() {
    te::messages::choose(te::messages::Language::English);
    let default = |text: &str| {
        if text.is_empty() {
            "none".to_owned()
        } else {
            format!("`{text}`")
        }
    };
    let key_row = |key: &Key| {
        let takes = te::messages::plain(key.expects);
        let (name, default, help) = (key.name, default(key.default), key.help);
        format!("| `{name}` | {default} | {takes} | {help} |\n")
    };
    let table = |is_everyday: bool| {
        let keys = KEYS.iter();
        let keys = keys.filter(|key| (key.listed == Listed::Everyday) == is_everyday);
        let rows: String = keys.map(key_row).collect();
        format!("| Key | Default | Takes | Meaning |\n|---|---|---|---|\n{rows}")
    };
    let (everyday, others) = (table(true), table(false));
    let row = |known: &te::config::Threshold| {
        let [conservative, default, aggressive] = known.presets;
        format!(
            "| `{THRESHOLD_PREFIX}{}` | {conservative} | {default} | {aggressive} | {} |\n",
            known.name, known.help
        )
    };
    let thresholds: String = THRESHOLDS.iter().map(row).collect();
    let generated = format!(
        "\n## Everyday settings\n\n{everyday}\n## Other settings\n\n{others}\n## Loop guard thresholds\n\n\
         A value that you set wins over the preset and over what was learned.\n\n\
         | Key | Conservative | Default | Aggressive | Meaning |\n|---|--:|--:|--:|---|\n{thresholds}"
    );
    assert_current("settings.md", &generated);
}

#[test]
fn every_example_in_the_help_runs() {
    let world = crate::support::World::new();
    month::write_into(&world.dsh_home);
    world.history_offering(
        &["workflow", "ralph"],
        1,
        &[crate::support::sh("ls", "a", 0)],
    );
    let cli = te::cli::Cli::command();
    let mut commands: Vec<&Command> = [&cli].into_iter().chain(cli.get_subcommands()).collect();
    commands.sort_by_key(|command| ["reset", "uninstall"].contains(&command.get_name()));
    for command in commands {
        let asks_first = command.get_arguments().any(|it| it.get_id() == "yes");
        for line in examples(command) {
            let words = shlex::split(&line).unwrap();
            let mut words: Vec<&str> = words[1..].iter().map(String::as_str).collect();
            if asks_first && !words.contains(&"--yes") {
                words.push("--yes");
            }
            world.ok(&words);
        }
    }
}

#[test]
fn the_plugin_package_has_the_crates_version() {
    let manifest: serde_json::Value =
        serde_json::from_str(include_str!("../../hooks/package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
