expects-effort = off (not set), none (no reasoning), minimal, low, medium, high, xhigh or max

trial-none = There is no trial to show. Start one with `{ $te } trial start effort=low`.
trial-none-running = no trial is running
trial-already = the trial of { $name } has been running since { $since }; end it with `{ $te } trial stop`
trial-not-installed = te is not installed in DSH, so no session can take part; run `{ $te } install`
trial-started = From now on, half of the new sessions { $place } get { $name }. `{ $te } trial` shows the result.
trial-started-holding-out = From now on, half of the new sessions { $place } run without te, apart from your budgets. `{ $te } trial` shows the result.
trial-forecast = To show a saving of { $saving }, it needs about { $sessions } { $long ->
        [true] sessions that grow long enough to be compacted
       *[false] sessions
    }.
trial-forecast-pace = You had { $past } with a price in the last { $days ->
        [one] day
       *[other] { $days } days
    }, so expect an answer in about { $time }.
trial-forecast-no-pace = You had none with a price in the last { $days ->
        [one] day
       *[other] { $days } days
    }, so te cannot tell how long that takes.
trial-forecast-sooner = A list of tasks answers sooner: see `{ $te } trial run --help`.
trial-days = { $count ->
        [one] a day
       *[other] { $count } days
    }
trial-weeks = { $count } weeks
trial-months = { $count } months
trial-years = { $count } years
trial-distiller = { $key } cannot be tried like this: it would vary the distiller, which learns for the whole repository and so for both arms
trial-no-value = { $word } is not KEY=VALUE
trial-key-twice = { $key } is given twice; a trial tries one value against the one that you have
trial-key-barred = { $key } cannot be tried: it is the same in both arms. To try te itself, give no setting
trial-in-force = { $key } is { $value } already, so the arms would be the same; give the value to compare that with{ $key ->
        [effort] {" "}(for no reasoning, that is none)
        [subagent_effort] {" "}(for no reasoning, that is none)
       *[other] {""}
    }

trial-title = Trial of { $name }, { $place }, since { $from }
trial-title-stopped = Trial of { $name }, from { $from } to { $to }
trial-title-exported = Trial of { $name }, { $place }, from exports
trial-title-tasks = Trial of { $name } on { $count ->
        [one] 1 task
       *[other] { $count } tasks
    } at { $commit }, { $from }
trial-too-early = Too early to say. About { $more } more { $long ->
        [true] long sessions
       *[false] sessions
    } would show a saving of { $saving }.
trial-stopped = The trial of { $name } has stopped. New sessions run as you have set them.
trial-stopped-early = It was stopped before it could tell the arms apart.
trial-cheaper = Measured: { $long ->
        [true] from the point where they could be compacted, long sessions
       *[false] sessions
    } cost less with { $name }.
trial-dearer = Measured: { $long ->
        [true] from the point where they could be compacted, long sessions
       *[false] sessions
    } cost more with { $name }.
trial-mixed = Measured: { $name } moves the typical session's cost one way, and the mean the other.
trial-alike = Measured: with { $name }, a typical session costs the same to within { $within }.
trial-unpriced = No verdict: too many sessions are free, have no price or came with no usage. `{ $te } prices` shows which models.
trial-never-in-play = { $name } never came into play, so these figures say nothing about it.
trial-idle-facts = No session was taught a fact.
trial-idle-tools = No tool was hidden.
trial-idle-guard = The guard never spoke.
trial-idle-judge = The judge was never asked.
trial-idle-compaction = No session was compacted.
trial-idle-route = No request had that model or effort, or those of the other arm had it too.
trial-from-point = A session counts from the point where it could be compacted, so a change is a share of what it cost from there, not of your bill. Sessions that never got there: { $count }.
trial-finding = { $what }: { $change } ({ $interval }).
trial-open = { $what }: too few runs to tell the arms apart.
trial-unfinished = Not finished: { $count ->
        [one] 1 run is
       *[other] { $count } runs are
    } left, and the same `{ $te } trial run` goes on.
