//! A throw-away copy of a checkout, and the commands that run in it.
//!
//! It is a clone with no remote. A linked worktree would share the checkout's branches, stash and settings.

use crate::os::{self, Interruption, JobEnd};
use crate::say;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// Git sets them for its hooks, and they would point a command in the copy at the checkout.
const GIT_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
];
const TAIL_BYTES: u64 = 600;

pub struct ThrowawayCopy {
    pub root: PathBuf,
    /// It also holds a command's input and output.
    folder: TempDir,
}

fn work_in<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    for name in GIT_VARIABLES {
        command.env_remove(name);
    }
    command.current_dir(folder).env("PWD", folder)
}

fn git(folder: &Path, configure: impl Fn(&mut Command) -> &mut Command) -> Result<String> {
    let mut command =
        Command::new(which::which_global("git").with_context(|| say!("trial-no-git"))?);
    let output = configure(work_in(&mut command, folder)).output()?;
    let cause = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        say!("trial-git-failed", cause = cause.trim())
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn head_of(checkout: &Path) -> Result<String> {
    git(checkout, |git| git.args(["rev-parse", "--verify", "HEAD"]))
        .with_context(|| say!("trial-no-commit", path = checkout.display()))
}

impl ThrowawayCopy {
    pub fn of(checkout: &Path, commit: &str) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("te-trial-").tempdir()?;
        let name = checkout.file_name().unwrap_or("copy".as_ref());
        let root = dunce::canonicalize(folder.path())?.join("work").join(name);
        fs::create_dir_all(&root)?;
        git(&root, |git| {
            let options = ["--no-checkout", "--no-hardlinks", "--origin=origin"];
            git.args(["clone", "--quiet"])
                .args(options)
                .arg("--")
                .arg(checkout)
                .arg(".")
        })?;
        git(&root, |git| {
            git.args(["checkout", "--quiet", "--detach", commit, "--"])
        })?;
        git(&root, |git| git.args(["remote", "remove", "origin"]))?;
        Ok(Self { root, folder })
    }

    pub fn run(
        &self,
        command: &mut Command,
        input: &str,
        limit: Duration,
        interruption: &Interruption,
    ) -> Result<JobEnd> {
        let input_path = self.folder.path().join("input");
        fs::write(&input_path, input)?;
        let output = File::create(self.output_path())?;
        work_in(command, &self.root)
            .stdin(Stdio::from(File::open(input_path)?))
            .stdout(output.try_clone()?)
            .stderr(output);
        Ok(os::run_job(command, limit, interruption)?)
    }

    fn output_path(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    /// The end of what the last command printed, on one line.
    pub fn last_words(&self) -> Result<String> {
        let mut file = File::open(self.output_path())?;
        let start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
        file.seek(SeekFrom::Start(start))?;
        let mut tail = Vec::new();
        file.take(TAIL_BYTES).read_to_end(&mut tail)?;
        let text = String::from_utf8_lossy(&tail);
        Ok(Vec::from_iter(text.split_whitespace()).join(" "))
    }
}
