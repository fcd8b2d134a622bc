//! What a checkout may say. A file's name, an error's word and a run of common words can each spell an order, so
//! nothing counts here for existing or for being missing, and each place in an entry takes only its own kind of word.

use super::entry::{Entry, Kind};
use crate::call::harmless::is_harmless;
use crate::call::run::{Layer, Run};
use crate::call::script::Script;
use crate::call::shell::{Dialect, Word};
use crate::call::vocabulary::{
    Ecosystem, Intent, LAUNCHER_FLAGS, ecosystem_of, is_known_name, is_known_part, is_listed,
    takes_value, tool_name,
};
use crate::call::{Place, path};
use crate::mechanisms::facts::git;
use crate::mechanisms::facts::install::package_name;
use crate::mechanisms::facts::known::PROGRAM_FOLDERS;

const MOST_WORDS: usize = 8;
/// Each with the values that it may be given. None of them loads code, finds programs or lifts a guard.
const VARIABLES: &[(&str, &str)] = &[
    (
        "APP_ENV,NODE_ENV,RAILS_ENV,RACK_ENV,FLASK_ENV,DJANGO_ENV,MIX_ENV,ASPNETCORE_ENVIRONMENT,DOTNET_ENVIRONMENT",
        "test,testing,dev,development,local,ci",
    ),
    ("CI,CGO_ENABLED", "0,1,true,false"),
    (
        "LANG,LC_ALL,PYTHONIOENCODING",
        "c.utf-8,en_us.utf-8,zh_cn.utf-8,utf-8,utf8",
    ),
    ("TZ", "utc"),
    ("MPLBACKEND", "agg"),
    (
        "DATABASE_URL,TEST_DATABASE_URL,DB_URL,REDIS_URL,DJANGO_SETTINGS_MODULE,JAVA_HOME,ANDROID_HOME,DISPLAY",
        "",
    ),
];
/// They choose a part of the project, or an environment.
const CHOOSING_OPTIONS: &str = "-C,-pl,-w,--cwd,--dir,--directory,--environment,--extra,--filter,--group,--name,--prefix,--project,--python,--workspace";
/// A launcher downloads the package that follows.
const PACKAGE_OPTIONS: &str = "--with,--from,--package";
const VERBS: &str = "run,exec,dlx,tool";
/// To others, such as `make`, the second word of `-mod deploy` is one more task.
const TAKE_A_FLAGS_VALUE: &str = "go,cargo,pytest,tsc,dotnet";
/// With no package named, their `install` puts the checkout's own programs on PATH for every project.
const INSTALL_FOR_ALL: &str = "make,cmake,ninja,cargo,go,gem,pipx,uv";
const WRAPPERS: &str = "gradlew,gradlew.bat,mvnw,mvnw.cmd";

/// A usage error's words, a flag's option and the path of a missing file are left to the rehearsal.
pub fn covers(entry: &Entry, dialect: Dialect, place: &Place) -> bool {
    let is_line = |line: &&String| {
        let script = Script::read(dialect, line, &place.root, &place.home);
        script.is_some_and(|script| is_usual(&script.runs, entry))
    };
    let lines = [&entry.command, &entry.spelling, &entry.install];
    let value = entry.flag.rsplit([' ', '=']).next().unwrap_or_default();
    let is_choice = !value.contains(['/', '\\', '.']) && is_short(value.trim_start_matches("-l"));
    has_known_name(entry) && is_choice && (lines.iter().all(is_line) || starts_a_script(entry))
}

/// This names a script of the checkout's, but puts it in nothing else's place.
fn starts_a_script(entry: &Entry) -> bool {
    let script = entry.command.trim_start_matches("./");
    let (shell, started) = entry.spelling.split_once(' ').unwrap_or_default();
    let is_the_same = is_listed("sh,bash", shell) && started.trim_start_matches("./") == script;
    entry.problem == Kind::NotExecutable
        && is_the_same
        && script.ends_with(".sh")
        && is_short(script)
}

fn has_known_name(entry: &Entry) -> bool {
    let Entry { name, value, .. } = entry;
    match entry.problem {
        Kind::MissingVariable => VARIABLES.iter().any(|(names, values)| {
            is_listed(names, name) && (value.is_empty() || is_listed(values, &value.to_lowercase()))
        }),
        Kind::MissingProgram | Kind::MissingModule => is_program_name(name),
        Kind::UsageError | Kind::NoSuchFile => true,
        _ => name.is_empty() || is_word(name) || name.ends_with(".h") && is_short(name),
    }
}

/// Steps into a folder or an environment, then one command.
fn is_usual(runs: &[Run], entry: &Entry) -> bool {
    let Some((run, steps)) = runs.split_last() else {
        return true;
    };
    let is_bare = matches!(&run.layers[..], [only] if !only.is_path());
    let is_as_installed =
        is_bare && steps.is_empty() && run.variables.is_empty() && entry.flag.is_empty();
    // Tests and builds run the checkout's code anyway. `git` and `curl` do not, so it has no say in how they start.
    let may_be_run = match run.subcommand() {
        _ if run.intent.is_check() || run.intent == Intent::Install => true,
        Some(_) => false,
        None => is_as_installed || ecosystem_of(run.tool()).is_some(),
    };
    let mut search_path = run
        .variables
        .iter()
        .flat_map(|(_, value)| value.text.split([':', ';']));
    let takes_flag = !entry.flag.contains(' ') || is_listed(TAKE_A_FLAGS_VALUE, run.tool());
    may_be_run
        && takes_flag
        && !installs_checkout_for_all(run)
        && steps.iter().all(is_step)
        && search_path.all(is_short)
        && has_usual_spelling(run)
        && has_usual_arguments(run)
}

