use super::give_history;
use crate::support::dsh::{Dsh, assert_only_appends};
use crate::support::model::{bash, call, code};
use crate::support::world::write;
use serde_json::json;

fn ask_for(group: &str) -> crate::support::model::Step {
    call("te_tools", json!({ "group": group }))
}

#[test]
fn an_unused_mcp_server_goes_and_comes_back_when_the_model_asks() {
    let mut dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    let without_server = dsh.run("work", []).first().prefix_bytes();
    dsh.add_mcp_server(100);
    let runs: Vec<_> = (0..5).map(|_| dsh.run("work", [bash("ls")])).collect();
    assert!(runs[4].first().tools().len() > 120 && runs[4].first().system().contains("atlas"));

    let lookup = call("mcp__atlas__lookup_42", json!({ "place": "Lhasa" }));
    let run = dsh.run("find a city", [ask_for("atlas"), lookup]);
    println!(
        "with the server {}, hidden {}, with none {without_server}",
        runs[0].first().prefix_bytes(),
        run.first().prefix_bytes()
    );
    assert!(run.first().prefix_bytes() * 100 <= without_server * 102);
    assert!(
        !["atlas", "mcp", "goal", "workflow"].iter().any(|word| run
            .first()
            .system()
            .to_lowercase()
            .contains(word))
    );
    assert_eq!(run.last().texts_with("lookup_42 found Lhasa").len(), 1);
    assert_eq!(run.first().system(), run.last().system());

    let resumed = dsh.resume(run.session(), "go on", []);
    assert_only_appends(&[run.last().clone(), resumed.first().clone()]);
    let next = dsh.run("work", []);
    assert!(
        next.first().tools().contains(&"mcp__atlas__lookup_7")
            && !next.first().tools().contains(&"workflow")
    );
    assert!(dsh.world.ok(&["doctor"]).contains("all is well"));
}

fn requests_only_ever_grow(model: &str, mode: &str) {
    let mut dsh = Dsh::with_te();
    dsh.use_model(model);
    dsh.world.set("DSH_TOOLS_MODE", mode);
    give_history(&dsh, &[]);
    let step = || {
        [if mode == "ptc" {
            code("return 1")
        } else {
            bash("ls")
        }]
    };
    let first = dsh.run("begin", step());
    let prefix = format!("{}{}", first.first().system(), first.first().body["tools"]);
    assert!(
        first.first().body["model"] == model
            && prefix.contains("te_tools")
            && !prefix.contains("create_goal")
    );
    let mut requests = first.requests.clone();
    requests.extend(dsh.resume(first.session(), "plain resume", step()).requests);
    dsh.world.ok(&["tools", "restore", "workflow"]);
    requests.extend(
        dsh.resume(first.session(), "after a change elsewhere", step())
            .requests,
    );
    dsh.replace_binary("/no/such/te".as_ref());
    requests.extend(
        dsh.resume(first.session(), "while the hook fails", step())
            .requests,
    );
    dsh.world.ok(&["install"]);
    std::fs::remove_dir_all(dsh.world.state.join("live")).unwrap();
    requests.extend(
        dsh.resume(first.session(), "with the record lost", step())
            .requests,
    );
    if mode != "ptc" {
        let run = dsh.resume(
            first.session(),
            "hand over",
            [call(
                "subagent_fork",
                json!({ "description": "fork", "prompt": "the fork's job" }),
            )],
        );
        let fork = run
            .requests
            .iter()
            .find(|request| request.session != first.session())
            .unwrap();
        assert_only_appends(&[requests.last().unwrap().clone(), fork.clone()]);
    }
    assert_only_appends(&requests);
}

#[test]
fn requests_only_ever_grow_on_flash() {
    requests_only_ever_grow("deepseek-flash", "native");
}

#[test]
fn requests_only_ever_grow_on_pro() {
    requests_only_ever_grow("deepseek-v4-pro", "native");
}

#[test]
fn requests_only_ever_grow_in_code_mode() {
    requests_only_ever_grow("deepseek-flash", "ptc");
}

