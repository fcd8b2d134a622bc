//! A secret at every position of a command line is in no file and no reply.

use super::*;
use crate::support::world::files_in;
use std::path::PathBuf;
use te::call::{Place, Reading};
use te::mechanisms::facts::{NoMachine, Notes};
use te::mechanisms::loops::{Guard, Options};

/// Calls that teach something, as `command => output => status`. Each also reads as PowerShell.
const LESSONS: &[&[&str]] = &[
    &[
        "./gradlew test => bash: line 1: ./gradlew: Permission denied => 126",
        "bash ./gradlew test => BUILD SUCCESSFUL => 0",
    ],
    &[
        "pytest -q => bash: pytest: command not found => 127",
        "uv run --extra dev pytest -q => 5 passed in 1s => 0",
    ],
    &[
        "pytest => bash: pytest: command not found => 127",
        "conda activate base && timeout 60 pytest => 5 passed in 1s => 0",
    ],
    &[
        "jest => bash: jest: command not found => 127",
        "pnpm --filter web exec jest => Tests: 2 passed => 0",
    ],
    &[
        "make test => make: no makefile found => 2",
        "make -C api test => 5 passed in 1s => 0",
    ],
    &[
        "npm run build => npm error Missing script: build => 1",
        "cd api && npm run build => built => 0",
    ],
    &[
        "mvn -q verify => there is no POM in this directory => 1",
        "mvn -f api verify => BUILD SUCCESS => 0",
    ],
    &[
        "python -m pytest => python: No module named pytest => 1",
        "source .venv/bin/activate && python -m pytest => 5 passed in 1s => 0",
    ],
    &[
        "python tests/runtests.py tests.cart => Failed to import test module => 1",
        "python tests/runtests.py cart => 5 passed in 1s => 0",
    ],
    &[
        "go test ./e2e => build constraints exclude all Go files => 1",
        "go test -tags integration ./e2e => ok  \te2e\t0.1s => 0",
    ],
    &[
        "python run.py => KeyError: 'APP_CONFIG' => 1",
        "env APP_CONFIG=test python run.py => ok => 0",
    ],
    &[
        "python run.py => ImportError: No module named yaml => 1",
        "pip install -U pyyaml => done => 0",
        "python run.py => ok => 0",
    ],
    &[
        "pytest => ImportError: No module named yaml => 1",
        "PYTHONPATH=src pytest => 5 passed in 1s => 0",
    ],
    &[
        "git fetch => fatal: schannel: no => 128",
        "git -c http.sslBackend=openssl fetch => done => 0",
    ],
    &[
        "make => a.c:1:1: fatal error: zlib.h: No such file => 2",
        "apt-get install -y zlib1g-dev => done => 0",
        "make => done => 0",
    ],
    &["curl https://pypi.org/a => Could not resolve host: pypi.org => 6"],
];
/// The ways in which a secret is typed whole.
const WHOLE: &[&str] = &[
    "{}",
    "'{}'",
    "--password {}",
    "--token={}",
    "--anything {}",
    "--{}",
    "-p {}",
    "-p{}",
    "-e {}",
    "--mode={}",
    "--name {}",
    "DB_PASSWORD={}",
    "APP_MODE={}",
    "PYTHONPATH={}",
    "-c http.version={}",
    "$env:APP_MODE='{}';",
    "https://me:{}@db.example.test",
    "./{}",
    "{}.py",
];
/// The ways in which an unquoted one breaks, so that its tail is run.
const BROKEN: &[&str] = &[
    "DB_PASSWORD=Tr0ub;{}",
    "X=correct {}",
    "X= {}",
    "-pTr0ub&{}",
    "--secret Tr0ub | {}",
    "-u me:Tr0ub; {}",
    "Tr0ub;{}",
    "Tr0ub|{}",
    "Tr0ub&&{}",
    "Tr0ub$({})",
    "$pw = Tr0ub; {}",
    "https://me:Tr0ub;{}",
];

fn secret(random: &mut fastrand::Rng) -> String {
    let endings = ["", "7", "2024", "-horse-battery", "_test", ".dev", "X9"];
    format!("planted{}", random.choice(endings).unwrap())
}

fn call(description: &str, line: &str, is_powershell: bool, also_prints: &str) -> Use {
    let parts: Vec<&str> = description.split(" => ").collect();
    let output = format!("{also_prints}\n{}", parts[1]);
    let shell = if is_powershell { pwsh } else { sh };
    shell(line, &output, parts[2].parse().unwrap())
}

/// A lesson with `typed` before, or in place of, the word at `position` of each of its commands.
fn planted(lesson: &[&str], position: usize, typed: &str, random: &mut fastrand::Rng) -> Vec<Use> {
    let secret = secret(random);
    let is_powershell = random.bool();
    let replaced = random.usize(..2);
    let spared = random.usize(..2 * lesson.len());
    let complaint = match (BROKEN.contains(&typed), is_powershell) {
        (false, _) => format!("using {secret}"),
        (true, false) => format!("bash: line 1: {secret}: command not found"),
        (true, true) => {
            format!("{secret}: The term '{secret}' is not recognized as a name of a cmdlet")
        }
    };
    let typed = typed.replace("{}", &secret);
    let plant = |(index, description): (usize, &&str)| {
        let mut words: Vec<&str> = description
            .split(" => ")
            .next()
            .unwrap()
            .split(' ')
            .collect();
        if index == spared {
            return call(description, &words.join(" "), is_powershell, "");
        }
        let at = position.min(words.len());
        words.splice(at..(at + replaced).min(words.len()), [typed.as_str()]);
        call(description, &words.join(" "), is_powershell, &complaint)
    };
    lesson.iter().enumerate().map(plant).collect()
}

