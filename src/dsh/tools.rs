//! DSH's tools: which must stay, which belong together, and which prompt sections describe them.

use crate::call::{Action, Call, Status};
use crate::mechanisms::tools::{Group, Tool, way_back};
use crate::session::Toolbox;
use std::collections::{BTreeMap, BTreeSet};

const CORE: &str = "bash,pwsh,read,write,edit,apply_patch,str_replace_editor,glob,grep,read_image,web_search,web_fetch,\
    skill,todo_write,enter_plan_mode,exit_plan_mode,ask_user_question,present,working_directory,run_code,\
    send_message,list_agents,interrupt_agent,wait_agent,list_subagent_models,enter_worktree,exit_worktree,\
    load_workspace_dependencies,tool_search,dev_tool_search,te_tools,te_recall";
/// A skill brings the `document_` tools when it is loaded, and without the `im_` tools a chat app gets no answer.
const CORE_PREFIXES: &[&str] = &[
    "job_",
    "subagent",
    "terminal_",
    "skill_",
    "document_",
    "im_",
];

struct Family {
    name: &'static str,
    /// Names, or the start of names where they end in `_`.
    tools: &'static [&'static str],
    section: &'static str,
}

const FAMILIES: &[Family] = &[
    Family {
        name: "goal",
        tools: &["create_goal", "get_goal", "update_goal"],
        section: "tool:goal",
    },
    Family {
        name: "schedule",
        tools: &["schedule_"],
        section: "tool:schedule",
    },
    Family {
        name: "workflow",
        tools: &["workflow"],
        section: "tool:workflow",
    },
    Family {
        name: "team_tasks",
        tools: &["team_task_"],
        section: "tool:team_task",
    },
    Family {
        name: "user_terminals",
        tools: &["user_terminal_"],
        section: "tool:user_terminal",
    },
    Family {
        name: "sessions",
        tools: &["session_", "list_session", "list_workspace"],
        section: "tool:session",
    },
    Family {
        name: "plugins",
        tools: &["plugin_manager", "plugin_market", "cordis_"],
        section: "tool:cordis",
    },
    Family {
        name: "stagehand",
        tools: &["stagehand_"],
        section: "tool:stagehand",
    },
    Family {
        name: "mcp_resources",
        tools: &[
            "list_mcp_resources",
            "list_mcp_resource_templates",
            "read_mcp_resource",
        ],
        section: "mcp-resource-servers",
    },
];

impl Family {
    fn has(&self, name: &str) -> bool {
        let is_named = |tool: &&str| *tool == name || tool.ends_with('_') && name.starts_with(tool);
        self.tools.iter().any(is_named)
    }
}

pub use crate::session::WAY_BACK;

pub struct DshTools;

impl Toolbox for DshTools {
    fn describe(&self, name: &str, bytes: u32) -> Tool {
        describe(name, bytes)
    }

    fn sections_of(&self, hidden: &[Tool], catalog: &[Tool]) -> Vec<String> {
        sections_of(hidden, catalog)
    }

    fn failed_for_want_of(&self, call: &Call, name: &str) -> bool {
        failed_for_want_of(call, name)
    }

    fn goal_family(&self) -> &'static str {
        "goal"
    }
}

pub fn describe(name: &str, bytes: u32) -> Tool {
    let server = name
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split("__").next());
    let group = match (server, FAMILIES.iter().find(|family| family.has(name))) {
        (Some(server), _) => Group::Server(server.to_owned()),
        (_, Some(family)) => Group::Family(family.name.to_owned()),
        _ if CORE.split(',').any(|core| core == name)
            || CORE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) =>
        {
            Group::Core
        }
        _ => Group::Alone,
    };
    Tool {
        name: name.to_owned(),
        bytes,
        group,
    }
}

/// The prompt sections that would describe a hidden tool. A server's instructions stay while any of its tools does.
fn sections_of(hidden: &[Tool], catalog: &[Tool]) -> Vec<String> {
    let hidden_names: BTreeSet<&str> = hidden.iter().map(|tool| tool.name.as_str()).collect();
    let shown: Vec<&str> = catalog
        .iter()
        .map(|tool| tool.name.as_str())
        .filter(|name| !hidden_names.contains(name))
        .collect();
    let mut sections = BTreeSet::new();
    for Tool { name, group, .. } in hidden {
        match group {
            // A server's own name may hold `__`, so each place where it could end is tried.
            Group::Server(_) => {
                let prefixes = name
                    .match_indices("__")
                    .skip(1)
                    .map(|(at, _)| &name[..at + 2]);
                let wholly_hidden =
                    prefixes.filter(|prefix| !shown.iter().any(|name| name.starts_with(prefix)));
                sections.extend(
                    wholly_hidden
                        .map(|prefix| format!("mcp:{}", &prefix["mcp__".len()..prefix.len() - 2])),
                );
            }
            Group::Family(name) => {
                sections.extend(
                    FAMILIES
                        .iter()
                        .filter(|family| family.name == name)
                        .map(|family| family.section.to_owned()),
                );
            }
            Group::Core | Group::Alone => drop(sections.insert(format!("tool:{name}"))),
        }
    }
    sections.into_iter().collect()
}

/// Whether a call was refused because this tool is hidden. In code mode it is simply undefined, and the program fails.
fn failed_for_want_of(call: &Call, name: &str) -> bool {
    let is_member = |(before, _): (&str, &str)| {
        let before = before.trim_end_matches(['\'', '"', '\\']);
        before.ends_with("tools.") || before.ends_with("tools[")
    };
    let is_in_program = || {
        call.action == Action::Program && way_back::places_of(name, &call.arguments).any(is_member)
    };
    call.status == Status::Refused && (call.tool == name || is_in_program())
}

/// In code mode the tools are declared in the system prompt, as members of one interface.
pub fn declared_in(system_prompt: &str) -> BTreeMap<String, u32> {
    let mut tools = BTreeMap::new();
    let Some((_, members)) = system_prompt.split_once("\ninterface ToolArgsMap {\n") else {
        return tools;
    };
    let (mut name, mut bytes) = (None, 0);
    for line in members.lines().take_while(|line| *line != "}") {
        bytes += line.len() as u32 + 1;
        let Some(member) = line
            .strip_prefix("  ")
            .filter(|member| !member.starts_with([' ', '/']))
        else {
            continue;
        };
        name = name.or(member
            .split_once(':')
            .map(|(name, _)| name.trim_matches('"')));
        if let Some(name) = name.take_if(|_| member.ends_with(';')) {
            tools.insert(name.to_owned(), std::mem::take(&mut bytes));
        }
    }
    tools
}
