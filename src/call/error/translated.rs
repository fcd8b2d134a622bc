//! Shells translate their messages, but not their shape.

use super::Class;
use crate::call::path;
use crate::call::pattern::{Hit, Pattern, pattern};
use crate::call::vocabulary::{Intent, intent_of, is_listed};

/// They complain under their own name, and are never missing.
const BUILTINS: &str = "test,[,[[,type,wait,command,exec,let,hash,fg,bg,shift,getopts,mapfile,readonly,typeset,builtin";
/// About a path, only the words tell one complaint from another.
const NO_PERMISSION: &[&str] = &[
    "权限不够",
    "权限被拒绝",
    "拒絕不符權限",
    "許可がありません",
    "허가 거부",
    "Keine Berechtigung",
    "Permission non accordée",
    "Permiso denegado",
    "Permissão negada",
    "Permesso negato",
    "Отказано в доступе",
];
const NO_FILE: &[&str] = &[
    "没有那个文件或目录",
    "沒有此一檔案或目錄",
    "そのようなファイル",
    "그런 파일이나",
    "Datei oder Verzeichnis nicht",
    "Aucun fichier",
    "No existe el",
    "Arquivo ou diretório",
    "File o directory non",
    "Нет такого файла",
];

static SHELL: [Pattern; 2] = [pattern("sh:", ""), pattern("sh：", "")];
/// PowerShell's word for a command of its own.
static CMDLET: [Pattern; 3] = [
    pattern("mdlet", NAMED),
    pattern("командлет", NAMED),
    pattern("コマンドレット", NAMED),
];
const NAMED: &str = r"^(\S+?) ?: ";

/// The complaints of a shell about a word that it could not run or enter.
pub fn complaints(output: &str) -> impl Iterator<Item = (Class, Hit<'_>)> {
    let names_it_twice = |hit: &Hit| hit.line.matches(hit.subject).count() > 1;
    let powershell = CMDLET.iter().flat_map(|pattern| pattern.hits(output));
    let powershell = powershell
        .filter(names_it_twice)
        .map(|hit| (Class::NoProgram, hit));
    let posix = SHELL.iter().flat_map(|pattern| pattern.hits(output));
    powershell.chain(posix.filter_map(|hit| complaint(hit.line)))
}

/// `bash: line 1: name: what is wrong`, where the line's number may be left out.
fn complaint(line: &str) -> Option<(Class, Hit<'_>)> {
    let mut fields: Vec<&str> = line.split([':', '：']).map(str::trim).collect();
    let shell = fields.remove(0).trim_start_matches('-');
    if !is_shell(shell) {
        return None;
    }
    if fields.len() > 2 && fields[0].contains(|c: char| c.is_ascii_digit()) {
        fields.remove(0);
    }
    let (class, subject) = match fields[..] {
        ["cd" | "pushd", ..] => (Class::NoFolder, line),
        [path, message] if path.contains('/') => (about_a_path(message)?, path),
        // Had it been found, the shell would name it by its path.
        [name, _] if !is_builtin(name) => (Class::NoProgram, name),
        _ => return None,
    };
    Some((class, Hit { line, subject }))
}

pub fn is_shell(program: &str) -> bool {
    let name = path::file_name(program).trim_end_matches(".exe");
    ["sh", "bash", "zsh", "dash"].contains(&name)
}

fn is_builtin(name: &str) -> bool {
    is_listed(BUILTINS, name) || intent_of(name) == Some(Intent::Builtin)
}

fn about_a_path(message: &str) -> Option<Class> {
    let is_among = |messages: &[&str]| messages.iter().any(|known| message.starts_with(known));
    if is_among(NO_PERMISSION) {
        Some(Class::NoPermission)
    } else {
        is_among(NO_FILE).then_some(Class::NoFile)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_read_by_its_shape() {
        for (line, class) in [
            ("bash: 行 1: sitegen: 未找到命令", Some(Class::NoProgram)),
            (
                "/usr/bin/bash: 第 1 行： sitegen： 未找到命令",
                Some(Class::NoProgram),
            ),
            (
                "bash: ligne 1: sitegen\u{a0}: commande introuvable",
                Some(Class::NoProgram),
            ),
            (
                "-bash: sitegen: Kommando nicht gefunden.",
                Some(Class::NoProgram),
            ),
            ("bash: 行 1: ./run.sh: 权限不够", Some(Class::NoPermission)),
            (
                "bash: Zeile 1: ./run.sh: Datei oder Verzeichnis nicht gefunden",
                Some(Class::NoFile),
            ),
            (
                "bash: 行 1: cd: web: 没有那个文件或目录",
                Some(Class::NoFolder),
            ),
            ("bash: 行 1: /usr/bin/rm: 参数列表过长", None),
            ("bash: 行 1: test: 参数太多", None),
            ("bash: 行 1: kill: (12): 没有那个进程", None),
            ("ssh: sitegen: 未知", None),
        ] {
            assert_eq!(complaint(line).map(|(class, _)| class), class, "{line}");
        }
    }
}
