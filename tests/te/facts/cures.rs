//! Failures that take a setting, a search path or another package to cure, and hosts that come and go.

use super::*;

const NO_TLS: &str = "fatal: unable to access 'https://code.shop.test/a/': schannel: AcquireCredentialsHandle failed";
const NO_HOST: &str =
    "fatal: unable to access 'https://code.shop.test/a/': Could not resolve host: code.shop.test";
const NO_HEADER: &str = "a.c:1:10: fatal error: sodium.h: No such file or directory";
const NO_ASSETS: &str =
    "error NETSDK1004: Assets file '/app/obj/project.assets.json' not found.\nBuild FAILED.";

fn taught(uses: &[Use]) -> String {
    let world = machine()
        .with_programs(&["git", "apt-get", "dotnet", "pytest"])
        .with_files(&["src/shop/a.py"]);
    world.history(4, uses);
    lines(&world).join("\n")
}

#[test]
fn each_cure_is_taught() {
    let install_header = sh("apt-get update && apt-get install -y libsodium-dev", "", 0);
    for (uses, fact) in [
        (
            vec![
                sh("git push", NO_TLS, 128),
                sh("git -c http.sslBackend=openssl push", "", 0),
            ],
            "`git` has failed with \"schannel:\"; `git -c http.sslBackend=openssl` works.",
        ),
        (
            vec![
                import_error("pytest", "shop"),
                sh("PYTHONPATH=$PWD/src pytest", PASSED, 0),
            ],
            "`pytest` cannot find `shop`; `PYTHONPATH=src pytest` works.",
        ),
        (
            vec![
                import_error("cd api && python a.py", "shop"),
                sh("cd api && export PYTHONPATH=../src && python a.py", "ok", 0),
            ],
            "`python` cannot find `shop`; `cd api && PYTHONPATH=../src python` works.",
        ),
        (
            vec![
                sh("make | tail", NO_HEADER, 0),
                install_header.clone(),
                sh("make", "", 0),
            ],
            "Missing until `apt-get install -y libsodium-dev`: `sodium.h`.",
        ),
        (
            vec![
                sh("pip install pynacl", NO_HEADER, 1),
                install_header,
                sh("pip install pynacl", "", 0),
            ],
            "Missing until `apt-get install -y libsodium-dev`: `sodium.h`.",
        ),
        (
            vec![
                sh("dotnet build --no-restore", NO_ASSETS, 1),
                sh("dotnet restore", "", 0),
                sh("dotnet build --no-restore", "", 0),
            ],
            "Missing until `dotnet restore`: `project.assets.json`.",
        ),
        (
            vec![sh("git fetch", NO_HOST, 128)],
            "Could not be reached from here: `code.shop.test`.",
        ),
        (
            vec![sh(
                "npm ci",
                "npm error getaddrinfo ENOTFOUND npm.shop.test",
                1,
            )],
            "Could not be reached from here: `npm.shop.test`.",
        ),
        (
            vec![sh(
                "sitegen docs | head",
                "bash: 行 1: sitegen: 未找到命令",
                0,
            )],
            "Not on PATH: `sitegen`.",
        ),
        (
            vec![
                sh(
                    "./run.sh | tail",
                    "bash: Zeile 1: ./run.sh: Keine Berechtigung",
                    0,
                ),
                sh("bash run.sh", "ok", 0),
            ],
            "`./run.sh` is not executable; `bash run.sh` works.",
        ),
    ] {
        assert_eq!(taught(&uses), fact);
    }
}

#[test]
fn a_weakened_check_or_a_passing_fault_is_no_cure() {
    let cured = sh("git -c http.sslBackend=openssl fetch", "", 0);
    for after in [
        vec![sh("git -c http.sslVerify=false fetch", "", 0)],
        vec![sh(
            "git -c http.sslBackend=openssl -c http.schannelCheckRevoke=false fetch",
            "",
            0,
        )],
        vec![sh(
            "GIT_SSL_NO_VERIFY=1 git -c http.sslBackend=openssl fetch",
            "",
            0,
        )],
        vec![sh("git -c http.sslBackend=openssl status", "clean", 0)],
        vec![cured, sh("git fetch", "", 0)],
    ] {
        let uses = [vec![sh("git fetch", NO_TLS, 128)], after].concat();
        assert_eq!(taught(&uses), "", "{}", uses[1].input);
    }
    let in_a_test = sh(
        "pytest",
        "getaddrinfo ENOTFOUND mock.shop.test\n1 failed in 1s",
        1,
    );
    assert_eq!(taught(&[in_a_test]), "");
    let lost = "bash: 行 1: cd: web: 没有那个文件或目录\nbash: 行 1: sitegen: 未找到命令";
    assert_eq!(taught(&[sh("cd web; sitegen docs | head", lost, 0)]), "");
}

#[test]
fn a_host_that_is_reached_in_any_way_is_not_unreachable() {
    let url = "https://code.shop.test/a";
    let typed = sh(&format!("git ls-remote {url}"), NO_HOST, 128);
    let configured = sh("git fetch", NO_HOST, 128);
    for (failure, later, is_reached) in [
        (
            &typed,
            pwsh(
                &format!("foreach ($n in 1..3) {{ git ls-remote {url} }}"),
                "4f2a9c1",
                0,
            ),
            true,
        ),
        (
            &typed,
            pwsh(
                &format!("'{url}' | ForEach-Object {{ git ls-remote $_ }}"),
                "4f2a9c1",
                0,
            ),
            true,
        ),
        (
            &typed,
            sh(
                &format!("for n in 1 2; do curl {url} && break; done"),
                "ok",
                0,
            ),
            true,
        ),
        (
            &typed,
            sh(&format!("get() {{ curl {url}; }}; get"), "ok", 0),
            true,
        ),
        (&typed, sh(&format!("RETRIES=3 curl {url}"), "ok", 0), true),
        (
            &typed,
            sh(
                &format!("curl -f {url}"),
                "curl: (22) The requested URL returned error: 404",
                22,
            ),
            true,
        ),
        (&typed, sh("git pull", &format!("From {url}"), 0), true),
        (&configured, sh("git pull", "Already up to date.", 0), true),
        (&configured, sh(&format!("curl {url}"), "ok", 0), true),
        (&typed, sh(&format!("echo {url}"), url, 0), false),
        (
            &typed,
            sh(
                &format!("for n in 1 2; do git ls-remote {url}; done; true"),
                NO_HOST,
                0,
            ),
            false,
        ),
        (
            &configured,
            sh("git remote -v", &format!("origin {url}"), 0),
            false,
        ),
    ] {
        let in_one_session = taught(&[failure.clone(), later.clone()]);
        assert_eq!(in_one_session.is_empty(), is_reached, "{}", later.input);
        let world = machine();
        world.history(4, std::slice::from_ref(failure));
        world.history(1, std::slice::from_ref(&later));
        assert_eq!(
            world.facts().is_empty(),
            is_reached,
            "later: {}",
            later.input
        );
    }
}

#[test]
fn a_header_that_is_there_now_is_not_called_missing() {
    let world = machine().with_programs(&["apt-get"]);
    let cure = [
        sh("apt-get install -y libsodium-dev", "", 0),
        sh("make", "", 0),
    ];
    world.history(4, &[&[sh("make", NO_HEADER, 2)], &cure[..]].concat());
    world.history(1, &cure);
    assert!(world.facts().contains("sodium.h"));
    world.history(1, &cure[1..]);
    assert_eq!(world.facts(), "");
}
