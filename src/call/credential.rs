//! Whether a command line has anything like a credential on it.
//! No unknown word is then taken from it. A false alarm costs only one lesson.

use super::harmless::is_harmless;
use super::shell::{Command, Word};
use super::vocabulary::is_listed;
use super::{Action, Reading, safe, script};

/// Found anywhere in a word, as in `PGPASSWORD`.
const STEMS: &[&str] = &[
    "passw",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "credential",
    "apikey",
    "bearer",
    "authoriz",
    "sshpass",
    "securestring",
    "密码",
    "口令",
    "密钥",
];
/// Found at the end of a word, as in `DB_PASS` and `--accesskey`.
const ENDINGS: &[&str] = &[
    "pass", "pwd", "pw", "key", "auth", "cred", "creds", "otp", "dsn",
];
const WORDS: &str = "login,logon,user,username,pin,cookie,session,signature,private,identified,jwt,pat,psk,netrc,eval,iex";
/// Clients take a user or a password after these.
const SHORT_OPTIONS: &[&str] = &["-p", "-P", "-u", "-U", "-a", "-w"];

pub fn is_on_line(reading: &Reading) -> bool {
    is_typed(reading, true)
}

/// A here-document is mostly code, which speaks of users and keys without holding any.
pub fn is_outside_documents(reading: &Reading) -> bool {
    is_typed(reading, false)
}

fn is_typed(reading: &Reading, in_documents: bool) -> bool {
    let Action::Shell { dialect, line } = &reading.call.action else {
        return false;
    };
    let Some(commands) = script::commands_in(*dialect, line) else {
        return true;
    };
    let mut typed = line.clone();
    let documents = commands.iter().map(|command| &command.input);
    let documents = documents.filter(|input| !in_documents && input.contains('\n'));
    // A folder's name says nothing of what is typed in it.
    for ignored in documents.chain([&reading.place.root, &reading.place.home]) {
        if ignored.len() > 1 {
            typed = typed.replace(ignored, "");
        }
    }
    let is_misread = reading.script.runs.iter().any(|run| run.may_be_misread);
    let has_value = |command| assigns_unknown_value(command) || may_log_in(command);
    is_misread || is_mentioned(&typed) || commands.iter().any(has_value)
}

/// Whether text names a credential or holds one.
fn is_mentioned(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_ascii_alphabetic());
    let names_one = STEMS.iter().any(|stem| lower.contains(stem)) || words.any(is_credential_word);
    let reads_secrets = lower
        .split(".env")
        .skip(1)
        .any(|after| !after.starts_with("iron"));
    names_one || reads_secrets || text.lines().any(has_user_in_url) || safe::looks_secret(text)
}

fn is_credential_word(word: &str) -> bool {
    !word.is_empty() && (is_listed(WORDS, word) || ENDINGS.iter().any(|end| word.ends_with(end)))
}

pub fn has_user_in_url(line: &str) -> bool {
    line.split_once("://")
        .is_some_and(|(_, rest)| rest.contains('@'))
}

fn assigns_unknown_value(command: &Command) -> bool {
    let is_unknown = |value: &Word| value.text.is_empty() || !is_harmless(&value.text);
    let mut in_front = command.assignments.iter().map(|(_, value)| value);
    let mut as_arguments = command.words.iter().filter_map(Word::as_assignment);
    in_front.any(is_unknown) || as_arguments.any(|(_, value)| is_unknown(&value))
}

fn may_log_in(command: &Command) -> bool {
    let words: Vec<&str> = command
        .words
        .iter()
        .map(|word| word.text.as_str())
        .collect();
    let value_at = |at: usize| {
        let glued = SHORT_OPTIONS
            .iter()
            .find_map(|option| words[at].strip_prefix(option))?;
        if glued.is_empty() {
            words.get(at + 1).copied()
        } else {
            Some(glued)
        }
    };
    let mut values = (0..words.len()).filter_map(value_at);
    words.first() != Some(&"mkdir") && values.any(|value| !is_harmless(value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::example::{PLACE, sh};

    #[test]
    fn a_credential_is_known_by_its_name_its_option_or_its_shape() {
        for (line, has_one) in [
            ("export DB_PASSWORD=ab;cd", true),
            ("X=correct horse psql", true),
            ("mysql -uroot -pab; cd", true),
            ("redis-cli -a Tr0ub | cd", true),
            ("git clone https://me:a;b@code.example.test/a", true),
            ("./deploy --accessKey ab", true),
            ("psql --version", false),
            ("source .env && sitegen", true),
            ("python -c 'print(os.environ)'", false),
            ("sudo --askme ab sitegen", true),
            ("sitegen --check docs | head -3", false),
            ("mkdir -p out && CI=true sitegen", false),
            ("cd /home/user/shop && sitegen", false),
            ("curl https://files.example.test/a", false),
        ] {
            let call = sh(line, "", 0);
            assert_eq!(is_on_line(&Reading::of(&call, &PLACE)), has_one, "{line}");
        }
    }
}
