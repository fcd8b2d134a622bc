//! Follows TokenEconomizer's command vocabularies, as tables and for more ecosystems.
//! To teach `te` a new runner, add its name to a row.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ecosystem {
    Python,
    Node,
    Rust,
    Go,
    Jvm,
    Ruby,
    Dotnet,
    Native,
    Php,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    Test,
    /// Builds, linters and type checkers.
    Build,
    Install,
    Uninstall,
    Interpret,
    Fetch,
    /// Runs something on another machine or in a container.
    Remote,
    /// Changes files.
    Change,
    Wait,
    /// Answers a question, so status 1 means "no".
    Search,
    /// Prints what it is given.
    View,
    /// Shell housekeeping.
    Builtin,
    Other,
}

impl Intent {
    pub fn is_check(self) -> bool {
        matches!(self, Self::Test | Self::Build)
    }

    pub fn changes_things(self) -> bool {
        matches!(self, Self::Install | Self::Uninstall | Self::Change)
    }

    /// Its output is content or nothing, never a report on itself.
    pub fn is_passive(self) -> bool {
        matches!(self, Self::Search | Self::View | Self::Builtin | Self::Wait)
    }
}

use {Ecosystem::*, Intent::*};

/// Comma-separated names: a program, or a program and its subcommand.
const PROGRAMS: &[(Intent, Ecosystem, &str)] = &[
    (
        Test,
        Python,
        "pytest,unittest,tox,nox,nose,nose2,nosetests,trial,runtests.py,manage.py test,django test",
    ),
    (
        Test,
        Python,
        "django-admin test,setup.py test,hatch test,doctest",
    ),
    (
        Test,
        Node,
        "jest,vitest,mocha,ava,karma,playwright test,cypress run,node --test,deno test",
    ),
    (Test, Node, "npm test,npm t,pnpm test,yarn test,bun test"),
    (Test, Rust, "cargo test,cargo t,cargo nextest"),
    (Test, Go, "go test,gotestsum,ginkgo"),
    (
        Test,
        Jvm,
        "mvn test,mvn verify,gradle test,gradle check,sbt test",
    ),
    (Test, Ruby, "rspec,rake test,rake spec,rails test,cucumber"),
    (Test, Dotnet, "dotnet test"),
    (Test, Native, "ctest,meson test"),
    (Test, Php, "phpunit,pest,composer test"),
    (
        Test,
        Any,
        "make test,make tests,make check,just test,task test,mise test,bazel test,swift test,mix test,bats",
    ),
    (Test, Any, "flutter test,dart test,zig test,invoke-pester"),
    (
        Build,
        Python,
        "ruff,flake8,pylint,mypy,pyright,black,isort,pre-commit,py_compile,sphinx-build",
    ),
    (
        Build,
        Node,
        "tsc,eslint,prettier,biome,webpack,vite build,next build,deno check,deno lint",
    ),
    (
        Build,
        Rust,
        "cargo build,cargo check,cargo clippy,cargo fmt,cargo doc,rustc",
    ),
    (Build, Go, "go build,go vet,golangci-lint,gofmt,staticcheck"),
    (Build, Jvm, "mvn,gradle,sbt,javac,kotlinc"),
    (Build, Ruby, "rubocop,rake"),
    (Build, Dotnet, "dotnet build,msbuild"),
    (
        Build,
        Native,
        "cmake,ninja,meson,gcc,g++,cc,c++,clang,clang++",
    ),
    (
        Build,
        Any,
        "make,bazel,shellcheck,swift build,mix compile,zig build",
    ),
    (
        Install,
        Python,
        "pip install,uv sync,uv add,poetry install,poetry add,pipenv install,pdm install,pipx install",
    ),
    (
        Install,
        Python,
        "conda install,mamba install,micromamba install,setup.py install,setup.py develop,ensurepip",
    ),
    (
        Install,
        Node,
        "npm install,npm i,npm ci,pnpm install,pnpm i,pnpm add,yarn install,yarn add,bun install,bun add",
    ),
    (Install, Rust, "cargo install,cargo add"),
    (Install, Go, "go install,go get"),
    (Install, Ruby, "gem install,bundle install"),
    (Install, Dotnet, "dotnet restore"),
    (Install, Php, "composer install,composer require"),
    (
        Install,
        Any,
        "apt install,apt-get install,apk add,dnf install,yum install,brew install,winget install",
    ),
    (
        Install,
        Any,
        "choco install,scoop install,mise install,asdf install,make install,install-module",
    ),
    (Interpret, Python, "python"),
    (Interpret, Node, "node,tsx,ts-node,deno,bun"),
    (Interpret, Ruby, "ruby"),
    (Interpret, Php, "php"),
    (
        Interpret,
        Any,
        "bash,sh,zsh,pwsh,powershell,perl,rscript,julia,lua,elixir",
    ),
    (Other, Rust, "cargo run"),
    (Other, Go, "go run"),
    (Other, Dotnet, "dotnet run"),
    (
        Fetch,
        Any,
        "curl,wget,git clone,git fetch,git pull,git ls-remote,invoke-webrequest,invoke-restmethod,iwr,irm",
    ),
    (
        Remote,
        Any,
        "ssh,docker run,docker exec,docker build,docker-compose,podman,kubectl,vagrant,wsl,chroot,adb",
    ),
    (
        Change,
        Any,
        "cp,mv,rm,ln,chmod,touch,patch,apply_patch,tar,unzip,venv,virtualenv,uv venv,go mod",
    ),
    (
        Change,
        Any,
        "git apply,git checkout,git restore,git reset,git switch,git merge,git rebase,git stash",
    ),
    (
        Change,
        Any,
        "git add,git commit,git mv,git rm,git bisect,git cherry-pick,git revert",
    ),
    (
        Uninstall,
        Any,
        "pip uninstall,npm uninstall,npm remove,pnpm remove,yarn remove,gem uninstall,uv remove",
    ),
    (
        Change,
        Any,
        "set-content,add-content,out-file,copy-item,move-item,remove-item,new-item",
    ),
    (
        Wait,
        Any,
        "sleep,wait,watch,start-sleep,wait-job,wait-process",
    ),
    (
        Search,
        Any,
        "grep,egrep,fgrep,rg,ag,git grep,find,fd,which,type,whereis,test,[,[[,diff,cmp,pgrep,pkill,lsof",
    ),
    (
        Search,
        Any,
        "select-string,sls,findstr,where,get-command,test-path",
    ),
    (
        View,
        Any,
        "cat,head,tail,less,more,sed,awk,nl,sort,uniq,cut,tr,wc,tee,jq,ls,tree,stat,xxd,od,strings,column",
    ),
    (
        View,
        Any,
        "git diff,git log,git show,git blame,git status,git remote,git branch,git tag,ps,journalctl",
    ),
    (
        View,
        Any,
        "get-content,gc,get-childitem,gci,dir,select-object,select,where-object,sort-object,foreach-object",
    ),
    (
        View,
        Any,
        "measure-object,format-table,format-list,out-string,out-null,tee-object",
    ),
    (
        Builtin,
        Any,
        "cd,pushd,popd,pwd,echo,printf,true,false,:,exit,export,unset,set,source,.,read,eval,alias,trap",
    ),
    (
        Builtin,
        Any,
        "mkdir,local,declare,shopt,ulimit,umask,disown,jobs,kill,break,continue,return,deactivate",
    ),
    (
        Builtin,
        Any,
        "set-location,sl,push-location,pop-location,write-host,write-output",
    ),
];

