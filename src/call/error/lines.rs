//! The errors that are known. To read another, add a row.

use super::Class::{self, *};
use crate::call::pattern::{Pattern, pattern};

/// Each `Usage` and `Git` literal is quoted to the model, so it must read as the tool's own words.
pub static LINES: [(Class, Pattern); 84] = [
    (
        NoProgram,
        pattern(
            "not found",
            r"(?:^|: )([^\s:]+): (?:command )?not found$|command not found: (\S+)$",
        ),
    ),
    (
        NoProgram,
        pattern(
            "failed to run command",
            r"command \W+([\w.+-]+)\W+ No such file",
        ),
    ),
    (
        NoProgram,
        pattern("env: ", r"^\S*env: \W*([\w.+-]+)\W+ No such file"),
    ),
    (
        NoProgram,
        pattern("is not recognized", r"'([^\s']+)' is not recognized"),
    ),
    (
        NoProgram,
        pattern("CommandNotFoundException", r"\((\S+):String\)"),
    ),
    (NoProgram, pattern("Failed to spawn: ", r"`(\S+)`")),
    (
        NoModule,
        pattern(
            "No module named",
            r"(?:Error:|python[\w.]*:) No module named '?([\w.]+)",
        ),
    ),
    (
        NoModule,
        pattern(
            "Cannot find ",
            r"Error\S*(?: \S+)?: Cannot find (?:module|package) '([\w@][\w@./-]*)'",
        ),
    ),
    (
        NoModule,
        pattern(
            "Cannot find module '",
            r"^ +Cannot find module '([\w@][\w@./-]*)' from",
        ),
    ),
    (
        NoModule,
        pattern(
            "Could not find ",
            r"^Could not find (?:gem '([\w-]+)|([\w-]+)-\d.* in (?:any of|locally))",
        ),
    ),
    (
        NoModule,
        pattern("cannot load such file", r"file -- ([\w/-]+)"),
    ),
    (
        NoFile,
        pattern("can't open file", r"file '(.+)': \[Errno 2\]"),
    ),
    (
        NoFile,
        pattern(
            ": No such file or directory",
            r"^\S*sh: (?:line \d+: )?(\S+): No such",
        ),
    ),
    (
        NoFile,
        pattern(
            "no such file or directory: ",
            r"^\S+ no such file or directory: (\S+)$",
        ),
    ),
    (NoFile, pattern("Cannot find module '/", r"module '(\S+)'")),
    (
        NoPermission,
        pattern(
            "Permission denied",
            r"^\S*sh: (?:line \d+: |\d+: )?(\S+): Permission",
        ),
    ),
    (
        NoPermission,
        pattern("permission denied: ", r"^\S+ permission denied: (\S+)$"),
    ),
    (NoProject, pattern("could not find `Cargo.toml`", "")),
    (NoProject, pattern("issing script: ", "^npm ")),
    (NoProject, pattern("Could not read package.json", "")),
    (NoProject, pattern("ERR_PNPM_NO_", "")),
    (
        NoProject,
        pattern(
            "No rule to make target",
            r"'\.  Stop\.$|^make: [^,]*Stop\.$",
        ),
    ),
    (NoProject, pattern("no makefile found", "")),
    (NoProject, pattern("go.mod file not found", "")),
    (NoProject, pattern("does not contain main module", "")),
    (NoProject, pattern("there is no POM in this directory", "")),
    (NoProject, pattern("Could not locate Gemfile", "")),
    (NoProject, pattern("error MSB1003", "")),
    (NoProject, pattern("error: no such command", "")),
    (
        NoProject,
        pattern("Python was not found; run without arguments", ""),
    ),
    (
        NoVariable,
        pattern(
            "variable",
            r"(?i:environment|env) variable:? \W?([A-Z][A-Z0-9_]{2,})\b",
        ),
    ),
    (
        NoVariable,
        pattern("env", r"\b([A-Z][A-Z0-9_]{2,})\W? env(?:ironment)? var"),
    ),
    (
        NoVariable,
        pattern(
            "KeyError",
            r#"key not found: "([A-Z][A-Z0-9_]{2,})"|KeyError: '([A-Z][A-Z0-9_]{2,})'"#,
        ),
    ),
    (
        NoVariable,
        pattern(
            " set",
            r"\b([A-Z][A-Z0-9_]{2,})\W? (?:(?:is |was )?not|must be|needs to be) set",
        ),
    ),
    (
        NoVariable,
        pattern(": unbound variable", r"\b([A-Z][A-Z0-9_]{2,}): unbound"),
    ),
    (NoConnection, pattern("ould not resolve host", "")),
    (NoConnection, pattern("unable to resolve host", "")),
    (NoConnection, pattern("Failed to connect to", "")),
    (NoConnection, pattern("Connection refused", "")),
    (NoConnection, pattern("Connection timed out", "")),
    (NoConnection, pattern("Network is unreachable", "")),
    (NoConnection, pattern("No route to host", "")),
    (
        NoConnection,
        pattern("Failed to establish a new connection", ""),
    ),
    (NoConnection, pattern("getaddrinfo ", "ENOTFOUND|EAI_AGAIN")),
    (NoConnection, pattern("no such host", "")),
    (NoConnection, pattern("Could not resolve '", "")),
    (NoConnection, pattern("Temporary failure resolving", "")),
    (NoConnection, pattern("Failed to resolve '", "")),
    (NoConnection, pattern("UnknownHostException", "")),
    (NoConnection, pattern("Operation timed out", "")),
    (
        NoPrerequisite,
        pattern(": No such file", r"fatal error: ([\w./+-]+\.h\w*): "),
    ),
    (
        NoPrerequisite,
        pattern("' file not found", r"fatal error: '([\w./+-]+\.h\w*)'"),
    ),
    (
        NoPrerequisite,
        pattern("致命错误：", r"致命错误： ?([\w./+-]+\.h\w*)"),
    ),
    (
        NoPrerequisite,
        pattern("error C1083", r"'([\w./+-]+\.h\w*)'"),
    ),
    (
        NoPrerequisite,
        pattern(
            "in the pkg-config search path",
            r"Package '?([\w.+-]+)'? was",
        ),
    ),
    (
        NoPrerequisite,
        pattern("error NETSDK1004", r"(project\.assets\.json)"),
    ),
    (Git, pattern("schannel: ", "")),
    (Git, pattern("SSL certificate problem", "")),
    (Git, pattern("gnutls_handshake() failed", "")),
    (Git, pattern("HTTP/2 stream", "not closed cleanly|reset")),
    (Git, pattern("Error in the HTTP2 framing layer", "")),
    (Git, pattern("RPC failed", "^error: ")),
    (Git, pattern("Filename too long", "")),
    (BadLabel, pattern("Failed to import test module", "")),
    (BadLabel, pattern("._FailedTest", "")),
    (
        BadLabel,
        pattern("ERROR: ", "^ERROR: (?:file or directory )?not found"),
    ),
    (Usage, pattern("build constraints exclude all Go files", "")),
    (Usage, pattern("matched no packages", "")),
    (Usage, pattern("inconsistent vendoring", "")),
    (Usage, pattern("error obtaining VCS status", "")),
    (Usage, pattern("requires the features", "")),
    (
        Usage,
        pattern("could not determine which binary to run", ""),
    ),
    (Usage, pattern("import file mismatch", "")),
    (Usage, pattern("settings are not configured", "")),
    (Usage, pattern("undefined reference to", "")),
    (Usage, pattern("only available with", "-std=")),
    (Usage, pattern("Specify which project", "")),
    (Usage, pattern("flag is provided", "Cannot use JSX")),
    (Usage, pattern("arguments are required", "")),
    (Usage, pattern("required arguments were not provided", "")),
    (Usage, pattern("Missing option", "")),
    (Usage, pattern("required flag", "")),
    (
        NoFolder,
        pattern("cd:", "(?i)cd:.*(?:no such file|not a directory|can't cd)"),
    ),
    (NoFolder, pattern("-Location", "^(?:Set|Push)-Location ?: ")),
];

/// Errors that ask for a variable without naming it.
pub static IMPLIED_VARIABLES: [(Pattern, &str); 1] = [(
    pattern("'ascii' codec can't encode", ""),
    "PYTHONIOENCODING",
)];
