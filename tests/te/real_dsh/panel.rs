//! The panel, in real Chromium.

use super::{FACT, give_history};
use crate::support::browser::Browser;
use crate::support::dsh::{Dsh, busy, checkout};
use crate::support::model::{Kind, bash, say};
use crate::support::web::Web;
use crate::support::world::{files_in, write};
use serde_json::json;
use std::fs;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

const PROMPT_BOX: &str = "[data-composer-input]";
const COST: &str = ".te-status [data-name=cost]";
const SCRIPT: &str = "<script>hacked=1<img src=x onerror=hacked=1>";

/// Several browsers at once would starve a small machine.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A session with one finished turn, open in a browser.
struct Window<'a> {
    browser: Browser,
    web: Web<'a>,
    dsh: &'a Dsh,
    address: String,
    session: String,
    _turn: MutexGuard<'static, ()>,
}

/// At a price that is the same at every hour, and high enough for each request to move the figure.
fn dsh_with_a_window() -> Dsh {
    let dsh = Dsh::with_a_window();
    let price = json!({ "usd": { "hit": 20, "miss": 20, "output": 20 } });
    let table = json!({ "models": { "deepseek-flash": price } });
    write(&dsh.world.state.join("prices.json"), table.to_string());
    dsh
}

impl<'a> Window<'a> {
    fn open(dsh: &'a Dsh, language: &str) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let mut web = dsh.web();
        let address = web.address();
        let session = web.open(None);
        web.prompt(&session, "get started", busy(2, 50));
        let mut browser = Browser::start(language);
        browser.order(json!(["open", address]));
        // DSH's notice for a first visit.
        browser.click("role=dialog >> role=button");
        browser.click("[data-row-key='workspace:']");
        browser.click(&format!("[data-row-key='session:{session}']"));
        browser.see(PROMPT_BOX);
        Self {
            browser,
            web,
            dsh,
            address,
            session,
            _turn: turn,
        }
    }

    fn reload(&mut self) {
        self.browser.order(json!(["open", self.address]));
    }

    fn show_start_screen(&mut self) {
        self.web.order(json!({ "name": "workspace" }));
        let button = "role=button[name=/New session/i] >> visible=true";
        self.browser.click(button);
    }

    fn assert_chat_works(&mut self, prompt: &str) {
        let answer = format!("An answer to {}", prompt.to_uppercase());
        self.dsh.model.script(prompt, [say(&answer)]);
        self.browser.click("role=tab >> nth=0");
        self.browser.enter(PROMPT_BOX, prompt);
        self.browser.see(&format!("text={answer} >> visible=true"));
    }

    fn count(&mut self, selector: &str) -> u64 {
        let script = format!("document.querySelectorAll('{selector}').length");
        self.browser.run(&script).as_u64().unwrap()
    }

    /// What `te usage` has for this session, once it has every request that the model billed.
    fn billed(&self) -> String {
        let world = &self.dsh.world;
        let row = || {
            let usage = world.json(&["usage", "--by", "session"]);
            let mut rows = usage["rows"].as_array().unwrap().iter();
            rows.find(|row| row.to_string().contains(&self.session))
                .cloned()
                .unwrap_or_default()
        };
        world.wait_until(|| row()["requests"] == self.dsh.model.bill()[0]);
        format!("${:.2}", row()["cost_usd"].as_f64().unwrap())
    }
}

