//! Loops that do not repeat a call or a result to the letter, and the honest work that is most like each.

use super::*;

type Round<'a> = &'a dyn Fn(usize) -> Vec<Use>;

/// The first thing that the model is told in so many rounds.
fn first_nudge(world: &World, rounds: usize, round: Round) -> String {
    let session = world.start();
    let mut said = (0..rounds).flat_map(round).map(|used| session.told(&used));
    said.find(|text| !text.is_empty()).unwrap_or_default()
}

fn write(path: &str, content: &str) -> Use {
    let input = json!({ "file_path": path, "content": content });
    tool("write", input, "The file has been updated successfully.")
}

fn job(input: serde_json::Value, text: &str) -> Use {
    tool("job_output", input, &format!("{text}\n[status: running]"))
}

fn uuid(n: usize) -> String {
    let hex = format!("{:032x}", fastrand::Rng::with_seed(n as u64).u128(..));
    [
        &hex[..8],
        &hex[8..12],
        &hex[12..16],
        &hex[16..20],
        &hex[20..],
    ]
    .join("-")
}

/// An edit, some new reading, and the same failing test.
fn cycle(n: usize, calls: usize) -> Vec<Use> {
    let reads = (2..calls).map(|m| source(10 * n + m));
    reads.chain([edit("a.py", n), tests(&[word(0)])]).collect()
}

#[test]
fn each_is_named() {
    let world = World::new();
    let loops: [(Round, &str); 10] = [
        (
            &|n| {
                vec![refused(
                    "mcp__shop__pay",
                    json!({ "cart": word(n) }),
                    &format!("[{}] no card", uuid(n)),
                    "E",
                )]
            },
            "failure came 5 times",
        ),
        (
            &|n| {
                ["cart", "user"]
                    .map(|name| tool(name, json!({}), &format!("{name} is empty at 12:{n:02}:00")))
                    .to_vec()
            },
            "same result 4 times",
        ),
        (
            &|n| {
                vec![
                    sh("./status", &format!("idle, asked as {}", uuid(n)), 0),
                    read("a.md", "a"),
                ]
            },
            "same result 4 times",
        ),
        (&|n| vec![write("a.md", &word(n))], "rewritten 8 times"),
        (
            &|n| vec![edit("a.md", n), read("a.md", &word(n))],
            "rewritten 8 times",
        ),
        (
            &|n| vec![sh(&format!("cat > a.md <<E\n{}\nE", word(n)), "", 0)],
            "rewritten 8 times",
        ),
        (&|n| cycle(n, 4), "7 times despite edits"),
        (&|n| cycle(n, 6), "7 times despite edits"),
        (
            &|_| vec![job(json!({ "job_id": "1" }), "(no new output)")],
            "no wait in between",
        ),
        (
            &|_| vec![sh("sleep 0; ./status", "pending", 0)],
            "same result",
        ),
    ];
    for (round, reason) in loops {
        let nudge = first_nudge(&world, 12, round);
        assert!(nudge.contains(reason), "{}: {nudge}", round(0)[0].input);
    }
}

