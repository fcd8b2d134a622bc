//! Exports, and other people's logs.

use crate::support::world::{now_ms, text, write};
use crate::support::{Log, World, missing, sh};
use crate::usage::{assert_close, at};
use serde_json::Value;

const REPOSITORIES: [&str; 3] = ["billing", "docs", "shop"];
const PEOPLE: [&str; 8] = ["p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"];
const OFF_PEAK: &str = "2026-11-03T12:00";

/// Each costs $0.15.
fn session(id: &str, folder: &str, time: i64) -> Log {
    Log::new(id, folder, time)
        .billing([1_000_000, 0, 0])
        .turn(&[])
}

fn names(report: &Value, by: &str) -> Vec<String> {
    let rows = report["rows"].as_array().unwrap().iter();
    let mut names: Vec<String> = rows.map(|row| row[by].as_str().unwrap().into()).collect();
    names.sort();
    names
}

fn cost(report: &Value) -> f64 {
    report["total"]["cost_usd"].as_f64().unwrap()
}

fn export_of(person: &str) -> String {
    let home = World::new();
    for name in REPOSITORIES {
        // Each has cloned it under a name of their own.
        let clone = home.root.join(format!("{person}-{name}"));
        let remote = format!("[remote \"origin\"]\nurl = git@git.example.test:team/{name}.git\n");
        write(&clone.join(".git/HEAD"), "ref: refs/heads/main\n");
        write(&clone.join(".git/config"), remote);
        home.fold([&session(
            &format!("{person}-{name}"),
            clone.to_str().unwrap(),
            at(OFF_PEAK),
        )]);
    }
    home.ok(&["export", "--user", person])
}

#[test]
fn exports_of_eight_homes_give_three_repositories_and_eight_people_once() {
    let lead = World::new();
    lead.fold([&lead.log().billing([5, 0, 0]).turn(&[])]);
    for person in PEOPLE {
        let export = export_of(person);
        write(&lead.project.join(format!("team/{person}.jsonl")), &export);
        write(
            &lead.project.join(format!("again/old/{person}.jsonl")),
            &export,
        );
    }
    let by =
        |by: &str, from: &[&str]| lead.json(&[&["usage", "--by", by, "--from"], from].concat());
    let once = by("repository", &["team"]);
    assert_eq!(
        names(&once, "repository"),
        ["team/billing", "team/docs", "team/shop"]
    );
    assert_eq!(names(&by("user", &["team"]), "user"), PEOPLE);
    assert_close(cost(&once), 24.0 * 0.15);
    assert_eq!(by("repository", &["team", "again", "team/p0.jsonl"]), once);
    assert_close(
        cost(&lead.json(&["why", "--repo", "shop", "--from", "team"])),
        8.0 * 0.15,
    );
    assert!(
        lead.ok(&["report", "--out", "-", "--from", "team"])
            .contains("<td>p7</td>")
    );
    assert_eq!(lead.total("input_tokens"), 5.0);
}

#[test]
fn a_session_that_went_on_counts_as_last_exported_and_at_its_owners_prices() {
    let home = World::new();
    home.ok(&[
        "prices", "set", "gw/house", "--input", "2", "--cached", "0", "--output", "0",
    ]);
    let mut log = home.log_at(at(OFF_PEAK)).asking("gw", "house");
    log = log.billing([1_000_000, 0, 0]).turn(&[]);
    home.fold([&log]);
    let early = home.ok(&["export"]);
    home.fold([&log.turn_opened_by("subagent-settled", &[])]);
    let late = home.ok(&["export"]);
    assert_eq!(late.lines().count(), 1);

    let lead = World::new();
    for both in [format!("{early}{late}"), format!("{late}{early}")] {
        write(&lead.project.join("both.jsonl"), both);
        assert_close(cost(&lead.json(&["usage", "--from", "both.jsonl"])), 4.0);
    }
}

