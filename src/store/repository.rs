//! Follows TokenEconomizer's repository identity (the remote first, then the path), with SHA-256.

use crate::call::{Digest, digest, safe};
use file_id::FileId;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::UNIX_EPOCH;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repository {
    /// The name of its state folder. Every clone of one remote has the same.
    pub key: String,
    pub label: String,
    /// The checkout that was in use.
    pub root: PathBuf,
}

/// A repository as its folder names it, and as its remote does.
pub struct Names {
    pub folder: PathBuf,
    pub by_folder: Repository,
    pub by_remote: Option<Repository>,
    git_folder: Option<PathBuf>,
}

impl Names {
    /// The search for a checkout stops below any of `ceilings`.
    pub fn at(directory: &Path, ceilings: &[PathBuf]) -> Self {
        let is_ceiling =
            |folder: &Path| folder != directory && ceilings.iter().any(|ceiling| ceiling == folder);
        let checkout = directory
            .ancestors()
            // A log from another system has a folder that is not absolute here.
            .take_while(|folder| folder.is_absolute() && !is_ceiling(folder))
            .find_map(|root| Some((root, git_folder(root)?)));
        let root = checkout
            .as_ref()
            .map_or(directory, |(root, _)| root)
            .to_owned();
        let by_remote = checkout
            .as_ref()
            .and_then(|(_, git)| remote(git))
            .map(|url| {
                let remote = normal_remote(&url);
                let parts: Vec<&str> = remote.split('/').collect();
                let label = parts[parts.len().saturating_sub(2)..].join("/");
                Repository::named(parts[parts.len() - 1], &remote, &label, root.clone())
            });
        // Worktrees share their clone's `.git`, and so its identity.
        let git_folder = checkout.map(|(_, git)| git);
        let clone = git_folder.clone().filter(|git| git.ends_with(".git"));
        let folder = clone.as_deref().and_then(Path::parent).unwrap_or(&root);
        let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let path = real.to_string_lossy();
        let name = match real.file_name().filter(|_| real.is_absolute()) {
            Some(name) => name.to_string_lossy(),
            None => path
                .rsplit(['\\', '/'])
                .find(|part| !part.is_empty())
                .unwrap_or(&path)
                .into(),
        };
        Self {
            by_folder: Repository::named(&name, &path, &name, root),
            by_remote,
            folder: real,
            git_folder,
        }
    }

    /// Stands for this very checkout, under any name on its disk. A file's number alone would be used again.
    pub fn mark_on_disk(&self) -> Option<Digest> {
        let folder = self.git_folder.as_ref().unwrap_or(&self.folder);
        let born = folder
            .metadata()
            .ok()?
            .created()
            .ok()?
            .duration_since(UNIX_EPOCH)
            .ok()?;
        let number = match file_id::get_file_id(folder).ok()? {
            FileId::Inode { inode_number, .. } => inode_number.into(),
            FileId::LowRes { file_index, .. } => file_index.into(),
            FileId::HighRes { file_id, .. } => file_id,
        };
        Some(digest([
            born.as_nanos().to_le_bytes(),
            number.to_le_bytes(),
        ]))
    }

    /// Stands for the first thing that git did in it, which a move to another disk keeps, and so does a copy.
    pub fn mark_in_history(&self) -> Option<Digest> {
        let log = File::open(self.git_folder.as_ref()?.join("logs/HEAD")).ok()?;
        Some(digest([BufReader::new(log).split(b'\n').next()?.ok()?]))
    }
}

impl Repository {
    /// The next project in the same folder.
    pub fn successor(self) -> Self {
        Self::named(&self.label, &self.key, &self.label, self.root)
    }

    fn named(name: &str, identity: &str, label: &str, root: PathBuf) -> Self {
        let name = name.to_ascii_lowercase();
        let words: Vec<&str> = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let slug = if words.is_empty() {
            "repo".to_owned()
        } else {
            words.join("-")
        };
        Self {
            key: format!("{slug:.40}-{:010x}", digest([identity]) >> 8),
            label: safe::printable(label),
            root,
        }
    }
}

/// The folder that holds a checkout's `config`.
fn git_folder(root: &Path) -> Option<PathBuf> {
    let dot_git = root.join(".git");
    if dot_git.join("HEAD").is_file() {
        return Some(dot_git);
    }
    let own = root.join(
        fs::read_to_string(dot_git)
            .ok()?
            .strip_prefix("gitdir:")?
            .trim(),
    );
    let common = fs::read_to_string(own.join("commondir"))
        .map_or(own.clone(), |common| own.join(common.trim()));
    dunce::canonicalize(common).ok()
}

/// The URL of `origin`, or else of the first remote.
fn remote(git_folder: &Path) -> Option<String> {
    let path = git_folder.join("config");
    let config = String::from_utf8_lossy(&fs::read(&path).ok()?).into_owned();
    // Starting git takes longer than the rest of a hook, so it reads only what needs it.
    let is_plain = !config.to_ascii_lowercase().contains("[include");
    let remotes = is_plain
        .then(|| plain_remotes(&config))
        .flatten()
        .or_else(|| remotes_from_git(&path))?;
    remotes
        .iter()
        .find(|(name, _)| name == "origin")
        .or(remotes.first())
        .map(|(_, url)| url.clone())
}

fn plain_remotes(config: &str) -> Option<Vec<(String, String)>> {
    let (mut remotes, mut section) = (Vec::new(), None);
    for line in config.lines().map(str::trim) {
        if line.starts_with('[') {
            section = line
                .strip_prefix("[remote \"")
                .and_then(|rest| rest.strip_suffix("\"]"));
            (section.is_some() || !line.to_ascii_lowercase().starts_with("[remote"))
                .then_some(())?;
        } else if let (Some(name), Some((key, url))) = (section, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            (!url.contains(['"', '\\', '#', ';'])).then_some(())?;
            remotes.push((name.to_owned(), url.trim().to_owned()));
        }
    }
    Some(remotes)
}

fn remotes_from_git(config: &Path) -> Option<Vec<(String, String)>> {
    let mut git = Command::new("git");
    git.args(["config", "--includes", "--file"])
        .arg(config)
        .args(["--get-regexp", r"^remote\..*\.url$"]);
    let entry = |line: &str| {
        line.strip_prefix("remote.")?
            .split_once(".url ")
            .map(|(name, url)| (name.to_owned(), url.to_owned()))
    };
    Some(
        String::from_utf8_lossy(&git.output().ok()?.stdout)
            .lines()
            .filter_map(entry)
            .collect(),
    )
}

/// `host/owner/name`, with no scheme, credentials, port or `.git`.
fn normal_remote(url: &str) -> String {
    let (has_scheme, address) = url
        .split_once("://")
        .map_or((false, url), |(_, address)| (true, address));
    let address = address
        .rsplit('@')
        .next()
        .unwrap_or(address)
        .split(['?', '#'])
        .next()
        .unwrap_or_default();
    let (host, path) = address
        .split_once(if has_scheme || !address.contains(':') {
            '/'
        } else {
            ':'
        })
        .unwrap_or((address, ""));
    let path = path.trim_matches('/').to_lowercase();
    format!(
        "{}/{}",
        host.split(':').next().unwrap_or(host).to_lowercase(),
        path.strip_suffix(".git").unwrap_or(&path)
    )
}
