//! Every billed token counts once, at the price of its model and hour.

use crate::support::world::{files_in, now_ms, write};
use crate::support::{HOUR_MS, Log, World, sh};
use te::money::usage::split::Split;
use te::money::usage::{Cause, Meter, Prices, Purpose, Request, Tokens, Totals};

const MIX: [u64; 3] = [2_000_000, 10_000_000, 500_000];

pub fn at(time: &str) -> i64 {
    chrono::DateTime::parse_from_rfc3339(&format!("{time}:00Z"))
        .unwrap()
        .timestamp_millis()
}

pub fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}

#[test]
fn a_request_is_priced_by_its_model_and_time() {
    for (model, time, usd, cny) in [
        ("deepseek-flash", "2026-11-03T12:00", 0.63, 4.2),
        ("deepseek-flash", "2026-11-03T03:59", 1.26, 8.4),
        ("deepseek-flash", "2026-11-03T04:00", 0.63, 4.2),
        ("deepseek-flash", "2026-11-07T02:00", 0.63, 4.2),
        ("deepseek-v4-pro", "2026-11-03T12:00", 2.53, 17.25),
        ("DeepSeek-V4-Flash", "2026-08-16T15:59", 0.448, 0.448 * 6.8),
        ("deepseek-v4-flash", "2026-08-22T02:00", 1.68, 11.5),
    ] {
        let mut world = World::new();
        world.set("TZ", "America/Denver");
        world.fold([&Log {
            model: model.into(),
            ..world.log_at(at(time))
        }
        .billing(MIX)
        .turn(&[])]);
        assert_close(world.total("cost_usd"), usd);
        assert_close(world.total("cost_cny"), cny);
    }
}

