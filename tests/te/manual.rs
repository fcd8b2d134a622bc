//! The manual's reference pages are written from the code. `UPDATE_MANUAL=1 cargo test manual` rewrites them.

use crate::support::dsh::checkout;
use clap::{Arg, Command, CommandFactory};
use te::config::{KEYS, THRESHOLD_PREFIX, THRESHOLDS};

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

fn argument_row(argument: &Arg) -> String {
    let value = argument
        .get_value_names()
        .map_or(argument.get_id().as_str().to_uppercase(), |names| {
            names[0].to_string()
        });
    let name = match argument.get_long() {
        Some(long) if argument.get_action().takes_values() => format!("--{long} {value}"),
        Some(long) => format!("--{long}"),
        None => value,
    };
    let choices: Vec<String> = argument
        .get_possible_values()
        .iter()
        .map(|choice| format!("`{}`", choice.get_name()))
        .collect();
    let choices = if choices.is_empty() || !argument.get_action().takes_values() {
        String::new()
    } else {
        format!(": {}", choices.join(", "))
    };
    format!(
        "| `{name}` | {}{choices} |\n",
        argument
            .get_help()
            .map(ToString::to_string)
            .unwrap_or_default()
    )
}

fn section(command: &Command, path: &str) -> String {
    let level = "#".repeat(path.split(' ').count().max(2));
    let aliases: String = command
        .get_visible_aliases()
        .map(|alias| format!(" Also `te {alias}`."))
        .collect();
    let about = command.get_about().unwrap().to_string();
    let mut text = format!(
        "\n{level} `{path}`\n\n{}.{aliases}\n",
        about.trim_end_matches('.')
    );
    let rows: String = command
        .get_arguments()
        .filter(|argument| !argument.is_hide_set())
        .map(argument_row)
        .collect();
    if !rows.is_empty() {
        text += &format!("\n| Argument | Meaning |\n|---|---|\n{rows}");
    }
    let lines = examples(command);
    if !lines.is_empty() {
        text += &format!("\n```sh\n{}\n```\n", lines.join("\n"));
    }
    let shown = command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set());
    text + &shown
        .map(|inner| section(inner, &format!("{path} {}", inner.get_name())))
        .collect::<String>()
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
    assert_current("commands.md", &section(&te::cli::Cli::command(), "te"));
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
    let keys: String = KEYS
        .iter()
        .map(|key| {
            format!(
                "| `{}` | {} | {} | {} |\n",
                key.name,
                default(key.default),
                te::messages::plain(key.expects),
                key.help
            )
        })
        .collect();
    let row = |known: &te::config::Threshold| {
        let [conservative, default, aggressive] = known.presets;
        format!(
            "| `{THRESHOLD_PREFIX}{}` | {conservative} | {default} | {aggressive} | {} |\n",
            known.name, known.help
        )
    };
    let thresholds: String = THRESHOLDS.iter().map(row).collect();
    let generated = format!(
        "\n## Settings\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n{keys}\n## Loop guard thresholds\n\n\
         A value that you set wins over the preset and over what was learned.\n\n\
         | Key | Conservative | Default | Aggressive | Meaning |\n|---|--:|--:|--:|---|\n{thresholds}"
    );
    assert_current("settings.md", &generated);
}

#[test]
fn every_example_in_the_help_runs() {
    let world = crate::support::World::new();
    world.history_offering(
        &["workflow", "ralph"],
        1,
        &[crate::support::sh("ls", "a", 0)],
    );
    let cli = te::cli::Cli::command();
    let mut commands: Vec<&Command> = [&cli].into_iter().chain(cli.get_subcommands()).collect();
    commands.sort_by_key(|command| ["reset", "uninstall"].contains(&command.get_name()));
    for line in commands.into_iter().flat_map(examples) {
        world.ok(&shlex::split(&line).unwrap()[1..]
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>());
    }
}

#[test]
fn the_plugin_package_has_the_crates_version() {
    let manifest: serde_json::Value =
        serde_json::from_str(include_str!("../../hooks/package.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
