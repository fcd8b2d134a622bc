//! Each kind of fact, from the calls that teach it.

use super::*;

#[test]
fn each_family_is_taught_as_it_can_be_typed() {
    let bad_label = "ERROR: tests (unittest.loader._FailedTest)\nModuleNotFoundError: No module named 'tests.cart'\nFAILED (errors=1)";
    for (uses, fact) in [
        (
            vec![missing("pip3 list"), sh("pip list", "rich 13", 0)],
            "`pip3` is not on PATH; `pip` works.",
        ),
        (
            vec![
                missing("pytest"),
                sh(". .venv/bin/activate && pytest -q", PASSED, 0),
            ],
            "`pytest` is not on PATH; `source .venv/bin/activate && pytest` works.",
        ),
        (
            vec![
                missing("pytest"),
                sh("uv run --extra dev pytest", "1 failed in 0.2s", 1),
            ],
            "`pytest` is not on PATH; `uv run --extra dev pytest` works.",
        ),
        (
            vec![
                no_pytest(),
                sh("cd tests && python runtests.py cart", RAN, 0),
            ],
            "`python -m pytest` finds no such module; `cd tests && python runtests.py` works.",
        ),
        (
            vec![
                missing("rspec"),
                sh("bundle exec rspec", "2 examples, 0 failures", 0),
            ],
            "`rspec` is not on PATH; `bundle exec rspec` works.",
        ),
        (
            vec![
                missing("gradle test"),
                sh("./gradlew test", "BUILD SUCCESSFUL in 1s", 0),
            ],
            "`gradle` is not on PATH; `./gradlew` works.",
        ),
        (
            vec![missing("tsc"), sh("npx tsc", "a.ts(1,1): error TS1: no", 2)],
            "`tsc` is not on PATH; `npx tsc` works.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh(".venv/bin/python a.py", "ok", 0),
            ],
            "`python` cannot find `yaml`; `.venv/bin/python` works.",
        ),
        (
            vec![
                sh("./run.sh", "bash: line 1: ./run.sh: Permission denied", 126),
                sh("bash run.sh", "ok", 0),
            ],
            "`./run.sh` is not executable; `bash run.sh` works.",
        ),
        (
            vec![
                sh(
                    "cargo test",
                    "error: could not find `Cargo.toml` in `/x`",
                    101,
                ),
                sh("cd api && cargo test", "test result: ok. 1 passed", 0),
            ],
            "`cargo test` finds nothing to run; `cd api && cargo test` works.",
        ),
        (
            vec![
                pwsh(
                    "pytest",
                    "pytest: The term 'pytest' is not recognized as a name of a cmdlet",
                    1,
                ),
                pwsh("Set-Location tests; py -3 -m pytest", PASSED, 0),
            ],
            "`pytest` is not on PATH; `py -3 -m pytest` works.",
        ),
        (
            vec![
                missing("rg TODO"),
                missing("xxd a.bin"),
                sh("grep -r TODO .", "a:TODO", 0),
            ],
            "Not on PATH: `rg`, `xxd`.",
        ),
        (
            vec![missing("jest"), sh("pnpm jest", "Tests: 2 passed", 0)],
            "`jest` is not on PATH; `pnpm jest` works.",
        ),
        (
            vec![
                sh(
                    "make test",
                    "make: *** No rule to make target 'test'.  Stop.",
                    2,
                ),
                sh("make -s -C api test", PASSED, 0),
            ],
            "`make test` finds nothing to run; `make -C api test` works.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh("pip install yaml", "ERROR: No matching distribution", 1),
                sh(".venv/bin/python a.py", "ok", 0),
            ],
            "`python` cannot find `yaml`; `.venv/bin/python` works.",
        ),
        (
            vec![
                import_error("python a.py", "rich"),
                sh("pip install -e '.[dev]'", "", 0),
                sh("python a.py", "ok", 0),
            ],
            "Missing until `pip install -e '.[dev]'`: `rich`.",
        ),
        (
            vec![
                sh("cd api && node a.js", "Error: Cannot find module 'zod'", 1),
                sh("cd api && npm install zod", "", 0),
            ],
            "Missing until installed: `cd api && npm install zod`.",
        ),
        (vec![no_pytest()], "No such module: `python -m pytest`."),
        (
            vec![sh(
                "curl -u me:pw https://dl.example.test/a",
                "curl: (6) Could not resolve host: dl.example.test",
                6,
            )],
            "Could not be reached from here: `dl.example.test`.",
        ),
        (
            vec![
                sh("git remote -v", "", 0),
                sh("git stash list", "", 0),
                sh("git tag", "v1.0", 0),
            ],
            "Lists nothing here: `git remote`.",
        ),
        (
            vec![
                sh("python tests/runtests.py tests.cart", bad_label, 1),
                sh("python tests/runtests.py cart", RAN, 0),
            ],
            "`python tests/runtests.py` takes test labels without the `tests.` prefix.",
        ),
        (
            vec![
                sh(
                    "python -m unittest cart::Sum",
                    "Failed to import test module",
                    1,
                ),
                sh("python -m unittest cart.Sum", RAN, 0),
            ],
            "`python -m unittest` takes dotted test labels (`a.B.c`, not `a::B::c`).",
        ),
        (
            vec![
                sh(
                    "cargo test --test db",
                    "error: target `db` requires the features: `sql`",
                    101,
                ),
                sh(
                    "cargo test --test db --features sql",
                    "test result: ok. 1 passed",
                    0,
                ),
            ],
            "`cargo test` has failed with \"requires the features\"; adding `--features sql` fixed that.",
        ),
        (
            vec![
                sh("python a.py", "KeyError: 'APP_ENV'", 1),
                sh("export APP_ENV=test; python a.py", "ok", 0),
            ],
            "Some commands here need `APP_ENV=test`.",
        ),
        (
            vec![
                sh("make seed", "DB_URL is not set", 2),
                sh("DB_URL=pg://me:pw@db make seed", "ok", 0),
            ],
            "Some commands here need `DB_URL` set.",
        ),
        (
            vec![
                import_error("python a.py", "pytz"),
                sh("pip install -q pytz", "", 0),
                import_error("python a.py", "rich"),
                sh("pip install rich six", "", 0),
            ],
            "Missing until installed: `pip install pytz rich`.",
        ),
        (
            vec![
                import_error("python a.py", "yaml"),
                sh("pip install pyyaml", "", 0),
                sh("python a.py", "ok", 0),
            ],
            "Missing until `pip install pyyaml`: `yaml`.",
        ),
        (
            vec![
                sh("npm test", "sh: 1: jest: not found", 127),
                sh("npm ci", "added 9", 0),
                sh("npm test", "Tests: 2 passed", 0),
            ],
            "Missing until `npm ci`: `jest`.",
        ),
    ] {
        assert_eq!(learned_from(&uses), fact);
    }
}
