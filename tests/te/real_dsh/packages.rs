use super::{FACT, NUDGE, give_history};
use crate::support::dsh::{Dsh, checkout, looping};
use crate::support::world::{feed, text};

fn plugin(dsh: &Dsh, action: &str, what: &str) {
    let output = feed(
        dsh.bare()
            .args(["plugin", "--profile", "headless", action, what])
            .env("npm_config_offline", "true"),
        b"",
    );
    assert!(
        output.status.success(),
        "{}{}",
        text(&output.stdout),
        text(&output.stderr)
    );
}

#[test]
fn the_plugin_tarball_teaches_a_fact_acts_once_beside_a_row_and_leaves_stock_requests() {
    let dsh = Dsh::stock();
    let stock = dsh.run("work", []);
    let packed = feed(
        dsh.world
            .command(checkout().join("scripts/package"))
            .arg(&dsh.world.te)
            .arg(&dsh.world.root),
        b"",
    );
    plugin(&dsh, "add", text(&packed.stdout).trim());
    give_history(&dsh, &[]);
    assert_eq!(dsh.run("work", []).first().texts_with(FACT).len(), 1);
    assert!(
        dsh.world
            .ok(&["doctor"])
            .contains("as a package, in headless")
    );

    dsh.world.ok(&["install"]);
    let twice = dsh.run("deploy", looping(6));
    assert_eq!(
        [
            twice.last().texts_with(FACT).len(),
            twice.requests[4].texts_with(NUDGE).len(),
            twice.last().texts_with(NUDGE).len()
        ],
        [1, 0, 1]
    );

    assert!(text(&dsh.world.run(&["uninstall"]).stderr).contains("remove dsh-plugin-te"));
    plugin(&dsh, "remove", "dsh-plugin-te");
    assert_eq!(dsh.run("work", []).first().body, stock.first().body);
}
