//! Every message exists in both languages, and a person gets the right one.

use crate::commands::{after_a_week, snapshot, transcript};
use crate::support::World;
use crate::support::dsh::checkout;
use crate::support::world::{files_in, write};
use clap::CommandFactory;
use fluent_bundle::FluentResource;
use regex::Regex;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use te::messages::Language;

/// Each message's text, by id. Those that translate doc comments are tested beside the help.
fn catalogue(language: Language) -> BTreeMap<String, String> {
    let entry = Regex::new(r"(?m)^([a-z][a-z0-9_-]*) =(.*(?:\n .*)*)").unwrap();
    let mut messages = BTreeMap::new();
    for source in language.sources() {
        if let Err((_, errors)) = FluentResource::try_new((*source).to_owned()) {
            panic!("{language:?}: {errors:?}");
        }
        for (_, [id, text]) in entry.captures_iter(source).map(|found| found.extract()) {
            let earlier = messages.insert(id.to_owned(), text.to_owned());
            assert!(earlier.is_none(), "{language:?} defines {id} twice");
        }
    }
    messages.retain(|id, _| id.split('-').next() != Some("help"));
    messages
}

fn all(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = Regex::new(pattern).unwrap();
    let found = pattern.captures_iter(text);
    found.map(|found| found[1].to_owned()).collect()
}

const REFERENCE: &str = r"\{ ([a-z][a-z0-9-]*) \}";

/// With those of the messages that it includes.
fn variables(id: &str, catalogue: &BTreeMap<String, String>) -> BTreeSet<String> {
    let text = &catalogue[id];
    let mut names = all(r"\{ \$([a-z_0-9]+)", text);
    for included in all(REFERENCE, text) {
        names.extend(variables(&included, catalogue));
    }
    names.remove("te");
    names
}

#[test]
fn a_message_that_tells_budgets_apart_has_a_case_for_each() {
    for language in [Language::English, Language::Chinese] {
        let mut messages = catalogue(language);
        messages.retain(|_, text| text.contains("[budget_day]"));
        assert!(!messages.is_empty());
        for (id, text) in messages {
            for limit in te::config::Limit::ALL {
                let key = limit.key();
                assert!(text.contains(&format!("[{key}]")), "{id} lacks {key}");
            }
        }
    }
}

