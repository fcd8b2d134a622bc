//! Every view gives the same figure for the same thing, and the page says what it shows.

use crate::support::world::{now_ms, write};
use crate::support::{HOUR_MS, Log, World, sh};
use crate::usage::{assert_close, at};
use chrono::{DateTime, NaiveDate};
use regex::Regex;
use serde_json::{Value, json};
use te::config::{Currency, Money};

const DAY_MS: i64 = 24 * HOUR_MS;
const ROUTES: [(&str, &str); 5] = [
    ("deepseek-official", "deepseek-flash"),
    ("deepseek-official", "deepseek-v4-pro"),
    ("anthropic", "claude-sonnet-4-5"),
    ("opencode-go", "deepseek-v4-flash"),
    ("my-gateway", "house-7b"),
];

/// Sessions of the last weeks in two repositories, some with a subagent or a change of model.
/// The first is today's, and `te` compacted the last.
fn history(world: &World, random: &mut fastrand::Rng) -> Vec<Log> {
    let routes = &ROUTES[..random.usize(3..=ROUTES.len())];
    let mut logs = Vec::new();
    for number in 0..random.usize(4..10) {
        let ago = number.min(1) as i64 * random.i64(0..45 * DAY_MS);
        let folder = [world.project.to_str().unwrap(), "/srv/docs"][number % 2];
        let mut log = Log::new(&format!("s{number}"), folder, now_ms() - 500 - ago);
        for turn in 0..random.usize(1..4) {
            let (provider, model) = routes[turn.min(1) * random.usize(..routes.len())];
            let usage = [(); 3].map(|()| random.u64(1_000..90_000));
            log = log.asking(provider, model).billing(usage);
            log = log.turn(&vec![sh("ls", "src", 0); random.usize(..4)]);
        }
        if random.bool() {
            let helper = log.subagent(&format!("helper{number}"));
            logs.push(helper.billing([random.u64(1..90_000), 0, 900]).turn(&[]));
        }
        logs.push(log);
    }
    let long = world.log_at(now_ms() - random.i64(1..25) * DAY_MS);
    let long = long.asking("deepseek-official", "deepseek-v4-pro");
    let long = long
        .billing([1000, random.u64(250_000..600_000), 9000])
        .turn(&[]);
    let long = long.compacted_by_te().billing([500, 40_000, 9000]);
    logs.push(long.turn(&vec![sh("ls", "src", 0); random.usize(5..60)]));
    logs
}

fn day(time_ms: i64) -> NaiveDate {
    DateTime::from_timestamp_millis(time_ms)
        .unwrap()
        .date_naive()
}

fn cost(totals: &Value) -> f64 {
    totals["cost_usd"].as_f64().unwrap()
}

fn sum(rows: &Value, figure: impl Fn(&Value) -> f64) -> f64 {
    rows.as_array().unwrap().iter().map(figure).sum()
}

fn dollars(totals: &Value) -> String {
    money(&totals["cost_usd"])
}

/// Without its sign, which is put in words.
fn money(usd: &Value) -> String {
    Money(usd.as_f64().unwrap().abs(), Currency::Usd).to_string()
}

/// As a headline starts.
fn bill(totals: &Value) -> String {
    format!("{} for {} request", dollars(totals), totals["requests"])
}

/// The page's words alone.
fn page(world: &World, flags: &[&str]) -> String {
    let html = world.ok(&[&["report", "--out", "-"], flags].concat());
    let body = html.split_once("<main>").unwrap().1;
    let words = Regex::new("<[^>]*>").unwrap().replace_all(body, "");
    words.replace("&#x27;", "'").replace("&#x2F;", "/")
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}

/// It gives the total that they agree on.
fn assert_reports_agree(world: &World, flags: &[&str]) -> Value {
    let json = |words: &[&str]| world.json(&[words, flags].concat());
    let text = |words: &[&str]| world.ok(&[words, flags].concat());
    let why = json(&["why"]);
    let total = &why["total"];
    assert_eq!(&json(&["report"])["total"], total);
    assert_close(sum(&why["models"], cost), cost(total));
    let parts = why["split"].as_object().unwrap().values();
    assert_close(
        parts.map(|it| it["usd"].as_f64().unwrap()).sum(),
        cost(total),
    );
    for by in ["day", "session", "user,month"] {
        let usage = json(&["usage", "--by", by]);
        assert_eq!(&usage["total"], total);
        assert_close(sum(&usage["rows"], cost), cost(total));
    }
    let csv = text(&["usage", "--by", "model", "--csv"]);
    let cell = |line: &str| line.split(',').nth(7).unwrap().parse::<f64>().unwrap();
    assert_close(csv.lines().skip(1).map(cell).sum(), cost(total));
    for command in ["usage", "why"] {
        assert_says(&text(&[command]), &bill(total));
        assert_says(&text(&[command, "--md"]).replace('\\', ""), &bill(total));
    }
    assert_says(&page(world, flags), &bill(total));
    total.clone()
}

