//! Writes steps into the global settings, and takes them out again.

use crate::cli::context::Context;
use crate::cli::money::figures::list;
use crate::cli::money::plan::obstacle_note;
use crate::cli::setup::config::change;
use crate::environment::Environment;
use crate::report::plan::{Edit, Obstacle, Step, Taken, TakenSteps};
use crate::say;
use crate::wording::window;
use anyhow::{Result, ensure};

/// Gives what to tell the person.
pub fn take(steps: &[&Step], context: &mut Context) -> Result<String> {
    let env = &context.env;
    let file = env.store.settings(None);
    let document = TakenSteps::document(env);
    let _lock = document.lock()?;
    // A file that cannot be read must not pass for one that had no value.
    file.read()?;
    let as_taken = |step: &&Step| {
        let settings = step.change.settings().into_iter();
        let edits = Vec::from_iter(settings.filter_map(|(key, value)| Edit::of(key, value, env)));
        (!edits.is_empty()).then(|| Taken {
            topic: step.change.topic().to_owned(),
            time_ms: env.now_ms,
            edits,
        })
    };
    let new = Vec::from_iter(steps.iter().filter_map(as_taken));
    ensure_in_no_trial(new.iter().flat_map(|step| &step.edits), env)?;
    let mut all = document.load_or_default()?;
    for step in &new {
        let mut step = step.clone();
        // Of a step that is taken again, the part that still holds keeps its way back.
        let earlier = all.0.extract_if(.., |old| old.topic == step.topic);
        let edits = earlier.flat_map(|old| old.edits);
        step.edits.extend(edits.filter(|edit| edit.holds(env)));
        all.0.push(step);
    }
    // The way back is stored first. It does nothing unless the settings were written too.
    document.save(&all)?;
    let edits = || new.iter().flat_map(|step| &step.edits);
    file.update(|object| edits().for_each(|edit| change(object, &edit.key, Some(&edit.value))))?;

    Ok(match new.is_empty() {
        true => say!("save-nothing-to-take"),
        false => say!("save-taken", settings = list(edits().map(as_setting))),
    })
}

/// Adds what keeps a step from acting, if anything does.
pub fn with_obstacle(done: String, env: &Environment) -> String {
    match Obstacle::of(env.dsh.installation(), &env.settings(None).settings) {
        Some(obstacle) => say!("save-and", first = done, second = obstacle_note(obstacle)),
        None => done,
    }
}

fn ensure_in_no_trial<'a>(
    edits: impl IntoIterator<Item = &'a Edit>,
    env: &Environment,
) -> Result<()> {
    if let Some(trial) = env.store.running_trials().load_or_default()?.trial {
        for Edit { key, .. } in edits {
            ensure!(
                !trial.changes.0.contains_key(key),
                say!("save-in-trial", key = key)
            );
        }
    }
    Ok(())
}

/// Undoes the steps with these topics, or all where none is named.
pub fn undo(topics: &[String], context: &mut Context) -> Result<String> {
    let document = TakenSteps::document(&context.env);
    let has_key = |step: &Taken| step.edits.iter().any(|edit| edit.key == "enabled");
    if document.load_or_default()?.0.iter().any(has_key) {
        // What happened so far is read under the setting that held then.
        context.fold();
    }
    let env = &context.env;
    let file = env.store.settings(None);
    document.try_update(|all| {
        let is_all = topics.is_empty() || topics == ["all"];
        for topic in topics.iter().filter(|_| !is_all) {
            ensure!(
                all.0.iter().any(|step| step.topic == *topic),
                say!(
                    "save-not-taken",
                    name = format!("{topic:?}"),
                    count = all.0.len(),
                    names = list(all.0.iter().map(|step| step.topic.clone()))
                )
            );
        }
        file.read()?;
        let undone = all
            .0
            .extract_if(.., |step| is_all || topics.contains(&step.topic));
        let edits = undone.flat_map(|step| step.edits);
        let (held, changed): (Vec<Edit>, Vec<Edit>) = edits.partition(|edit| edit.holds(env));
        ensure_in_no_trial(&held, env)?;
        if !held.is_empty() {
            file.update(|object| {
                held.iter()
                    .for_each(|edit| change(object, &edit.key, edit.before.as_deref()))
            })?;
        }
        Ok(undone_message(&held, &changed))
    })
}

fn undone_message(restored: &[Edit], changed: &[Edit]) -> String {
    let now = |edit: &Edit| match &edit.before {
        Some(value) => say!("config-is-set", key = edit.key, value = value),
        None => say!("config-is-unset", key = edit.key),
    };
    let done = match restored.is_empty() {
        true => say!("save-nothing-to-undo"),
        false if window::is_entered() => say!("save-undone-in-window"),
        false => say!("save-undone", changes = list(restored.iter().map(now))),
    };
    if changed.is_empty() {
        return done;
    }
    let keys = list(changed.iter().map(|edit| edit.key.clone()));
    say!(
        "save-and",
        first = done,
        second = say!("save-changed-since", keys = keys)
    )
}

pub fn as_setting(edit: &Edit) -> String {
    format!("{}={}", edit.key, edit.value)
}
