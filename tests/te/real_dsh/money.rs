use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, bash, delegate, http_error};
use crate::usage::assert_close;
use serde_json::json;

#[test]
fn usage_equals_the_bill_over_a_subagent_a_fork_a_resume_a_retry_and_a_compaction() {
    let dsh = Dsh::with_te();
    dsh.model.script("the helper's job", [bash("ls")]);
    let run = dsh.run(
        "begin",
        [
            http_error(500),
            delegate("subagent", "the helper's job"),
            bash("ls"),
        ],
    );
    dsh.resume(
        run.session(),
        "hand over",
        [delegate("subagent_fork", "the fork's job")],
    );
    dsh.world.ok(&["config", "set", "compact_at=11k"]);
    assert!(
        dsh.resume(run.session(), "read a lot", busy(6, 1000))
            .succeeded
    );
    assert!(!dsh.model.of_kind(Kind::Compaction).is_empty());
    assert_eq!(dsh.te_bill(), dsh.model.bill());
    assert_eq!(
        dsh.world.json(&["usage", "--by", "session"])["rows"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn why_names_the_cause_of_each_kind_of_cache_miss() {
    let causes_after = |provoke: &dyn Fn(&mut Dsh, &str)| {
        let mut dsh = Dsh::with_te();
        dsh.use_model("deepseek-v4-pro");
        let session = dsh.run("begin", busy(3, 1000)).session().to_owned();
        assert_eq!(dsh.world.json(&["why"])["cache_misses"], json!([]));
        provoke(&mut dsh, &session);
        let why = dsh.world.json(&["why", "last"]);
        let mut causes: Vec<String> = why["cache_misses"]
            .as_array()
            .unwrap()
            .iter()
            .map(|miss| miss["cause"].as_str().unwrap().into())
            .collect();
        causes.dedup();
        causes
    };
    let resume = |dsh: &Dsh, session: &str| assert!(dsh.resume(session, "go on", []).succeeded);
    let with_row = |row: serde_json::Value| {
        causes_after(&|dsh, session| {
            dsh.patch(row.clone());
            resume(dsh, session);
        })
    };
    let plugin = |body: &'static str| {
        causes_after(&|dsh, session| {
            dsh.add_plugin(body);
            resume(dsh, session);
        })
    };
    assert_eq!(
        with_row(json!({ "id": "tool-workflow", "disabled": true })),
        ["tools_changed"]
    );
    assert_eq!(
        plugin(
            "ctx.on('agent/created', ({ agent }) => void agent.ctx.systemPrompt.section({ name: 'new', order: 1, text: 'Be brief.' }))"
        ),
        ["prompt_changed"]
    );
    assert_eq!(
        plugin(
            "ctx.on('agent/request', async (_, next) => ({ ...(await next()), model: 'deepseek-flash' }), { prepend: true })"
        ),
        ["model_changed"]
    );
    let paused = causes_after(&|dsh, session| {
        dsh.add_plugin("const now = Date.now; Date.now = () => now() + 25 * 3600e3");
        dsh.model.drop_cache();
        resume(dsh, session);
    });
    assert_eq!(paused, ["long_pause"]);
    let compacted = causes_after(&|dsh, session| {
        dsh.world.ok(&["config", "set", "compact_at=11k"]);
        dsh.resume(session, "read on", busy(1, 1000));
    });
    assert_eq!(compacted, ["compaction"]);
    let pruned = causes_after(&|dsh, session| {
        dsh.resume(
            session,
            "read a long file",
            [busy(1, 6000), busy(2, 1000)].concat(),
        );
        dsh.patch(json!({ "id": "compaction-basic", "config": { "thresholdRatio": 0.024, "retainTokens": 1500 } }));
        resume(dsh, session);
    });
    assert_eq!(pruned, ["pruning"]);
}

#[test]
fn a_second_provider_is_billed_at_its_own_price_and_a_budget_stops_it() {
    let mut dsh = Dsh::with_te();
    let route = json!({
        "api": "anthropic-messages",
        "baseURL": dsh.model.url,
        "apiKeyEnv": "DEEPSEEK_API_KEY",
        "models": [{ "id": "claude-sonnet-4-5" }],
    });
    let model = json!({ "provider": "anthropic", "model": "claude-sonnet-4-5" });
    dsh.patch(json!({ "id": "llm-pi-ai", "config": { "providers": { "anthropic": route } } }));
    dsh.patch(json!({ "id": "agent-default-model", "config": model }));
    dsh.patch(json!({ "id": "session-title-llm", "disabled": true }));
    let servers_bill = || {
        let [_, miss, hit, output] = dsh.model.bill().map(|count| count as f64);
        (3.0 * miss + 0.3 * hit + 15.0 * output) / 1e6
    };

    let run = dsh.run("begin", busy(3, 1000));
    assert!(run.succeeded, "{}", run.stderr);
    assert_eq!(dsh.te_bill(), dsh.model.bill());
    assert_close(dsh.world.total("cost_usd"), servers_bill());

    let budget = 2.0 * servers_bill();
    dsh.world
        .ok(&["config", "set", &format!("budget_session={budget:.4}")]);
    let sessions = dsh.world.json(&["usage", "--by", "session"]);
    let session = sessions["rows"][0]["session"].as_str().unwrap();
    let stopped = dsh.resume(session, "go on", busy(40, 1000));
    assert!(!stopped.succeeded && stopped.requests.len() < 20);
    assert!(
        stopped.stderr.contains("budget_session"),
        "{}",
        stopped.stderr
    );
    assert!((budget..1.5 * budget).contains(&servers_bill()));
    assert_close(dsh.world.total("cost_usd"), servers_bill());
}
