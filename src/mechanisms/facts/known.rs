//! The one test that text passes before it is stored: each word is in the vocabulary, names a real file or program,
//! or was vouched for.

use super::fact::{Form, Need, Remedy, Subject};
use super::git;
use super::machine::Machine;
use crate::call::harmless::{is_harmless, is_harmless_with};
use crate::call::vocabulary::is_listed;
use crate::call::{path, safe};

/// Where an environment that is activated by name is a folder.
const ENVIRONMENT_FOLDERS: &[&str] = &[
    "~/.conda/envs",
    "~/anaconda3/envs",
    "~/miniconda3/envs",
    "~/miniforge3/envs",
    "~/micromamba/envs",
    "~/.local/share/mamba/envs",
    "/opt/conda/envs",
    "/opt/miniconda3/envs",
];

/// The words of outcome lines, and the English that a note about commands is made of.
const PLAIN_WORDS: &str = "ok,passed,failed,missing,dependency,not,found,bad,usage,needs,variable,\
    after,an,and,are,at,available,be,because,before,but,by,can,cannot,commands,does,fail,fails,first,folder,for,here,in,\
    installed,instead,is,it,must,need,of,or,pass,passes,rather,repository,root,running,runs,so,than,that,the,then,this,\
    through,to,using,via,when,work,works";

/// Where a project keeps the programs that it installs.
pub const PROGRAM_FOLDERS: &[&str] = &[
    ".venv/bin",
    ".venv/Scripts",
    "venv/bin",
    "venv/Scripts",
    "node_modules/.bin",
    "vendor/bin",
];

#[derive(Clone)]
pub struct Known<'a> {
    machine: &'a dyn Machine,
    /// In lower case.
    names: Vec<String>,
}

impl<'a> Known<'a> {
    pub fn on(machine: &'a dyn Machine) -> Self {
        let names = Vec::new();
        Self { machine, names }
    }

    /// The caller vouches for this name or path.
    pub fn with(mut self, name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        self.names
            .extend(name.split(['/', '\\']).map(str::to_owned));
        self.names.push(name.replace('_', "-"));
        // A header's package is named after it.
        let stem = name.strip_suffix(".h").map(path::file_name);
        self.names.extend(stem.map(str::to_owned));
        self
    }

    pub fn has_checkout(&self) -> bool {
        self.has_path(".")
    }

    pub fn subject(&self, subject: &Subject) -> bool {
        match subject {
            Subject::Program(name) | Subject::Host(name) | Subject::Dependency { name, .. } => {
                self.word(name)
            }
            Subject::Module { form, name } | Subject::Form { form, name, .. } => {
                self.command(form) && self.word(name)
            }
            Subject::Label { form, prefix } => {
                let folder = folder_of(form);
                self.command(form) && prefix.iter().all(|prefix| self.word_in(folder, prefix))
            }
            Subject::Usage { form, .. } => self.command(form),
            // A program asked for the variable by this name, and the probes are `te`'s own words.
            Subject::Variable(_) | Subject::Probe(_) => true,
            Subject::Distilled { id, line } => self.prose(id) && self.prose(line),
        }
    }

    pub fn remedy(&self, remedy: &Remedy) -> bool {
        match remedy {
            Remedy::Spelling(form) => self.form(form),
            Remedy::Install { command, package } => {
                self.form(command) && package.iter().all(|package| self.command(package))
            }
            Remedy::Flag { form, flag } => {
                let flag = flag.trim_start_matches('\'');
                let flag = flag.strip_prefix("-l").unwrap_or(flag);
                self.command(&format!("{form} {flag}"))
            }
            Remedy::Relabel { form } => self.command(form),
            Remedy::Set { name, value, .. } => value.iter().all(|value| self.value(name, value)),
        }
    }

    fn form(&self, form: &Form) -> bool {
        let mut paths = form.needs.iter().filter_map(Need::path);
        self.command(&form.text) && paths.all(|path| self.word(path))
    }

    /// `text` is a form, or a part of one.
    pub fn command(&self, text: &str) -> bool {
        let folder = folder_of(text);
        let is_environment = |word: &str| {
            let is_in = |folder: &&str| self.has_path(&format!("{folder}/{word}"));
            (text.contains("conda") || text.contains("mamba"))
                && ENVIRONMENT_FOLDERS.iter().any(is_in)
        };
        let is_known = |word: &str| match word
            .trim_start_matches("$env:")
            .strip_prefix("PYTHONPATH=")
        {
            Some(paths) => paths
                .split([':', ';', '\''])
                .all(|path| self.word_in(folder, path)),
            None => {
                self.word_in(folder, word) || git::is_harmless_setting(word) || is_environment(word)
            }
        };
        text.split(' ')
            .map(|word| word.trim_matches([';', '\'']))
            .all(is_known)
    }

