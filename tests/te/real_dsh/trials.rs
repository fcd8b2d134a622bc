//! Effort, model and arms, as the requests show them.

use super::{FACT, give_history};
use crate::support::dsh::{Dsh, assert_only_appends, looping};
use crate::support::model::{Kind, Request, bash, delegate};
use crate::support::web::Web;
use crate::trials::ids_in;
use regex::Regex;
use serde_json::json;
use te::money::trial::Arm;

const FLASH: &str = "deepseek-flash";
const PRO: &str = "deepseek-v4-pro";
const JOB: &str = "look around";

fn route(request: &Request) -> [&str; 2] {
    let body = &request.body;
    [&body["model"], &body["output_config"]["effort"]].map(|value| value.as_str().unwrap_or("none"))
}

/// Those of the session itself, and those of its subagents.
fn split(requests: Vec<Request>, session: &str) -> (Vec<Request>, Vec<Request>) {
    requests.into_iter().partition(|it| it.session == session)
}

fn assert_routes(requests: &[Request], expected: [&str; 2]) {
    assert!(!requests.is_empty());
    for request in requests {
        assert_eq!(route(request), expected);
    }
}

fn open_in(web: &mut Web, dsh: &Dsh, arm: Arm) -> String {
    let id = ids_in(&dsh.world, arm).next().unwrap();
    web.order(json!({ "name": "open", "session": id }));
    id
}

/// The mock numbers its calls, and DSH's web profile tells the model its port, the time and a parent's id.
fn masked(request: &Request, session: &str) -> String {
    let varying = Regex::new(r#"call_[0-9]+_|127.0.0.1:[0-9]+|Time sampled[^"]*"#).unwrap();
    let text = request.body.to_string().replace(session, "");
    varying.replace_all(&text, "").into_owned()
}

#[test]
fn the_arms_differ_in_just_the_setting_and_resumes_forks_and_subagents_keep_it() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["trial", "start", "effort=low"]);
    let mut web = dsh.web();
    let sessions = Arm::BOTH.map(|arm| open_in(&mut web, &dsh, arm));
    let [mut control, treated] = sessions
        .each_ref()
        .map(|id| web.prompt(id, "begin", []).remove(0));
    assert_eq!(route(&control), [FLASH, "high"]);
    control.body["output_config"]["effort"] = "low".into();
    assert!(masked(&control, &sessions[0]) == masked(&treated, &sessions[1]));

    drop(web);
    let mut web = dsh.web();
    for (session, effort) in sessions.iter().zip(["high", "low"]) {
        let steps = [delegate("subagent", JOB), delegate("subagent_fork", JOB)];
        let (own, subagents) = split(web.prompt(session, "go on", steps), session);
        let fork = web.fork(session);
        let forked = web.prompt(&fork, "in the fork", [bash("ls")]);
        assert!(subagents.len() >= 2);
        assert_routes(&[own, subagents, forked].concat(), [FLASH, effort]);
    }
    drop(web);
    let result = &dsh.world.json(&["trial"])["trials"][0];
    assert_eq!(result["sessions"], json!([1, 1]));
    assert_eq!(result["prompts"], json!([3, 3]));
    assert_eq!(result["untreated"], 0);
    let export = dsh.world.ok(&["export"]);
    assert!(export.lines().all(|row| row.contains(r#""arm":"#)));
}

#[test]
fn a_model_can_be_tried() {
    let mut dsh = Dsh::with_te();
    dsh.use_model(PRO);
    dsh.world.ok(&["trial", "start", "model=deepseek-flash"]);
    let mut web = dsh.web();
    for (arm, model) in Arm::BOTH.into_iter().zip([PRO, FLASH]) {
        let session = open_in(&mut web, &dsh, arm);
        assert_routes(
            &web.prompt(&session, "begin", [bash("ls")]),
            [model, "high"],
        );
    }
    drop(web);
    let result = &dsh.world.json(&["trial"])["trials"][0];
    assert_eq!(
        json!([
            result["sessions"],
            result["untreated"],
            result["never_in_play"]
        ]),
        json!([[1, 1], 0, false])
    );
}

#[test]
fn both_arms_of_a_trial_of_compaction_count_from_the_step_at_which_one_compacts() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["trial", "start", "compact_at=40k"]);
    let mut web = dsh.web();
    let [control, treated] = Arm::BOTH.map(|arm| {
        let session = open_in(&mut web, &dsh, arm);
        web.prompt(&session, "read", dsh.reading(0..10, 5_000))
            .len()
    });
    drop(web);
    let requests = dsh.model.requests();
    let summary = requests.iter().position(|it| it.kind == Kind::Compaction);
    let later = requests[summary.unwrap()..].iter();
    let steps = later.filter(|it| it.kind == Kind::Agent).count();
    assert!(control == treated && steps < treated);
    let result = &dsh.world.json(&["trial"])["trials"][0];
    assert_eq!(
        json!([result["prompts"], result["never_in_play"]]),
        json!([[1, 1], false])
    );
    let counted = ["control", "treatment"].map(|arm| result["steps_per_prompt"][arm].as_f64());
    assert_eq!(counted.map(|it| it.unwrap().round() as usize), [steps; 2]);
}

