//! Rebuilds a run as text that can be typed again, from allow-listed words only.

use super::fact::{Form, Need};
use crate::call::run::{Activation, Run};
use crate::call::shell::{Dialect, Word};
use crate::call::vocabulary::{Intent, look_up, takes_value};
use crate::call::{Action, Place, Reading, path, safe};

const LONGEST_FORM: usize = 120;

/// Options that may be part of a form with their value, which is then a name or a path and never a credential.
const NAMING_OPTIONS: &str = "-C,-e,-f,-n,-p,-w,-x,-pl,--cwd,--dir,--directory,--env-file,--environment,--extra,--filter,--from,\
    --group,--name,--package,--prefix,--project,--python,--rcfile,--source,--with,--with-requirements,--workspace";
/// After the subcommand these choose another project, so the form without them was never run.
const LOCATING_OPTIONS: &[&str] = &[
    "-C",
    "-w",
    "--workspace",
    "--prefix",
    "--manifest-path",
    "--project",
    "--cwd",
    "--dir",
];

/// All of the spelling, with the folder that it ran in if that is where a tool looks for its project.
pub fn whole(reading: &Reading, run: &Run) -> Option<Form> {
    let is_elsewhere = run.subcommand().is_some()
        && run.has_argument(|text| {
            LOCATING_OPTIONS.contains(&text.split('=').next().unwrap_or(text))
        });
    build(
        reading,
        run,
        run.spelling.len(),
        run.intent.is_check() || run.subcommand().is_some(),
    )
    .filter(|_| !is_elsewhere)
}

/// The spelling as far as one of its tools.
pub fn through(reading: &Reading, run: &Run, layer: usize) -> Option<Form> {
    build(reading, run, run.layers[layer].reach, false)
}

pub fn build(reading: &Reading, run: &Run, reach: usize, in_its_folder: bool) -> Option<Form> {
    let place = reading.place;
    let powershell = matches!(
        reading.call.action,
        Action::Shell {
            dialect: Dialect::PowerShell,
            ..
        }
    );
    let (mut steps, mut needs) = (Vec::new(), Vec::new());
    match &run.activation {
        None => {}
        Some(Activation::Unknown) => return None,
        Some(Activation::Named(words)) => {
            steps.push(tokens(words)?.join(" "));
            needs.extend(
                words
                    .first()
                    .filter(|word| word.text.ends_with("conda") || word.text.ends_with("mamba"))
                    .map(|word| Need::Program(word.text.clone())),
            );
        }
        Some(Activation::Script(script)) => {
            let script = portable(script, place)?;
            steps.push(if powershell {
                format!(". ./{script}")
            } else {
                format!("source {script}")
            });
            needs.push(Need::Path(script));
        }
    }
    let layers = || run.layers.iter().filter(|layer| layer.reach <= reach);
    let is_relative = |word: &str| {
        word.contains(['/', '\\']) && !path::is_absolute(word) && !word.starts_with('~')
    };
    let interpreted =
        look_up(&run.layers[0].tool).is_some_and(|(intent, _)| intent == Intent::Interpret);
    let launched = layers()
        .skip(1)
        .any(|layer| !layer.is_module || !interpreted);
    let mut folder = "";
    if in_its_folder || launched || layers().any(|layer| is_relative(&layer.typed)) {
        folder = path::below(&place.root, run.directory.as_deref()?)?;
    }
    if !folder.is_empty() {
        safe::is_token(folder).then_some(())?;
        steps.push(format!("cd {folder}"));
        needs.push(Need::Path(folder.to_owned()));
    }
    let mut words = run.spelling[..reach].to_vec();
    for (index, layer) in layers().enumerate().filter(|(_, layer)| !layer.is_module) {
        let is_script = index > 0 && interpreted && layer.typed.contains('.');
        if !is_script && !layer.typed.contains(['/', '\\']) {
            needs.extend(
                (index == 0 && run.activation.is_none())
                    .then(|| Need::Program(layer.typed.clone())),
            );
            continue;
        }
        let file = located(run, &layer.typed, place)?;
        if path::is_absolute(&layer.typed) {
            // From another folder, a path that starts at the root would be wrong.
            (folder.is_empty() || file.starts_with(['/', '~'])).then_some(())?;
            let needs_dot = index == 0 && !file.contains('/');
            words[layer.reach - 1].text = if needs_dot {
                format!("./{file}")
            } else {
                file.clone()
            };
        }
        needs.push(Need::Path(file));
    }
    for (option, value) in options(&words) {
        let is_flag = value.is_none()
            && (option.starts_with("--") || option.len() <= 2 || option.starts_with("-3"));
        (is_flag
            || NAMING_OPTIONS.split(',').any(|known| known == option)
                && !value?.contains([':', '=']))
        .then_some(())?;
        if let Some(local) = value.filter(|value| value.starts_with("./")) {
            needs.push(Need::Path(located(run, local, place)?));
        }
    }
    steps.push(tokens(&words)?.join(" "));
    let text = steps.join(if powershell { "; " } else { " && " });
    (text.len() <= LONGEST_FORM).then_some(Form { text, needs })
}

/// Each option with its value. `NAME=value` counts as one, which no list holds.
fn options(words: &[Word]) -> impl Iterator<Item = (&str, Option<&str>)> {
    words
        .iter()
        .enumerate()
        .filter_map(|(at, word)| match word.text.split_once('=') {
            Some((option, value)) => Some((option, Some(value))),
            None if word.text.starts_with('-') && word.text != "--" => {
                let value = words.get(at + 1).filter(|_| takes_value(&word.text));
                Some((word.text.as_str(), value.map(|value| value.text.as_str())))
            }
            None => None,
        })
}

/// Where a word of a run leads, as a path that a fact can keep.
pub fn located(run: &Run, word: &str, place: &Place) -> Option<String> {
    portable(
        &path::resolve(run.directory.as_deref(), word, &place.home)?,
        place,
    )
}

pub fn tokens(words: &[Word]) -> Option<Vec<&str>> {
    words
        .iter()
        .map(|word| (!word.expands && safe::is_token(&word.text)).then_some(word.text.as_str()))
        .collect()
}

/// From the root, from `~`, or absolute. A temporary file will not be there next time.
fn portable(absolute: &str, place: &Place) -> Option<String> {
    let text = match (
        path::below(&place.root, absolute),
        path::below(&place.home, absolute),
    ) {
        (Some(inside), _) => inside.to_owned(),
        (_, Some(at_home)) if place.home.len() > 1 => format!("~/{at_home}"),
        _ if path::is_scratch(absolute) => return None,
        _ => absolute.to_owned(),
    };
    safe::is_token(&text).then_some(text)
}
