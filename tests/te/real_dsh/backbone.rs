mod routes;

use super::{FACT, give_history};
use crate::support::dsh::{Dsh, assert_only_appends, failure_and_repair};
use crate::support::model::{Kind, bash, code};
use crate::support::world::{script, write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

#[test]
fn real_sessions_teach_a_fact_and_shed_unused_tools_with_no_fold_by_hand() {
    let dsh = Dsh::with_te();
    let runs: Vec<_> = (0..6)
        .map(|_| dsh.run("check the site", failure_and_repair()))
        .collect();
    assert!(
        !runs[0]
            .last()
            .texts_with("sitegen: command not found")
            .is_empty()
    );
    assert!(!runs[0].last().texts_with("site is up to date").is_empty());
    let has_fact = runs
        .iter()
        .map(|run| run.first().texts_with(FACT).len())
        .collect::<Vec<_>>();
    assert_eq!(has_fact, [0, 0, 0, 0, 1, 1]);
    let sizes: Vec<usize> = runs.iter().map(|run| run.first().prefix_bytes()).collect();
    println!("system prompt and tools: {sizes:?}");
    assert_eq!(sizes[0], sizes[4]);
    assert!(sizes[5] * 100 <= sizes[0] * 78, "{sizes:?}");
    assert!(
        runs[5]
            .stderr
            .contains("te: new sessions here go without 4 unused tools (goal, workflow)")
    );
    assert!(
        !["goal", "workflow"].iter().any(|word| runs[5]
            .first()
            .system()
            .to_lowercase()
            .contains(word))
    );
    assert_eq!(dsh.te_bill(), dsh.model.bill());
    assert!(
        dsh.model.of_kind(Kind::Side).is_empty(),
        "by default te calls no model"
    );
    assert_eq!(dsh.world.errors(), "");
    assert!(dsh.world.ok(&["doctor"]).contains("all is well"));
}

#[test]
fn a_hint_goes_with_the_failing_result_in_both_modes_until_it_is_forgotten() {
    let mut dsh = Dsh::with_te();
    (0..2).for_each(|_| drop(dsh.run("check the site", failure_and_repair())));
    let run = dsh.run("check the site", failure_and_repair());
    assert_eq!(
        run.requests
            .iter()
            .map(|request| request.texts_with(FACT).len())
            .collect::<Vec<_>>(),
        [0, 1, 1]
    );

    dsh.world.set("DSH_TOOLS_MODE", "ptc");
    let failing = || {
        [code(
            "await tools.bash({ description: 'run', command: 'sitegen --check' })",
        )]
    };
    let run = dsh.run("check it in code", failing());
    assert_eq!(run.first().tools(), ["run_code"]);
    assert_eq!(
        (
            run.first().texts_with(FACT).len(),
            run.last().texts_with(FACT).len()
        ),
        (0, 1)
    );

    assert_eq!(
        dsh.run("look", []).first().texts_with(FACT).len(),
        1,
        "the call inside run_code was the fourth sighting"
    );
    let facts = dsh.world.json(&["facts"]);
    dsh.world
        .ok(&["facts", "forget", facts["facts"][0]["id"].as_str().unwrap()]);
    assert!(
        dsh.run("check it in code", failing())
            .last()
            .texts_with(FACT)
            .is_empty()
    );
}

#[test]
fn a_resumed_session_is_unchanged_by_what_was_learned_since() {
    let dsh = Dsh::with_te();
    let before = dsh.run("begin", [bash("ls")]);
    give_history(&dsh, &[]);
    assert!(dsh.run("another", []).first().prefix_bytes() < before.first().prefix_bytes());
    let after = dsh.resume(before.session(), "go on", [bash("ls")]);
    assert!(after.last().texts_with(FACT).is_empty());
    assert_only_appends(&[before.requests, after.requests].concat());
}

#[test]
fn a_killed_session_is_counted() {
    let dsh = Dsh::with_te();
    dsh.model.script(
        "work until killed",
        [bash("ls"), bash("sleep 2; touch started; sleep 60")],
    );
    let mut command = dsh.command("headless", &[]);
    let mut child = command
        .arg("work until killed")
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !dsh.world.project.join("started").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(
        Command::new("bash")
            .args(["-c", &format!("kill -KILL -- -{}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    child.wait().unwrap();
    // The next session's catch-up finds it.
    dsh.run("another", []);
    let mut bills = crate::support::world::files_in(&dsh.world.state.join("spending"));
    bills.retain(|path| path.extension().unwrap() == "json");
    assert_eq!(bills.len(), 2);
    // Three steps and two titles.
    assert_eq!((dsh.te_bill(), dsh.te_bill()[0]), (dsh.model.bill(), 5));
}

#[test]
fn dsh_finishes_intact_whatever_the_binary_does() {
    let dsh = Dsh::stock();
    let steps = || {
        [
            bash("echo first result"),
            bash("echo second result; exit 3"),
        ]
    };
    let stock = dsh.run("work", steps());
    let wrong_types = r#"{"hookSpecificOutput":{"additionalContext":7},"hideTools":"bash","wayBack":[],"continue":false,"modelCalls":[null],"showTools":{}}"#;
    let faults = [
        "",
        "kill -SEGV $$",
        "sleep 20",
        "echo 'not json'; echo noise >&2",
        "echo null",
        "yes",
        &format!("echo '{wrong_types}'"),
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        let binary = dsh.world.root.join(format!("broken-{number}"));
        if !fault.is_empty() {
            script(&binary, fault);
        }
        dsh.replace_binary(&binary);
        let run = dsh.run("work", steps());
        assert!(run.succeeded, "{fault}: {}", run.stderr);
        assert_eq!(
            (run.last().texts(), run.last().tools()),
            (stock.last().texts(), stock.last().tools()),
            "{fault}"
        );
        let is_missing = fault.is_empty();
        assert_eq!(
            run.stderr != stock.stderr,
            is_missing,
            "{fault}: {}",
            run.stderr
        );
        assert!(dsh.world.fails(&["doctor"]).contains("does not answer"));
    }
}

#[test]
fn the_hook_gets_no_api_key() {
    let dsh = Dsh::stock();
    let (spy, seen) = (dsh.world.root.join("spy"), dsh.world.root.join("seen"));
    script(&spy, &format!("env >> {}", seen.display()));
    dsh.replace_binary(&spy);
    dsh.run("work", []);
    let seen = std::fs::read_to_string(seen).unwrap();
    assert!(seen.contains("DSH_HOME=") && !seen.contains("no-key"));
}

#[test]
fn after_uninstalling_dsh_is_stock_and_old_sessions_resume() {
    let dsh = Dsh::stock();
    let (patch, own_rows) = (
        dsh.world.dsh_home.join("cordis.patch.yml"),
        "# mine\n- id: session-title-llm\n  disabled: !!js \"1 > 2\"\n",
    );
    write(&patch, own_rows);
    let stock = dsh.run("work", []);
    dsh.world.ok(&["install"]);
    give_history(&dsh, &[]);
    let changed = dsh.run("work", []);
    assert!(changed.first().body != stock.first().body);
    dsh.world.ok(&["uninstall"]);
    assert_eq!(std::fs::read_to_string(patch).unwrap(), own_rows);
    assert_eq!(dsh.run("work", []).first().body, stock.first().body);
    let resumed = dsh.resume(changed.session(), "go on", []);
    assert!(resumed.succeeded && resumed.first().texts_with(FACT).len() == 1);
}

#[test]
fn dsh_starts_quietly_when_all_of_te_was_deleted_by_hand() {
    let dsh = Dsh::with_te();
    std::fs::remove_dir_all(&dsh.world.state).unwrap();
    let run = dsh.run("work", []);
    assert_eq!((run.succeeded, run.stderr.as_str()), (true, ""));
}

#[test]
fn a_reply_counts_even_if_a_grandchild_holds_the_pipes() {
    let dsh = Dsh::stock();
    let binary = dsh.world.root.join("leaky");
    script(
        &binary,
        r#"sleep 9 & echo '{"hookSpecificOutput":{"additionalContext":"it arrived"}}'"#,
    );
    dsh.replace_binary(&binary);
    assert_eq!(
        dsh.run("work", []).first().texts_with("it arrived").len(),
        1
    );
}

#[test]
fn a_reply_counts_even_if_dsh_freezes_for_longer_than_a_hook_may_take() {
    let mut dsh = Dsh::with_te();
    give_history(&dsh, &[]);
    // The freeze begins just after the first hook is started.
    dsh.add_plugin(
        "const freeze = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500)
         const children = process.getBuiltinModule('diagnostics_channel').channel('child_process')
         const once = () => { children.unsubscribe(once); queueMicrotask(freeze) }
         ctx.on('agent/created', () => children.subscribe(once), { prepend: true })",
    );
    assert_eq!(dsh.run("work", []).first().texts_with(FACT).len(), 1);
}