#[test]
fn the_panel_follows_the_cost_and_its_buttons_work() {
    let dsh = dsh_with_a_window();
    give_history(&dsh, &[]);
    let mut window = Window::open(&dsh, "en-US");
    let before = window.billed();
    window.browser.see(&format!("{COST}:text-is('{before}')"));
    let context = window.browser.see(".te-status [data-name=context]");

    // The turn cannot end before the figures have moved.
    let hold = bash("until [ -e go ]; do sleep 0.1; done");
    let steps = [busy(2, 600), vec![hold, say("All done now.")]].concat();
    dsh.model.script("work on it", steps);
    window.browser.enter(PROMPT_BOX, "work on it");
    window
        .browser
        .see(&format!("{COST}:not(:text-is('{before}'))"));
    window.browser.see(&format!(
        ".te-status [data-name=context]:not(:text-is('{context}'))"
    ));
    write(&dsh.world.project.join("go"), "");
    window.browser.see("text=All done now. >> visible=true");
    let after = window.billed();
    window.browser.see(&format!("{COST}:text-is('{after}')"));

    window.web.printed();
    let browser = &mut window.browser;
    browser.click("role=tab[name='Cost']");
    browser.see(&format!(
        ".te-figures div:has-text('This session') b:text-is('{after}')"
    ));
    browser.see("section:has(polyline) :text('The largest of 7 steps')");
    browser.order(json!([
        "press",
        "role=button[name=/^Forget: .sitegen/]",
        "Enter"
    ]));
    browser.see("role=button[name=/^Restore: .sitegen/]");
    browser.click("role=button[name='Restore: workflow']");
    browser.see("role=button[name='Undo: workflow']");
    browser.click("#te-wait");
    browser.see("#te-wait:checked");
    browser.enter("#te-budget_session", "plenty");
    browser.see(".te-urgent:has-text('Not saved: “plenty”')");
    browser.enter("#te-budget_session", ".25");
    browser.see(".te-status :text('budget reached for this session')");
    assert_eq!(window.web.printed(), [""; 0], "it wrote to the log");

    let sent = dsh.model.of_kind(Kind::Agent).len();
    window.browser.click("role=tab[name='Chat']");
    window.browser.enter(PROMPT_BOX, "one more thing");
    window
        .browser
        .see(".te-said:has-text('per session reached') >> visible=true");
    assert_eq!(dsh.model.of_kind(Kind::Agent).len(), sent);

    let fresh = window.web.open(None);
    let requests = window.web.prompt(&fresh, "start afresh", []);
    assert!(requests[0].texts_with(FACT).is_empty());
    assert!(requests[0].tools().contains(&"workflow"));
    assert!(!requests[0].tools().contains(&"get_goal"));
    assert_eq!(window.browser.order(json!(["hosts"])), json!(["127.0.0.1"]));
}

