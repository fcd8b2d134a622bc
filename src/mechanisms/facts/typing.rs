//! How each shell wants a step typed. Every word here is plain already, and holds no quote.

use crate::call::path;
use crate::call::shell::Dialect;

pub fn activation(dialect: Dialect, script: &str) -> String {
    let starts_at_root = !path::is_absolute(script) && !script.starts_with('~');
    match dialect {
        Dialect::Posix => format!("source {script}"),
        Dialect::PowerShell if starts_at_root => {
            format!(". {}", word(dialect, &format!("./{script}")))
        }
        Dialect::PowerShell => format!(". {}", word(dialect, script)),
    }
}

pub fn assignment(dialect: Dialect, name: &str, value: &str) -> String {
    match dialect {
        Dialect::Posix => format!("{name}={value}"),
        Dialect::PowerShell => format!("$env:{name}='{value}'"),
    }
}

/// What stands between an assignment and the command that it is for.
pub fn after_assignment(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Posix => " ",
        Dialect::PowerShell => "; ",
    }
}

/// Windows' own PowerShell has no `&&`.
pub fn between_steps(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Posix => " && ",
        Dialect::PowerShell => "; ",
    }
}

/// A program and its arguments. `None` if it would not run the same everywhere.
pub fn command(dialect: Dialect, words: &[&str]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let mut text = word(dialect, program);
    if text != *program {
        text.insert_str(0, "& ");
    }
    for argument in arguments {
        // On Windows, PowerShell hands a `~` to a program as it is.
        if dialect == Dialect::PowerShell && argument.starts_with('~') {
            return None;
        }
        text.extend([" ", &word(dialect, argument)]);
    }
    Some(text)
}

/// In quotes if the shell would make something else of it.
pub fn word(dialect: Dialect, text: &str) -> String {
    let is_special = match dialect {
        Dialect::Posix => text.contains(['[', ']', '\\']),
        Dialect::PowerShell => {
            let is_named_option = text
                .strip_prefix('-')
                .is_some_and(|name| name.starts_with(char::is_alphabetic));
            let is_cut_in_two = is_named_option && text.contains(['.', ':']);
            is_cut_in_two || text.starts_with('@') || text.contains(['[', ']', ','])
        }
    };
    if is_special {
        format!("'{text}'")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_a_dot_only_before_a_relative_script() {
        for (script, typed) in [
            (
                ".venv/Scripts/Activate.ps1",
                ". ./.venv/Scripts/Activate.ps1",
            ),
            (
                "~/venvs/shop/Scripts/Activate.ps1",
                ". ~/venvs/shop/Scripts/Activate.ps1",
            ),
            (
                "D:/venvs/Scripts/Activate.ps1",
                ". D:/venvs/Scripts/Activate.ps1",
            ),
            ("/opt/venv/bin/Activate.ps1", ". /opt/venv/bin/Activate.ps1"),
        ] {
            assert_eq!(activation(Dialect::PowerShell, script), typed);
        }
    }

    #[test]
    fn what_powershell_would_take_apart_is_quoted() {
        for (words, typed) in [
            ("py -3.12 -m pytest", Some("py -3.12 -m pytest")),
            ("go test -tags=go1.22", Some("go test '-tags=go1.22'")),
            ("npm i @types/node", Some("npm i '@types/node'")),
            (
                "uv run --extra dev,test pytest",
                Some("uv run --extra 'dev,test' pytest"),
            ),
            ("tools,old/test", Some("& 'tools,old/test'")),
            ("python ~/bin/test.py", None),
        ] {
            let words: Vec<&str> = words.split(' ').collect();
            assert_eq!(command(Dialect::PowerShell, &words).as_deref(), typed);
        }
    }
}
