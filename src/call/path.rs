//! Paths as text. A log may come from another system, so nothing here asks the file system or uses its rules.
//! A path that starts with a drive is Windows', and its case does not matter.

const LONGEST: usize = 4096;
const SCRATCH: &[&str] = &["/tmp", "/dev", "/proc", "/var/tmp", "/var/folders"];
const SCRATCH_ON_A_DRIVE: &[&str] = &["/temp", "/tmp", "/windows/temp", "/windows/systemtemp"];

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn has_drive(path: &str) -> bool {
    match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] => letter.is_ascii_alphabetic(),
        _ => false,
    }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || has_drive(path)
}

/// With forward slashes and a capital drive, and without `.` or `..`.
pub fn clean(path: &str) -> String {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let (drive, path) = path.split_at(if has_drive(path) { 2 } else { 0 });
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let has_root = !drive.is_empty() || path.starts_with(['/', '\\']);
    let root = if has_root { "/" } else { "" };
    format!("{}{root}{}", drive.to_ascii_uppercase(), parts.join("/"))
}

/// Where `path` leads from `directory`.
pub fn resolve(directory: Option<&str>, path: &str, home: &str) -> Option<String> {
    let joined = match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => format!("{home}{rest}"),
        Some(_) => return None,
        None if is_absolute(path) => path.to_owned(),
        None => format!("{}/{path}", directory?),
    };
    let is_on_windows = has_drive(home) || directory.is_some_and(has_drive);
    let joined = from_git_bash(&joined)
        .filter(|_| is_on_windows)
        .unwrap_or(joined);
    (joined.len() <= LONGEST).then(|| clean(&joined))
}

/// `/c/Users` and `/cygdrive/c/Users` are `c:/Users`.
fn from_git_bash(path: &str) -> Option<String> {
    let path = path.strip_prefix("/cygdrive").unwrap_or(path);
    let (letter, rest) = path.strip_prefix('/')?.split_at_checked(1)?;
    Some(format!("{letter}:{rest}")).filter(|path| has_drive(path))
}

/// Equal for two clean paths that lead to one file.
pub fn identity(path: &str) -> String {
    if has_drive(path) {
        path.to_lowercase()
    } else {
        path.to_owned()
    }
}

/// The part of `path` below `folder`: empty for the folder itself, `None` outside it. Both must be clean.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    if start != folder && identity(start) != identity(folder) {
        None
    } else if rest.is_empty() || folder.ends_with('/') {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

/// Whether a clean path is in a temporary folder of Linux, macOS or Windows.
pub fn is_scratch(path: &str) -> bool {
    let is_in =
        |folders: &[&str], path: &str| folders.iter().any(|folder| below(folder, path).is_some());
    if !has_drive(path) {
        return is_in(SCRATCH, path.strip_prefix("/private").unwrap_or(path));
    }
    let path = path[2..].to_lowercase() + "/";
    is_in(SCRATCH_ON_A_DRIVE, &path) || path.contains("/appdata/local/temp/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_is_in_the_checkout_however_it_is_typed() {
        let root = clean(r"c:\Users\Zoë\Shop");
        for (typed, inside) in [
            (r"C:\Users\Zoë\Shop\Api", Some("Api")),
            (r"c:/users/ZOË/shop/Api", Some("Api")),
            (r"\\?\C:\Users\Zoë\Shop", Some("")),
            ("/c/Users/Zoë/Shop/Api", Some("Api")),
            ("/cygdrive/c/Users/Zoë/Shop/Api", Some("Api")),
            (r"..\SHOP\Api", Some("Api")),
            (r"..\..\..\..\Users\Zoë\Shop\Api", Some("Api")),
            (r"~\shop\Api", Some("Api")),
            ("/d/Users/Zoë/Shop/Api", None),
            (r"C:\Users\Zoë\Shopping", None),
        ] {
            let path = resolve(Some(&root), typed, "C:/Users/Zoë").unwrap();
            assert_eq!(below(&root, &path), inside, "{typed}");
        }
    }

    #[test]
    fn elsewhere_case_matters_and_a_letter_is_a_folder() {
        assert_eq!(below("/home/me/shop", "/home/me/Shop/api"), None);
        assert_eq!(
            resolve(Some("/home/me"), "/c/x", "/home/me").unwrap(),
            "/c/x"
        );
    }

    #[test]
    fn each_systems_temporary_folders_are_known() {
        for (path, is_temporary) in [
            ("/tmp/v/bin/python", true),
            ("/private/tmp/v", true),
            ("/private/var/folders/ab/T/v", true),
            ("C:/Users/RUNNER~1/AppData/local/Temp/v", true),
            ("D:/WINDOWS/Temp", true),
            ("C:/Users/me/AppData/local/Programs/Python", false),
            ("C:/Templates", false),
            ("/private/etc", false),
        ] {
            assert_eq!(is_scratch(path), is_temporary, "{path}");
        }
    }
}