#[test]
fn an_unknown_model_is_counted_and_has_no_price_until_the_user_gives_one() {
    let world = World::new();
    let flash = world.log_at(at("2026-11-03T02:00")).billing(MIX).turn(&[]);
    world.fold([&Log {
        model: "house-7b".into(),
        ..flash
    }
    .turn(&[])]);
    assert_close(world.total("effective_tokens"), 4_200_000.0 + 6_000_000.0);
    assert_eq!(world.total("unpriced_requests"), 1.0);
    assert!(
        world
            .ok(&["usage"])
            .contains("No price for 1 request (deepseek-official/house-7b)")
    );
    for command in ["usage", "why", "status", "repos"] {
        assert!(
            world.ok(&[command]).to_lowercase().contains("at least $"),
            "{command}"
        );
    }
    assert!(!world.ok(&["why"]).contains("Nothing here"));
    let prices = world.state.join("prices.json");
    write(
        &prices,
        r#"{"aliases": {"house-7b": "Proxy", "proxy": "deepseek-v4-flash"}}"#,
    );
    assert_eq!(world.total("unpriced_requests"), 0.0);
    write(
        &prices,
        r#"{"aliases": {"house-7b": "proxy", "proxy": "house-7b"}}"#,
    );
    assert!(
        world
            .fails(&["doctor"])
            .contains(r#"names "proxy", which has no price"#)
    );
    write(&prices, r#"{"aliases": {"house-7b": "deepseek-flsh"}}"#);
    assert!(
        world
            .fails(&["doctor"])
            .contains(r#"names "deepseek-flsh", which has no price"#)
    );
    write(
        &prices,
        r#"{"Holidays": "2026-11-03", "models": {"House-7B": {"USD": {"hit": "0", "miss": 1, "output": 2}}}}"#,
    );
    assert_close(world.total("cost_usd"), 0.63 + 3.0);
    write(
        &prices,
        r#"{"models": {"house-7b": {"usd": {"hit": 0, "miss": "1,5", "output": 2}}}}"#,
    );
    assert!(
        world
            .fails(&["doctor"])
            .contains(r#"under "house-7b": "1,5" is not a number"#)
    );
}

#[test]
fn subagents_compactions_and_resumes_count_and_a_forks_inheritance_does_not() {
    let world = World::new();
    let parent = world.log().billing([1000, 0, 0]).turn(&[]);
    let helper = parent.subagent("helper").billing([200, 0, 0]).turn(&[]);
    let fork = parent.fork("fork").billing([30, 0, 0]).turn(&[]);
    world.fold([
        &parent,
        &helper,
        &helper.subagent("deeper").billing([4, 0, 0]).turn(&[]),
        &fork,
        &fork.fork("fork-2").billing([0, 0, 5]).turn(&[]),
    ]);
    world.fold([&parent.billing([50_000, 0, 0]).compacted()]);
    let rows = world.json(&["usage", "--by", "session"])["rows"].clone();
    let inputs: Vec<_> = rows
        .as_array()
        .unwrap()
        .iter()
        .map(|row| {
            (
                row["session"].as_str().unwrap(),
                row["input_tokens"].as_u64().unwrap(),
            )
        })
        .collect();
    assert_eq!(inputs, [("session-0", 51_204), ("fork", 30), ("fork-2", 0)]);
    std::fs::remove_dir_all(world.dsh_home.join("sessions")).unwrap();
    assert_eq!(world.total("input_tokens"), 51_234.0);
}

#[test]
#[cfg_attr(windows, ignore = "Windows does not read TZ")]
fn days_are_local_and_filters_include_both_ends() {
    let mut world = World::new();
    world.set("TZ", "Asia/Kathmandu");
    let logs = ["2026-10-31T18:14", "2026-10-31T18:15", "2026-11-30T12:00"]
        .map(|time| world.log_at(at(time)).turn(&[]));
    world.fold(&logs);
    let days = |args: &[&str]| {
        world.json(&[&["usage"], args].concat())["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["day"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        days(&["--until", "2026-11-01"]),
        ["2026-10-31", "2026-11-01"]
    );
    assert_eq!(
        days(&["--since", "2026-11", "--until", "2026/11", "--repo", "SHOP"]),
        ["2026-11-01", "2026-11-30"]
    );
    assert!(
        world
            .fails(&["usage", "--since", "1/2/26"])
            .contains("is not a day")
    );
    assert!(
        world
            .fails(&["usage", "--repo", "shoop"])
            .contains("te repos")
    );
}

#[test]
fn the_split_always_adds_up() {
    let (mut random, prices) = (fastrand::Rng::with_seed(11), Prices::built_in());
    for _ in 0..300 {
        let (mut meter, mut time_ms) = (Meter::default(), at("2026-11-02T00:00"));
        for seq in 0..random.u64(1..40) {
            match random.u8(..8) {
                0 => meter.note_system(random.u64(..), random.u64(..90_000)),
                1 => meter.note_tools(random.u64(..), random.u64(..90_000)),
                2 => meter.note_change(Cause::Compaction),
                _ => {}
            }
            time_ms += random.i64(0..3 * HOUR_MS);
            let [miss, hit, write, output] =
                [(); 4].map(|()| random.u64(..200_000) * random.u64(..2));
            let model =
                ["deepseek-flash", "deepseek-v4-pro", "other"][random.usize(..3)].to_owned();
            meter.charge(
                &Request {
                    seq,
                    time_ms,
                    model: te::money::usage::ModelId::new("", &model),
                    purpose: Purpose::Agent,
                    tokens: Tokens {
                        miss,
                        hit,
                        write,
                        output,
                    },
                    reasoning: random.u64(..=output),
                    ..Request::default()
                },
                false,
            );
        }
        let totals = Totals::of(&meter.spending.slots, &prices);
        let mut split = Split::default();
        for slot in &meter.spending.slots {
            split.add(slot, prices.of_slot(slot).as_ref());
        }
        assert_close(split.whole().cost.usd, totals.cost.usd);
        assert_close(split.whole().cost.cny, totals.cost.cny);
        assert_close(split.whole().tokens, totals.tokens.total() as f64);
    }
}

#[test]
fn a_repositorys_name_stays_text_in_the_page_the_csv_and_the_terminal() {
    let world = World::new();
    let names = ["<script>alert(1)<", "=cmd()", "red\x1b[31m\nline"];
    world.fold(
        &names
            .iter()
            .zip(0..)
            .map(|(name, n)| {
                Log::new(&format!("s{n}"), &format!("/srv/{name}"), now_ms())
                    .billing(MIX)
                    .turn(&[sh("ls", "", 0)])
            })
            .collect::<Vec<_>>(),
    );
    assert!(
        world
            .ok(&["usage", "--by", "repo", "--csv"])
            .contains("\n'=cmd(),2,")
    );
    let terminal = crate::support::world::feed(
        world
            .command(&world.te)
            .env("CLICOLOR_FORCE", "1")
            .args(["repos"]),
        b"",
    )
    .stdout;
    assert!(crate::support::world::text(&terminal).contains("red\u{fffd}[31m\u{fffd}line"));
    world.ok(&["report", "--out", "bill.html"]);
    let page = std::fs::read_to_string(world.project.join("bill.html")).unwrap();
    assert!(
        page.contains("&lt;script&gt;alert(1)")
            && !page.contains("<script")
            && !page.contains("http:")
            && !page.contains("https:")
    );
    world.ok(&["report", "--out", "bill.html"]);
    assert!(
        world
            .fails(&["report", "--out", ".git/HEAD"])
            .contains("not one of te's reports")
    );
    assert!(
        world
            .fails(&["report", "--out", "~/bill.html"])
            .contains("there is no folder")
    );
}

#[test]
fn markdown_is_tables_in_which_a_name_stays_text() {
    let world = World::new();
    let log = Log::new("s", "/srv/a|b[x](www.y)<img>", now_ms());
    world.fold([&log.billing(MIX).turn(&[])]);
    let usage = world.ok(&["usage", "--by", "repo", "--markdown"]);
    assert!(usage.starts_with("### \\$"), "{usage}");
    assert!(usage.contains("\n|---|--:|"), "{usage}");
    assert!(usage.contains(r"| a\|b\[x\](www\.y)\<img\> | 1 | 1 | 2.0M |"));
    assert!(
        world
            .ok(&["why", "--markdown"])
            .contains("\n| New input | 2.0M |")
    );
    assert!(
        world
            .fails(&["usage", "--csv", "--markdown"])
            .contains("one format")
    );
}

#[test]
fn a_report_can_be_printed() {
    let world = World::new();
    assert!(
        world
            .ok(&["report", "--out", "-"])
            .starts_with("<!doctype html>")
    );
    assert!(!world.project.join("-").exists());
}

#[test]
fn weeks_start_on_monday_and_a_period_stands_beside_the_last() {
    let world = World::new();
    let log = |time| world.log_at(at(time)).billing(MIX).turn(&[]);
    world.fold(&["2026-11-01T12:00", "2026-11-02T12:00", "2026-11-08T12:00"].map(log));
    let weeks = world.json(&["usage", "--by", "week"])["rows"].clone();
    assert_eq!(weeks[0]["week"], "2026-10-26");
    assert_eq!(weeks[1]["week"], "2026-11-02");
    assert_eq!(weeks[1]["prompts"], 2);
    assert_close(weeks[1]["cost_per_prompt_usd"].as_f64().unwrap(), 0.63);
    let week = world.ok(&["usage", "--since", "2026-11-02", "--until", "2026-11-08"]);
    let comparison = "$1.26 (+100%), against $0.63 for 2026-10-26 to 2026-11-01.";
    assert!(week.contains(comparison), "{week}");
}

#[test]
#[cfg_attr(windows, ignore = "Windows does not read TZ")]
fn peak_hours_are_marked_in_local_time() {
    let mut world = World::new();
    world.set("TZ", "Asia/Shanghai");
    let log = |time| world.log_at(at(time)).billing(MIX).turn(&[]);
    world.fold(&["2026-11-03T02:00", "2026-11-03T12:00"].map(log));
    let hours = world.ok(&["usage", "--by", "hour"]);
    let is_marked = |hour: &str| {
        let mut rows = hours.lines().map(str::trim);
        rows.any(|row| row.starts_with(hour) && row.ends_with("50%"))
    };
    assert_eq!(["10:00", "20:00"].map(is_marked), [true, false], "{hours}");
    assert!(
        hours.contains("09:00–12:00, 14:00–18:00 your time"),
        "{hours}"
    );
}

#[test]
fn what_could_not_be_read_stands_beside_every_total_and_is_never_zero() {
    let world = World::new();
    world.fold([&world.log().billing(MIX).turn(&[])]);
    std::fs::remove_dir_all(world.dsh_home.join("sessions")).unwrap();
    for bill in files_in(&world.state.join("spending")) {
        write(&bill, r#"{"format": 99}"#);
    }
    for command in [
        &["usage"][..],
        &["why"],
        &["repos"],
        &["report", "--out", "-"],
    ] {
        let said = world.ok(command);
        assert!(said.contains("Some spending is left out"), "{said}");
        assert!(!said.contains("$0.00"), "{said}");
    }
    for command in ["usage", "why", "report"] {
        let unread = world.json(&[command])["unread"].to_string();
        assert!(unread.contains("Some spending is left out"), "{unread}");
    }
}

#[test]
fn a_flood_of_prompts_is_counted_whole_in_few_rows() {
    let world = World::new();
    let log = (0..200).fold(world.log().billing([10, 0, 0]), |log, _| log.turn(&[]));
    world.fold([&log]);
    let totals = ["prompts", "input_tokens"].map(|field| world.total(field));
    assert_eq!(totals, [200.0, 2000.0]);
    assert!(world.ok(&["export"]).lines().count() <= 60);
}