trial-left-out = Sessions left out, as they are free or have no price: { $count }.
trial-untreated = Sessions that ran without the effort or model that is tried, and count all the same: { $count }. A choice in DSH wins, and a model may lack the value.
trial-method = Costs are at off-peak prices. The intervals hold however often you look. The signs of quality are only what logs show.
trial-method-tasks = Costs are at off-peak prices. The intervals are for these tasks, and for one look at the end.

trial-as-set = as set
trial-without-te = without te
trial-with-te = with te
trial-change = change
trial-interval = 95% interval
trial-too-few = too early
trial-between = { $low } to { $high }
trial-points = { $points } pt
trial-sessions = Sessions
trial-prompts = Prompts
trial-typical = Typical session
trial-per-session = Cost per session
trial-per-prompt = Cost per prompt
trial-failing = Turns ending on a failing check
trial-interrupted = Turns interrupted
trial-looped = Turns that looped
trial-steps = Steps per prompt
trial-by-user = By user
trial-user = User
trial-runs = Runs
trial-per-run = Cost per run
trial-pass-rate = Pass rate
trial-task = Task
trial-task-cell = { $cost }, passed { $passes }/{ $runs }

tasks-fault = { $path }, line { $line }: { $cause }
tasks-too-large = { $path } is larger than 1 MiB, the limit for a task list
tasks-encoding = this is not UTF-8; save the file as UTF-8
tasks-syntax = { $cause }. A task list is TOML: [[task]], then prompt = "…" and check = "…"
tasks-stray = the character { $character } can stand only inside quotes; type the space, quote or = in ASCII
tasks-none = there is no [[task]]
tasks-lacks = this task has no { $field }
tasks-same-name = another task is named { $name }
tasks-control = this command holds a control character; put a command with a backslash in 'single quotes'

trial-needs-terminal = run this in a terminal, since it asks first and takes long
trial-te-is-off = te is off or in shadow here, so the arms would be the same; `{ $te } config show` says where that is set
trial-run-busy = another `{ $te } trial run` is under way
trial-no-dsh = dsh is not on PATH
trial-no-git = git is not on PATH
trial-git-failed = git failed: { $cause }
trial-no-commit = tasks start from a commit, and none was found in { $path }
trial-plan = Runs of `dsh --profile headless` to make: { $runs }. Tasks: { $tasks }. Rounds: { $rounds }. Arms: { $control }; { $treatment }.
trial-plan-copy = Each works in a throw-away copy of { $name } at { $commit }, without uncommitted or ignored files.
trial-plan-budget = It stops at { $budget }, of which { $spent } is spent. A plan's quota is not counted.
trial-plan-commands = These commands run in the copies as you, outside DSH's sandbox:
trial-ask = Start?
trial-budget-spent = { $spent } is spent, and the budget is { $budget }. What is finished is kept; to go on, run it again with a higher --budget
trial-own-budget = your { $key } is used up. What is finished is kept, and the same command goes on later
trial-interrupted-run = interrupted. What is finished is kept, and the same command goes on
trial-setup-failed = the setup of task { $name } failed: { $output }
trial-no-request = te saw no answered request for task { $name }, so it is not counted. DSH said: { $output }
trial-outage = the provider failed during task { $name }, so it is not counted, and the same command goes on. DSH said: { $output }
trial-no-price = the model has no price, so the budget cannot hold
trial-unmeasured = a request of this run has no price or came with no usage, so its cost cannot be compared. `{ $te } why last` says which
trial-needs-price = { $cause }; give it one with `{ $te } prices set`, and run this again
trial-run-gone = the `{ $te } trial run` that started this session has ended, so the session stops too.
trial-run-untreated = Task { $task } ran without { $name }: a choice in DSH wins, and a model may lack the value.
