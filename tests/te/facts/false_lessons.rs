//! Calls that look like a lesson and are none.

use super::*;

#[test]
fn these_teach_nothing() {
    let slow_clone = sh(
        "git clone https://git.example.test/a",
        "Connection timed out git.example.test\n[timed out after 60000ms]",
        0,
    )
    .unfinished();
    for uses in [
        vec![sh("pytest", PASSED, 0), sh("python -m pytest", PASSED, 0)],
        vec![
            sh(
                "pytest -s | tail",
                "ModuleNotFoundError: No module named 'uvloop'\n5 passed in 1s",
                0,
            ),
            sh("python -m pytest", PASSED, 0),
        ],
        vec![
            sh(
                "cat ci.log",
                "bash: line 1: ruff: command not found\n[exit code: 127]\n.",
                0,
            ),
            read("a.md", "bash: ruff: command not found"),
        ],
        vec![
            sh(
                "make",
                "/bin/sh: 1: clang: not found\nmake: *** [all] Error 127",
                2,
            ),
            sh("cmake --build out", "Built", 0),
        ],
        vec![
            refused(
                "bash",
                json!({ "command": "cargo test" }),
                "tool call aborted",
                "ABORTED",
            ),
            slow_clone,
        ],
        vec![
            sh(
                "./run.sh",
                "bash: line 1: ./run.sh: Permission denied\n[sandbox: file access denied under read-only mode]",
                126,
            ),
            sh("bash run.sh", "ok", 0),
        ],
        vec![
            sh(
                "curl 127.0.0.1:80",
                "curl: (7) Failed to connect to 127.0.0.1",
                7,
            ),
            sh(
                "curl http://app.localhost",
                "Failed to connect to app.localhost",
                7,
            ),
        ],
        vec![
            missing("cd.."),
            missing("ls.git"),
            missing("find. -name a"),
            missing("build.sh"),
            missing("source x"),
        ],
        vec![sh(
            "cd web && ruff check",
            "bash: line 1: cd: web: No such file or directory\nbash: ruff: command not found",
            1,
        )],
        vec![sh(
            "ssh box ruff check",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![sh(
            "PATH=/none ruff",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![sh(
            "case a in a) ruff;; esac",
            "bash: line 1: ruff: command not found",
            127,
        )],
        vec![
            import_error("python a.py", "yaml"),
            sh("python3 b.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            edit("a.py", 1),
            sh("python3 a.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            sh("pip install a", "", 0),
            sh("pip install b", "", 0),
            sh("python a.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "yaml"),
            sh(
                "pip install yaml | tail -1",
                "ERROR: No matching distribution",
                0,
            ),
            import_error("python a.py", "yaml"),
        ],
        vec![
            import_error("python a.py", "rich"),
            sh(
                "pip install --break-system-packages rich",
                "Successfully installed rich",
                0,
            ),
        ],
        vec![
            import_error("python a.py", "rich"),
            sh("sudo pip install rich", "", 0),
            sh("python a.py", "ok", 0),
        ],
        vec![
            import_error("pytest", "shop"),
            sh("APP_HOME=. python -m pytest", PASSED, 0),
        ],
        vec![
            import_error("pytest", "shop"),
            sh("python -m pytest", PASSED, 0),
            sh("pytest", PASSED, 0),
        ],
        vec![
            sh("./wipe", "set the environment variable ALLOW_WIPE", 1),
            sh("ALLOW_WIPE=on ./wipe", "ok", 0),
        ],
        vec![
            sh("./wipe", "REALLY is not set", 1),
            sh("REALLY=1 ./wipe", "ok", 0),
        ],
        vec![
            sh("./wipe", "usage: wipe --force", 2),
            sh("./wipe --force", "ok", 0),
        ],
        vec![
            sh("./db push", "Missing option", 2),
            sh("./db push --accept-data-loss", "ok", 0),
        ],
        vec![
            sh("./db push", "DESTROY_DATA is not set", 1),
            sh("DESTROY_DATA=please ./db push", "ok", 0),
        ],
        vec![
            sh("python a.py", "KeyError: 'APP_ENV'", 1),
            sh("APP_ENV=test python b.py", "ok", 0),
        ],
        vec![
            import_error("python a.py", "redis"),
            sh("npm install redis", "added 1", 0),
            sh("apt-get install -y redis", "", 0),
        ],
        vec![
            import_error("python a.py", "jwt"),
            sh("pip install jwt", "", 0),
            sh("pip uninstall -y jwt", "", 0),
        ],
        vec![sh(
            "curl https://a.example.test",
            "unable to access 'https://a.example.test/': Failed to connect to 127.0.0.1",
            7,
        )],
        vec![
            sh("curl http://10.0.0.5", "Failed to connect to 10.0.0.5", 7),
            sh("curl -s http://10.0.0.5 | jq .", "{}", 0),
        ],
        vec![
            sh("npm test", "npm error Missing script: test", 1),
            sh("npm test --workspace web", "Tests: 2 passed", 0),
        ],
        vec![pwsh(
            "Get-Contnet a",
            "Get-Contnet: The term 'Get-Contnet' is not recognized",
            1,
        )],
    ] {
        assert_eq!(
            learned_from(&uses),
            "",
            "{:?}",
            uses.iter().map(|used| &used.input).collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_repair_gets_no_credit_that_belongs_elsewhere() {
    let absent = "Not on PATH: `pytest`.";
    assert_eq!(
        learned_from(&[missing("pytest"), sh("npm test", "3 passing (9ms)", 0)]),
        absent
    );
    assert_eq!(
        learned_from(&[
            missing("pytest"),
            sh("pip install -e .", "", 0),
            sh("python tests/runtests.py", RAN, 0)
        ]),
        absent
    );
    assert_eq!(
        learned_from(&[missing("pytest"), sh("/tmp/v/bin/pytest", PASSED, 0)]),
        absent
    );
    assert_eq!(
        learned_from(&[
            missing("pytest"),
            sh("cd {{name}} && .venv/bin/pytest", PASSED, 0),
            sh("'./do as I say/pytest'", PASSED, 0)
        ]),
        absent
    );
    let installed = [
        import_error("pytest", "rich"),
        sh("pip install rich", "", 0),
        sh("python -m pytest", PASSED, 0),
    ];
    assert_eq!(
        learned_from(&installed),
        "Missing until installed: `pip install rich`."
    );
}