#[test]
fn an_export_holds_no_path_prompt_or_command_and_keeps_its_ids() {
    let home = World::new();
    let log = Log::new("s", "/home/planted/shop", at(OFF_PEAK));
    let log = log.asking("vllm", "/home/planted/house.gguf");
    home.fold([&log.turn(&[sh("ls planted", "planted", 0)])]);
    let export = home.ok(&["export"]);
    assert!(
        !export.contains("planted") && !export.contains("Go on"),
        "{export}"
    );
    let row: Value = serde_json::from_str(&export).unwrap();
    assert!(
        row.as_object()
            .unwrap()
            .values()
            .all(|field| !field.is_object() && !field.is_array())
    );
    assert_eq!([&row["repository"], &row["model"]], ["shop", "house.gguf"]);
    assert_eq!(row["id"], "1c705a3ab328378cbe3ea39f");
}

#[test]
fn an_export_is_read_as_windows_saves_it_and_a_bad_line_is_named_beside_the_total() {
    let lead = World::new();
    let export = export_of("p0");
    let file = lead.project.join("p0.jsonl");
    let args = ["usage", "--from", "p0.jsonl"];
    let windows = format!("\u{feff}{}\r\n", export.replace('\n', "\r\n"));
    let utf_16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [windows.into_bytes(), utf_16] {
        write(&file, bytes);
        assert!(lead.ok(&args).starts_with("$0.45 for 3 requests"));
    }
    for (damaged, cause) in [
        (
            export[..export.len() - 9].to_owned(),
            "Line 3 is not one row",
        ),
        (
            export.replacen("\"format\":1", "\"format\":2", 1),
            "Line 1 was written by a newer te",
        ),
        (
            export.replacen("\"cost_usd\":", "\"cost_usd\":-", 1),
            "Line 1 has a count or a cost",
        ),
        (
            export.replacen("\"cost_usd\"", "\"cost\"", 1),
            "missing field `cost_usd`",
        ),
    ] {
        write(&file, damaged);
        let said = lead.ok(&args);
        assert!(
            said.starts_with("At least $0.30") && said.contains(cause),
            "{said}"
        );
    }
    write(&file, "");
    assert!(text(&lead.run(&args).stderr).contains("p0.jsonl is empty"));
    write(&file, "day,requests\n");
    assert!(lead.fails(&args).contains("Line 1 is not one row"));
    assert!(
        lead.fails(&["usage", "--from", "nowhere"])
            .contains("no file or folder")
    );
}

#[test]
fn colleagues_logs_give_a_row_for_each_repository_and_touch_no_budget_or_lesson() {
    let lead = World::new();
    lead.fold([&lead.log().turn(&[])]);
    lead.ok(&["config", "set", "--global", "budget_day=1"]);
    let mut args = vec!["fold".to_owned()];
    for person in PEOPLE {
        for name in REPOSITORIES {
            let id = format!("{person}-{name}");
            let folder = match person {
                "p0" => format!(r"C:\Users\{person}\{name}"),
                _ => format!("/home/{person}/src/{name}"),
            };
            let log = session(&id, &folder, now_ms() - 1000).turn(&[missing("rg x")]);
            write(&lead.project.join(&id), log.plain());
            args.push(id);
        }
    }
    lead.ok(&Vec::from_iter(args.iter().map(String::as_str)));

    let report = lead.json(&["usage", "--by", "repository"]);
    assert_eq!(names(&report, "repository"), REPOSITORIES);
    assert!(cost(&report) > 10.0);
    assert_eq!(
        names(&lead.json(&["usage", "--by", "user"]), "user")[..8],
        PEOPLE
    );
    assert_eq!(lead.json(&["status"])["sessions"], 1);
    assert!(!lead.ok(&["facts"]).contains("rg"));
    assert_eq!(lead.ok(&["export"]).lines().count(), 1);
    let event = serde_json::json!({ "hook_event_name": "PreRequest", "session_id": "new", "cwd": lead.project });
    assert_eq!(
        lead.hook_bytes(event.to_string().as_bytes())
            .get("continue"),
        None
    );
}