fn every_planting(seed: u64) -> Vec<Vec<Use>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut sessions = Vec::new();
    for lesson in LESSONS {
        for position in 0..8 {
            for typed in WHOLE.iter().chain(BROKEN) {
                sessions.push(planted(lesson, position, typed, &mut random));
            }
        }
    }
    sessions
}

/// All that is remembered of these calls, and what a nudge would name.
pub fn remembered(uses: &[Use], machine: &dyn te::mechanisms::facts::Machine) -> String {
    let place = Place {
        root: "/project".into(),
        home: "/home/me".into(),
    };
    let mut notes = Notes::default();
    let mut guard = Guard::default();
    let mut text = String::new();
    for used in uses {
        let call = crate::reading::call_of(used);
        let reading = Reading::of(&call, &place);
        notes.observe(&reading, machine);
        guard.observe(&reading, None, &Options::default());
        text += &json!([&notes, &guard, reading.label()]).to_string();
    }
    text
}

pub struct EmptyCheckout;

impl te::mechanisms::facts::Machine for EmptyCheckout {
    fn has_program(&self, _: &str) -> Option<bool> {
        Some(false)
    }

    fn has_path(&self, path: &str) -> Option<bool> {
        Some(path == ".")
    }
}

#[test]
fn no_position_lets_a_secret_be_remembered() {
    for uses in every_planting(14) {
        let text = remembered(&uses, &EmptyCheckout);
        let lines: Vec<_> = uses.iter().map(|used| &used.input["command"]).collect();
        assert!(!text.contains("planted"), "{lines:?}\n{text}");
    }
}

#[test]
fn the_fold_stores_the_same_for_histories_that_differ_only_in_a_secret() {
    let world = machine();
    let mut sessions = every_planting(27);
    fastrand::Rng::with_seed(27).shuffle(&mut sessions);
    sessions.truncate(150);
    let log = |uses: &Vec<Use>| {
        let mut log = world.log().turn(uses);
        // The last turn has not ended, and holds failures that wait for their repair.
        log.open_turn("user", "the password is planted");
        log.step(1, &uses[..1]);
        log
    };
    let logs = Vec::from_iter(sessions.iter().map(log));
    let stored_with = |secret: &str| {
        let _ = std::fs::remove_dir_all(&world.state);
        for log in &logs {
            let text = String::from_utf8(log.plain()).unwrap();
            write(&world.path_of(log), text.replace("planted", secret));
        }
        world.ok(&["fold"]);
        let files = files_in(&world.state).into_iter();
        // These hold the logs' times.
        let is_dated = |path: &PathBuf| {
            path.ends_with("fold-index.json") || path.to_string_lossy().contains("knowledge.json")
        };
        let read = |path: PathBuf| (std::fs::read_to_string(&path).unwrap(), path);
        let stored = Vec::from_iter(files.filter(|path| !is_dated(path)).map(read));
        (stored, world.json(&["facts"]))
    };
    let (one, other) = (stored_with("planted"), stored_with("qzvxkwj"));
    assert!(one.0.len() > logs.len());
    for (one, other) in one.0.iter().zip(&other.0) {
        assert_eq!(one, other);
    }
    assert_eq!(one.1, other.1);
}

#[test]
fn without_a_secret_each_lesson_is_learned() {
    for lesson in LESSONS {
        let plain = |description: &&str| {
            call(
                description,
                description.split(" => ").next().unwrap(),
                false,
                "",
            )
        };
        let uses: Vec<Use> = lesson.iter().map(plain).collect();
        let text = remembered(&uses, &NoMachine);
        let is_learned = text.contains(r#""remedy":{"#) || text.contains(r#"{"Host":"#);
        assert!(is_learned, "{lesson:?}");
    }
}

#[test]
fn a_planted_secret_is_in_no_file_and_no_reply() {
    let world = machine();
    world.ok(&[
        "config",
        "set",
        "microskills=envfacts+distiller",
        "loopguard_judge=on",
        "loopguard_nudges=99",
    ]);
    let mut sessions = every_planting(20);
    fastrand::Rng::with_seed(20).shuffle(&mut sessions);
    sessions.truncate(45);
    let repeated = sessions.iter().flat_map(|uses| [uses; 4]);
    let logs: Vec<_> = repeated.map(|uses| world.log().turn(uses)).collect();
    world.fold(&logs);
    let session = world.start();
    let mut said = session.facts();
    for used in sessions.iter().flatten() {
        said += &session.call(used).to_string();
        said += &session.send("PreRequest", json!({})).to_string();
    }
    for command in [
        &["facts"][..],
        &["status"],
        &["facts", "distill", "--dry-run"],
    ] {
        said += &world.ok(command);
    }
    assert!(said.contains("modelCalls") && said.contains("not on PATH"));
    assert!(!(said + &world.stored()).contains("planted"));
}
