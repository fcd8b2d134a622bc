//! What the person types into the window, and what they are told there.

use crate::real_dsh::offpeak::end_peak_at;
use crate::real_dsh::{FACT, give_history};
use crate::support::HOUR_MS;
use crate::support::browser::Browser;
use crate::support::dsh::Dsh;
use crate::support::model::{Kind, bash, say};
use crate::support::web::Web;
use crate::support::world::{files_in, now_ms};
use serde_json::json;

const PROMPT_BOX: &str = "[data-composer-input]";
const HELD: &str = "Prompt held";

fn spend_the_days_budget(dsh: &Dsh) {
    let elsewhere = dsh.world.log_at(now_ms()).billing([9_000_000, 0, 0]);
    dsh.world.fold([&elsewhere.turn(&[])]);
    dsh.world.ok(&["config", "set", "budget_day=1"]);
}

fn visit(address: &str) -> Browser {
    let mut browser = Browser::start("en-US");
    browser.order(json!(["open", address]));
    // DSH's notice for a first visit.
    browser.click("role=dialog >> role=button");
    browser
}

fn show(browser: &mut Browser, session: &str) {
    browser.click("[data-row-key='workspace:']");
    browser.click(&format!("[data-row-key='session:{session}']"));
}

fn count(printed: &[String], lead: &str) -> usize {
    printed.iter().filter(|row| row.starts_with(lead)).count()
}

#[test]
fn prompts_that_a_budget_holds_outlast_a_restart_and_reach_the_model() {
    let dsh = Dsh::with_a_window();
    let typed = ["mend the basket", "then the till"];
    let mut web = dsh.web();
    let address = web.address();
    let session = web.open(None);
    web.prompt(&session, "get started", []);
    spend_the_days_budget(&dsh);
    let sent = dsh.model.requests().len();
    let mut browser = visit(&address);
    show(&mut browser, &session);
    for prompt in typed {
        browser.enter(PROMPT_BOX, prompt);
        browser.see(&format!(
            ":text('{HELD}'):below(:text('{prompt}')) >> visible=true"
        ));
    }
    drop(web);
    assert_eq!(dsh.model.requests().len(), sent);
    assert!(!dsh.world.stored().contains("basket"));

    dsh.world.ok(&["config", "unset", "budget_day"]);
    let mut web = dsh.web();
    browser.order(json!(["open", web.address()]));
    show(&mut browser, &session);
    browser.see(&format!(":text('{HELD}') >> visible=true"));
    dsh.model.script("go on", [say("Both are mended.")]);
    browser.enter(PROMPT_BOX, "go on");
    browser.see("text=Both are mended. >> visible=true");
    let request = dsh.model.of_kind(Kind::Agent).pop().unwrap();
    assert_eq!(typed.map(|prompt| request.texts_with(prompt).len()), [1, 1]);
}

#[test]
fn a_prompt_that_is_queued_behind_a_stopped_turn_is_held_too() {
    let mut dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "budget_steps=1"]);
    dsh.add_plugin(
        "ctx.on('tools/post-execute', ({ agent }, _, next) => {
           const content = [{ type: 'text', text: 'typed meanwhile' }]
           agent.followup({ id: 'queued', role: 'user', content, source: { kind: 'user' } })
           return next() })",
    );
    let mut web = dsh.web();
    let session = web.open(None);
    assert_eq!(web.prompt(&session, "work", [bash("ls")]).len(), 1);
    assert!(count(&web.printed(), HELD) > 0);
    drop(web);
    let requests = dsh.web().prompt(&session, "go on", []);
    assert_eq!(requests[0].texts_with("typed meanwhile").len(), 1);
    assert_eq!(dsh.te_bill(), dsh.model.bill());
}