/// Other names for the same tool.
const ALIASES: &[(&str, &str)] = &[
    ("py", "python"),
    ("py.test", "pytest"),
    ("nodejs", "node"),
    ("gradlew", "gradle"),
    ("mvnw", "mvn"),
    ("gmake", "make"),
    ("fdfind", "fd"),
];

/// Programs whose task may stand anywhere among their arguments.
pub const TASK_RUNNERS: &[&str] = &["mvn", "gradle", "make", "sbt", "rake"];
/// Programs that run a named script of the project's with `run`.
pub const SCRIPT_RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun", "mise"];
pub const BUILD_SCRIPTS: &[&str] = &[
    "build",
    "check",
    "compile",
    "lint",
    "typecheck",
    "type-check",
    "package",
    "verify",
    "fmt",
    "format",
];
/// With one of these a command describes work and does none.
pub const INERT_FLAGS: &[&str] = &[
    "--help",
    "--version",
    "--collect-only",
    "--co",
    "--list",
    "--listTests",
    "--list-tests",
    "-list",
    "--no-run",
    "--dry-run",
    "--show-only",
    "--showConfig",
];
/// Options, before a subcommand or script, whose value is the next word.
pub const VALUED_OPTIONS: &[&str] = &[
    "-C",
    "-c",
    "-f",
    "-W",
    "-X",
    "-x",
    "-pl",
    "--prefix",
    "--filter",
    "--dir",
    "--cwd",
    "--directory",
    "--workspace",
];
/// They change how much a command says, and nothing else.
pub const QUIET_FLAGS: &[&str] = &[
    "-q",
    "-qq",
    "-s",
    "-B",
    "--quiet",
    "--silent",
    "--no-cache-dir",
    "--no-install-recommends",
];
/// Package managers that also run a project's own copy of a tool, with no verb between.
pub const BARE_LAUNCHERS: &[&str] = &["yarn", "pnpm"];

