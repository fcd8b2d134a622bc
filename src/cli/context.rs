//! What every command starts from: the environment, the repository that is meant, and current state.

use super::output::Output;
use crate::config::{Resolved, Settings};
use crate::environment::Environment;
use crate::fold::{self, Fold, Index};
use crate::store::Repository;
use crate::store::file::Lock;
use crate::{say, wording};
use anyhow::{Context as _, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

const QUIET_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Context<'a> {
    pub env: Environment,
    pub cwd: PathBuf,
    /// What `--repo` said.
    pub named_repository: Option<String>,
    pub json: bool,
    /// The DSH session that the command was typed in. DSH uploads what it prints there.
    pub session: Option<&'a str>,
    pub out: &'a mut Output,
}

impl<'a> Context<'a> {
    pub fn new(
        cwd: Option<PathBuf>,
        named_repository: Option<String>,
        json: bool,
        session: Option<&'a str>,
        out: &'a mut Output,
    ) -> Result<Self> {
        let env = Environment::of_process()?;
        if let Some(cwd) = cwd.as_ref().filter(|_| session.is_none()) {
            ensure!(cwd.is_dir(), say!("no-such-cwd", path = cwd.display()));
        }
        let cwd = cwd.unwrap_or_else(|| ".".into());
        let cwd = dunce::canonicalize(&cwd)
            .or_else(|_| std::path::absolute(&cwd))
            .with_context(|| say!("cwd-gone"))?;
        Ok(Self {
            env,
            cwd,
            named_repository,
            json,
            session,
            out,
        })
    }

    pub fn lock_fold(&self) -> Result<Lock> {
        fold::lock(&self.env, QUIET_WAIT).or_else(|error| {
            error.downcast::<crate::store::Fault>()?;
            let _ = writeln!(std::io::stderr(), "{}", say!("waiting-for-fold"));
            fold::lock(&self.env, LONGEST_WAIT)
        })
    }

    pub fn try_fold(&self, lock: &Lock, extra: &[PathBuf]) -> Result<Fold> {
        let style =
            ProgressStyle::with_template(&(say!("reading-logs") + " {wide_bar} {percent}%"))?;
        let progress = ProgressBar::no_length().with_style(style);
        let folded = fold::catch_up(&self.env, lock, extra, &progress);
        progress.finish_and_clear();
        folded
    }

    /// Catches up. If that fails, a report still shows what is stored, with a warning.
    pub fn fold(&mut self) -> Index {
        let (index, failure) = self.fold_or_explain();
        self.out.warn(failure);
        index
    }

    /// With what to say if the figures are out of date.
    pub fn fold_or_explain(&mut self) -> (Index, Option<String>) {
        self.env.refresh_installation();
        let (index, failure) = match self.lock_fold().and_then(|lock| self.try_fold(&lock, &[])) {
            Ok(Fold {
                index, failures, ..
            }) => (index, failures.into_iter().next()),
            Err(failure) => (
                self.env.store.index().load_or_default().unwrap_or_default(),
                Some(failure),
            ),
        };
        let failure = failure.map(|failure| say!("out-of-date", cause = self.explain(&failure)));
        (index, failure)
    }

    /// A fold's failure may name any repository, which DSH would upload.
    pub fn explain(&self, failure: &anyhow::Error) -> String {
        if self.session.is_some() {
            say!("failure-in-session")
        } else {
            format!("{failure:#}")
        }
    }

    pub fn log_paths(&self, typed: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut logs = Vec::new();
        for path in typed.iter().map(|typed| self.cwd.join(typed)) {
            let found = crate::store::file::matching(&path);
            ensure!(!found.is_empty(), say!("no-log-at", path = path.display()));
            logs.extend(found);
        }
        Ok(logs)
    }

    pub fn repository(&self) -> Result<Repository> {
        let Some(name) = &self.named_repository else {
            let pinned = self
                .session
                .and_then(|id| self.env.store.session(id).load().ok()?);
            return Ok(pinned.map_or_else(
                || self.env.repository_at(&self.cwd),
                |record| record.repository,
            ));
        };
        let mut known = self
            .env
            .store
            .index::<Index>()
            .load_or_default()?
            .repositories;
        let is_named = |repository: &Repository| {
            let label = repository.label.to_lowercase();
            [
                repository.key.as_str(),
                &label,
                label.rsplit('/').next().unwrap_or_default(),
            ]
            .contains(&name.to_lowercase().as_str())
        };
        known.retain(|_, repository| is_named(repository));
        // A checkout that got a remote, or another one, may answer to its name twice.
        let is_current = |it: &Repository| self.env.is_at(&it.key, &it.root);
        if known.values().any(is_current) {
            known.retain(|_, repository| is_current(repository) || !self.has_heir(repository));
        }
        if known.len() > 1 {
            let each = known.values().map(|one| {
                say!(
                    "repository-at",
                    key = one.key,
                    label = one.label,
                    root = one.root.display()
                )
            });
            let choices = if self.session.is_some() {
                say!("repository-several")
            } else {
                each.collect::<Vec<_>>()
                    .join(&format!(" {} ", say!("word-or")))
            };
            bail!(say!(
                "repository-ambiguous",
                name = format!("{name:?}"),
                choices = choices
            ));
        }
        let folder = dunce::canonicalize(self.cwd.join(name))
            .ok()
            .filter(|folder| folder.is_dir());
        let found = known
            .into_values()
            .next()
            .or(folder.map(|folder| self.env.repository_at(&folder)));
        found.with_context(|| say!("repository-unknown", name = format!("{name:?}")))
    }

    fn has_heir(&self, repository: &Repository) -> bool {
        let store = &self.env.store;
        store.repository_keys().iter().any(|key| {
            let origins = store.origins(key).load_or_default();
            origins.is_ok_and(|origins| origins.keys.contains(&repository.key))
        })
    }

    /// The repository that a report is limited to. In DSH that is the session's own, unless `all` asks for more.
    pub fn only_repository(&self, all: bool) -> Result<Option<Repository>> {
        (self.named_repository.is_some() || self.session.is_some() && !all)
            .then(|| self.repository())
            .transpose()
    }

    pub fn resolved(&self, repository: Option<&Repository>) -> Resolved {
        let Some(repository) = repository else {
            return self.env.settings(None);
        };
        let mut resolved = self.env.settings_in(repository);
        resolved.warnings.extend(self.env.refused_facts(repository));
        resolved
    }

    pub fn settings(&mut self, repository: Option<&Repository>) -> Settings {
        let resolved = self.resolved(repository);
        self.out
            .warn(wording::settings::warnings(&resolved.warnings));
        resolved.settings
    }

    /// Before a decision is stored for this checkout, so that a new name or remote does not lose it.
    pub fn remember_checkout(&mut self) {
        if let Ok(repository) = self.repository()
            && let Err(failure) = self.env.remember_checkout(&repository.root)
        {
            self.out.warn([self.explain(&failure)]);
        }
    }

    /// The answer of a command that changed something.
    pub fn done(&mut self, message: &str) -> Result<()> {
        if self.json {
            return self.out.json(&serde_json::json!({ "done": message }));
        }
        self.out.line(message);
        Ok(())
    }
}
