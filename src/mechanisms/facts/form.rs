//! Rebuilds a run as text that can be typed again, from plain words only.

use super::fact::{Form, Need};
use super::{search_path, typing};
use crate::call::run::{Activation, Layer, Run};
use crate::call::shell::{Dialect, Word};
use crate::call::vocabulary::{is_listed, takes_value};
use crate::call::{Place, Reading, path, safe};

const LONGEST_FORM: usize = 120;
const MOST_WORDS: usize = 24;

/// Options that may be part of a form with their value, which is then a name or a path and never a credential.
const NAMING_OPTIONS: &str = "-C,-e,-f,-n,-p,-w,-x,-pl,--cwd,--dir,--directory,--env-file,--environment,--extra,--filter,--from,\
    --group,--name,--package,--prefix,--project,--python,--rcfile,--source,--with,--with-requirements,--workspace";
const FOLDER_OPTIONS: &str = "-C,--cwd,--dir,--directory";
/// Elsewhere `-p` is as often a password.
const TAKE_A_NAME_AFTER_P: &str = "uv,uvx,conda,mamba,micromamba,npx";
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
    let has_subcommand = run.subcommand().is_some();
    let locates = |text: &str| LOCATING_OPTIONS.contains(&text.split('=').next().unwrap_or(text));
    if has_subcommand && run.has_argument(locates) {
        return None;
    }
    let in_its_folder = has_subcommand || run.intent.is_check();
    build(reading, run, run.spelling.len(), in_its_folder)
}

/// The spelling as far as one of its tools.
pub fn through(reading: &Reading, run: &Run, layer: usize) -> Option<Form> {
    build(reading, run, run.layers[layer].reach, false)
}

/// That, without `PYTHONPATH`, which has no part in finding a program.
pub fn program(reading: &Reading, run: &Run, layer: usize) -> Option<Form> {
    assemble(reading, run, run.layers[layer].reach, false, None)
}

/// The first `reach` words of the spelling.
pub fn build(reading: &Reading, run: &Run, reach: usize, in_its_folder: bool) -> Option<Form> {
    let Some(value) = search_path::of(run) else {
        return assemble(reading, run, reach, in_its_folder, None);
    };
    let folders = search_path::folders(reading, value)?;
    assemble(reading, run, reach, true, Some(&folders))
}

fn assemble(
    reading: &Reading,
    run: &Run,
    reach: usize,
    in_its_folder: bool,
    search_path: Option<&[String]>,
) -> Option<Form> {
    let dialect = reading.dialect();
    if reach > MOST_WORDS || run.may_be_misread {
        return None;
    }
    let mut builder = Builder {
        run,
        place: reading.place,
        dialect,
        steps: Vec::new(),
        needs: Vec::new(),
    };
    let layers = &run.layers[..run.layers.partition_point(|layer| layer.reach <= reach)];
    let folder = if in_its_folder || depends_on_folder(layers) {
        path::below(&reading.place.root, run.directory.as_deref()?)?
    } else {
        ""
    };
    builder.activate()?;
    builder.enter(folder)?;
    let mut words = run.spelling[..reach].to_vec();
    for (index, layer) in layers.iter().enumerate() {
        words[layer.reach - 1].text =
            builder.spell_layer(index, &words[layer.reach - 1].text, folder)?;
    }
    builder.check_options(&words)?;
    let mut command = typing::command(dialect, &tokens(&words)?)?;
    if let Some(folders) = search_path {
        command.insert_str(0, &builder.set_search_path(folders)?);
    }
    builder.steps.push(command);
    builder.finish()
}

/// A launcher looks for its project, and a relative path starts, in the folder that it runs in.
fn depends_on_folder(layers: &[Layer]) -> bool {
    let is_relative = |layer: &Layer| {
        layer.is_path() && !path::is_absolute(&layer.typed) && !layer.typed.starts_with('~')
    };
    let only_runs_module = |layer: &Layer| layer.is_module && layers[0].is_interpreter();
    layers.iter().any(is_relative) || !layers.iter().skip(1).all(only_runs_module)
}

/// Each step gives `None` for what cannot be typed again safely.
struct Builder<'a> {
    run: &'a Run,
    place: &'a Place,
    dialect: Dialect,
    steps: Vec<String>,
    needs: Vec<Need>,
}

