//! What the model is given after a summary: the note, and recall.

use crate::support::dsh::Dsh;
use crate::support::model::{Kind, Request, bash, call, say};
use crate::support::world::write;
use serde_json::json;
use std::time::Duration;
use te::store::file::Lock;

const NOTE: &str = "Note from te, not from the user";

fn compacting() -> Dsh {
    let dsh = Dsh::with_te();
    dsh.world.ok(&["config", "set", "compact_at=25k"]);
    dsh
}

fn note_in(request: &Request) -> &str {
    let notes = request.texts_with(NOTE);
    assert_eq!(notes.len(), 1, "{notes:?}");
    notes[0]
}

fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("{part}: {text}"))
            .1;
    }
}

#[test]
fn a_stopped_prompt_a_reply_the_todo_list_and_the_current_prompt_are_told_apart() {
    let dsh = compacting();
    let slow = say("Dropping.").after(Duration::from_secs(120));
    let started = dsh.start("drop the tables", [slow]);
    dsh.world
        .wait_until(|| !dsh.model.of_kind(Kind::Agent).is_empty());
    started.signal("INT");
    let session = dsh.only_session();
    dsh.resume(
        &session,
        "no, keep them",
        [say("Round each line, or the total?")],
    );
    let todos = json!([{ "content": "Done already", "status": "completed" }, { "content": "Round it", "status": "pending" }]);
    let steps = [
        vec![call("todo_write", json!({ "todos": todos }))],
        dsh.reading(0..6, 4000),
    ];
    let run = dsh.resume(&session, "第二个", steps.concat());
    let note = note_in(run.last());
    let parts = [
        "was stopped",
        "drop the tables",
        "no, keep them",
        "or the total?",
        "is current",
        "第二个",
        "Round it",
    ];
    assert_in_order(note, &parts);
    assert!(note.matches("current").count() == 1 && !note.contains("Done already"));
}

#[test]
fn a_goal_is_quoted_in_mid_round_and_a_note_goes_before_a_new_prompt() {
    let dsh = compacting();
    let mut web = dsh.web();
    let session = web.open(None);
    let goal = json!({ "objective": "tidy the notes", "max_goal_rounds": 2 });
    let rounds = [vec![say("It is set.")], dsh.reading(0..6, 4000)];
    dsh.model.script("tidy the notes", rounds.concat());
    let requests = web.prompt(&session, "set a goal", [call("create_goal", goal)]);
    let parts = ["set a goal", "is current", "<goal_", "tidy the notes"];
    assert_in_order(note_in(requests.last().unwrap()), &parts);

    web.command(&session, "/compact");
    let requests = web.prompt(&session, "write the report", []);
    let texts = requests[0].texts().concat();
    assert_in_order(
        &texts,
        &[NOTE, "current prompt comes after", "write the report"],
    );
    let note = note_in(&requests[0]);
    assert!(
        !note.contains("is current") && note.matches("Objective:").count() == 1,
        "{note}"
    );
    assert_in_order(
        note,
        &["set a goal", "cleared since", "<goal_", "tidy the notes"],
    );
}

#[test]
fn a_small_window_holds_one_note_and_gets_few_more_summaries() {
    let prompt = format!("read\n{}", "Keep every public name as it is. ".repeat(380));
    let [stock, with_te] = [Dsh::stock(), Dsh::with_te()].map(|mut dsh| {
        let models = json!([{ "id": "deepseek-flash", "contextWindow": 92_000 }]);
        dsh.patch(
            json!({ "id": "llm-deepseek", "config": { "maxTokens": 1024, "models": models } }),
        );
        let run = dsh.run(&prompt, dsh.reading(0..70, 900));
        assert!(run.succeeded, "{}", run.stderr);
        let notes = run
            .requests
            .iter()
            .map(|request| request.texts_with(NOTE).len());
        let [_, miss, hit, output] = dsh.model.bill();
        (
            notes.max(),
            dsh.model.of_kind(Kind::Compaction).len(),
            miss + hit + output,
        )
    });
    assert!(
        stock.1 >= 10 && with_te.0 == Some(1),
        "{stock:?} {with_te:?}"
    );
    assert!(
        10 * with_te.1 <= 11 * stock.1 && 10 * with_te.2 <= 11 * stock.2,
        "{stock:?} {with_te:?}"
    );
}

