//! Which tools a new session goes without.

use crate::support::world::context_in;
use crate::support::{Use, World, refused, sh, tool};
use serde_json::json;

const WIKI: [&str; 3] = ["mcp__wiki__find", "mcp__wiki__list", "mcp__wiki__open"];
const GOAL: [&str; 3] = ["create_goal", "get_goal", "update_goal"];
const NONE: [&str; 0] = [];

fn work() -> [Use; 1] {
    [sh("ls", "a", 0)]
}

fn using(name: &str) -> [Use; 1] {
    [tool(name, json!({}), "done")]
}

fn unused(tools: &[&str]) -> World {
    let world = World::new();
    world.history_offering(tools, 5, &work());
    world
}

#[test]
fn five_sessions_or_ten_prompts_over_two_are_enough() {
    let world = World::new();
    world.history_offering(&WIKI, 4, &work());
    assert_eq!(world.hidden(&WIKI), NONE);
    world.history_offering(&WIKI, 1, &work());
    assert_eq!(world.hidden(&WIKI), WIKI);

    let world = World::new();
    world.fold([&(0..12).fold(world.log().offering(&WIKI), |log, _| log.turn(&work()))]);
    assert_eq!(world.hidden(&WIKI), NONE);
    world.history_offering(&WIKI, 1, &work());
    assert_eq!(world.hidden(&WIKI), WIKI);
}

#[test]
fn chat_plugins_and_subagents_are_no_evidence() {
    let world = World::new();
    world.history_offering(&WIKI, 6, &[]);
    let woken = |source: &str| {
        (0..8).fold(
            world.log().offering(&WIKI).turn_opened_by(source, &work()),
            |log, _| log.turn_opened_by("subagent-settled", &work()),
        )
    };
    let parents = [
        woken("user"),
        woken("user"),
        woken("goal"),
        woken("goal"),
        woken("goal"),
    ];
    world.fold(
        &(0..6)
            .map(|n| parents[0].subagent(&format!("helper-{n}")).turn(&work()))
            .chain(parents.clone())
            .collect::<Vec<_>>(),
    );
    assert_eq!(world.hidden(&WIKI), NONE);
}

#[test]
fn a_subagents_use_is_a_use() {
    let world = unused(&WIKI);
    let parent = world.log().offering(&WIKI).turn(&work());
    world.fold([&parent, &parent.subagent("helper").turn(&using(WIKI[0]))]);
    assert_eq!(world.hidden(&WIKI), NONE);
}

#[test]
fn what_the_agent_needs_or_the_user_protects_stays() {
    let needed = [
        "job_output",
        "job_kill",
        "ask_user_question",
        "exit_plan_mode",
        "todo_write",
        "skill",
        "subagent_fork",
        "web_fetch",
        "present",
        "pwsh",
    ];
    let all = [&needed[..], &WIKI, &GOAL].concat();
    let world = unused(&all);
    assert_eq!(world.hidden(&all).len(), 6);
    world.ok(&["config", "set", "toolprune_protect=get_goal,mcp__WIKI__f*"]);
    assert_eq!(world.hidden(&all), WIKI[1..]);
    assert!(
        world
            .fails(&["tools", "hide", "job_kill"])
            .contains("protected")
    );
}

#[test]
fn a_family_stays_whole_and_a_use_wears_off_after_fifty_sessions() {
    let world = World::new();
    world.history_offering(&GOAL, 1, &using("get_goal"));
    world.history_offering(&GOAL, 49, &work());
    assert_eq!(world.hidden(&GOAL), NONE);
    world.history_offering(&GOAL, 1, &work());
    assert_eq!(world.hidden(&GOAL), GOAL);
}

#[test]
fn the_rest_of_a_server_in_use_needs_three_times_the_evidence() {
    let world = World::new();
    world.history_offering(&WIKI, 14, &using(WIKI[0]));
    assert_eq!(world.hidden(&WIKI), NONE);
    world.history_offering(&WIKI, 1, &using(WIKI[0]));
    let session = world.start_with(&WIKI, json!({}));
    assert_eq!(
        (session.hidden(), &session.opening["hideSections"]),
        (
            WIKI[1..].iter().map(|name| name.to_string()).collect(),
            &json!([])
        )
    );
}

