//! Figures from the real DSH, with the scripted model.

use crate::support::dsh::{Dsh, busy};
use crate::support::model::{Kind, call};
use crate::{Timed, medians};
use serde_json::json;
use te::usage::{Prices, Tokens};

const STEPS: usize = 60;
/// A Sunday, so off-peak.
const PRICED_AT_MS: i64 = 1_794_139_200_000;

/// A step is one request and one tool call, so it holds two hooks.
pub fn time_per_call() {
    let (stock, idle, installed) = (Dsh::stock(), Dsh::stock(), Dsh::with_te());
    idle.replace_binary("/bin/true".as_ref());
    fn per_step(dsh: &Dsh) -> Timed<'_> {
        Box::new(move || {
            let files = (0..STEPS).map(|step| dsh.world.project.join(format!("{step}.txt")));
            files.for_each(|path| std::fs::write(&path, format!("{}\n", path.display()).repeat(20)).unwrap());
            let requests = dsh
                .run("read", (0..STEPS).map(|step| call("read", json!({ "file_path": format!("{step}.txt") }))))
                .requests;
            (requests[STEPS].arrived - requests[10].arrived).as_secs_f64() * 1000.0 / (STEPS - 10) as f64
        })
    }
    let [stock_ms, idle_ms, te_ms] = medians(5, [per_step(&stock), per_step(&idle), per_step(&installed)]);
    println!("A step in stock DSH: {stock_ms:.1} ms");
    println!("Added by the shim with /bin/true: {:.1} ms; with te: {:.1} ms", idle_ms - stock_ms, te_ms - stock_ms);
}

pub fn compaction() {
    for limit in ["off", "150k", "80k"] {
        let dsh = Dsh::with_te();
        dsh.world.ok(&["config", "set", "compact_at", limit]);
        dsh.model.set_summary_tokens(4000);
        assert_eq!(dsh.run("a long task", busy(300, 660)).requests.len(), 301);
        let [requests, miss, hit, output] = dsh.model.bill().map(|count| count as u64);
        assert_eq!(dsh.te_bill(), dsh.model.bill());
        let cost = Prices::built_in().cost("deepseek-flash", PRICED_AT_MS, &Tokens { miss, hit, output, write: 0 });
        let compactions = dsh.model.of_kind(Kind::Compaction).len();
        println!(
            "compact_at={limit}: ${:.3}; {requests} requests, {compactions} compactions; {miss} missed, {hit} cached, {output} output",
            cost.usd
        );
    }
}
