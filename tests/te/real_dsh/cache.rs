//! The notice of a session that keeps losing its cache.

use crate::support::dsh::Dsh;

const CLOCK: &str = "ctx.on('system-prompt/assemble', async (_, context, next) => {
  const assembly = await next()
  const clock = { name: 'acme:clock', text: `It is ${performance.now()}.` }
  return { ...assembly, sections: [clock, ...assembly.sections] }
})";
const CHANGING_TOOL: &str = "ctx.on('system-prompt/assemble', async (_, context, next) => {
  const assembly = await next()
  const stamp = (tool) => (tool.name === 'glob' ? { ...tool, description: `${performance.now()}` } : tool)
  return { ...assembly, tools: assembly.tools.map(stamp) }
})";

fn notices(dsh: &Dsh, steps: usize) -> Vec<String> {
    let run = dsh.run("read", dsh.reading(0..steps, 2000));
    assert!(run.succeeded, "{}", run.stderr);
    let lines = run.stderr.lines().filter(|line| line.contains("cache"));
    lines.map(String::from).collect()
}

#[test]
fn what_keeps_changing_is_named_once_within_ten_requests() {
    for (model, plugin, named) in [
        ("deepseek-flash", CLOCK, "section `acme:clock`"),
        ("deepseek-v4-pro", CLOCK, "section `acme:clock`"),
        ("deepseek-v4-pro", CHANGING_TOOL, "tool `glob`"),
    ] {
        let mut dsh = Dsh::with_te();
        dsh.use_model(model);
        dsh.add_plugin(plugin);
        let told = notices(&dsh, 9);
        assert!(told.len() == 1 && told[0].contains(named), "{told:?}");
    }
}

#[test]
fn the_provider_is_named_when_nothing_changed_and_nobody_when_the_cache_holds() {
    let dsh = Dsh::with_te();
    assert_eq!(notices(&dsh, 14), [""; 0]);
    dsh.model.stop_caching();
    let told = notices(&dsh, 14);
    assert!(told.len() == 1 && told[0].contains("the provider") && told[0].contains('$'));
}