fn assert_savings_agree(world: &World) {
    let plan = world.json(&["save"]);
    let saving = |step: &Value| step["saving_usd"].as_f64().unwrap();
    assert_close(sum(&plan["steps"], saving), saving(&plan));
    assert!(0.0 < saving(&plan) && saving(&plan) < cost(&plan), "{plan}");
    if plan["is_at_makers_prices"] == false {
        let days = world.json(&["usage", "--since", "30d"]);
        assert_close(cost(&plan), cost(&days["total"]));
    }
    let saved = &plan["saved_by_te"];
    assert_eq!(&world.json(&["status"])["saved_by_te"], saved);
    for command in ["why", "report"] {
        let report = world.json(&[command]);
        assert_eq!(report["plan"]["steps"], plan["steps"]);
        assert_eq!(&report["saved_by_te"], saved);
    }
    let saved = format!("an estimated {}", money(&saved["estimated_saving"]["usd"]));
    assert_says(&world.ok(&["status"]), &saved);
    let markdown = world.ok(&["why", "--md"]).replace('\\', "");
    let terminal = [&[][..], &["save"], &["why"]].map(|words| world.ok(words));
    for view in terminal.iter().chain([&markdown, &page(world, &[])]) {
        for figure in [&saved, &money(&plan["saving_usd"]), &dollars(&plan)] {
            assert_says(view, figure);
        }
    }
}

#[test]
fn every_view_gives_the_same_figure_for_the_same_thing() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..4 {
        let world = World::new();
        world.fold(&history(&world, &mut random));
        world.ok(&["install"]);
        assert_savings_agree(&world);
        let total = |flags: &[&str]| world.json(&[&["usage"], flags].concat())["total"].clone();
        let all = assert_reports_agree(&world, &[]);
        let since = format!("{}d", random.u8(1..40));
        assert_reports_agree(&world, &["--since", &since, "--repo", "shop"]);

        write(&world.project.join("me.jsonl"), world.ok(&["export"]));
        let exported = assert_reports_agree(&world, &["--from", "me.jsonl"]);
        assert_close(cost(&exported), cost(&all));
        assert_eq!(bill(&exported), bill(&all));
        assert_close(
            sum(&world.json(&["repos"]), |it| cost(&it["usage"])),
            cost(&all),
        );

        let here = total(&["--repo", "shop"]);
        assert_close(cost(&world.json(&["status"])["usage"]), cost(&here));
        assert_says(&world.ok(&["status"]), &bill(&here));

        let month = total(&["--since", &day(now_ms()).format("%Y-%m").to_string()]);
        assert_says(&world.ok(&[]), &bill(&month));
        let page = page(&world, &[]);
        assert_says(
            page.split(" so far this month").next().unwrap(),
            &bill(&month),
        );

        let session = world.json(&["why", "s0"])["total"].clone();
        let panel = |view: &str| world.json(&["panel", "--session", "s0", view]);
        let tab = panel("tab");
        let figures = [&session, &total(&["--since", "today"]), &month];
        for (number, totals) in figures.into_iter().enumerate() {
            let shown = &tab["figures"][number];
            assert_close(cost(&shown["usage"]), cost(totals));
            assert_says(shown["cost"].as_str().unwrap(), &dollars(totals));
        }
        assert_says(&panel("status")["items"].to_string(), &dollars(&session));
        let slash = world.ok(&["slash", "--session", "s0"]);
        assert_says(&slash, &bill(&session));
    }
}

/// At $0.15 for each million.
fn session(id: &str, repository: &str, time: i64, millions: u64) -> Log {
    let log = Log::new(id, &format!("/srv/{repository}"), time);
    log.billing([millions * 1_000_000, 0, 0]).turn(&[])
}

#[test]
fn the_page_first_says_what_the_latest_month_cost_and_what_cost_most() {
    let world = World::new();
    world.fold(&[
        session("october", "docs", at("2026-10-30T12:00"), 90),
        session("large", "shop", at("2026-11-03T12:00"), 4),
        session("small", "docs", at("2026-11-04T12:00"), 3),
        session("other", "docs", at("2026-11-04T13:00"), 3),
    ]);
    let undated = page(&world, &[]);
    let header = undated.split("By day").next().unwrap();
    for words in [
        "Nothing has been spent this month",
        "$1.50 for 3 requests in November 2026",
        "day was 2026-11-04: $0.90, or 60% of the month's cost",
        "repository was docs: $0.90",
        "session was large, in shop: $0.60",
        "$15.00 for 4 requests in all repositories, 2026-10-30 to 2026-11-04",
    ] {
        assert_says(header, words);
    }
    assert_says(
        &page(&world, &["--until", "2026-11-03"]),
        "session was october, in docs: $13.50, or 96% of the period's cost",
    );
}

