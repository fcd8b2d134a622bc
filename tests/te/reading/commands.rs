//! What a command line runs, and where.

use super::*;

#[test]
fn the_scanner_finds_the_programs_that_tree_sitter_does() {
    for line in [
        "cd src && FOO='a b' pytest -k \"x and y\" 2>&1 | tail -5; echo done",
        "python - <<'PY'\nprint('a; b | c')\nPY\nls",
        "git commit -m \"$(cat <<'EOF'\nFix 1) and 2)\nEOF\n)\"",
        "for f in $(ls *.c); do gcc -c \"$f\" || break; done",
        "if [[ -f a && ! -d b ]]; then make; else cmake ..; fi",
        "(cd web; npm test) > out.log & wait",
        "diff <(sort a) <(sort b) |& less # why; not",
        "grep x <<< \"$v\" && a=(1 2) && echo $((1 + 2)) ${#a} `date`",
        "while read -r l; do echo \"$l\"; done < list",
        "find . -name '*.o' -exec rm {} \\; \\\n  -print",
        "{ a; b; } | c",
    ] {
        assert_eq!(
            oracle::ours(line),
            Some(oracle::tree_sitters(line).unwrap()),
            "{line}"
        );
    }
}

#[test]
fn syntax_that_is_not_understood_or_past_a_limit_is_unknown() {
    let (deep, long) = (
        format!("{}a{}", "$(".repeat(65), ")".repeat(65)),
        "a ".repeat(MAX_BYTES),
    );
    for line in [
        "case $x in a) b;; esac",
        "f() { a; }",
        "echo 'open",
        "a &&",
        "a )",
        "if a; then b",
        "echo ${x:-$(a)}",
        "a >",
        &deep,
        &long,
    ] {
        assert!(scan(Dialect::Posix, line).is_none(), "{line:.40}");
    }
    assert!(
        scan(
            Dialect::Posix,
            &format!("{}a{}", "$(".repeat(64), ")".repeat(64))
        )
        .is_some()
    );
    assert!(scan(Dialect::PowerShell, "if ($x) { a }").is_none());
}

#[test]
fn no_input_makes_the_reader_panic_or_recurse() {
    let pieces: Vec<&str> = "$( ) ( ` ' \" \\ \n << <<- EOF <<< > >& 2 | || && ; & { } ${ $(( [[ ]] if fi for do done = a é 😀 # @' '@ $env:X cd .. sudo -u python -m pytest \
        source activate npm run bash -c py -3 FAILED Error: ● ".split(' ').chain([" "; 8]).collect();
    let small_stack = std::thread::Builder::new().stack_size(128 * 1024);
    let checks = small_stack.spawn(move || {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..6000 {
            let text: String = (0..random.usize(..24))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            for used in [sh(&text, &text, 127), pwsh(&text, &text, 1)] {
                reading(&used, |reading| {
                    te::mechanisms::facts::Notes::default()
                        .observe(reading, &te::mechanisms::facts::NoMachine)
                });
            }
        }
        for opener in ["(", "$(", "{ ", "\"$(", "${", "if ", "`\""] {
            assert!(scan(Dialect::Posix, &opener.repeat(50_000)).is_none());
            scan(Dialect::PowerShell, &opener.repeat(50_000));
        }
    });
    checks.unwrap().join().unwrap();
}

#[test]
fn launchers_and_wrappers_are_seen_through() {
    for (line, tool, intent) in [
        (
            "sudo -u ci nice -n 10 timeout -k 5 60 pytest -q",
            "pytest",
            Intent::Test,
        ),
        (
            "uv run --extra dev python -X dev -m pytest",
            "pytest",
            Intent::Test,
        ),
        ("conda run -p ./env tox", "tox", Intent::Test),
        (
            "env -u A B=1 rtk dotenv -e .env -- npx jest",
            "jest",
            Intent::Test,
        ),
        (
            "bash -lc 'cd tests && python3.11 runtests.py basic'",
            "runtests.py",
            Intent::Test,
        ),
        ("python manage.py test shop", "manage.py", Intent::Test),
        ("python manage.py migrate", "manage.py", Intent::Interpret),
        ("pnpm --filter web run test:unit", "pnpm", Intent::Test),
        ("yarn lint", "yarn", Intent::Build),
        ("./gradlew clean :app:test", "gradle", Intent::Test),
        ("mvn -q package", "mvn", Intent::Build),
        ("cargo +nightly nextest run", "cargo", Intent::Test),
        ("node --test", "node", Intent::Test),
        ("bundle exec rspec", "rspec", Intent::Test),
        ("bin/test sympy/core", "test", Intent::Test),
        ("uv pip install rich", "pip", Intent::Install),
        ("git -C lib apply fix.diff", "git", Intent::Change),
        ("command -v ruff", "command", Intent::Search),
    ] {
        let found = reading(&sh(line, "", 0), |reading| {
            reading
                .script
                .runs
                .last()
                .map(|run| (run.tool().to_owned(), run.intent))
        });
        assert_eq!(found, Some((tool.to_owned(), intent)), "{line}");
    }
    assert!(reading(&sh("cargo test --no-run", "", 0), |reading| {
        reading.check().is_none()
    }));
}

#[test]
fn a_run_inherits_its_folder_and_variables() {
    let last = |used: &Use| {
        reading(used, |reading| {
            let run = reading.script.runs.last().unwrap();
            (
                run.directory.clone(),
                run.variables
                    .iter()
                    .map(|(name, _)| name.clone())
                    .collect::<Vec<_>>(),
            )
        })
    };
    assert_eq!(
        last(&sh(
            "cd a/b && export X=1; (cd /etc); cd ../c; Y=2 make",
            "",
            0
        )),
        (Some("/project/a/c".into()), vec!["Y".into(), "X".into()])
    );
    assert_eq!(
        last(&sh("(cd a); (make)", "", 0)).0.as_deref(),
        Some("/project")
    );
    assert_eq!(last(&sh("cd $DIR && make", "", 0)).0, None);
    assert_eq!(
        last(&pwsh(
            "$env:CI = 'true'; Set-Location .\\web; & npm test | Select-Object -Last 3",
            "",
            0
        )),
        (Some("/project/web".into()), vec!["CI".into()])
    );
    let mut in_workdir = sh("make", "", 0);
    in_workdir.input["workdir"] = "lib".into();
    assert_eq!(last(&in_workdir).0.as_deref(), Some("/project/lib"));
}

#[test]
fn edits_through_the_shell_are_seen() {
    for (line, files) in [
        ("sed -i 's/a/b/' src/a.rs", &["/project/src/a.rs"][..]),
        (
            "cd lib && perl -pi -e 's/a/b/' mod.rs",
            &["/project/lib/mod.rs"],
        ),
        (
            "cat > a.py <<'EOF'\nx > y\nEOF\npytest > run.txt",
            &["/project/a.py"],
        ),
        ("git apply fix.diff", &["/project/(patch)"]),
        (
            "python -c \"open('a.py', 'w').write('')\"",
            &["/project/(script)"],
        ),
        (
            "sed -n 1,9p a.rs; git checkout -- a.rs; echo x > /dev/null; make | tee build.log",
            &[],
        ),
    ] {
        assert_eq!(
            reading(&sh(line, "", 0), |reading| reading.edited.clone()),
            files,
            "{line}"
        );
    }
    assert!(reading(
        &sh("sed -i 's/a/b' a.rs", "sed: unterminated", 1),
        |reading| reading.edited.is_empty()
    ));
}