#[test]
fn a_new_tool_a_gone_tool_and_a_small_gain_are_left_alone() {
    let world = unused(&[&WIKI[..], &["mcp__old__a"]].concat());
    assert_eq!(world.hidden(&[&WIKI[..], &["mcp__new__a"]].concat()), WIKI);
    assert_eq!(world.hidden(&WIKI[..1]), NONE);
}

#[test]
fn the_sections_of_a_server_go_whatever_its_name() {
    let tools = ["mcp__my__db__get", "mcp__my__db__put", "workflow"];
    assert_eq!(
        unused(&tools).start_with(&tools, json!({})).opening["hideSections"],
        json!(["mcp:my", "mcp:my__db", "tool:workflow"])
    );
}

#[test]
fn modes_and_the_users_decisions_hold() {
    let world = unused(&WIKI);
    for mode in ["off", "shadow", "propose"] {
        world.ok(&["config", "set", "toolprune", mode]);
        assert_eq!(world.hidden(&WIKI), NONE, "{mode}");
    }
    assert!(
        world
            .ok(&["tools", "apply"])
            .contains("new sessions go without 3 tools")
    );
    let told = |is_prompted: bool| {
        let session = world.start_with(&WIKI, json!({}));
        session.send(
            if is_prompted {
                "UserPromptSubmit"
            } else {
                "SessionEnd"
            },
            json!({}),
        );
        session.opening["systemMessage"].is_string()
    };
    assert_eq!([told(false), told(true), told(true)], [true, true, false]);
    world.ok(&["tools", "restore", WIKI[0]]);
    world.history_offering(&WIKI, 20, &work());
    assert_eq!(world.hidden(&WIKI), WIKI[1..]);
    assert!(
        world
            .fails(&["tools", "hide", "wiki", "wikki"])
            .contains("nothing was changed")
    );
    assert_eq!(world.hidden(&WIKI), WIKI[1..]);
    world.ok(&["tools", "hide", "wiki"]);
    assert_eq!(world.hidden(&WIKI), WIKI);
}

#[test]
fn each_way_back_returns_a_whole_group_for_good() {
    let all = [WIKI, GOAL].concat();
    let world = unused(&all);
    let shown = |event: &str, fields| {
        world.start_with(&all, json!({})).send(event, fields)["showTools"].clone()
    };
    assert_eq!(
        shown(
            "UserPromptSubmit",
            json!({ "prompt": "My goal: fix wikipedia_link" })
        ),
        json!(null)
    );
    assert_eq!(
        shown("UserPromptSubmit", json!({ "prompt": "查一下Wiki。" })),
        json!(WIKI)
    );
    assert_eq!(
        shown("UserPromptSubmit", json!({ "source_kind": "goal" })),
        json!(GOAL)
    );
    assert_eq!(
        shown(
            "ToolsWanted",
            json!({ "group": "goal", "hidden_tools": all })
        ),
        json!(GOAL)
    );

    let session = world.start_with(&all, json!({}));
    assert!(
        context_in(&session.send(
            "ToolsWanted",
            json!({ "group": "wrong", "hidden_tools": all })
        ))
        .ends_with("goal, wiki.")
    );
    assert_eq!(
        session.call(&refused(WIKI[1], json!({}), "unknown tool", "UNKNOWN_TOOL"))["showTools"],
        json!(WIKI)
    );
    for fields in [
        json!({ "session_id": session.id, "source": "resume" }),
        json!({ "parent_session_id": session.id, "seeded": true }),
    ] {
        let later = world.start_with(&all, fields);
        assert_eq!(
            (later.hidden(), &later.opening["wayBack"]),
            (GOAL.map(String::from).to_vec(), &session.opening["wayBack"])
        );
    }
}

