//! What is learned in PowerShell can be typed there.

use super::*;
use crate::support::world::{script, text};

const NOT_A_COMMAND: &str = "jest: The term 'jest' is not recognized as a name of a cmdlet";
const NO_MODULE: &str = "ModuleNotFoundError: No module named 'shop'";

struct Lesson {
    /// A failing command with its output, then the commands that repair it.
    failure: [&'static str; 2],
    repair: &'static [&'static str],
    taught: &'static str,
    /// What runs when that is typed: the folder, `APP_ENV`, `PYTHONPATH`, the program and its arguments.
    runs: &'static str,
}

const LESSONS: &[Lesson] = &[
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &[r".\.venv\Scripts\Activate.ps1; jest"],
        taught: ". ./.venv/Scripts/Activate.ps1; jest",
        runs: "shop|active||jest|",
    },
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &[r"& ~\venvs\shop\Scripts\Activate.ps1; jest"],
        taught: ". ~/venvs/shop/Scripts/Activate.ps1; jest",
        runs: "shop|active||jest|",
    },
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &["conda activate base; jest"],
        taught: "conda activate base; jest",
        runs: "shop|||jest|",
    },
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &[r"Set-Location api; & .\bin\jest"],
        taught: r"cd api; .\bin\jest",
        runs: "api|||jest|",
    },
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &[r"~\venvs\shop\Scripts\jest"],
        taught: r"~\venvs\shop\Scripts\jest",
        runs: "shop|||jest|",
    },
    Lesson {
        failure: ["jest", NOT_A_COMMAND],
        repair: &["npx --package '@jest/core' jest"],
        taught: "npx --package '@jest/core' jest",
        runs: "shop|||npx|--package|@jest/core|jest|",
    },
    Lesson {
        failure: ["python a.py", NO_MODULE],
        repair: &["py -3.12 a.py"],
        taught: "py -3.12",
        runs: "shop|||py|-3.12|",
    },
    Lesson {
        failure: ["python a.py", NO_MODULE],
        repair: &[r"$env:PYTHONPATH = '.\api;tests'; python a.py"],
        taught: "$env:PYTHONPATH='api;tests'; python",
        runs: "shop||api;tests|python|",
    },
    Lesson {
        failure: ["python a.py", NO_MODULE],
        repair: &["pip install -e '.[dev,test]'", "python a.py"],
        taught: "pip install -e '.[dev,test]'",
        runs: "shop|||pip|install|-e|.[dev,test]|",
    },
    Lesson {
        failure: ["node a.js", "Error: Cannot find module '@babel/core'"],
        repair: &["cd api; npm install '@babel/core'"],
        taught: "cd api; npm install '@babel/core'",
        runs: "api|||npm|install|@babel/core|",
    },
    Lesson {
        failure: [
            "git fetch",
            "fatal: unable to access: schannel: no credentials",
        ],
        repair: &["git -c http.sslBackend=openssl fetch"],
        taught: "git -c http.sslBackend=openssl",
        runs: "shop|||git|-c|http.sslBackend=openssl|",
    },
    Lesson {
        failure: ["python a.py", "KeyError: 'APP_ENV'"],
        repair: &["$env:APP_ENV = 'test'; python a.py"],
        taught: "$env:APP_ENV='test'",
        runs: "shop|test||python|",
    },
    Lesson {
        failure: ["go test", "build constraints exclude all Go files"],
        repair: &["go test '-tags=db.test'"],
        taught: "'-tags=db.test'",
        runs: "shop|||go|-tags=db.test|",
    },
];

/// Each program in it says how it was run.
fn stage() -> World {
    const REPORT: &str =
        r#"printf '%s|' "${PWD##*/}" "$APP_ENV" "$PYTHONPATH" "${0##*/}" "$@"; echo"#;
    let world = World::new().with_files(&["tests/a.py"]);
    let programs = ["python", "py", "pip", "npm", "npx", "git", "go", "conda"];
    let world = world.with_programs(&programs);
    let venv = world.root.join("home/venvs/shop/Scripts");
    let on_path = programs.map(|name| world.root.join("bin").join(name));
    for program in [
        &on_path[..],
        &[venv.join("jest"), world.project.join("api/bin/jest")],
    ]
    .concat()
    {
        if cfg!(unix) {
            script(&program, REPORT);
        } else {
            write(&program, "");
        }
    }
    for folder in [venv, world.project.join(".venv/Scripts")] {
        write(&folder.join("Activate.ps1"), "$env:APP_ENV = 'active'");
    }
    world
}

#[test]
fn each_form_is_taught_in_powershells_spelling() {
    for lesson in LESSONS {
        let world = stage();
        let [command, output] = lesson.failure;
        let repair = lesson.repair.iter().map(|command| pwsh(command, "ok", 0));
        world.history(
            4,
            &Vec::from_iter([pwsh(command, output, 1)].into_iter().chain(repair)),
        );
        let facts = world.facts();
        assert!(
            facts.contains(&format!("`{}`", lesson.taught)),
            "{}: {facts}",
            lesson.taught
        );
    }
}

#[test]
#[ignore = "needs pwsh on PATH"]
fn each_form_runs_in_a_real_pwsh() {
    let pwsh = which::which("pwsh").unwrap();
    let mut world = stage();
    // `pwsh` may be a script that needs the system's own programs.
    let folders = [
        world.root.join("bin"),
        world.project.join("api/bin"),
        "/usr/bin".into(),
    ];
    world.set(
        "PATH",
        std::env::join_paths(folders).unwrap().to_str().unwrap(),
    );
    world.set("POWERSHELL_TELEMETRY_OPTOUT", "1");
    world.set("POWERSHELL_UPDATECHECK", "Off");
    for lesson in LESSONS {
        let line = match lesson.taught {
            flag if flag.starts_with("'-") => format!("go {flag}"),
            setting if setting.starts_with("$env:APP_ENV") => format!("{setting}; python"),
            command => command.to_owned(),
        };
        let output = world
            .command(&pwsh)
            .args(["-NoProfile", "-Command", &line])
            .output()
            .unwrap();
        assert_eq!(text(&output.stderr), "", "{line}");
        assert_eq!(
            text(&output.stdout).lines().last(),
            Some(lesson.runs),
            "{line}"
        );
    }
}