#[test]
fn the_work_that_is_like_them_is_left_alone() {
    const SUMMARY: &str = "Results: 0 errors, 0 unmodified, 0 skipped, 1 ok";
    let world = World::new();
    let shot = || {
        tool(
            "mcp__browser__screenshot",
            json!({}),
            "Took a screenshot of the viewport; it is attached.",
        )
    };
    let passage =
        |n: usize| json!({ "file_path": "a.md", "old_string": word(n), "new_string": "x" });
    let work: [Round; 14] = [
        &|n| {
            let crash = sh(
                "node vm.js",
                &format!("trace: {}\nRangeError: bad address", word(n)),
                1,
            );
            vec![source(2 * n), source(2 * n + 1), edit("vm.js", n), crash]
        },
        &|n| {
            vec![
                sh(
                    "git commit -am Save && git rev-parse HEAD",
                    &uuid(n)[..8],
                    0,
                ),
                edit("a.py", n),
            ]
        },
        &|n| {
            vec![sh(
                "./apply-next",
                &format!("[main a{n:06}] Apply a patch"),
                0,
            )]
        },
        &|n| vec![write("a.py", &word(n)), sh("python a.py", &word(n), 0)],
        &|n| vec![source(n), write("notes.md", &word(n))],
        &|n| {
            vec![write(
                "a.md",
                &"One more paragraph that says something new.\n".repeat(n + 1),
            )]
        },
        &|n| {
            vec![tool(
                "edit",
                passage(n),
                "The file has been updated successfully.",
            )]
        },
        &|n| vec![sh(&format!("echo {} >> a.md", word(n)), "", 0)],
        &|n| vec![job(json!({ "job_id": "1" }), &format!("built {}", word(n)))],
        &|n| vec![source(n), job(json!({ "job_id": "1" }), "(no new output)")],
        &|n| {
            vec![
                tool(
                    "mcp__browser__click",
                    json!({ "label": word(n) }),
                    "Clicked.",
                ),
                shot(),
            ]
        },
        &|n| {
            vec![
                edit("a.py", n),
                sh(
                    "pytest",
                    &format!(
                        "FAILED t.py::test_a - assert {} == 0\n1 failed in 1s",
                        9000 - n
                    ),
                    1,
                ),
            ]
        },
        &|n| {
            vec![sh(
                &format!("npx jscodeshift -t rename.js src/{}.js", word(n)),
                SUMMARY,
                0,
            )]
        },
        &|n| vec![sh(&format!("./codemod src/part{n}.js"), "1 ok", 0)],
    ];
    for round in work {
        assert_eq!(first_nudge(&world, 24, round), "", "{}", round(0)[0].input);
    }
}

#[test]
fn a_file_read_a_few_lines_at_a_time_draws_one_nudge_and_paging_none() {
    fn numbered(from: usize, to: usize) -> String {
        let line = |n| format!("{n}: total += price_of(item_{n}) * quantity_of(item_{n})\n");
        (from..=to).map(line).collect()
    }
    let ways: [fn(usize, usize) -> Use; 5] = [
        |from, to| {
            let input = json!({ "file_path": "cart.py", "offset": from, "limit": to - from + 1 });
            let lines = numbered(from, to);
            let text = format!(
                "<path>/shop/cart.py</path>\n<type>file</type>\n<content>\n{lines}\n(Showing lines {from}-{to} of 9000.)\n</content>"
            );
            tool("read", input, &text)
        },
        |from, to| {
            let input = json!({ "command": "view", "path": "cart.py", "view_range": [from, to] });
            tool("str_replace_editor", input, &numbered(from, to))
        },
        |from, to| {
            sh(
                &format!("sed -n {from},{to}p cart.py"),
                &numbered(from, to),
                0,
            )
        },
        |from, to| {
            let line = format!("cd src && head -{to} cart.py | tail -n +{from}");
            sh(&line, &numbered(from, to), 0)
        },
        |from, to| {
            let line = format!("Get-Content cart.py | Select-Object -Index ({from}..{to})");
            crate::support::pwsh(&line, &numbered(from, to), 0)
        },
    ];
    let world = World::new();
    for (way, look) in ways.iter().enumerate() {
        for (lines, calls, expected) in [(1, 60, &[20][..]), (3, 25, &[20]), (200, 25, &[])] {
            let looks = (0..calls).map(|n| look(n * lines + 1, (n + 1) * lines));
            assert_eq!(world.start().nudged_at(looks), expected, "{way}: {lines}");
        }
    }
    let small_files = (0..25).map(|n| read(&format!("part{n}.py"), &numbered(n, n)));
    assert_eq!(world.start().nudged_at(small_files), NONE);
    let heads = (0..25).map(|n| sh(&format!("head -3 part-{n}"), &numbered(n, n + 2), 0));
    assert_eq!(world.start().nudged_at(heads), NONE);
}
