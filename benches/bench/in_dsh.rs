//! Figures from the real DSH, with the scripted model.

use crate::median;
use crate::support::dsh::{Dsh, busy, checkout};
use serde_json::json;
use std::collections::BTreeMap;

const STEPS: usize = 40;

pub fn time_per_call() {
    let mut hosts = [
        ("stock DSH", Dsh::stock()),
        ("the shim with /bin/true", Dsh::stock()),
        ("the shim with te", Dsh::with_te()),
    ];
    hosts[1].1.replace_binary("/bin/true".as_ref());
    for (_, dsh) in &mut hosts {
        let config = json!({ "file": dsh.world.root.join("times.json") });
        dsh.patch(json!({ "insert": [{ "id": "stopwatch", "name": checkout().join("benches/bench/stopwatch.mjs"), "config": config }] }));
    }
    let mut samples: [BTreeMap<String, Vec<f64>>; 3] = Default::default();
    for _ in 0..3 {
        for ((_, dsh), samples) in hosts.iter().zip(&mut samples) {
            dsh.run("work", busy(STEPS, 500));
            let times: BTreeMap<String, Vec<f64>> =
                serde_json::from_slice(&std::fs::read(dsh.world.root.join("times.json")).unwrap())
                    .unwrap();
            times
                .into_iter()
                .for_each(|(place, times)| samples.entry(place).or_default().extend(times));
        }
    }
    for ((name, _), samples) in hosts.iter().zip(samples) {
        let [after, before] =
            ["afterTool", "beforeRequest"].map(|place| median(samples[place].clone()));
        println!("{name}: {after:.1} ms after a tool call, {before:.1} ms before a request");
    }
}
