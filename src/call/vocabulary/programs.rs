//! The programs that are known. To teach `te` a new runner, add its name to a row.

use super::Ecosystem::{self, *};
use super::Intent::{self, *};

/// Comma-separated names: a program, or a program and its subcommand.
pub const PROGRAMS: &[(Intent, Ecosystem, &str)] = &[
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
        "curl,wget,git clone,git fetch,git pull,git push,git ls-remote,invoke-webrequest,invoke-restmethod,iwr,irm",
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
pub const ALIASES: &[(&str, &str)] = &[
    ("py", "python"),
    ("py.test", "pytest"),
    ("nodejs", "node"),
    ("gradlew", "gradle"),
    ("mvnw", "mvn"),
    ("gmake", "make"),
    ("fdfind", "fd"),
];