fn installs_checkout_for_all(run: &Run) -> bool {
    let is_spelled = |text: &str| run.spelling.iter().any(|word| word.text == text);
    let is_for_all = run.has_argument(|text| text == "-g")
        || is_listed(INSTALL_FOR_ALL, run.tool()) && is_spelled("install") && !is_spelled("pip");
    let is_a_package = |word: &Word| is_package(package_name(&word.text), run.ecosystem);
    let operands = Vec::from_iter(run.operands());
    is_for_all && (operands.is_empty() || !operands.into_iter().all(is_a_package))
}

fn is_step(run: &Run) -> bool {
    let is_activation = |script: &str| {
        is_in_program_folder(script) && is_listed("activate,Activate.ps1", path::file_name(script))
    };
    match run.layers[0].typed.as_str() {
        "source" | "." => run.arguments.iter().all(|word| is_activation(&word.text)),
        "cd" | "conda" | "mamba" | "micromamba" | "nvm" => {
            run.arguments.len() <= 2 && run.arguments.iter().all(|word| is_short(&word.text))
        }
        _ => false,
    }
}

/// So no second task can ride along, as in `make deploy test`.
fn has_usual_spelling(run: &Run) -> bool {
    let words = run.spelling.iter().flat_map(|word| word.text.split('='));
    let words = Vec::from_iter(words);
    // A launcher downloads what it lacks, so `npx pytest` would run a stranger's package.
    let registry = registry_of(&run.layers[0].tool);
    let is_in_registry = |name: &str| registry.map(|own| registry_of(name) == Some(own));
    let is_usual = |(at, word): (usize, &&str)| {
        let before = words[..at].last().copied().unwrap_or_default();
        let layer = run.layers.iter().find(|layer| layer.typed == *word);
        match layer {
            _ if is_listed(PACKAGE_OPTIONS, before) => is_in_registry(word) == Some(true),
            Some(layer) => is_program(layer) && is_in_registry(&layer.tool) != Some(false),
            None if word.starts_with("-3") => is_short(word),
            None if word.starts_with('-') => [LAUNCHER_FLAGS, CHOOSING_OPTIONS, PACKAGE_OPTIONS]
                .iter()
                .any(|options| is_listed(options, word)),
            None if takes_value(before) || at + 1 == words.len() => is_short(word),
            None => is_listed(VERBS, word),
        }
    };
    words.len() <= MOST_WORDS && words.iter().enumerate().all(is_usual)
}

fn registry_of(tool: &str) -> Option<Ecosystem> {
    match tool {
        "npx" | "bunx" => Some(Ecosystem::Node),
        "uvx" => Some(Ecosystem::Python),
        _ => ecosystem_of(tool),
    }
}

fn has_usual_arguments(run: &Run) -> bool {
    let is_usual = |word: &str| match run.intent {
        Intent::Install => {
            is_package(package_name(word), run.ecosystem) || names_requirements(word)
        }
        _ => git::is_harmless_setting(word),
    };
    run.arguments.len() <= MOST_WORDS && run.operands().all(|word| is_usual(&word.text))
}

/// Anyone can publish a package, so a name that is known elsewhere or made of known parts will not do.
fn is_package(name: &str, ecosystem: Ecosystem) -> bool {
    let name = name.to_ascii_lowercase();
    if ecosystem != Ecosystem::Any {
        return ecosystem_of(&name) == Some(ecosystem);
    }
    let library = name.trim_end_matches("-devel").trim_end_matches("-dev");
    let mut names = ["", "lib", "python3-"]
        .iter()
        .filter_map(|prefix| library.strip_prefix(prefix));
    names.any(is_program_name)
}

fn names_requirements(word: &str) -> bool {
    let is_list = word == "." || word.starts_with(".[") || word.starts_with("requirements");
    is_list && is_short(word)
}

/// A known program is on PATH, or where a package manager puts it. `tools/pytest` may be anything.
fn is_program(layer: &Layer) -> bool {
    let typed = layer.typed.as_str();
    let is_script = layer.tool.ends_with(".py") || is_listed(WRAPPERS, path::file_name(typed));
    let is_in_place =
        !layer.is_path() || is_in_program_folder(typed) || is_script && is_short(typed);
    is_known_name(&layer.tool) && is_harmless(typed) && is_in_place
}

/// At the root, or in one folder of it.
fn is_in_program_folder(file: &str) -> bool {
    let file = file.replace('\\', "/");
    let (folder, _) = file
        .trim_start_matches("./")
        .rsplit_once('/')
        .unwrap_or_default();
    let mut projects = PROGRAM_FOLDERS
        .iter()
        .filter_map(|programs| folder.strip_suffix(programs));
    projects.any(|project| project.is_empty() || project.strip_suffix('/').is_some_and(is_word))
}

fn is_program_name(name: &str) -> bool {
    !name.contains(['/', '\\']) && is_known_name(&tool_name(name)) && is_harmless(name)
}

fn is_word(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    is_known_name(&word) || is_known_part(&word)
}

/// Two words and a file's ending make no sentence. A path stays inside the checkout.
fn is_short(text: &str) -> bool {
    let endings = [".py", ".sh", ".txt", ".h"];
    let stem = endings.iter().find_map(|ending| text.strip_suffix(ending));
    let parts = stem.unwrap_or(text).split(|c: char| !c.is_alphanumeric());
    let leaves = path::is_absolute(text) || text.starts_with('~') || text.contains("..");
    !leaves && parts.filter(|part| !part.is_empty()).count() <= 2 && is_harmless(text)
}
