mod notices;

use super::{FACT, NUDGE, give_history};
use crate::support::Log;
use crate::support::dsh::{Dsh, assert_only_appends, looping};
use crate::support::model::{Kind, bash};
use serde_json::json;

#[test]
fn slash_te_answers_with_no_model_call_and_about_this_repository_only() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    dsh.world.fold([
        &Log::new("elsewhere", "/srv/private-client", 1_790_000_000_000)
            .billing([9_000_000, 0, 0])
            .turn(&[]),
    ]);
    let mut web = dsh.web();
    let session = web.open(None);
    let requests = web.prompt(&session, "deploy", looping(5));
    assert_eq!(requests[0].texts_with(FACT).len(), 1);
    let notices = web.printed();
    assert_eq!(
        notices
            .iter()
            .filter(|text| text.starts_with("Nudged out of a loop\nNudged the agent"))
            .count(),
        2,
        "at once, and again at idle: {notices:?}"
    );

    let sent = dsh.model.requests().len();
    let bare = web.command(&session, "/te");
    assert!(
        bare.starts_with('$')
            && bare
                .lines()
                .next()
                .unwrap()
                .contains(&format!("{sent} requests in this session")),
        "{bare}"
    );
    assert!(
        ["facts", "unused tools", "nudge"]
            .iter()
            .all(|part| bare.contains(part)),
        "{bare}"
    );
    let why = web.command(&session, "/te why");
    assert!(
        why.contains(&format!("{sent} requests in session")),
        "{why}"
    );
    assert!(web.command(&session, "/te facts").contains(FACT));
    for line in [
        "/te usage --by repo",
        "/te status",
        "/te replay",
        "/te why --since 2026-01-01",
        "/te help",
    ] {
        assert!(
            !web.command(&session, line).contains("private-client"),
            "{line}"
        );
    }
    assert!(
        web.command(&session, "/te usage --all --by repo")
            .contains("private-client")
    );
    assert_eq!(dsh.model.requests().len(), sent);
}

#[test]
fn forks_keep_the_prefix_and_compaction_and_goals_get_what_they_need() {
    for model in ["deepseek-flash", "deepseek-v4-pro"] {
        let mut dsh = Dsh::with_te();
        dsh.use_model(model);
        let schedules = [
            "schedule_create",
            "schedule_update",
            "schedule_delete",
            "schedule_list",
        ];
        give_history(&dsh, &schedules);
        let mut web = dsh.web();
        let session = web.open(None);
        let mut requests = web.prompt(&session, "begin", [bash("seq 1500")]);
        assert!(
            !requests[0].tools().contains(&"schedule_list")
                && !requests[0].system().contains("schedule_")
        );
        dsh.world.ok(&["tools", "restore"]);
        let fork = web.fork(&session);
        requests.extend(web.prompt(&fork, "go on in the fork", []));
        assert_only_appends(&requests);
        assert_eq!(requests.last().unwrap().texts_with(FACT).len(), 1);

        web.command(&session, "/compact");
        if model == "deepseek-v4-pro" {
            drop(web);
            web = dsh.web();
        }
        assert_eq!(
            web.prompt(&session, "after compacting", [])[0]
                .texts_with(FACT)
                .len(),
            1
        );

        dsh.model
            .script("tidy the docs", [crate::support::model::http_error(401)]);
        web.command(&session, "/goal tidy the docs");
        assert!(
            dsh.model
                .of_kind(Kind::Agent)
                .last()
                .unwrap()
                .tools()
                .contains(&"update_goal")
        );
        drop(web);
        assert_eq!(dsh.te_bill()[1..], dsh.model.bill()[1..]);
    }
}

#[test]
fn every_preset_runs() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    let mut web = dsh.web();
    for preset in ["ptc", "minimal", "cordis"] {
        let session = web.open(Some(preset));
        let first = &web.prompt(&session, "begin", [])[0];
        assert_eq!(first.texts_with(FACT).len(), 1, "{preset}");
        assert!(
            !format!("{}{}", first.system(), first.body["tools"]).contains("create_goal"),
            "{preset}"
        );
    }
}

#[test]
fn a_preset_chosen_in_a_blank_session_keeps_the_tools_that_it_brings() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    let mut web = dsh.web();
    for (opened, chosen, keeps_rare_tools) in [
        ("standard", "minimal", false),
        ("minimal", "standard", true),
        ("ptc", "standard", false),
    ] {
        let session = web.open(Some(opened));
        web.select(&session, chosen);
        let request = web.prompt(&session, "begin", []).remove(0);
        assert_eq!(
            (
                request.tools().contains(&"create_goal"),
                request.texts_with(FACT).len()
            ),
            (keeps_rare_tools, 1),
            "{opened} to {chosen}"
        );
    }
}

#[test]
fn each_scheduled_run_is_a_turn_of_its_own() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "budget_steps=5"]);
    let mut web = dsh.web();
    let session = web.open(None);
    web.prompt(&session, "watch it", []);
    for _ in 0..10 {
        let requests = web.remind(&session, "check the service", [bash("echo healthy")]);
        assert!(requests.len() == 2 && requests[1].texts_with(NUDGE).is_empty());
    }
    drop(web);
    assert_eq!(dsh.world.json(&["replay"])["nudges"], json!([]));
}

#[test]
fn facts_outlast_a_step_that_is_cancelled_before_its_request() {
    let mut dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    dsh.add_plugin(
        "const stop = ctx.on('agent/request', ({ agent }, next) => { stop(); agent.cancel({ kind: 'user' }); return next() })",
    );
    let mut web = dsh.web();
    let session = web.open(None);
    assert!(web.prompt(&session, "never mind", []).is_empty());
    let requests = web.prompt(&session, "begin", [bash("ls")]);
    assert_eq!(
        requests
            .iter()
            .map(|request| request.texts_with(FACT).len())
            .collect::<Vec<_>>(),
        [1, 1]
    );
}
