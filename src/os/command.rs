//! Where this binary is, and what the person types to run it.

use std::io;
use std::path::{Path, PathBuf};

/// The path to record for this binary: one that an upgrade keeps, if there is any.
pub fn this_binary() -> io::Result<PathBuf> {
    let binary = dunce::canonicalize(std::env::current_exe()?)?;
    let leads_here = |link: &PathBuf| {
        link.is_absolute() && dunce::canonicalize(link).is_ok_and(|target| target == binary)
    };
    let mut links = pnpm_links(&binary);
    links.extend(which::which("te"));
    let link = links.into_iter().find(leads_here);
    Ok(link.unwrap_or(binary))
}

/// pnpm gives each version a folder in `.pnpm`, and links to the current one from a `node_modules` nearby.
fn pnpm_links(binary: &Path) -> Vec<PathBuf> {
    let Some(store) = binary.ancestors().find(|path| path.ends_with(".pnpm")) else {
        return Vec::new();
    };
    let in_version: PathBuf = binary.iter().skip(store.iter().count() + 1).collect();
    let nearby = store.ancestors().take(3);
    nearby.map(|folder| folder.join(&in_version)).collect()
}

/// `te`, unless this binary is in a place that the person's shell does not search.
pub fn command_name() -> String {
    let Ok(binary) = std::env::current_exe() else {
        return "te".to_owned();
    };
    // A runner puts its own folder on PATH, but only for this run.
    let is_on_path =
        which::which_all("te").is_ok_and(|mut found| found.any(|path| runner_of(&path).is_none()));
    if is_on_path {
        return "te".to_owned();
    }
    match runner_of(&binary) {
        Some(runner) => format!("{runner} dsh-plugin-te"),
        None if is_out_of_the_way(&binary) => {
            let binary = this_binary().unwrap_or(binary);
            if cfg!(windows) {
                in_powershell(&binary.to_string_lossy())
            } else {
                in_posix_shell(&binary, &std::env::home_dir().unwrap_or_default())
            }
        }
        None => "te".to_owned(),
    }
}

/// The command that fetches a package into a cache and runs it, if this path is in such a cache.
fn runner_of(path: &Path) -> Option<&'static str> {
    let has = |is_it: fn(&str) -> bool| path.iter().any(|name| is_it(&name.to_string_lossy()));
    if has(|name| name == "_npx") {
        Some("npx")
    } else if has(|name| name.starts_with("archive-v")) {
        Some("uvx")
    } else if has(|name| name == "dlx") && has(|name| name == "node_modules") {
        Some("pnpm dlx")
    } else {
        None
    }
}

/// In an npm package, in a Python environment, or the copy in DSH's home.
fn is_out_of_the_way(binary: &Path) -> bool {
    let is_in_package = binary.iter().any(|name| name == "node_modules");
    let prefix = binary.ancestors().nth(2).unwrap_or(binary);
    let is_in_venv = prefix.join("pyvenv.cfg").exists();
    let is_copy = prefix.join("hooks/shim.mjs").exists();
    is_in_package || is_in_venv || is_copy
}

fn in_posix_shell(binary: &Path, home: &Path) -> String {
    let quoted = |path: &Path| {
        let text = path.to_string_lossy();
        shlex::try_quote(&text).unwrap_or_default().into_owned()
    };
    match binary.strip_prefix(home) {
        Ok(rest) if home.parent().is_some() => format!("~/{}", quoted(rest)),
        _ => quoted(binary),
    }
}

fn in_powershell(binary: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r":\._-".contains(c);
    if binary.chars().all(is_plain) {
        binary.to_owned()
    } else {
        format!("& '{}'", binary.replace('\'', "''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cache_names_its_runner() {
        for (path, runner) in [
            ("/h/.npm/_npx/1f/node_modules/.bin/te", Some("npx")),
            ("/h/.cache/uv/archive-v0/1f/bin/te", Some("uvx")),
            ("/h/pnpm/dlx/1f/node_modules/.bin/te", Some("pnpm dlx")),
            ("/h/.local/share/uv/tools/dsh-plugin-te/bin/te", None),
            ("/home/dlx/.cargo/bin/te", None),
        ] {
            assert_eq!(runner_of(path.as_ref()), runner, "{path}");
        }
    }

    #[test]
    fn a_path_is_quoted_as_its_shell_needs() {
        for (path, home, typed) in [
            ("/h/.dsh/te/bin/te", "/h", "~/.dsh/te/bin/te"),
            ("/h/my env/bin/te", "/h", "~/'my env/bin/te'"),
            ("/opt/te", "/h", "/opt/te"),
            ("/opt/te", "", "/opt/te"),
        ] {
            assert_eq!(in_posix_shell(path.as_ref(), home.as_ref()), typed);
        }
        for (path, typed) in [
            (r"C:\用户\.dsh\te.exe", r"C:\用户\.dsh\te.exe"),
            (r"C:\Jo O'Neil\te.exe", r"& 'C:\Jo O''Neil\te.exe'"),
        ] {
            assert_eq!(in_powershell(path), typed);
        }
    }

    #[test]
    fn pnpms_links_have_no_version() {
        let links = pnpm_links("/g/5/.pnpm/x@0.1.0/node_modules/x/te".as_ref());
        let expected = [
            "/g/5/.pnpm/node_modules/x/te",
            "/g/5/node_modules/x/te",
            "/g/node_modules/x/te",
        ];
        assert_eq!(links, expected.map(PathBuf::from));
    }
}
