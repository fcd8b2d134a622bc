//! Paths as text. A log may come from another system, so nothing here asks the file system or uses its rules.

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\'])
        || path
            .get(1..3)
            .is_some_and(|drive| drive == ":\\" || drive == ":/")
}

/// With forward slashes, and without `.` or `..`.
pub fn clean(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    format!("{root}{}", parts.join("/"))
}

/// Where `path` leads from `directory`.
pub fn resolve(directory: Option<&str>, path: &str, home: &str) -> Option<String> {
    const LONGEST: usize = 4096;
    let joined = match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => format!("{home}{rest}"),
        Some(_) => return None,
        None if is_absolute(path) => path.to_owned(),
        None => format!("{}/{path}", directory?),
    };
    (joined.len() <= LONGEST).then(|| clean(&joined))
}

/// The part of `path` below `folder`: empty for the folder itself, `None` outside it. Both must be clean.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() || folder.ends_with('/') {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

pub fn is_scratch(path: &str) -> bool {
    ["/tmp", "/dev", "/proc", "/var/tmp", "/var/folders"]
        .iter()
        .any(|folder| below(folder, path).is_some())
}
