//! Checks DSH's side: its version, what it offers, and whether te's effects reach its logs.

use super::check::Check;
use super::install;
use super::probe::first_line_of;
use crate::dsh::version::{self, Familiarity};
use crate::environment::Environment;
use crate::fold::{Index, Tree};
use crate::say;
use crate::session::Feature;
use crate::wording::effects;
use std::collections::BTreeSet;
use std::time::Duration;

pub fn checks(env: &Environment, index: &Index) -> Vec<Check> {
    let trees = index.trees();
    let mut checks = install::checks(env, trees.first());
    checks.push(dsh_version(env, trees.first()));
    let host = env.store.host().load_or_default().unwrap_or_default();
    for (profile, offered) in &host.profiles {
        checks.extend(features(profile, offered));
    }
    for mechanism in index.missed(env.now_ms) {
        let detail = say!("doctor-missed", what = effects::missed(mechanism));
        checks.push(Check::problem(
            "effects",
            detail,
            say!("doctor-missed-remedy"),
        ));
    }
    checks
}

fn dsh_version(env: &Environment, latest: Option<&Tree>) -> Check {
    let printed = first_line_of(&mut env.dsh.version_command(), "", Duration::from_secs(15))
        .unwrap_or_default();
    let too_old = |what: &str| {
        Check::problem(
            "DSH",
            say!("doctor-too-old", what = what),
            say!("doctor-upgrade-dsh"),
        )
    };
    match (version::printed(&printed), latest) {
        (Some((name, Familiarity::TooOld)), _) => too_old(name),
        (Some((name, Familiarity::Run)), _) => {
            Check::ok("DSH", say!("doctor-version-run", version = name))
        }
        (Some((name, Familiarity::ReadAbout)), _) => Check::ok(
            "DSH",
            say!("doctor-version-read", version = name, run = version::RUN),
        ),
        (Some((name, Familiarity::Unknown)), _) => Check::ok(
            "DSH",
            say!("doctor-version-unknown", version = name, run = version::RUN),
        ),
        (None, Some(latest)) if version::is_from_older(latest.top.0) => {
            too_old(&say!("doctor-old-log"))
        }
        (None, Some(_)) => Check::ok("DSH", say!("doctor-only-logs", run = version::RUN)),
        (None, None) => Check::warning("DSH", say!("doctor-no-dsh"), say!("doctor-set-home")),
    }
}

/// What a profile offered its latest session, and each thing that it lacked.
fn features(profile: &str, offered: &BTreeSet<Feature>) -> Vec<Check> {
    let (had, lacked): (Vec<Feature>, Vec<Feature>) = Feature::ALL
        .iter()
        .partition(|feature| offered.contains(feature));
    let names: Vec<&str> = had.iter().map(|feature| interface(*feature).0).collect();
    let mut checks = vec![Check::ok(
        "offers",
        format!("{profile}: {}", names.join(", ")),
    )];
    for feature in lacked {
        let (name, without) = interface(feature);
        let detail = say!(
            "doctor-lacks",
            profile = profile,
            name = name,
            without = crate::messages::plain(without)
        );
        let is_harmless = [
            Feature::LateTools,
            Feature::StockCompaction,
            Feature::CompactAll,
        ]
        .contains(&feature);
        checks.push(if is_harmless {
            Check::ok("lacks", detail)
        } else {
            Check::warning("lacks", detail, say!("doctor-lacks-remedy"))
        });
    }
    checks
}

/// DSH's name for a feature, and the id of the message that says what happens without it.
fn interface(feature: Feature) -> (&'static str, &'static str) {
    match feature {
        Feature::ToolList => ("tools.getAll/schemas", "without-tool-list"),
        Feature::ToolHiding => ("tools.restrict", "without-tool-hiding"),
        Feature::ToolAdding => ("tools.register", "without-tool-adding"),
        Feature::LateTools => ("systemPrompt.assemble with tools", "without-late-tools"),
        Feature::LastRequest => (
            "session.requestHeader/deriveMessages",
            "without-last-request",
        ),
        Feature::Records => ("session.eventAt/surface", "without-records"),
        Feature::CompactRegion => ("compaction.compactRegion", "without-compact-region"),
        Feature::CompactAll => ("compaction.compactIfNeeded", "without-compact-all"),
        Feature::StockCompaction => ("compaction-basic", "without-stock-compaction"),
        Feature::Commands => ("commands", "without-commands"),
        Feature::ModelCalls => ("llm.stream", "without-model-calls"),
        Feature::ModelInfo => ("llm.resolveModelInfo", "without-model-info"),
        Feature::LogFlush => ("sessions.flush", "without-log-flush"),
        Feature::LogPath => ("sessionPersistence.locate", "without-log-path"),
        Feature::Stopping => ("agent.cancel/inject", "without-stopping"),
        Feature::Retrying => ("agent/request-error", "without-retrying"),
        Feature::ToolGuard => ("tools.guard", "without-tool-guard"),
        Feature::Profile => ("profileContext", "without-profile"),
        Feature::LaunchEnvironment | Feature::Unknown => {
            ("launchEnvironment", "without-launch-environment")
        }
    }
}