/// A program that runs the command after it.
pub struct Launcher {
    pub words: &'static str,
    /// Its options whose value is the next word.
    pub valued: &'static str,
    /// It decides where the program is found or how it runs, so it is part of the command's form.
    pub matters: bool,
}

const fn launcher(words: &'static str, valued: &'static str, matters: bool) -> Launcher {
    Launcher {
        words,
        valued,
        matters,
    }
}

pub const LAUNCHERS: &[Launcher] = &[
    launcher("sudo", "-u -g -h -p -C -D", false),
    launcher("env", "-u -C", false),
    launcher("time", "-f -o", false),
    launcher("timeout", "-s -k --signal --kill-after", false),
    launcher("nice", "-n", false),
    launcher("stdbuf", "-i -o -e", false),
    launcher("xargs", "-I -n -P -d -L -a", false),
    launcher("nohup", "", false),
    launcher("setsid", "", false),
    launcher("exec", "-a", false),
    launcher("command", "", false),
    launcher("rtk", "", false),
    launcher("cross-env", "", false),
    launcher("xvfb-run", "-s -n -e", true),
    launcher("dotenv", "-e -f -c -v", true),
    launcher(
        "uv run",
        "--extra --with --with-requirements --group --python -p --project --directory --package --env-file",
        true,
    ),
    launcher("uvx", "--from --with --python -p", true),
    launcher("poetry run", "", true),
    launcher("pipenv run", "", true),
    launcher("pipx run", "--spec", true),
    launcher("pdm run", "", true),
    launcher("hatch run", "", true),
    launcher("rye run", "", true),
    launcher("pixi run", "-e --environment", true),
    launcher("conda run", "-n -p --name --prefix", true),
    launcher("mamba run", "-n -p --name --prefix", true),
    launcher("micromamba run", "-n -p --name --prefix", true),
    launcher("coverage run", "--source --rcfile --include --omit", true),
    launcher("corepack", "", true),
    launcher("go tool", "", true),
    launcher("npx", "-p --package", true),
    launcher("bunx", "", true),
    launcher("npm exec", "-w --workspace --package", true),
    launcher("pnpm exec", "", true),
    launcher("pnpm dlx", "", true),
    launcher("yarn exec", "", true),
    launcher("yarn dlx", "", true),
    launcher("bundle exec", "", true),
    launcher("mise exec", "", true),
];

/// Subcommands that are a tool in their own right.
pub const NESTED_TOOLS: &[(&str, &str, &str)] = &[
    ("uv", "pip", "pip"),
    ("docker", "compose", "docker-compose"),
];

/// The tool that a typed word names: `.venv/bin/python3.11` is `python`.
pub fn tool_name(word: &str) -> String {
    let file = super::path::file_name(word).to_ascii_lowercase();
    let name = [".exe", ".cmd", ".bat"]
        .iter()
        .find_map(|end| file.strip_suffix(end))
        .unwrap_or(&file);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let name = if matches!(unversioned, "python" | "pip") {
        unversioned
    } else {
        name
    };
    ALIASES
        .iter()
        .find(|(alias, _)| *alias == name)
        .map_or(name, |(_, tool)| tool)
        .to_owned()
}

pub fn look_up(name: &str) -> Option<(Intent, Ecosystem)> {
    let lists = |names: &str| names.contains(name) && names.split(',').any(|known| known == name);
    PROGRAMS
        .iter()
        .find(|(.., names)| lists(names))
        .map(|&(intent, ecosystem, _)| (intent, ecosystem))
}

/// Whether any launcher or tool takes the word after this option as its value.
pub fn takes_value(option: &str) -> bool {
    VALUED_OPTIONS.contains(&option)
        || LAUNCHERS
            .iter()
            .any(|launcher| launcher.valued.split(' ').any(|valued| valued == option))
}
