//! Measures the shell scanner against tree-sitter-bash. Give it one command per line, each as a JSON string.

#[path = "../tests/te/support/oracle.rs"]
mod oracle;

fn main() -> anyhow::Result<()> {
    let (mut all, mut unknown, mut compared, mut agreed) = (0.0, 0.0, 0.0, 0.0);
    for line in std::io::stdin().lines() {
        let command: String = serde_json::from_str(&line?)?;
        let ours = oracle::ours(&command);
        all += 1.0;
        unknown += f64::from(ours.is_none());
        if let Some((ours, theirs)) = ours.zip(oracle::tree_sitters(&command)) {
            compared += 1.0;
            agreed += f64::from(ours == theirs);
            if ours != theirs {
                eprintln!(
                    "{ours:?} against {theirs:?} in {:.200}",
                    format!("{command:?}")
                );
            }
        }
    }
    println!(
        "{all} commands; unknown: {:.2}%; agreed: {:.2}% of {compared}",
        100.0 * unknown / all,
        100.0 * agreed / compared
    );
    Ok(())
}
