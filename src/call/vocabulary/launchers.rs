//! Programs that run another. To teach `te` a new one, add a row.

/// Options that a launcher is known to take no value after.
pub const LAUNCHER_FLAGS: &str = "--,-0,-E,-H,-L,-a,-i,-m,-n,-o,-q,-r,-t,-v,-y,--active,--all-extras,--all-groups,--append,\
    --auto-servernum,--branch,--bun,--dev,--foreground,--frozen,--isolated,--live-stream,--locked,--no-capture-output,\
    --no-dev,--no-install,--no-project,--no-sync,--offline,--preserve-status,--quiet,--yes,-eL,-oL";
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

impl Launcher {
    pub fn takes_value(&self, option: &str) -> bool {
        self.valued.split(' ').any(|valued| valued == option)
    }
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