#[test]
fn the_page_states_every_cut_and_says_what_to_do_when_it_is_empty() {
    let world = World::new();
    assert_says(&page(&world, &[]), "Work with DSH for a while");
    let log = |number: i64| {
        let time = at("2026-11-03T12:00") - number * 3 * DAY_MS;
        let log = Log::new(&format!("s{number}"), &format!("/srv/r{number}"), time);
        let log = log.asking("gw", &format!("m{}", number % 7));
        log.billing([9, 0, 0]).turn(&[])
    };
    world.fold(&Vec::from_iter((0..32).map(log)));
    let full = page(&world, &[]);
    for cut in [
        "The last 90 of 94 days",
        "The 30 costliest of 32",
        "The 5 costliest of 7",
        "The last 8 of 15 weeks",
        "The 8 costliest of 32",
        "gw/m4 and 2 more",
    ] {
        assert_says(&full, cut);
    }
    assert_says(&page(&world, &["--since", "2026-11-04"]), "Try it without");
}

#[test]
fn a_request_with_no_price_does_not_turn_a_trend_and_a_free_one_has_a_price() {
    let world = World::new();
    let other = |provider: &str, model: &str| {
        let log = world.log_at(at("2026-11-04T12:00")).asking(provider, model);
        log.billing([500, 0, 0]).turn(&[])
    };
    let before = Log::new("before", "/srv/docs", at("2026-11-03T12:00"));
    world.fold(&[
        before.billing([0, 100_000_000, 0]).turn(&[]),
        session("now", "docs", at("2026-11-04T12:00"), 4),
        other("my-gateway", "house-7b"),
        other("opencode-go", "deepseek-flash"),
        other("ollama", "qwen"),
        other("openrouter", "maker/brand-new:free"),
    ]);
    let said = world.ok(&[
        "usage",
        "--since",
        "２０２６－１１－０４",
        "--until",
        "2026-11-04",
    ]);
    assert_says(
        &said,
        "at least $0.60 (+100% in what has a price), against $0.30",
    );
    assert_says(&said, "No price for 1 request (my-gateway/house-7b)");
    assert_says(&said, "1 request was on a plan");
    assert_says(
        &world.ok(&["usage", "--repo", "shop"]),
        "4 requests (3 free, 1 with no price) in shop",
    );
}

#[test]
fn a_session_is_listed_under_its_costliest_model() {
    let world = World::new();
    let mut log = world.log();
    for (model, input) in [("flash", 9_000), ("v4-pro", 6_000), ("flash", 9_000)] {
        log = log.asking("deepseek-official", &format!("deepseek-{model}"));
        log = log.billing([input, 0, 0]).turn(&[]);
    }
    world.fold([&log]);
    let rows = &world.json(&["usage", "--by", "session"])["rows"];
    assert_eq!(rows[0]["model"], "deepseek-v4-pro");
}

#[test]
fn a_csv_starts_with_a_byte_order_mark_only_when_asked() {
    let world = World::new();
    world.fold([&session("s", "商店", now_ms(), 1)]);
    let plain = world.ok(&["usage", "--by", "repo", "--csv"]);
    assert!(plain.starts_with("repository,") && plain.contains("\n商店,"));
    let marked = world.ok(&["usage", "--by", "repo", "--csv", "--bom"]);
    assert_eq!(marked, format!("\u{feff}{plain}"));
    assert_says(&world.fails(&["usage", "--bom"]), "--csv");
}

#[test]
fn a_price_can_be_typed_with_a_chinese_input_method() {
    let world = World::new();
    let set = [
        "prices", "set", "gw/house", "--input", "２元", "--cached", "0。2", "--output",
    ];
    world.ok(&[&set[..], &["￥８"]].concat());
    let rates = &world.json(&["prices", "gw/house"])["models"][0]["cny"];
    assert_eq!(
        [&rates["miss"], &rates["hit"], &rates["output"]],
        [2.0, 0.2, 8.0]
    );
    assert_says(
        &world.fails(&[&set[..], &["$8"]].concat()),
        "two currencies",
    );
}

#[test]
fn a_job_is_all_of_its_sessions_with_their_budget_stops_and_no_other_jobs() {
    let mut world = World::new();
    assert_says(&world.fails(&["why", "job"]), "TE_JOB");
    let rates = ["--input", "1", "--cached", "1", "--output", "1"];
    world.ok(&[&["prices", "set", "deepseek-flash"], &rates[..]].concat());
    world.ok(&["config", "set", "--global", "budget_job=2.5"]);
    for (job, sessions) in [("before", 1), ("this", 3), ("after", 2)] {
        world.set("TE_JOB", job);
        for _ in 0..sessions {
            world.start().request("deepseek-flash", [1_000_000, 0, 0]);
        }
        world.settle();
    }
    assert_eq!(world.json(&["why", "job"])["budget_stops"], json!([]));

    world.set("TE_JOB", "this");
    let refused = world.start();
    refused.send("PreRequest", json!({}));
    let said = world.ok(&["why", "job"]);
    assert_says(&said, "$3.00 for 3 requests in job this");
    let stop = format!(
        "A budget stopped session {}: $3.00 of budget_job $2.50",
        refused.id
    );
    assert_says(&said, &stop);

    world.set("TE_JOB", "new");
    assert_says(
        &world.ok(&["why", "job"]),
        "$0.00 for 0 requests in job new",
    );
}