#[test]
fn a_held_prompt_sets_off_no_summary_and_is_not_noted_as_stopped() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(
        "ctx.on('agent/pre-step', async ({ agent, turn, signal }, next) => {
           const engine = ctx.get('agentPresets').serviceFor(agent, 'compaction')
           if (turn === 2) await engine.compactIfNeeded(agent, 'context-overflow', signal).catch(() => {})
           return next() })",
    );
    let mut web = dsh.web();
    let session = web.open(None);
    web.prompt(&session, "work", dsh.reading(0..3, 1000));
    spend_the_days_budget(&dsh);
    let sent = dsh.model.requests().len();
    web.prompt(&session, "mend the till", []);
    assert_eq!(dsh.model.requests().len(), sent);
    let printed = web.printed();
    assert!(count(&printed, HELD) > 0 && count(&printed, "A summary failed") == 0);

    dsh.world.ok(&["config", "unset", "budget_day"]);
    web.prompt(&session, "go on", dsh.reading(3..6, 1000));
    web.command(&session, "/compact");
    let request = web.prompt(&session, "and more", []).remove(0);
    let note = request.texts_with("Note from te")[0];
    assert!(
        note.contains("mend the till") && !note.contains("was stopped"),
        "{note}"
    );
}

fn take_back_all_that_was_learned(dsh: &Dsh) {
    dsh.world.ok(&["tools", "restore"]);
    let facts = dsh.world.json(&["facts"]);
    let id = facts["facts"][0]["id"].as_str().unwrap();
    dsh.world.ok(&["facts", "forget", id]);
    dsh.world.ok(&["facts", "add", "Prices are in cents."]);
    dsh.world.ok(&["config", "set", "effort=low"]);
}

fn assert_is_decided_anew(dsh: &Dsh) {
    let request = dsh.model.of_kind(Kind::Agent).pop().unwrap();
    let tools = request.tools();
    assert!(tools.contains(&"create_goal") && !tools.contains(&"te_tools"));
    assert!(request.texts_with(FACT).is_empty());
    assert_eq!(request.texts_with("Prices are in cents.").len(), 1);
    assert_eq!(request.effort(), Some("low"));
}

#[test]
fn a_blank_session_gets_a_change_made_after_it_was_opened() {
    let dsh = Dsh::with_a_window();
    give_history(&dsh, &[]);
    let mut web = dsh.web();
    let address = web.address();
    web.order(json!({ "name": "workspace" }));
    let mut browser = visit(&address);
    browser.see(PROMPT_BOX);
    // The start screen has a session of its own, for which te has hidden tools by now.
    let records = || files_in(&dsh.world.state.join("live"));
    dsh.world.wait_until(|| {
        let read = |path| std::fs::read_to_string(path).unwrap_or_default();
        records()
            .iter()
            .any(|it| read(it.clone()).contains("create_goal"))
    });
    let opened = web.order(json!({ "name": "agents" }));
    take_back_all_that_was_learned(&dsh);
    dsh.model.script("begin", [say("It has begun.")]);
    browser.enter(PROMPT_BOX, "begin");
    browser.see("text=It has begun. >> visible=true");
    assert_is_decided_anew(&dsh);
    assert_eq!(web.order(json!({ "name": "agents" })), opened);
    assert_eq!(count(&web.printed(), "Unused tools"), 0);
}

#[test]
fn a_blank_session_is_decided_anew_after_a_restart_and_on_newer_dsh() {
    for is_newer in [false, true] {
        let mut dsh = Dsh::with_te();
        if is_newer {
            dsh.mock_newer_dsh();
        }
        give_history(&dsh, &[]);
        let mut web = dsh.web();
        let session = web.open(None);
        if !is_newer {
            drop(web);
            web = dsh.web();
        }
        take_back_all_that_was_learned(&dsh);
        web.prompt(&session, "begin", []);
        assert_is_decided_anew(&dsh);
    }
}

fn start_waiting(web: &mut Web, session: &str) {
    web.order(json!({ "name": "type", "session": session, "text": "work" }));
    web.order(json!({ "name": "until", "text": "Waiting until" }));
}

#[test]
fn a_wait_is_announced_once_and_one_that_is_called_off_says_so() {
    let dsh = Dsh::with_te();
    end_peak_at(&dsh, now_ms() + 3 * HOUR_MS);
    let mut web = dsh.web();
    let session = web.open(None);
    web.command(&session, "/te wait");
    start_waiting(&mut web, &session);
    assert!(dsh.model.of_kind(Kind::Agent).is_empty());
    web.command(&session, "/te wait off");
    assert_eq!(dsh.model.of_kind(Kind::Agent).len(), 1);
    let printed = web.printed();
    assert_eq!(count(&printed, "Waiting until"), 1, "{printed:?}");
    assert!(printed.last().unwrap().starts_with("Not waiting"));
}
