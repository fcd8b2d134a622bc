//! Settings: their layers, and files as people really save them.

use crate::support::World;
use crate::support::world::{text, write};
use serde_json::json;

fn setting(world: &World, key: &str) -> String {
    let setting = &world.json(&["config", "show"])["settings"][key];
    format!(
        "{} from {}",
        setting["value"].as_str().unwrap(),
        setting["source"].as_str().unwrap()
    )
}

#[test]
fn the_environment_beats_the_repository_which_beats_the_global_file() {
    let mut world = World::new();
    assert_eq!(setting(&world, "microskills"), "envfacts from default");
    world.ok(&["config", "set", "--global", "microskills=OFF"]);
    assert_eq!(setting(&world, "microskills"), "off from global");
    world.ok(&["config", "set", "Microskills=on", "budget_day=¥30"]);
    assert_eq!(
        [
            setting(&world, "microskills"),
            setting(&world, "budget_day")
        ],
        ["envfacts from repository", "30cny from global"]
    );
    world.set("TE_MICROSKILLS", "distiller");
    world.set("TE_LOOPGUARD_THRESHOLDS", r#"{"min_turns": 33}"#);
    assert_eq!(
        [
            setting(&world, "microskills"),
            setting(&world, "loopguard.min_turns")
        ],
        ["distiller from environment", "33 from environment"]
    );
    assert!(
        text(&world.run(&["config", "unset", "microskills"]).stderr)
            .contains("still distiller, from the environment")
    );
}

#[test]
fn a_wrong_key_or_value_is_named_and_changes_nothing() {
    let world = World::new();
    for (pair, message) in [
        ("toolprun=off", "did you mean toolprune?"),
        ("loopguard=stop", "it takes off, nudge or shadow"),
        ("loopguard.stagnation=NaN", "a number from 0 to 1"),
        ("loopguard.min_turns=true", "a whole number"),
        ("budget_day=-5", "an amount above 0"),
        ("budget_day=1,500", "could mean thousands or decimals"),
        ("budget_day=5eur", "an amount above 0"),
        ("budget_day=", "no value"),
        ("budget_day=.50", "a shell swallows `$`"),
        ("compact_at=150", "such as 150k"),
    ] {
        assert!(
            world
                .fails(&["config", "set", "shadow=on", pair])
                .contains(message),
            "{pair}"
        );
    }
    assert_eq!(setting(&world, "shadow"), "off from default");
    write(
        &world.state.join("config.json"),
        r#"{"shadwo": true, "toolprune_sessions": 0, "loopguard": "off"}"#,
    );
    assert_eq!(
        world.json(&["config"])["warnings"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    world.ok(&[
        "config",
        "unset",
        "--global",
        "shadwo",
        "toolprune_sessions",
    ]);
    assert_eq!(
        (
            world.json(&["config"])["warnings"].clone(),
            setting(&world, "loopguard").as_str()
        ),
        (json!([]), "off from global")
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let world = World::new();
    let typed = "{\r\n  \"Toolprune_Sessions\": \" 7\",\r\n  \"toolprune_protect\": [\"天气\", \"b*\"]\r\n}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{typed}")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<u8>>()
    };
    for bytes in [
        typed.into(),
        format!("\u{feff}{typed}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        write(&world.state.join("config.json"), bytes);
        assert_eq!(
            [
                setting(&world, "toolprune_sessions"),
                setting(&world, "toolprune_protect")
            ],
            ["7 from global", "天气,b* from global"]
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_never_overwritten_and_its_last_good_copy_holds() {
    let world = World::new();
    let path = world.state.join("config.json");
    write(&path, r#"{"budget_day": 5}"#);
    world.fold([]);
    let oversized = " ".repeat(2 << 20);
    for (broken, cause) in [
        (&br#"{"budget_day": 1,5}"#[..], "line 1"),
        (b"", "is empty"),
        (b"{\"a\": \"\xcc\xec\xc6\xf8\"}", "not UTF-8"),
        (br#"{"format": 2}"#, "newer te"),
        (oversized.as_bytes(), "larger than 1 MiB"),
    ] {
        write(&path, broken);
        assert!(
            world
                .fails(&["config", "set", "--global", "shadow=on"])
                .contains(cause),
            "{cause}"
        );
        assert!(world.fails(&["doctor"]).contains(cause));
        assert_eq!(
            (
                std::fs::read(&path).unwrap(),
                setting(&world, "budget_day").as_str()
            ),
            (broken.to_vec(), "5usd from global")
        );
    }
}

#[test]
fn comments_and_trailing_commas_are_read_and_kept() {
    let world = World::new();
    let path = world.state.join("config.json");
    write(
        &path,
        "{\n  // agreed with the team\n  \"Budget_Day\": 5,\n  \"loopguard_thresholds\": {\"min_turns\": 30,},\n}\n",
    );
    world.ok(&[
        "config",
        "set",
        "--global",
        "budget_day=7",
        "loopguard.min_turns=31",
    ]);
    assert_eq!(
        [
            setting(&world, "budget_day"),
            setting(&world, "loopguard.min_turns")
        ],
        ["7usd from global", "31 from global"]
    );
    assert!(
        std::fs::read_to_string(path)
            .unwrap()
            .starts_with("{\n  // agreed with the team\n  \"Budget_Day\": \"7usd\",\n")
    );
}

#[test]
fn a_budget_keeps_the_currency_that_it_was_typed_in() {
    let world = World::new();
    world.ok(&["config", "set", "budget_day=5"]);
    world.ok(&["config", "set", "budget_turn=3", "currency=cny"]);
    world.ok(&["config", "set", "currency=usd"]);
    assert_eq!(
        [
            setting(&world, "budget_day"),
            setting(&world, "budget_turn")
        ],
        ["5usd from global", "3cny from repository"]
    );
}

#[test]
fn a_setting_in_the_wrong_place_is_named() {
    let world = World::new();
    let outside = world.run(&["config", "set", "budget_turn=1", "--cwd", ".."]);
    assert!(text(&outside.stderr).contains("which is no checkout"));
    world.ok(&["config", "set", "budget_day=5"]);
    let key = world.json(&["status"])["repository"]["key"]
        .as_str()
        .unwrap()
        .to_owned();
    write(
        &world.state.join(format!("repos/{key}/config.json")),
        r#"{"budget_day": 500}"#,
    );
    assert_eq!(setting(&world, "budget_day"), "5usd from global");
    assert!(
        world
            .fails(&["doctor"])
            .contains("budget_day belongs in the global file")
    );
    world.ok(&["config", "unset", "budget_day"]);
    assert_eq!(setting(&world, "budget_day"), "5usd from global");
    assert_eq!(world.json(&["config"])["warnings"], serde_json::json!([]));
    assert!(
        world
            .fails(&["config", "set", "budget_steps="])
            .contains("te config unset budget_steps")
    );
}

#[test]
fn amounts_and_counts_are_taken_as_a_chinese_input_method_types_them() {
    let mut world = World::new();
    for (pair, key, expected) in [
        ("budget_day=３０", "budget_day", "30usd from global"),
        ("budget_day＝30。5块", "budget_day", "30.5cny from global"),
        ("budget_day=￥３０元", "budget_day", "30cny from global"),
        (
            "budget_steps=２００步",
            "budget_steps",
            "200 from repository",
        ),
        ("compact_at=15万", "compact_at", "150000 from repository"),
        ("currency=元", "currency", "cny from global"),
        (
            "loopguard.stagnation=０。４",
            "loopguard.stagnation",
            "0.4 from repository",
        ),
        ("model=模型（２）", "model", "模型（２） from repository"),
    ] {
        world.ok(&["config", "set", pair]);
        assert_eq!(setting(&world, key), expected);
    }
    world.set("TE_BUDGET_TURN", "５美元");
    assert_eq!(setting(&world, "budget_turn"), "5usd from environment");
}

#[test]
fn show_lists_the_everyday_settings_and_those_that_are_set() {
    let world = World::new();
    world.ok(&["config", "set", "loopguard_nudges=1"]);
    let rows = |args: &[&str]| {
        let shown = world.ok(args);
        let is_row = |line: &&str| line.ends_with(" default") || line.ends_with(" repository");
        let name = |line: &str| line.split_whitespace().next().unwrap().to_owned();
        Vec::from_iter(shown.lines().filter(is_row).map(name))
    };
    assert_eq!(
        rows(&["config"]).join(" "),
        "enabled loopguard_nudges currency budget_day budget_month compact_at model effort offpeak"
    );
    let all = world.json(&["config", "show"])["settings"].clone();
    let all = all.as_object().unwrap().len();
    assert_eq!(all, te::config::KEYS.len() + te::config::THRESHOLDS.len());
    assert_eq!(rows(&["config", "show", "--all"]).len(), all);
    assert!(world.ok(&["config"]).contains(&format!("{} more", all - 9)));
    let said = world.fails(&["config", "set", "--all", "shadow=on"]);
    assert!(said.contains("use --global"), "{said}");
}

#[test]
fn off_is_a_value_and_unset_is_none() {
    let world = World::new();
    world.ok(&["config", "set", "--global", "effort=low"]);
    world.ok(&["config", "set", "effort=off"]);
    assert_eq!(setting(&world, "effort"), "off from repository");
    assert!(
        world
            .fails(&["config", "set", "effort="])
            .contains("unset effort")
    );
    world.ok(&["config", "unset", "effort"]);
    assert_eq!(setting(&world, "effort"), "low from global");
}

#[test]
fn a_bare_budget_does_not_keep_the_currency_that_stood_in_for_a_mistyped_one() {
    let world = World::new();
    for (currency, expected) in [
        (r#""currency": "cny.""#, "30usd from global"),
        (r#""curency": "cny""#, "30usd from global"),
        (r#""currency": "cny""#, "30cny from global"),
    ] {
        let file = format!(r#"{{{currency}, "budget_day": 30}}"#);
        write(&world.state.join("config.json"), file);
        assert_eq!(setting(&world, "budget_day"), expected);
    }
}

#[test]
fn a_budget_is_not_shown_as_holding_while_te_is_not_installed() {
    let world = World::new();
    let warns = |args: &[&str]| text(&world.run(args).stderr).contains("not installed");
    assert!(!warns(&["config"]));
    assert!(warns(&["config", "set", "budget_day=5"]) && warns(&["config"]));
}

#[test]
fn a_model_with_no_price_that_no_session_has_used_is_questioned() {
    let world = World::new();
    let log = world.log().asking("my-gateway", "house-7b");
    world.save(&log.billing([9, 9, 9]).turn(&[]));
    let warns = |args: &[&str]| {
        let output = world.run(args);
        assert!(output.status.success());
        text(&output.stderr).contains("Check the name")
    };
    for known in [
        "deepseek-flash",
        "deepseek-v4-pro",
        "gpt-5",
        "house-7b",
        "off",
    ] {
        assert!(!warns(&["config", "set", "model", known]), "{known}");
    }
    assert!(warns(&["config", "set", "subagent_model=house-8b"]));
    assert!(warns(&["trial", "start", "model=deepseek-flsh"]));
}
