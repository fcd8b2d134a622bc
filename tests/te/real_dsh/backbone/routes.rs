//! The settings `model` and `effort`, against what DSH has saved and what the person picks.

use crate::support::dsh::{Dsh, assert_only_appends};
use crate::support::model::{Request, bash, delegate};
use serde_json::json;

const FLASH: &str = "deepseek-flash";
const PRO: &str = "deepseek-v4-pro";

fn flash_over_a_saved_pro() -> Dsh {
    let mut dsh = Dsh::with_te();
    dsh.save_default(PRO, "max");
    let model = format!("model={FLASH}");
    dsh.world.ok(&["config", "set", &model, "effort=low"]);
    dsh
}

#[track_caller]
fn assert_sent_to(requests: &[Request], model: &str, effort: &str) {
    assert!(!requests.is_empty());
    for request in requests {
        assert_eq!(request.body["model"], model);
        assert_eq!(request.effort(), Some(effort));
    }
}

/// Neither the system prompt nor a notice names another model.
#[track_caller]
fn assert_all_flash(requests: &[Request]) {
    assert_sent_to(requests, FLASH, "low");
    for request in requests {
        assert!(request.system().contains(FLASH) && !request.system().contains(PRO));
        assert!(request.texts_with(PRO).is_empty());
    }
}

#[test]
fn the_settings_beat_the_saved_default_in_a_headless_run_its_resume_and_its_subagent() {
    let dsh = flash_over_a_saved_pro();
    let run = dsh.run("begin", [bash("ls"), bash("pwd")]);
    dsh.world.ok(&["config", "unset", "model", "effort"]);
    let resumed = dsh.resume(
        run.session(),
        "go on",
        [delegate("subagent", "look around")],
    );
    assert!(
        resumed
            .requests
            .iter()
            .any(|it| it.session != run.session())
    );
    assert_all_flash(&run.requests);
    assert_all_flash(&resumed.requests);
    assert_only_appends(&[&run.requests[..], &resumed.requests[..1]].concat());
    assert_sent_to(&dsh.run("anew", []).requests, PRO, "max");
}

#[test]
fn in_the_window_the_picker_shows_what_is_sent_and_a_pick_wins() {
    let dsh = flash_over_a_saved_pro();
    let mut web = dsh.web();
    let [routed, picked] = [(); 2].map(|()| web.open(None));
    assert_all_flash(&web.prompt(
        &routed,
        "begin",
        [bash("ls"), delegate("subagent", "look around")],
    ));
    let route = |model, effort| json!({ "provider": "deepseek-official", "model": model, "reasoningEffort": effort });
    assert_eq!(
        web.order(json!({ "name": "picker", "session": routed })),
        json!({ "shown": route(FLASH, "low"), "saved": route(PRO, "max") })
    );
    let changes = web.command(&routed, "/te");
    assert!(
        changes.contains("deepseek-flash at effort low"),
        "{changes}"
    );
    web.order(json!({ "name": "pick", "session": picked, "model": PRO, "effort": "max" }));
    drop(web);

    let mut web = dsh.web();
    assert_sent_to(&web.prompt(&picked, "begin", []), PRO, "max");
    assert_all_flash(&web.prompt(&routed, "go on", []));
    web.order(json!({ "name": "pick", "session": routed, "model": PRO, "effort": "max" }));
    assert_sent_to(&web.prompt(&routed, "harder", [bash("ls")]), PRO, "max");
}

#[test]
fn a_model_that_the_provider_lacks_is_said_and_the_effort_still_holds() {
    let dsh = flash_over_a_saved_pro();
    dsh.world.ok(&["config", "set", "model=deepseek-flsh"]);
    let run = dsh.run("begin", [bash("ls")]);
    assert!(run.succeeded, "{}", run.stderr);
    assert_sent_to(&run.requests, PRO, "low");
    assert_eq!(run.stderr.matches("deepseek-flsh is ignored").count(), 1);
}

#[test]
fn a_trial_varies_the_model() {
    let mut dsh = Dsh::with_te();
    dsh.save_default(PRO, "max");
    dsh.world.ok(&["trial", "start", &format!("model={FLASH}")]);
    let mut web = dsh.web();
    for (arm, model) in te::money::trial::Arm::BOTH.into_iter().zip([PRO, FLASH]) {
        let session = crate::trials::ids_in(&dsh.world, arm).next().unwrap();
        web.order(json!({ "name": "open", "session": session }));
        assert_sent_to(&web.prompt(&session, "begin", [bash("ls")]), model, "max");
    }
}
