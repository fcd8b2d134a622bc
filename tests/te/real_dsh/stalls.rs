//! Loops that only the real DSH's rounds and images show.

use super::NUDGE;
use crate::support::dsh::Dsh;
use crate::support::model::{bash, call, say};
use serde_json::json;

#[test]
fn a_goal_that_spins_is_told_once_just_as_replay_says() {
    let dsh = Dsh::with_te();
    let mut web = dsh.web();
    let session = web.open(None);
    let goal = json!({ "objective": "release it", "max_goal_rounds": 8 });
    let round = || {
        [
            call("get_goal", json!({})),
            bash("ls approval"),
            say("Still waiting."),
        ]
    };
    dsh.model.script("release it", (0..8).flat_map(|_| round()));
    web.prompt(&session, "set a goal", [call("create_goal", goal)]);
    let printed = web.printed().concat();
    assert!(printed.contains("may be going in circles"), "{printed}");
    drop(web);
    let notices = &dsh.world.json(&["replay"])["notices"];
    let live = &dsh.world.json(&["status"])["loopguard"]["nudges"];
    assert_eq!(live.as_array().unwrap().len(), 1, "{live}");
    assert_eq!(notices[0]["reason"], live[0]["text"]);
}

/// A screenshot tool whose text never changes. Its image, one pixel, changes colour if `MOVES`.
const CAMERA: &str = "let shots = 0
ctx.inject(['tools'], (ctx) => ctx.tools.register({
  name: 'screenshot', description: 'Takes a screenshot.', parameters: { type: 'object', properties: {} },
  async execute() {
    const data = Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=', 'base64')
    data[13] = MOVES ? 20 * ++shots : 0
    return JSON.stringify(await ctx.get('attachments').saveImage({ data, mediaType: 'image/gif' }))
  },
  output: { schema: { type: 'string' }, render: (_, saved) => [
    { type: 'text', text: 'Took a screenshot.' },
    { type: 'image', attachment: JSON.parse(saved) },
  ] },
}))";

#[test]
fn a_screenshot_is_a_repeat_only_while_its_image_is() {
    for (moves, nudges) in [("true", 0), ("false", 1)] {
        let mut dsh = Dsh::with_te();
        dsh.add_plugin(&CAMERA.replace("MOVES", moves));
        let run = dsh.run("watch", (0..10).map(|_| call("screenshot", json!({}))));
        assert_eq!(run.requests.len(), 11, "{}", run.stderr);
        assert_eq!(run.last().texts_with(NUDGE).len(), nudges);
        let replayed = dsh.world.json(&["replay"]);
        assert_eq!(replayed["nudges"].as_array().unwrap().len(), nudges);
    }
}