    /// What a model wrote. It may have named a word that it was shown with or without backticks.
    pub fn prose(&self, text: &str) -> bool {
        let is_plain =
            |word: &str| is_listed(PLAIN_WORDS, &word.to_ascii_lowercase()) || self.word(word);
        let mut quotes = text.split('`').skip(1).step_by(2);
        let outside = text.split('`').step_by(2);
        let mut words = outside.flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        quotes.all(|quote| self.command(quote)) && words.all(is_plain)
    }

    pub fn value(&self, variable: &str, value: &str) -> bool {
        let is_port = variable.ends_with("PORT") && value.parse::<u16>().is_ok();
        // Django stops unless it can import this, so it is a real file.
        let is_settings = variable == "DJANGO_SETTINGS_MODULE" && is_settings_module(value);
        safe::may_show_value(variable, value) && (is_port || is_settings || self.word(value))
    }

    pub fn word(&self, word: &str) -> bool {
        self.word_in("", word)
    }

    /// `folder` is where a relative path starts, from the root.
    fn word_in(&self, folder: &str, word: &str) -> bool {
        let word = without_version(word);
        let named = match word.split_once('=') {
            Some((option, value)) if is_harmless(option) => value,
            _ => word,
        };
        is_harmless_with(word, &self.names) || self.is_real(folder, named)
    }

    fn is_real(&self, folder: &str, word: &str) -> bool {
        let file = word.replace('\\', "/");
        // To look for a share, Windows would call the host that it names.
        if file.starts_with("//") || !safe::is_token(&file) {
            return false;
        }
        let is_relative = !path::is_absolute(&file) && !file.starts_with('~');
        let exists = |file: &str| match folder {
            "" => self.has_path(file),
            _ if is_relative => self.has_path(&format!("{folder}/{file}")),
            _ => self.has_path(file),
        };
        if file.contains('/') {
            return exists(&file);
        }
        let module = file.replace('.', "/");
        let is_module =
            || !file.starts_with('.') && (exists(&format!("{module}.py")) || exists(&module));
        let is_in = |programs: &&str| exists(&format!("{programs}/{file}"));
        let is_program =
            || self.machine.has_program(&file) == Some(true) || PROGRAM_FOLDERS.iter().any(is_in);
        exists(&file) || is_module() || is_program()
    }

    fn has_path(&self, path: &str) -> bool {
        self.machine.has_path(path) == Some(true)
    }
}

/// The folder that a form changes to.
fn folder_of(form: &str) -> &str {
    let mut words = form.split(' ').skip_while(|word| *word != "cd");
    words.nth(1).unwrap_or_default().trim_end_matches(';')
}

fn without_version(package: &str) -> &str {
    let is_version =
        |text: &str| text.contains('.') && text.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    match package.split_once("==") {
        Some((name, version)) if is_version(version) => name,
        _ => package,
    }
}

/// `shop.settings` or `shop.settings.test`.
fn is_settings_module(value: &str) -> bool {
    let (package, module) = value.split_once('.').unwrap_or_default();
    let is_package = package.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    is_package && module.contains("settings") && is_harmless(module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_known_when_each_word_is_common_or_real() {
        let machine = [
            "sitegen",
            "billing",
            "billing/verify_all.py",
            "billing/audit.py",
            "~/miniconda3/envs/ledger",
            "node_modules/.bin/knip",
        ];
        for (command, is_known) in [
            (
                "source .venv/bin/activate && uv run --extra dev pytest",
                true,
            ),
            ("pip install -e '.[dev]' numpy==1.26.14", true),
            ("sitegen", true),
            ("npx knip", true),
            ("cd billing && python audit.py", true),
            ("cd billing; python -m audit", true),
            ("make --directory=billing test", true),
            ("conda activate ledger && pytest", true),
            ("python audit.py", false),
            ("make ledger test", false),
            ("uv run --extra swordfish pytest", false),
            ("conda activate swordfish && pytest", false),
            ("pip install numpy==482913", false),
        ] {
            assert_eq!(Known::on(&machine).command(command), is_known, "{command}");
        }
    }

    #[test]
    fn a_value_needs_a_harmless_name_and_a_known_word() {
        for (name, value, is_known) in [
            ("APP_ENV", "test", true),
            ("LC_ALL", "C.UTF-8", true),
            ("APP_PORT", "8080", true),
            ("APP_CONFIG", "conf/tenant.ini", true),
            ("DJANGO_SETTINGS_MODULE", "shop.settings.test", true),
            ("DJANGO_SETTINGS_MODULE", "sword.fish", false),
            ("APP_CONFIG", "correct-horse-battery", false),
            ("APP_MODE", "8080", false),
            ("DB_PASSWORD", "test", false),
        ] {
            assert_eq!(
                Known::on(&["conf/tenant.ini"]).value(name, value),
                is_known,
                "{name}={value}"
            );
        }
    }
}
