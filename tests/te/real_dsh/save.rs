//! `te save` changes what DSH sends, by as much as it said, and `undo` changes it back.

use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, Request, say};
use crate::support::world::files_in;
use serde_json::json;

const PRO: &str = "deepseek-v4-pro";
const FLASH: &str = "deepseek-flash";

fn route(request: &Request) -> (&str, Option<&str>) {
    (request.body["model"].as_str().unwrap(), request.effort())
}

/// Each file of DSH's own that holds a saved default.
fn saved_defaults(dsh: &Dsh) -> Vec<String> {
    let home = dsh.world.state.parent().unwrap();
    let files = files_in(home).into_iter();
    let patches = files.filter(|path| path.to_string_lossy().ends_with("patch.yml"));
    let texts = patches.filter_map(|path| std::fs::read_to_string(path).ok());
    texts
        .filter(|text| text.contains("agent-default-model"))
        .collect()
}

#[test]
fn the_plan_beats_a_saved_default_and_a_pick_beats_the_plan_until_it_is_undone() {
    let dsh = Dsh::with_te();
    let mut web = dsh.web();
    let thought = Vec::from_iter((0..12_000).map(|number| number.to_string())).join(" ");
    let work = || [say("Done.").reasoning(&thought)];
    let first = web.open(None);
    web.order(json!({ "name": "pick", "session": first, "model": PRO, "effort": "max" }));
    assert_eq!(
        route(&web.prompt(&first, "one", work())[0]),
        (PRO, Some("max"))
    );
    let before = saved_defaults(&dsh);
    assert!(
        before
            .iter()
            .any(|text| text.contains(PRO) && text.contains("max"))
    );

    dsh.world.ok(&["save", "all", "--yes"]);
    let new = web.open(None);
    assert_eq!(
        route(&web.prompt(&new, "two", [])[0]),
        (FLASH, Some("high"))
    );
    assert!(
        web.command(&new, "/te")
            .contains("deepseek-flash at effort high")
    );
    assert_eq!(saved_defaults(&dsh), before);

    let picked = web.open(None);
    web.order(json!({ "name": "pick", "session": picked, "model": PRO, "effort": "max" }));
    assert_eq!(
        route(&web.prompt(&picked, "three", [])[0]),
        (PRO, Some("max"))
    );

    dsh.world.ok(&["save", "undo"]);
    let last = web.open(None);
    assert_eq!(route(&web.prompt(&last, "four", [])[0]), (PRO, Some("max")));
}

#[test]
fn the_same_work_costs_what_the_models_step_said() {
    let mut dsh = Dsh::with_te();
    dsh.save_default(PRO, "max");
    // The hour must not count, so these are DeepSeek's rates without its peak.
    for (model, [input, cached, output]) in [
        (PRO, ["0.66", "0.022", "1.98"]),
        (FLASH, ["0.15", "0.003", "0.6"]),
    ] {
        let model = format!("deepseek-official/{model}");
        dsh.world.ok(&[
            "prices", "set", &model, "--input", input, "--cached", cached, "--output", output,
        ]);
    }
    assert!(dsh.run("work", busy(8, 1500)).succeeded);
    let plan = dsh.world.json(&["save"]);
    assert_eq!(
        plan["steps"][0]["settings"],
        json!(["model=deepseek-flash"])
    );
    let before = plan["cost_usd"].as_f64().unwrap();
    let said = plan["steps"][0]["saving_usd"].as_f64().unwrap() / before;

    dsh.world.ok(&["save", "model", "--yes"]);
    dsh.model.drop_cache();
    let run = dsh.run("again", busy(8, 1500));
    assert!(
        run.requests
            .iter()
            .all(|request| route(request) == (FLASH, Some("max")))
    );
    assert_eq!(dsh.model.of_kind(Kind::Agent).len(), 2 * run.requests.len());
    let found = 1.0 - (dsh.world.total("cost_usd") - before) / before;
    println!("said {said:.3}, found {found:.3}");
    assert!((said - found).abs() < 0.05, "said {said}, found {found}");
}