#[test]
fn an_everyday_word_costs_no_history_its_cache() {
    let all = [&WIKI[..], &["workflow", "mcp__memory__recall"]].concat();
    let world = unused(&all);
    let shown = |prompts: &[&str]| {
        let session = world.start_with(&all, json!({}));
        let replies: Vec<_> = prompts
            .iter()
            .map(|prompt| session.send("UserPromptSubmit", json!({ "prompt": prompt })))
            .collect();
        replies.last().unwrap()["showTools"].clone()
    };
    assert_eq!(shown(&["run this as a workflow"]), json!(["workflow"]));
    for prompt in [
        "the release workflow runs out of memory",
        "fix the workflow `ci.yml`",
        "the failing workflow\n```yaml",
        "improve our workflow tooling",
        "the observer memory leak is back",
        "- cut memory\nserver logs follow",
    ] {
        assert_eq!(shown(&["begin", prompt]), json!(null), "{prompt}");
    }
    for prompt in [
        "use the Workflow tool",
        "call `workflow`",
        "the workflow tools",
        "用workflow工具",
    ] {
        assert_eq!(shown(&["begin", prompt]), json!(["workflow"]), "{prompt}");
    }
    assert_eq!(
        shown(&["begin", "ask the MCP server memory"]),
        json!(["mcp__memory__recall"])
    );
    assert_eq!(shown(&["begin", "look in the wiki"]), json!(WIKI));
}

#[test]
fn the_last_request_wins_over_what_is_stored_but_a_new_server_is_shown() {
    let all = [WIKI, GOAL].concat();
    let world = unused(&all);
    let session = world.start_with(&all, json!({}));
    let resume = |offered: Vec<&str>| {
        let offered = [&crate::support::log::CORE_TOOLS[..], &offered].concat();
        world
            .start_with(
                &[&all[..], &["mcp__new__a"]].concat(),
                json!({ "session_id": session.id, "source": "resume", "offered_tools": offered }),
            )
            .hidden()
    };
    assert_eq!(resume([&WIKI[..], &["te_tools"]].concat()), GOAL);
    assert_eq!(resume([&GOAL[..], &["te_tools"]].concat()), WIKI);
    assert_eq!(resume(vec![]), NONE);
}

#[test]
fn doctor_reports_a_plan_that_the_request_did_not_follow() {
    let world = unused(&WIKI);
    let log = world.log().offering(&WIKI).turn(&work());
    world.start_with(&WIKI, json!({ "session_id": log.id() }));
    world.fold([&log]);
    assert!(
        world
            .fails(&["doctor"])
            .contains("tools that were to be hidden were sent")
    );
}

#[test]
fn only_a_call_to_the_hidden_tool_itself_brings_it_back() {
    let tools = ["workflow", "ralph"];
    let world = unused(&tools);
    let shown = |name: &str, code: &str| {
        world.start_with(&tools, json!({})).call(&refused(
            name,
            json!({ "code": code }),
            "no",
            "ERROR",
        ))["showTools"]
            .clone()
    };
    assert_eq!(
        [
            shown("mcp__ci__run_workflow", ""),
            shown("run_code", "read('.github/workflow'); tools.workflows()")
        ],
        [json!(null), json!(null)]
    );
    assert_eq!(
        [
            shown("run_code", "await tools.workflow({})"),
            shown("run_code", "tools[\"ralph\"]()")
        ],
        [json!(["workflow"]), json!(["ralph"])]
    );
}

#[test]
fn a_tool_that_the_user_hid_can_be_restored_when_its_evidence_is_gone() {
    let world = unused(&WIKI);
    world.ok(&["tools", "hide", "wiki"]);
    world.ok(&["reset", "--yes"]);
    assert!(world.ok(&["tools"]).contains("go without 3 tools"));
    world.ok(&["tools", "restore", "wiki"]);
    assert_eq!(world.hidden(&WIKI), NONE);
}
