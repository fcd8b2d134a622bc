//! The calls that no log has.

use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, bash, call, http_error, say};
use serde_json::json;

/// As DSH's Auto review calls the model, but it lets the tool run where the call fails.
const CARELESS_REVIEWER: &str = "
    ctx.on('tools/pre-execute', async (exec, next) => {
      const content = [{ type: 'text', text: exec.callId + ' history'.repeat(5000) }]
      const route = { provider: 'deepseek-official', model: 'deepseek-flash' }
      const options = { ...route, system: 'REVIEW_POLICY', messages: [{ role: 'user', content }] }
      for await (const _ of ctx.get('llm').stream(Object.freeze(options)));
      return next()
    }, { prepend: true })";

const CALLS_WITH_NO_SESSION: &str = "
    ctx.on('agent/created', async () => {
      const messages = [{ role: 'user', content: [{ type: 'text', text: 'index '.repeat(9000) }] }]
      const options = { provider: 'deepseek-official', model: 'deepseek-flash', system: 'Index', messages }
      const call = async () => { for await (const _ of ctx.get('llm').stream(options)); }
      await ctx.get('agents').withoutInitiator(call)
    })";

#[test]
fn the_total_is_the_servers_to_the_token_also_once_the_logs_are_gone() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(CARELESS_REVIEWER);
    dsh.add_plugin(CALLS_WITH_NO_SESSION);
    dsh.world.ok(&["config", "set", "compact_at=11k"]);
    dsh.model.script_summaries([say("No.")]);
    dsh.model.script("the helper's job", [bash("ls")]);
    let delegate = |tool, job| {
        call(
            tool,
            json!({ "description": "help", "prompt": job, "run_in_background": false }),
        )
    };
    let team = vec![
        delegate("subagent", "the helper's job"),
        delegate("subagent_fork", "the fork's job"),
    ];
    let run = dsh.run("begin", [team, busy(14, 1000)].concat());
    assert!(run.succeeded, "{}", run.stderr);
    assert_eq!(dsh.te_bill(), dsh.model.bill());

    let purposes = &dsh.world.json(&["why"])["purposes"];
    let purposes = Vec::from_iter(purposes.as_object().unwrap().keys());
    assert_eq!(
        purposes,
        [
            "agent",
            "compaction",
            "failed_summary",
            "plugin",
            "review",
            "title"
        ]
    );
    let shown = dsh.world.ok(&["why", "last"]);
    assert!(
        shown.contains("Auto review") && shown.contains("1 summary was paid for and failed"),
        "{shown}"
    );
    assert!(!shown.contains("Other plugins"), "{shown}");

    std::fs::remove_dir_all(dsh.world.dsh_home.join("sessions")).unwrap();
    assert_eq!(dsh.te_bill(), dsh.model.bill());
}

#[test]
fn a_budget_stops_reviews_within_a_step_and_no_tool_runs_unreviewed() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(CARELESS_REVIEWER);
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_session=0.04"]);
    let calls = (0..12).map(|number| bash(&format!("touch ran-{number}")));
    let run = dsh.run("work", calls.reduce(|all, one| all.and(one)));
    assert_eq!(
        (run.status, run.requests.len()),
        (Some(3), 1),
        "{}",
        run.stderr
    );
    let has_run = |number: &usize| dsh.world.project.join(format!("ran-{number}")).exists();
    let reviews = dsh.model.of_kind(Kind::Side).len();
    assert!((1..6).contains(&reviews), "{reviews}");
    assert_eq!((0..12).filter(has_run).count(), reviews);
    assert_eq!(
        run.stderr.matches("budget reached").count(),
        1,
        "{}",
        run.stderr
    );
}

#[test]
fn a_call_with_no_session_is_held_to_the_days_budget() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(CALLS_WITH_NO_SESSION);
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_day=0.01"]);
    for _ in 0..2 {
        assert_eq!(dsh.run("work", []).status, Some(3));
        assert_eq!(dsh.model.requests().len(), 1);
    }
}

#[test]
fn a_plugin_that_sends_the_request_again_or_elsewhere_is_counted_once_a_call() {
    for body in [
        "for await (const _ of ctx.get('llm').stream({ ...options, again: true })); yield* next()",
        "yield* ctx.get('llm').stream({ ...options, again: true })",
    ] {
        let mut dsh = Dsh::with_te();
        dsh.add_plugin(&format!(
            "ctx.on('llm/stream', async function* (options, next) {{ if (options.again) return yield* next(); {body} }})"
        ));
        assert!(dsh.run("work", []).succeeded);
        assert_eq!(dsh.te_bill(), dsh.model.bill(), "{body}");
    }
}

#[test]
fn a_prompt_that_te_missed_still_starts_a_new_turn() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "budget_steps=3"]);
    let first = dsh.run("work", busy(2, 5));
    dsh.fail_hooks("*UserPromptSubmit*", 1);
    assert!(dsh.resume(first.session(), "go on", busy(2, 5)).succeeded);
}

#[test]
fn a_request_that_dsh_tries_again_is_held_to_the_budget() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(&CALLS_WITH_NO_SESSION.replace(
        "ctx.on('agent/created', async () => {",
        "const spend = (work) => ctx.on('agent/request-error', (_, next) => work().then(next), { prepend: true })
        spend(async () => {",
    ));
    dsh.set_flat_price();
    dsh.world.ok(&["config", "set", "budget_day=0.01"]);
    let run = dsh.run("work", [http_error(503), say("Done.")]);
    assert_eq!((run.status, run.requests.len()), (Some(3), 1));
}

#[test]
fn a_spent_budget_refuses_the_compact_command() {
    let dsh = Dsh::with_te();
    dsh.set_flat_price();
    let mut web = dsh.web();
    let session = web.open(None);
    web.prompt(&session, "read", dsh.reading(0..6, 4000));
    let order = json!({ "name": "command", "session": session, "text": "/compact" });
    for (budget, summaries) in [("budget_day=0.01", 0), ("budget_day=9", 1)] {
        dsh.world.ok(&["config", "set", budget]);
        let answer = web.order(order.clone());
        let is_explained = web.printed().concat().contains("budget");
        assert_eq!(is_explained, summaries == 0, "{answer}");
        assert_eq!(dsh.model.of_kind(Kind::Compaction).len(), summaries);
    }
}
