expects-effort = off (not set), none (no reasoning), minimal, low, medium, high, xhigh or max
route-no-model = subagent_model={ $model } is ignored: { $provider } lists no such model.
route-no-efforts = The effort { $effort } is ignored: { $model } offers no choice of effort.
route-no-effort = The effort { $effort } is ignored: { $model } offers only { $offered }.

trial-none = There is no trial to show. Start one with `{ $te } trial start effort=low`.
trial-none-running = no trial is running
trial-already = the trial of { $name } has been running since { $since }; end it with `{ $te } trial stop`
trial-not-installed = te is not installed in DSH, so no session can take part; run `{ $te } install`
trial-started = From now on, half of the new sessions { $place } get { $name }. `{ $te } trial` shows the result.
trial-started-holding-out = From now on, half of the new sessions { $place } run without te, apart from your budgets. `{ $te } trial` shows the result.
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
trial-too-early = Too early to say. About { $more } more sessions would show a saving of { $saving }.
trial-cheaper = Measured: sessions cost less with { $name }.
trial-dearer = Measured: sessions cost more with { $name }.
trial-mixed = Measured: { $name } moves the typical session's cost one way, and the mean the other.
trial-alike = Measured: with { $name }, a typical session costs the same to within { $within }.
trial-unpriced = No verdict: too many sessions are free or have no price. `{ $te } prices` shows which models.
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
trial-plan-budget = It stops at { $budget }, of which { $spent } is spent.
trial-plan-commands = These commands run in the copies as you, outside DSH's sandbox:
trial-ask = Start?
trial-budget-spent = { $spent } is spent, and the budget is { $budget }. What is finished is kept; to go on, run it again with a higher --budget
trial-own-budget = your { $key } is used up. What is finished is kept, and the same command goes on later
trial-interrupted-run = interrupted. What is finished is kept, and the same command goes on
trial-setup-failed = the setup of task { $name } failed: { $output }
trial-no-request = te saw no answered request for task { $name }, so it is not counted. DSH said: { $output }
trial-outage = the provider failed during task { $name }, so it is not counted, and the same command goes on. DSH said: { $output }
trial-no-price = the model has no price, so the budget cannot hold; give it one with `{ $te } prices set`, and run this again
trial-run-untreated = Task { $task } ran without { $name }: a choice in DSH wins, and a model may lack the value.