impl Builder<'_> {
    fn activate(&mut self) -> Option<()> {
        match &self.run.activation {
            None => {}
            Some(Activation::Unknown) => return None,
            Some(Activation::Named(words)) => {
                self.steps
                    .push(typing::command(self.dialect, &tokens(words)?)?);
                let program = &words.first()?.text;
                if program.ends_with("conda") || program.ends_with("mamba") {
                    self.needs.push(Need::Program(program.clone()));
                }
            }
            Some(Activation::Script(script)) => {
                let script = portable(script, self.place)?;
                self.steps.push(typing::activation(self.dialect, &script));
                self.needs.push(Need::Path(script));
            }
        }
        Some(())
    }

    fn enter(&mut self, folder: &str) -> Option<()> {
        if !folder.is_empty() {
            safe::is_token(folder).then_some(())?;
            self.steps
                .push(typing::command(self.dialect, &["cd", folder])?);
            self.needs.push(Need::Path(folder.to_owned()));
        }
        Some(())
    }

    /// What goes before the command to give it these folders, each written from the one that it runs in.
    fn set_search_path(&mut self, folders: &[String]) -> Option<String> {
        let directory = self.run.directory.as_deref()?;
        let mut written = Vec::new();
        for typed in folders {
            let absolute = path::resolve(Some(directory), typed, &self.place.home)?;
            let folder = match path::below(directory, &absolute) {
                Some("") => ".".to_owned(),
                Some(inside) => inside.to_owned(),
                None if typed.starts_with("..") => typed.replace('\\', "/"),
                None => return None,
            };
            safe::is_token(&folder).then_some(())?;
            let from_root = path::below(&self.place.root, &absolute)?;
            self.needs
                .extend((!from_root.is_empty()).then(|| Need::Path(from_root.to_owned())));
            written.push(folder);
        }
        let value = written.join(search_path::separator(self.dialect));
        let assignment = typing::assignment(self.dialect, search_path::VARIABLE, &value);
        Some(assignment + typing::after_assignment(self.dialect))
    }

    /// What stands for the last `word` of a layer in a form that runs in `folder`.
    fn spell_layer(&mut self, index: usize, word: &str, folder: &str) -> Option<String> {
        let layer = &self.run.layers[index];
        let is_first = index == 0;
        let is_script =
            !is_first && self.run.layers[0].is_interpreter() && layer.typed.contains('.');
        let is_file = !layer.is_module && (is_script || layer.is_path());
        if !is_file {
            if is_first && self.run.activation.is_none() {
                self.needs.push(Need::Program(layer.typed.clone()));
            }
            return Some(word.to_owned());
        }
        let file = located(self.run, &layer.typed, self.place)?;
        self.needs.push(Need::Path(file.clone()));
        if !path::is_absolute(&layer.typed) {
            return Some(word.to_owned());
        }
        // From another folder, a path that starts at the root would be wrong.
        (folder.is_empty() || file.starts_with(['/', '~'])).then_some(())?;
        let needs_dot = is_first && !file.contains('/');
        Some(if needs_dot { format!("./{file}") } else { file })
    }

    fn check_options(&mut self, words: &[Word]) -> Option<()> {
        let launches = |layer: &Layer| is_listed(TAKE_A_NAME_AFTER_P, &layer.tool);
        for (option, value) in options(words) {
            let may_be_password = option == "-p" && !self.run.layers.iter().any(launches);
            let is_allowed = match value {
                None => option.starts_with("--") || option.len() <= 2 || option.starts_with("-3"),
                Some(value) => is_listed(NAMING_OPTIONS, option) && !value.contains([':', '=']),
            };
            (is_allowed && !may_be_password).then_some(())?;
            let is_path =
                |value: &&str| value.starts_with("./") || is_listed(FOLDER_OPTIONS, option);
            if let Some(local) = value.filter(is_path) {
                self.needs
                    .push(Need::Path(located(self.run, local, self.place)?));
            }
        }
        Some(())
    }

    fn finish(self) -> Option<Form> {
        let text = self.steps.join(typing::between_steps(self.dialect));
        let needs = self.needs;
        (text.len() <= LONGEST_FORM).then_some(Form { text, needs })
    }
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
    let absolute = path::resolve(run.directory.as_deref(), word, &place.home)?;
    portable(&absolute, place)
}

fn tokens(words: &[Word]) -> Option<Vec<&str>> {
    words
        .iter()
        .map(|word| (!word.expands && safe::is_token(&word.text)).then_some(word.text.as_str()))
        .collect()
}

/// From the root, from `~`, or absolute. A temporary file will not be there next time.
fn portable(absolute: &str, place: &Place) -> Option<String> {
    let inside = path::below(&place.root, absolute);
    let at_home = path::below(&place.home, absolute);
    let is_temporary = path::is_scratch(absolute);
    let text = match (inside, at_home) {
        (Some(inside), _) => inside.to_owned(),
        // Windows keeps its temporary folder in the home folder.
        _ if is_temporary && !path::is_scratch(&place.home) => return None,
        (_, Some(at_home)) if place.home.len() > 1 => format!("~/{at_home}"),
        _ if is_temporary => return None,
        _ => absolute.to_owned(),
    };
    safe::is_token(&text).then_some(text)
}
