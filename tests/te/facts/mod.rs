//! What is learned, and what must not be.

mod checkout;
mod cures;
mod false_lessons;
mod families;
mod life;
mod machine_wide;
mod planted;
mod powershell;
mod secrets;

use crate::support::world::{now_ms, write};
use crate::support::{HOUR_MS, Use, World, edit, missing, pwsh, read, refused, sh};
use serde_json::json;

const PASSED: &str = "5 passed in 0.31s";
const RAN: &str = "Ran 5 tests in 0.31s\n\nOK";

fn no_pytest() -> Use {
    sh(
        "python -m pytest 2>&1 | tail -3",
        "/usr/bin/python: No module named pytest",
        0,
    )
}

fn import_error(command: &str, module: &str) -> Use {
    sh(
        command,
        &format!(
            "Traceback (most recent call last):\n  File \"a.py\"\nModuleNotFoundError: No module named '{module}'"
        ),
        1,
    )
}

fn machine() -> World {
    let programs = [
        "python", "python3", "py", "pip", "npx", "npm", "pnpm", "bundle", "uv", "go", "cargo",
        "make", "cmake", "curl", "bash",
    ];
    let files = [
        ".venv/bin/activate",
        ".venv/bin/python",
        "tests/runtests.py",
        "gradlew",
        "api/Cargo.toml",
        "run.sh",
    ];
    World::new().with_programs(&programs).with_files(&files)
}

fn lines(world: &World) -> Vec<String> {
    world
        .facts()
        .lines()
        .skip(1)
        .map(|line| line.trim_start_matches("- ").to_owned())
        .collect()
}

fn learned_from(uses: &[Use]) -> String {
    let world = machine();
    world.history(4, uses);
    lines(&world).join("\n")
}