#[test]
fn the_note_and_recall_come_though_the_hook_could_not_get_its_lock() {
    let dsh = compacting();
    let summary = say(&format!("{}\nread", "So. ".repeat(200)));
    dsh.model
        .script_summaries([summary.after(Duration::from_secs(2))]);
    let mut started = dsh.start(
        "read",
        [dsh.reading(0..6, 4000), dsh.reading(6..12, 100)].concat(),
    );
    dsh.world
        .wait_until(|| !dsh.model.of_kind(Kind::Compaction).is_empty());
    let record = format!("live/{}.json", dsh.only_session());
    let held = Lock::guarding(&dsh.world.state.join(record)).unwrap();
    let before = dsh.model.of_kind(Kind::Agent).len();
    dsh.world
        .wait_until(|| dsh.model.of_kind(Kind::Agent).len() > before);
    drop(held);
    assert!(started.child.wait().unwrap().success());
    let requests = dsh.model.of_kind(Kind::Agent);
    assert!(requests[before].texts_with(NOTE).is_empty());
    let last = requests.last().unwrap();
    assert!(note_in(last).contains("read") && last.tools().contains(&"te_recall"));
}

#[test]
fn recall_ranks_says_where_a_hit_is_and_that_a_file_has_changed() {
    let dsh = compacting();
    let filler = "value = compute(value)\n".repeat(900);
    let library = "node_modules/left/index.js";
    write(
        &dsh.world.project.join("cart.py"),
        format!("{filler}def settle_total(cart):\n    return 17\n"),
    );
    write(
        &dsh.world.project.join(library),
        "function settle_total() {}\n",
    );
    write(
        &dsh.world.project.join("note.txt"),
        "数据库连接池的最大连接数已经改为 64。\n",
    );
    let read = |path: &str| call("read", json!({ "file_path": path }));
    let first = [
        read("cart.py").reasoning("Bankers round half to even."),
        read(library),
        bash("cat note.txt; echo 'D:\\work\\shop is ready'"),
        call(
            "write",
            json!({ "file_path": "draft.py", "content": "first_draft = 1" }),
        ),
        bash("sleep 0.1; echo '# more' | tee -a cart.py draft.py"),
    ];
    let run = dsh.run("read", [&first[..], &dsh.reading(0..8, 4000)].concat());
    let answer = |input| {
        let asked = dsh.resume(run.session(), "look", [call("te_recall", input)]);
        asked.last().last_result()
    };
    let best = |query: &str| {
        answer(json!({ "query": query }))
            .lines()
            .nth(1)
            .unwrap()
            .to_owned()
    };
    for (query, wanted) in [
        ("连接池，最大连接数", "64"),
        ("\"D:\\work\\shop is\"", "is ready"),
        ("bankers rounding half even", "half to even"),
    ] {
        assert!(best(query).contains(wanted), "{query}");
    }
    let own = answer(json!({ "query": "first_draft" }));
    let own = own.lines().find(|hit| hit.contains("your own")).unwrap();
    assert!(own.contains("\"draft.py\" has changed since"), "{own}");
    let hit = best("settle_total");
    assert!(
        hit.contains("return 17") && hit.contains("has changed since"),
        "{hit}"
    );
    let number_after = |lead: &str| {
        let mut words = hit.split_once(lead).unwrap().1.split([' ', ',']);
        words.next().unwrap().parse::<u64>().unwrap()
    };
    let passage = answer(json!({ "id": number_after("id "), "at": number_after(" At ") }));
    assert!(passage.contains("def settle_total") && passage.len() < 1000);
}

#[test]
fn a_prompt_that_is_stopped_during_its_summary_is_kept_and_marked() {
    let mut dsh = compacting();
    dsh.add_plugin(
        "let agent
        ctx.on('agent/created', (event) => { agent = event.agent })
        ctx.on('llm/stream', (options, next) => {
          if (options.purpose !== 'compaction') return next()
          agent?.cancel({ kind: 'user' })
          agent = undefined
          return next()
        })",
    );
    let mut web = dsh.web();
    let session = web.open(None);
    let steps = [dsh.reading(0..10, 1000), vec![say(&"word ".repeat(9000))]];
    web.prompt(&session, "read", steps.concat());
    assert!(web.prompt(&session, "drop the tables", []).is_empty());
    let requests = web.prompt(&session, "describe the schema", dsh.reading(10..24, 4000));
    let parts = [
        "was stopped",
        "drop the tables",
        "is current",
        "describe the schema",
    ];
    assert_in_order(note_in(requests.last().unwrap()), &parts);
}
