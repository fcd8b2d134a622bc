//! A repository is its remote, or else its path.

use crate::call::{Digest, digest, path, safe};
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

/// A folder as it is on disk now.
pub struct Location {
    pub repository: Repository,
    /// Without links. For a worktree, it is the clone's.
    pub folder: PathBuf,
    git_folder: Option<PathBuf>,
}

impl Location {
    /// The search for a checkout stops below any of `ceilings`.
    pub fn of(directory: &Path, ceilings: &[PathBuf]) -> Self {
        let is_ceiling =
            |folder: &Path| folder != directory && ceilings.iter().any(|ceiling| ceiling == folder);
        let checkout = directory
            .ancestors()
            // A log from another system has a folder that is not absolute here.
            .take_while(|folder| folder.is_absolute() && !is_ceiling(folder))
            .find_map(|root| Some((root, git_folder(root)?)));
        let Some((root, git_folder)) = checkout else {
            return Self::without_git(directory);
        };
        // Worktrees share their clone's `.git`, and so its identity.
        let clone = git_folder.parent().filter(|_| git_folder.ends_with(".git"));
        let folder = real(clone.unwrap_or(root));
        let repository = match remote(&git_folder) {
            Some(url) if is_relative_path(&url) => {
                let url = real(&folder.join(url));
                Repository::of_remote(&path::clean(&url.to_string_lossy()))
            }
            Some(url) => Repository::of_remote(&url),
            None => Repository::of_path(&folder),
        };
        Self {
            repository: repository.at(root),
            folder,
            git_folder: Some(git_folder),
        }
    }

    pub fn without_git(directory: &Path) -> Self {
        let folder = real(directory);
        Self {
            repository: Repository::of_path(&folder).at(directory),
            folder,
            git_folder: None,
        }
    }

    pub fn has_git(&self) -> bool {
        self.git_folder.is_some()
    }

    pub fn has_remote(&self) -> bool {
        self.repository.key != Repository::of_path(&self.folder).key
    }

    /// What stands for this very checkout, under any name on its disk. A second mark is its folder's from before
    /// `git init`.
    pub fn marks(&self) -> impl Iterator<Item = Digest> {
        let folders = self.git_folder.iter().chain([&self.folder]);
        folders.filter_map(|folder| mark_of(folder))
    }

    /// What stands for this checkout on any disk: the first thing that git did in it. Its copies have the same.
    pub fn mark_in_history(&self) -> Option<Digest> {
        let git_folder = self.git_folder.as_ref()?;
        let log = BufReader::new(File::open(git_folder.join("logs/HEAD")).ok()?);
        // The message after the tab can hold a URL with its password.
        Some(digest([log.split(b'\t').next()?.ok()?]))
    }
}

fn real(folder: &Path) -> PathBuf {
    dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}

/// A file's number alone would be used again. Where the disk keeps no time of birth, a move is not recognised.
fn mark_of(folder: &Path) -> Option<Digest> {
    let number: u128 = match file_id::get_file_id(folder).ok()? {
        FileId::Inode { inode_number, .. } => inode_number.into(),
        FileId::LowRes { file_index, .. } => file_index.into(),
        FileId::HighRes { file_id, .. } => file_id,
    };
    let born = folder.metadata().and_then(|it| it.created()).ok();
    let born = match born.and_then(|born| born.duration_since(UNIX_EPOCH).ok()) {
        Some(born) => &born.as_nanos().to_le_bytes(),
        None => folder.as_os_str().as_encoded_bytes(),
    };
    Some(digest([born, &number.to_le_bytes()]))
}

impl Repository {
    /// Where a call that belongs to no session is billed.
    pub fn of_no_session() -> Self {
        Self::named("no-session", "", "(no session)")
    }

    pub fn is_of_no_session(&self) -> bool {
        self.key == Self::of_no_session().key
    }

    fn of_remote(url: &str) -> Self {
        let remote = normal_remote(url);
        let parts: Vec<&str> = remote.split('/').collect();
        let label = parts[parts.len().saturating_sub(2)..].join("/");
        let identity = format!("{}{remote}", qualifier(url));
        Self::named(parts[parts.len() - 1], &identity, &label)
    }

    pub fn of_path(folder: &Path) -> Self {
        let spelled = folder.to_string_lossy();
        let name = match folder.file_name().filter(|_| folder.is_absolute()) {
            Some(name) => name.to_string_lossy(),
            None => spelled
                .rsplit(['\\', '/'])
                .find(|part| !part.is_empty())
                .unwrap_or(&spelled)
                .into(),
        };
        if is_on_windows(folder) {
            Self::named(&name, &path::clean(&spelled).to_lowercase(), &name)
        } else {
            Self::named(&name, &spelled, &name)
        }
    }

    fn at(self, root: &Path) -> Self {
        let root = root.to_owned();
        Self { root, ..self }
    }

    fn named(name: &str, identity: &str, label: &str) -> Self {
        Self {
            key: format!("{}-{:010x}", slug(name), digest([identity]) >> 8),
            label: safe::printable(label),
            root: PathBuf::new(),
        }
    }
}

/// There, neither the case of a path nor the kind of its slashes matters.
pub fn is_on_windows(folder: &Path) -> bool {
    let spelled = folder.to_string_lossy();
    path::has_drive(&spelled) || spelled.starts_with(r"\\")
}

/// The part of a key that a person can read.
pub fn slug(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "repo".to_owned()
    } else {
        format!("{:.40}", words.join("-"))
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

fn is_relative_path(url: &str) -> bool {
    !url.contains(':') && !url.starts_with(['/', '\\', '~'])
}

/// What tells two remotes with one host and path apart: whose home the path is in, or which tunnel leads there.
/// It is empty for a forge, which serves one repository under several users and ports.
fn qualifier(url: &str) -> &str {
    if let Some((_, address)) = url.split_once("://") {
        let (server, path) = address.split_once('/').unwrap_or_default();
        let server = server.rsplit('@').next().unwrap_or_default();
        let (host, port) = server.rsplit_once(':').unwrap_or_default();
        let is_tunnel = ["localhost", "127.0.0.1", "[::1]"].contains(&host);
        let has_owner = path.trim_matches('/').contains('/');
        let is_usual = ["22", "80", "443"].contains(&port);
        return if !is_usual && (is_tunnel || !has_owner) {
            port
        } else {
            ""
        };
    }
    let (server, path) = url.split_once(':').unwrap_or_default();
    let (user, _) = server.split_once('@').unwrap_or_default();
    let is_forge = ["git", "forgejo", "gogs", "org-"]
        .iter()
        .any(|it| user.starts_with(it));
    if is_forge || path.starts_with('/') {
        ""
    } else {
        user
    }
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