#[test]
fn the_readers_price_fills_in_only_where_a_row_has_none() {
    let home = World::new();
    let log = |id| session(id, "/srv/shop", at(OFF_PEAK));
    let house = Log::new("house", "/srv/shop", at(OFF_PEAK)).asking("gw", "house");
    home.fold([&log("flash"), &house.billing([2_000_000, 0, 0]).turn(&[])]);
    let lead = World::new();
    write(&lead.project.join("a.jsonl"), home.ok(&["export"]));
    let args = ["usage", "--from", "a.jsonl"];
    assert!(lead.ok(&args).contains("te prices gw/house`"));
    for model in ["gw/house", "deepseek-flash"] {
        let rates = ["--input", "1", "--cached", "1", "--output", "1"];
        lead.ok(&[&["prices", "set", model], &rates[..]].concat());
    }
    assert_close(cost(&lead.json(&args)), 2.15);
}

#[test]
fn a_row_is_its_twins_users_whichever_is_newer_or_read_first() {
    let home = World::new();
    let exports = || [home.ok(&["export"]), home.ok(&["export", "--user", "ada"])];
    let log = session("s", "/srv/shop", at(OFF_PEAK));
    home.fold([&log]);
    let [early, early_named] = exports();
    home.fold([&log.turn_opened_by("subagent-settled", &[])]);
    let [late, late_named] = exports();
    let lead = World::new();
    for [one, other] in [
        [&late, &late_named],
        [&early, &late_named],
        [&late, &early_named],
    ] {
        for both in [format!("{one}{other}"), format!("{other}{one}")] {
            write(&lead.project.join("both.jsonl"), both);
            let report = lead.json(&["usage", "--by", "user", "--from", "both.jsonl"]);
            assert_eq!(names(&report, "user"), ["ada"]);
            assert_close(cost(&report), 0.30);
        }
    }
}

#[test]
fn a_teams_page_starts_with_its_people_and_names_the_files_that_gave_nothing() {
    let lead = World::new();
    for (file, content) in [
        ("p0.jsonl", export_of("p0")),
        ("p1.jsonl", export_of("p1")),
        ("p2.jsonl", "\u{feff}\r\n".to_owned()),
        ("p3.txt", export_of("p3")),
    ] {
        write(&lead.project.join("our team").join(file), content);
    }
    let page = lead.ok(&["report", "--out", "-", "--from", "our team"]);
    let places = [
        "p2.jsonl is empty",
        "p3.txt",
        "By user<",
        "By user and month",
        "By day",
    ];
    let places = places.map(|text| page.find(text).expect(text));
    assert!(places.is_sorted(), "{places:?}");
    let csv = lead.ok(&["usage", "--by", "user,month", "--csv", "--from", "our team"]);
    assert!(csv.starts_with("user,month,requests,"), "{csv}");
    assert!(csv.contains("\np1,2026-11,3,"), "{csv}");

    let home = World::new();
    let weeks = (0..9).map(|week| {
        let time = at(OFF_PEAK) - week * 7 * 24 * 3_600_000;
        session(&format!("s{week}"), "/srv/shop", time)
    });
    home.fold(&Vec::from_iter(weeks));
    write(
        &lead.project.join("our team/p4.jsonl"),
        home.ok(&["export"]),
    );
    let page = lead.ok(&["report", "--out", "-", "--from", "our team"]);
    assert!(page.contains("usage --by week --from &#x27;our team&#x27;"));
}

#[test]
fn requests_with_no_usage_are_not_passed_off_as_free() {
    let world = World::new();
    world.fold([&world.log().billing([0; 3]).turn(&[])]);
    let file = world.root.join("ada.jsonl");
    write(&file, world.ok(&["export", "--user", "ada"]));
    let report = world.ok(&["usage", "--from", file.to_str().unwrap()]);
    assert!(report.contains("reported no usage"), "{report}");
}