#[test]
fn a_held_out_sessions_requests_are_stock_byte_for_byte() {
    let mut dsh = Dsh::with_te();
    // Newer DSH does not name a fork's parent.
    dsh.add_plugin(
        "ctx.inject(['agents'], ({ agents }) => { const create = agents.create; agents.create = function (options) {
           if (options.meta?.origin !== 'subagent') delete options.meta?.parentSession
           return create.call(this, options) } })",
    );
    give_history(&dsh, &[]);
    dsh.world
        .ok(&["config", "set", "effort=low", "subagent_effort=low"]);
    dsh.world.ok(&["trial", "start"]);
    let work = |web: &mut Web, session: &str| {
        let mut requests = web.prompt(session, "deploy", looping(5));
        let fork = web.fork(session);
        requests.extend(web.prompt(&fork, "deploy again", looping(5)));
        let (_, subagent) = split(
            web.prompt(session, "ask", [delegate("subagent", JOB)]),
            session,
        );
        let text = |request| masked(request, session);
        Vec::from_iter(requests.iter().chain(&subagent).map(text))
    };
    let mut web = dsh.web();
    let [held_out, with_te] = Arm::BOTH.map(|arm| {
        let session = open_in(&mut web, &dsh, arm);
        work(&mut web, &session)
    });
    drop(web);
    dsh.world.ok(&["uninstall"]);
    let mut web = dsh.web();
    let session = web.open(None);
    let stock = work(&mut web, &session);
    assert_eq!(stock.len(), 13);
    assert_eq!(held_out.len(), stock.len());
    for (number, (held_out, stock)) in held_out.iter().zip(&stock).enumerate() {
        let differs = held_out
            .split(' ')
            .zip(stock.split(' '))
            .find(|(a, b)| a != b);
        assert!(held_out == stock, "request {number}: {differs:?}");
    }
    assert!(with_te[0].contains(FACT) && with_te[0].contains(r#""effort":"low""#));
}

#[test]
fn a_held_out_headless_request_is_stock_with_nothing_masked() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    dsh.world.ok(&["config", "set", "effort=low"]);
    dsh.world.ok(&["trial", "start"]);
    let first_request = || dsh.run("begin", []).first().body.to_string();
    let mut requests = std::iter::repeat_with(first_request).take(40);
    let held_out = requests.find(|request| !request.contains(FACT)).unwrap();
    dsh.world.ok(&["uninstall"]);
    assert!(held_out == first_request());
}

#[test]
fn a_route_is_fixed_for_a_session_and_a_forked_child_keeps_its_parents() {
    let mut dsh = Dsh::with_te();
    dsh.use_model(PRO);
    let flash = format!("subagent_model={FLASH}");
    dsh.world.ok(&[
        "config",
        "set",
        "effort=low",
        "subagent_effort=none",
        &flash,
    ]);
    dsh.model.script("look around", [bash("ls")]);
    let run = dsh.run("begin", [delegate("subagent", JOB)]);
    let session = run.session().to_owned();
    let (own, subagent) = split(run.requests, &session);
    assert_routes(&own, [PRO, "low"]);
    assert_routes(&subagent, [FLASH, "none"]);
    assert_only_appends(&subagent);
    assert!(subagent[0].system().contains(FLASH) && !subagent[0].system().contains(PRO));

    dsh.world.ok(&["config", "set", "effort=max"]);
    let resumed = dsh.resume(&session, "go on", [delegate("subagent_fork", JOB)]);
    assert!(resumed.requests.iter().any(|it| it.session != session));
    assert_routes(&resumed.requests, [PRO, "low"]);
}

#[test]
fn what_the_model_lacks_is_said_once_and_ignored() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&[
        "config",
        "set",
        "effort=medium",
        "subagent_model=deepseek-flsh",
    ]);
    let run = dsh.run(
        "begin",
        [delegate("subagent", JOB), delegate("subagent", JOB)],
    );
    assert!(run.succeeded);
    assert_routes(&run.requests, [FLASH, "high"]);
    for notice in [
        "offers only none, low, high, max",
        "deepseek-flsh is ignored",
    ] {
        assert_eq!(run.stderr.matches(notice).count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_choice_in_dsh_wins() {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "effort=low"]);
    let pick = |web: &mut Web, session: &str, effort: &str| {
        web.order(json!({ "name": "pick", "session": session, "model": FLASH, "effort": effort }));
    };
    let effort =
        |web: &mut Web, session: &str| route(&web.prompt(session, "go", [])[0])[1].to_owned();
    let mut web = dsh.web();
    let [before, during] = [(); 2].map(|()| web.open(None));
    assert_eq!(effort(&mut web, &during), "low");
    for session in [&before, &during] {
        pick(&mut web, session, "high");
        assert_eq!(effort(&mut web, session), "high");
    }
    drop(web);

    let mut web = dsh.web();
    assert_eq!(effort(&mut web, &during), "high");
    // The picker has saved its pick as DSH's default, which `te`'s setting beats.
    let new = web.open(None);
    assert_eq!(effort(&mut web, &new), "low");
    pick(&mut web, &new, "max");
    assert_eq!(effort(&mut web, &new), "max");
    let next = web.open(None);
    assert_eq!(effort(&mut web, &next), "low");
}

/// The plugin stands in for the part of newer DSH that takes a selection, and refuses any other change.
#[test]
fn where_dsh_takes_a_selection_the_request_is_left_alone() {
    let mut dsh = Dsh::with_te();
    dsh.add_plugin(
        "let selected
         ctx.on('agent/created', ({ agent }) => {
           agent.model = { current: () => selected ?? {}, select(route) {
             selected = route
             agent.session.append('model/selection', route) } }
         }, { prepend: true })
         ctx.on('agent/request', async (_, next) => {
           const config = await next()
           if (config.reasoningEffort) throw new Error('the route is fixed')
           return { ...config, ...selected }
         }, { prepend: true })",
    );
    dsh.world.ok(&["config", "set", "effort=low"]);
    let run = dsh.run("begin", [bash("ls")]);
    assert!(run.succeeded, "{}", run.stderr);
    assert_routes(&run.requests, [FLASH, "low"]);
}