#[test]
fn a_prompt_that_names_a_hidden_tool_or_a_call_to_one_brings_it_back() {
    let dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    let run = dsh.run(
        "use the workflow tool",
        [call("get_goal", json!({})), call("get_goal", json!({}))],
    );
    let has = |at: usize, tool: &str| run.requests[at].tools().contains(&tool);
    assert_eq!(
        [
            has(0, "workflow"),
            has(0, "get_goal"),
            has(1, "get_goal"),
            has(1, "update_goal")
        ],
        [true, false, true, true]
    );
    assert_eq!(run.last().texts_with("unknown tool").len(), 1);
    std::fs::remove_dir_all(dsh.world.state.join("live")).unwrap();
    assert_only_appends(&[
        run.last().clone(),
        dsh.resume(run.session(), "with the record lost", [])
            .first()
            .clone(),
    ]);
}

#[test]
fn a_named_tool_is_in_the_first_request_even_behind_a_slow_plugin() {
    for mode in ["native", "ptc"] {
        let mut dsh = Dsh::with_te();
        dsh.world.set("DSH_TOOLS_MODE", mode);
        give_history(&dsh, &[]);
        // It stands ahead of the shim, so `te` answers after DSH has collected the tools and before the shim looks.
        dsh.add_plugin(
            "const slow = async (assembly, _, next) => {
               await new Promise((resolve) => setTimeout(resolve, 700))
               assembly.sections.push({ name: 'early', text: 'Added early.' })
               const done = await next()
               return { ...done, sections: [...done.sections, { name: 'late', text: 'Added late.' }] }
             }
             ctx.on('agent/created', () => void ctx.on('system-prompt/assemble', slow, { prepend: true }))",
        );
        let run = dsh.run(
            "use get_goal",
            [if mode == "ptc" {
                code("return 1")
            } else {
                bash("ls")
            }],
        );
        let prefix = format!("{}{}", run.first().system(), run.first().body["tools"]);
        assert!(
            prefix.contains("te_tools") && prefix.contains("create_goal"),
            "{mode}"
        );
        assert_eq!(
            ["Added early.", "Added late."].map(|text| prefix.matches(text).count()),
            [1, 1],
            "{mode}"
        );
        assert_only_appends(&run.requests);
    }
}

#[test]
fn the_way_back_works_in_code_mode_and_when_te_is_gone() {
    let mut dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    let native = dsh.run("begin", []);
    dsh.replace_binary("/no/such/te".as_ref());
    assert!(
        dsh.resume(native.session(), "ask", [ask_for("goal")])
            .last()
            .tools()
            .contains(&"get_goal")
    );

    dsh.world.ok(&["install"]);
    dsh.world.set("DSH_TOOLS_MODE", "ptc");
    give_history(&dsh, &[]);
    dsh.world.ok(&["tools", "hide", "goal"]);
    let run = dsh.run(
        "begin",
        [
            code("return await tools.te_tools({ group: 'goal' })"),
            code("await tools.get_goal({}); return 'it ran'"),
        ],
    );
    assert!(!run.first().system().contains("get_goal"));
    assert_eq!(run.last().texts_with("it ran").len(), 1);
}

#[test]
fn a_hidden_server_that_connects_late_on_a_resume_stays_hidden() {
    let mut dsh = Dsh::with_te();
    dsh.add_mcp_server(30);
    dsh.run("work", [bash("ls")]);
    dsh.world.ok(&["tools", "hide", "atlas"]);
    let first = dsh.run("begin", []);
    write(&dsh.world.project.join("server-is-down"), "");
    dsh.add_plugin(
        "ctx.on('tools/post-execute', async (_call, _result, next) => {
           const isUp = () => ctx.get('tools').schemas().some(({ name }) => name.startsWith('mcp__atlas'))
           while (!isUp()) await new Promise((resolve) => setTimeout(resolve, 50))
           return next()
         })",
    );
    let resumed = dsh.resume(
        first.session(),
        "go on",
        [bash("rm server-is-down"), ask_for("atlas")],
    );
    assert_only_appends(&[&first.requests[..], &resumed.requests[..2]].concat());
    assert!(resumed.last().tools().contains(&"mcp__atlas__lookup_7"));
}