#[test]
fn a_save_or_a_poll_that_fails_says_so_and_loses_nothing() {
    const FIELD: &str = "#te-budget_day";
    let dsh = dsh_with_a_window();
    dsh.world.ok(&["config", "set", "budget_day=40"]);
    let mut window = Window::open(&dsh, "en-US");
    let browser = &mut window.browser;
    browser.click("role=tab[name='Cost']");
    browser.order(json!(["block", "\"budget\""]));
    browser.enter(FIELD, "7");
    browser.see(".te-answer.te-urgent:has-text('may not have been saved')");
    let holds = |text: &str| format!("document.querySelector('{FIELD}').value === '{text}'");
    browser.order(json!(["until", holds("$40")]));

    browser.order(json!(["fill", FIELD, "12"]));
    browser.order(json!(["block", "\"tab\""]));
    browser.see(".te-failure:has-text('DSH does not answer')");
    browser.order(json!(["block", "nothing"]));
    browser.order(json!(["gone", ".te-failure"]));
    assert_eq!(browser.run("document.activeElement.value"), "12");

    dsh.world.settle();
    let record = files_in(&dsh.world.state)
        .into_iter()
        .find(|path| path.ends_with(format!("live/{}.json", window.session)));
    write(&record.unwrap(), r#"{"format":99,"body":{}}"#);
    window.reload();
    window.browser.click("role=tab[name='Cost']");
    window.browser.see(".te-failure:has-text('a newer te')");
}

#[test]
fn the_start_screen_shows_a_spent_budget_and_what_te_answers() {
    let dsh = dsh_with_a_window();
    let mut window = Window::open(&dsh, "en-US");
    dsh.world.ok(&["config", "set", "budget_day=0.01"]);
    window.show_start_screen();
    let browser = &mut window.browser;
    browser.see(".te-start .te-urgent:has-text('Daily budget reached')");
    browser.enter(PROMPT_BOX, "/te reset");
    let answer = browser.see(".te-start .te-said");
    assert!(
        answer.contains("--yes") && !answer.contains("y/N"),
        "{answer}"
    );
    browser.enter(".te-start #te-budget_day", "50");
    browser.order(json!(["gone", ".te-start .te-row"]));
    dsh.model.script("a fresh start", [say("Off we go.")]);
    browser.enter(PROMPT_BOX, "a fresh start");
    browser.see("text=Off we go. >> visible=true");
    assert_eq!(window.count(".te-start"), 0);
}

#[test]
fn a_step_taken_in_the_tab_changes_the_next_sessions_request_until_it_is_undone() {
    let mut dsh = dsh_with_a_window();
    fs::remove_file(dsh.world.state.join("prices.json")).unwrap();
    dsh.save_default("deepseek-v4-pro", "max");
    let mut window = Window::open(&dsh, "en-US");
    let thought = Vec::from_iter((0..12_000).map(|number| number.to_string())).join(" ");
    (window.web).prompt(&window.session, "think", [say("Done.").reasoning(&thought)]);
    let next_route = |window: &mut Window| {
        let session = window.web.open(None);
        let request = window.web.prompt(&session, "start afresh", []).remove(0);
        format!("{} {}", request.body["model"], request.effort().unwrap()).replace('"', "")
    };
    window.browser.click("role=tab[name='Cost']");
    for step in ["#te-step-effort", "#te-step-model"] {
        window.browser.click(step);
        window.browser.see(&format!("{step}:checked"));
    }
    assert_eq!(next_route(&mut window), "deepseek-flash high");
    window.browser.click("#te-step-model");
    window.browser.see("#te-step-model:not(:checked)");
    assert_eq!(next_route(&mut window), "deepseek-v4-pro high");

    window.browser.click("#te-step-model");
    window.browser.see("#te-step-model:checked");
    window.show_start_screen();
    let browser = &mut window.browser;
    browser.see(".te-start :text('use deepseek-flash at effort high')");
    browser.enter(PROMPT_BOX, "begin");
    browser.see("[data-composer-seat] button:has-text('Flash'):has-text('High')");
    browser.see(".te-status :text('deepseek-flash at effort high, set in te')");
}

#[test]
fn the_tab_explains_a_compaction_and_the_status_item_keeps_its_line_in_a_wrapper() {
    let dsh = dsh_with_a_window();
    dsh.world.ok(&["config", "set", "compact_at=40k"]);
    let mut window = Window::open(&dsh, "en-US");
    (window.web).prompt(&window.session, "read on", dsh.reading(0..9, 5000));
    let why = dsh.world.json(&["why", &window.session]);
    let made = &why["compactions"]["made"][0];
    let [before, after] =
        ["tokens_before", "tokens_after"].map(|name| made[name].as_f64().unwrap() / 1000.0);
    let browser = &mut window.browser;
    browser.click("role=tab[name='Cost']");
    let row = browser.see(&format!(
        ".te-row:has-text('from {before:.1}k to {after:.1}k tokens')"
    ));
    let cost = format!(
        "It cost about ${:.2}",
        made["cost"]["usd"].as_f64().unwrap()
    );
    for part in ["the size that you set", &cost, "an estimated $"] {
        assert!(row.contains(part), "{part}: {row}");
    }

    // As DSH does from 0.3.
    let wrap =
        "const items = [...document.querySelectorAll('[data-composer-dock] > [data-slot] > *')];
        for (const item of items) {
            const wrapper = document.createElement('div');
            wrapper.dataset.slotItem = '';
            item.replaceWith(wrapper);
            wrapper.append(item);
        }
        const [own, other] = [items.at(-1), items[0]].map((item) => item.getBoundingClientRect());
        own.top >= other.bottom && own.width > other.width";
    assert_eq!(browser.run(wrap), true);
}

#[test]
fn it_speaks_the_windows_language_fits_a_phone_and_keeps_names_as_text() {
    let mut dsh = dsh_with_a_window();
    dsh.world.project.set_file_name(SCRIPT);
    write(
        &dsh.world.project.join(".git/HEAD"),
        "ref: refs/heads/main\n",
    );
    dsh.world.ok(&["facts", "add", SCRIPT]);
    let mut window = Window::open(&dsh, "zh-CN");
    window.browser.order(json!([
        "rewrite",
        "te.panel",
        "\"rows\":[]",
        format!(r#""rows":[{{"text":"{SCRIPT}"}}]"#)
    ]));
    window.browser.click("role=tab[name='费用']");
    window.browser.see(&format!(
        "h2:text-is('{SCRIPT} 中隐藏的工具') ~ form :text-is('{SCRIPT}')"
    ));
    window
        .browser
        .see(&format!("role=button[name='忘掉: {SCRIPT}']"));
    assert_eq!(window.count(".te-tab script, .te-tab img"), 0);
    assert_eq!(window.browser.run("typeof hacked"), "undefined");
    assert!(
        window
            .web
            .command(&window.session, "/te")
            .starts_with("本会话")
    );

    window.browser.order(json!(["pick", "#te-currency", "cny"]));
    window.browser.see(&format!("{COST}:has-text('¥')"));
    window.browser.order(json!(["fill", PROMPT_BOX, "/te"]));
    window
        .browser
        .see("text=本会话的费用，以及 >> visible=true");

    window.browser.order(json!(["look", 375, 700, "dark"]));
    let fits = "[...document.querySelectorAll('.te-tab *, .te-status')]\
        .every((one) => one.getBoundingClientRect().right <= innerWidth)";
    window.browser.order(json!(["until", fits]));

    // A rewritten request is sent by the driver, with its cookies.
    window.browser.order(json!(["rewrite", "nothing", "", ""]));
    let status = |request: &str, credentials: &str| {
        let body = json!({ "request": request }).to_string();
        let options = json!({ "method": "POST", "body": body, "credentials": credentials });
        format!("fetch('api/te.panel', {options}).then(({{ status }}) => status)")
    };
    assert_eq!(window.browser.run(&status("title", "include")), 200);
    assert_eq!(window.browser.run(&status("title", "omit")), 401);
    assert_eq!(window.browser.run(&status("uninstall", "include")), 400);
}

#[test]
fn the_chat_works_when_the_client_throws_or_the_binary_is_gone() {
    let mut dsh = dsh_with_a_window();
    let source = dsh.world.root.join("te");
    let mut copy = Command::new("cp");
    assert!(
        copy.arg(&dsh.world.te)
            .arg(&source)
            .status()
            .unwrap()
            .success()
    );
    dsh.world.te = source;
    dsh.world.ok(&["install"]);
    let mut window = Window::open(&dsh, "en-US");
    window.browser.see(COST);
    let faults = [
        (
            "at its start",
            "dsh-plugin-te",
            "components(require('react'),",
            "components(null,",
        ),
        ("when it draws", "te.panel", "\"items\":", "\"parts\":"),
        (
            "on a newer view",
            "te.panel",
            "\"format\":2",
            "\"format\":3",
        ),
    ];
    for (when, address, from, to) in faults {
        window.browser.order(json!(["rewrite", address, from, to]));
        window.reload();
        window.assert_chat_works(&format!("it fails {when}"));
        assert_eq!(window.count(".te-status"), 0, "{when}");
    }

    window.browser.order(json!(["rewrite", "nothing", "", ""]));
    window.reload();
    window.browser.see(COST);
    dsh.world.settle();
    fs::remove_file(&dsh.world.te).unwrap();
    fs::remove_dir_all(dsh.world.state.join("bin")).unwrap();
    window.assert_chat_works("te is deleted");
    window.browser.see(".te-status :text('te does not answer')");
    window.reload();
    window.assert_chat_works("it is still not there");
}

#[test]
fn the_window_starts_after_a_killed_upgrade_and_with_the_package_as_well() {
    let mut dsh = dsh_with_a_window();
    let hooks = dsh.world.state.join("hooks");
    let client = files_in(&hooks)
        .into_iter()
        .find(|path| path.ends_with("client.js"))
        .unwrap();
    let set = client.parent().unwrap();
    let earlier = "0.0.9-000000000000";
    fs::rename(set, hooks.join(earlier)).unwrap();
    for path in ["shim.mjs", "package.json"].map(|name| hooks.join(name)) {
        let text = fs::read_to_string(&path).unwrap();
        write(
            &path,
            text.replace(set.file_name().unwrap().to_str().unwrap(), earlier),
        );
    }
    // The system kills it in its first file over 4 KiB, which is the client.
    let mut install = dsh.world.command("/bin/sh");
    install.args(["-c", r#"ulimit -c 0; ulimit -f 8; exec "$0" install"#]);
    let ended = install
        .arg(dsh.world.state.join("bin/te"))
        .status()
        .unwrap();
    assert_eq!(ended.code(), None);
    assert!(set.join("package.json").exists() && !client.exists());

    let package = json!({ "id": "te-package", "name": checkout().join("hooks/shim.mjs"), "config": { "bin": dsh.world.te } });
    dsh.patch(json!({ "insert": [package] }));
    let mut window = Window::open(&dsh, "en-US");
    window.assert_chat_works("are you there");
    window.browser.see(COST);
    assert_eq!(window.count(".te-status"), 1);
}