fn source_code() -> String {
    let files = files_in(&checkout().join("src"));
    let code = files.iter().filter(|path| !path.ends_with("messages.rs"));
    code.map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

/// What stands between the brackets of each `say!`.
fn calls(code: &str) -> impl Iterator<Item = &str> {
    code.match_indices("say!(").map(|(at, start)| {
        let rest = &code[at + start.len()..];
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        &rest[..end.unwrap()]
    })
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_values() {
    let english = catalogue(Language::English);
    let chinese = catalogue(Language::Chinese);
    let ids = english.keys().chain(chinese.keys());
    let is_in_both = |id: &&String| english.contains_key(*id) && chinese.contains_key(*id);
    let lonely: Vec<_> = ids.filter(|id| !is_in_both(id)).collect();
    assert!(lonely.is_empty(), "in one language only: {lonely:?}");
    for (id, text) in &english {
        let needed = variables(id, &english);
        let used = variables(id, &chinese);
        // Chinese has no plural to choose.
        let mut left_out = needed.difference(&used);
        let is_only_a_plural =
            |name: &String| !text.contains(&format!("${name} }}")) && text.contains("[one]");
        assert!(
            used.is_subset(&needed) && left_out.all(is_only_a_plural),
            "{id}: {needed:?} and {used:?}"
        );
    }
}

#[test]
fn the_code_says_only_messages_that_exist_and_gives_each_its_values() {
    let english = catalogue(Language::English);
    let code = source_code();
    let given = Regex::new(r"([a-z_0-9]+) =[^=>]").unwrap();
    for call in calls(&code) {
        let id = call.split('"').nth(1).unwrap();
        assert!(english.contains_key(id), "there is no message {id}");
        let given: Vec<_> = given
            .captures_iter(call)
            .map(|found| found[1].to_owned())
            .collect();
        for name in variables(id, &english) {
            assert!(given.contains(&name), "{id} is not given {name}");
        }
    }
    // These are said by an id that is kept in a table.
    for id in all(r#""((?:expects|without|panel)-[a-z-]+)""#, &code) {
        assert!(english.contains_key(&id), "there is no message {id}");
    }
}

#[test]
fn every_message_is_used() {
    let english = catalogue(Language::English);
    let mut used = all(r#""([a-z][a-z0-9-]*)""#, &source_code());
    used.extend(all(
        REFERENCE,
        &english.values().cloned().collect::<String>(),
    ));
    let unused: Vec<_> = english.keys().filter(|id| !used.contains(*id)).collect();
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn the_shim_has_its_own_words_in_both_languages() {
    let words = include_str!("../../hooks/words.mjs");
    let (english, chinese) = words.split_once("  zh: {").unwrap();
    let ids = |text: &str| all(r"(?m)^    (\w+):", text);
    assert!(ids(english).contains("missing"));
    assert_eq!(ids(english), ids(chinese));
}

fn in_chinese(mut world: World) -> World {
    world.set("TE_LANGUAGE", "zh");
    world
}

#[test]
#[cfg_attr(windows, ignore = "the snapshot has Unix paths")]
fn chinese_day_one() {
    let lines = [
        "doctor",
        "install",
        "",
        "facts",
        "tools",
        "usage",
        "uninstall",
    ];
    snapshot("zh_day_one", transcript(&in_chinese(World::new()), &lines));
}

#[test]
#[cfg_attr(windows, ignore = "the snapshot has Unix paths")]
fn chinese_reports() {
    let lines = [
        "config set currency=cny loopguard=shadow",
        "facts add 用 make check 跑测试。",
        "status",
        "facts",
        "tools",
        "usage --by model",
        "why",
        "repos",
        "replay",
    ];
    snapshot(
        "zh_reports",
        transcript(&in_chinese(after_a_week()), &lines),
    );
}

#[test]
#[cfg_attr(windows, ignore = "the program is named te.exe")]
fn chinese_help_and_errors() {
    let lines = [
        "config --help",
        "usage --help",
        "slash --session s 'help wait'",
        "stauts",
        "usage --by dya",
        "usage --csvv",
        "usage --since",
        "usage --csv --csv",
        "usage --currency eur",
        "facts forget",
        "config set loopgaurd=off",
        "config set budget_day=.50",
        "facts forget 12345678",
    ];
    snapshot("zh_help", transcript(&in_chinese(World::new()), &lines));
}

#[test]
fn no_help_page_keeps_an_english_sentence() {
    let world = in_chinese(World::new());
    let english = Regex::new(r"[A-Z][a-z]+( [a-z]+){2}|[A-Za-z]: |(?m)[a-z]:$").unwrap();
    let cli = te::cli::Cli::command();
    let mut pages = vec![(vec![], &cli)];
    while let Some((path, command)) = pages.pop() {
        let help = world.ok(&[&path[..], &["--help"]].concat());
        let help = help.split("示例").next().unwrap();
        assert!(!english.is_match(help), "{help}");
        for inner in command.get_subcommands().filter(|one| !one.is_hide_set()) {
            pages.push(([&path[..], &[inner.get_name()]].concat(), inner));
        }
    }
}

#[test]
fn what_programs_and_the_model_read_is_the_same_in_either_language() {
    let read = |world: &World| {
        let commands = [
            "status", "facts", "tools", "usage", "why", "repos", "config",
        ];
        let mut all: Vec<String> = commands.map(|name| world.json(&[name]).to_string()).into();
        all.push(world.ok(&["usage", "--csv", "--by", "model"]));
        all.push(world.ok(&["export"]));
        all.push(world.facts());
        all.retain(|text| !text.contains("\"language\""));
        all
    };
    let world = after_a_week();
    let english = read(&world);
    assert_eq!(read(&in_chinese(world)), english);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "LANG is not the system's language")]
fn the_setting_wins_over_the_window_and_the_window_over_the_system() {
    for (system, window, setting, is_chinese) in [
        ("zh_CN.UTF-8", None, "auto", true),
        ("en_US.UTF-8", None, "auto", false),
        ("en_US.UTF-8", Some("zh-CN"), "auto", true),
        ("zh_CN.UTF-8", Some("en"), "auto", false),
        ("zh_CN.UTF-8", Some("zh-CN"), "en", false),
        ("C", Some("en"), "zh", true),
    ] {
        let mut world = World::new();
        world.ok(&["config", "set", "language", setting]);
        world.set("LANG", system);
        window.inspect(|tag| world.set("TE_WINDOW_LANGUAGE", tag));
        assert_eq!(
            world.ok(&["--help"]).contains("用法"),
            is_chinese,
            "{system} {window:?} {setting}"
        );
        assert_eq!(world.json(&["config"])["warnings"], json!([]));
    }
}

#[test]
fn a_broken_settings_file_is_told_of_in_the_language_that_was_set() {
    let world = World::new();
    world.ok(&["config", "set", "language=zh"]);
    write(&world.state.join("config.json"), "{");
    let notice = world
        .start()
        .request("deepseek-flash", [1, 0, 1])
        .to_string();
    assert!(notice.contains("不是 JSON 对象"), "{notice}");
}

#[test]
fn yuan_is_suggested_once_and_only_to_those_who_have_not_chosen() {
    let is_suggested = |world: &World| world.ok(&["status"]).contains("currency=cny");
    let world = World::new();
    assert!(!is_suggested(&world));
    let world = in_chinese(world);
    assert!(is_suggested(&world));
    assert!(!is_suggested(&world));
    let world = in_chinese(World::new());
    world.ok(&["config", "set", "currency=usd"]);
    assert!(!is_suggested(&world));
}

#[test]
fn a_budget_keeps_its_currency_when_the_setting_changes() {
    let world = World::new();
    write(&world.state.join("config.json"), r#"{"budget_day": 5}"#);
    world.ok(&["config", "set", "budget_month=50"]);
    world.ok(&["config", "set", "currency=cny"]);
    let budgets = world.json(&["status"])["budgets"].clone();
    let units: Vec<_> = budgets
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["unit"])
        .collect();
    assert_eq!(units, ["usd", "usd"]);
}
