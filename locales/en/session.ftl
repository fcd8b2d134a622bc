notice = te: { $text }
own-command = { $te }
lead-tools-hidden = Unused tools are hidden
lead-nudged = Nudged out of a loop
lead-still-looping = Still stuck after a nudge
lead-rounds-idle = Rounds bring nothing new
lead-compacting = Summarising older history
lead-first-compaction = Long sessions are summarised
lead-summary-failed = A summary failed
lead-summary-poor = A poor summary was kept
lead-cache-loss = The cache keeps being lost
lead-suggest = /compact would save money
lead-waiting = Waiting until { $until }
lead-no-wait = Not waiting for off-peak
lead-cut = Repeated reasoning was cut
lead-lack-model = Your model is not offered
lead-lack-effort = Your effort is not offered
lead-old-shim = Restart DSH to finish upgrading
lead-settings = A setting is ignored
lead-checkout = .te.json has a problem
lead-missed = A change did not take effect
lead-stopped = This run is stopped
lead-budget-reached = { $name } reached
lead-budget-near = { $name } runs low
lead-budget-leaves-out = Budgets leave out this model
lead-makers-price = Budgets use the maker's price
lead-budget-unchecked = Stopped: budget not checked
lead-budget-disabled = Budgets are not enforced
who-agent = the agent
who-subagent = a subagent
tools-hidden = new sessions here go without { $what }. The model can ask for them; { $in_window ->
        [true] the Cost tab shows them
       *[false] `{ $te } tools` shows why
    }.
nudged = nudged { $who } to change approach: { $reason }.
still-looping = { $who } still looks stuck after a nudge: { $reason }. It runs on unless you stop it.
rounds-idle = this goal or scheduled task may be going in circles: { $reason }. Each round is billed, and it runs on unless you stop it.
compacting = pausing to summarise the older history of { $who }, since each request re-reads { $tokens } tokens. The newest { $steps ->
        [one] step stays
       *[other] { $steps } steps stay
    } whole, and the model can recall the rest.
compacting-all = pausing to summarise the history of { $who }, which has reached { $tokens } tokens.
compacting-first-time = a long session is summarised when that pays. To turn this off: `{ $te } config set --global compact_at=off`.
summary-failed = a summary failed, so { $who } went on with its whole history. The cause: { $cause }.
summary-poor = the summary of { $who } is a poor one: { $cause }. It was kept, since the session could not go on without one. The model can still recall the history.
summary-tool-call = the model called a tool in place of summarising
summary-too-short = the model's answer was too short to be a summary
summary-error = its request failed, or DSH did not accept the answer
cache-loss = this session keeps losing its cache. { $times } requests paid again for text that had been sent, which came to an estimated { $amount }, or { $share } of its cost so far. The cause: { $cause }. { $remedy }
cache-tokens = { $tokens } tokens
cache-section = the section `{ $name }` of the system prompt keeps changing
cache-prompt = the system prompt keeps changing
cache-tool = the tool `{ $name }` keeps changing
cache-provider = the provider is not serving it, though the prompt and tools stay the same
cache-mend-section = Turn off the plugin that writes it, or have it keep that text fixed.
cache-mend-tool = Turn off the plugin or MCP server that brings it, or have it keep that tool fixed.
cache-mend-provider = Try another route to this model, or ask your gateway to send a session to one upstream account.
suggest-figures = would pay for itself in about { $requests } requests. Each one now re-reads { $tokens } tokens, and compacting costs an estimated { $cost }.
suggest-command = /compact { $figures }
suggest-setting = compacting { $figures } To have it done, run `{ $te } config set compact_at={ $at }`.
suggest-variable = compacting { $figures } To have it done, set TE_COMPACT_AT={ $at }.
waiting = this turn waits for off-peak prices, until { $until }. Type `/te wait off` to go on now, or stop it; the prompt is kept.
waiting-headless = this run waits for off-peak prices, until { $until }. Ctrl-C cancels it and keeps the prompt in the session; TE_OFFPEAK=off runs at once.
wait-called-off = the wait for off-peak was called off, so this turn goes on without it.
wait-costs-more = this turn does not wait for off-peak. By { $until } its cache would be lost, which costs more than waiting saves.
lack-model = the model { $model } is ignored: { $provider } lists no such model.
lack-efforts = the effort { $effort } is ignored: { $model } offers no choice of effort.
lack-effort = the effort { $effort } is ignored: { $model } offers only { $offered }.
cut-retry = the reasoning of { $who } was repeating itself word for word, so it was cut off and the step was tried again.
loop-same-failure = the same failure came { $times } times, last from `{ $tool }`
loop-despite-edits = the same failure came { $times } times despite edits, last from `{ $tool }`
loop-same-result = one `{ $tool }` call gave the same result { $times } times
loop-nothing-new = { $calls } of the last { $of } calls only repeated earlier results
loop-counter = { $calls } `{ $tool }` calls differed only by a number and returned almost nothing
loop-backstop = the same failure came { $times } times, and this turn has made { $calls } calls where { $long } is long
loop-rewrites = one file was rewritten { $times } times with nothing run in between
loop-polling = { $calls } looks at background work found nothing new, with no wait in between
loop-idle-rounds = the calls of the last { $rounds } rounds brought nothing new
loop-judge = a review of this turn's { $calls } calls saw no sign of progress
change-tools = { $count } unused { $count ->
        [one] tool
       *[other] tools
    } ({ $groups })
change-compaction = at { $tokens } tokens
change-failed-summary = a summary failed: { $cause }
change-cache = the cache was lost { $times } times: { $cause }
change-wait = until { $until }
change-cut = reasoning that repeated itself, after about { $tokens } tokens
change-route = Requests use { $route }, as you set in te.
route-both = { $model } at effort { $effort }
route-effort = effort { $effort }
change-sentence = { $kind ->
        [tools] te hid { $text }.
        [nudge] te nudged the agent: { $text }.
        [notice] te warned of a loop: { $text }.
        [compaction] te asked for a compaction { $text }.
        [summary] The history stayed whole, as { $text }.
        [cache] te saw that { $text }.
        [wait] A turn was to wait for off-peak, { $text }.
        [cut] te cut off { $text }.
       *[other] { $text }
    }
change-in-shadow = { $kind } (shadow)
change-not-seen = { $kind } (not in the log)
missed-facts = facts that te gave a session never reached the model
missed-tools = tools that were to be hidden were sent
missed-nudge = a nudge never reached the model
missed-compaction = DSH did not start a compaction that te asked for
missed-in-session = { $what }, as DSH's log shows. Run `{ $te } doctor`.
old-shim = DSH still runs an earlier te's plugin, so some calls count toward no budget. Run te install in a terminal, and then restart DSH.
settings-in-session = check your settings: whatever is ignored does not hold, even a budget ({ $problems }).
budget-name = { $key ->
        [budget_month] monthly budget
        [budget_day] daily budget
        [budget_job] budget per job
        [budget_session] budget per session
        [budget_turn] budget per turn
        [budget_steps] request limit
       *[budget_trial] trial's budget
    }
budget-by-key = { $key } { $limit }
budget-by-name = the { $name } of { $limit }
budget-money = { $spent } of { $budget }
budget-money-estimated = { $spent } of { $budget }, of which { $estimated } is an estimate
budget-steps = { $spent } { $spent ->
        [one] request
       *[other] requests
    } of { $budget }
budget-near = budget nearly used ({ $used }).
budget-reached = budget reached ({ $used }).
budget-stop = budget reached ({ $used }). To go on, { $way_on }, or { $raise } and continue this session.
budget-wait-month = wait until next month
budget-wait-day = wait until tomorrow
budget-new-job = start a new job
budget-new-session = start a new session
budget-new-prompt = send a new prompt
budget-raise = raise it with `{ $te } config set { $key }=…`
budget-raise-global = raise it with `{ $te } config set --global { $key }=…`
budget-raise-in-tab = raise it in the Cost tab
budget-raise-variable = start DSH with a higher { $variable }
budget-unpriced = your budget cannot be enforced on { $model }, which has no price. Give it one with `{ $te } prices set`, or { $in_window ->
        [true] limit the requests per turn in the Cost tab
       *[false] use budget_steps
    }.
budget-makers-price = { $model } has no price of its own, so budgets count it at its maker's. To set the true one: `{ $te } prices set { $model } --input … --cached … --output …`.
budget-plan = { $model } is on a plan, which bills no request, so your money budgets leave it out. To have it count: `{ $te } prices set { $model } --input { $input } --cached { $cached } --output { $output } --currency usd`.
budget-disabled = TE_DISABLE is set, so your budgets are not enforced in this session.
budget-unchecked = your budget cannot be checked, so this turn stops: { $cause }. Run `{ $te } doctor`. To go on with no budget, start DSH with TE_DISABLE=1.
unchecked-locked = another process holds a lock on te's state
unchecked-newer = te's state was written by a newer te
unchecked-damaged = a file in te's state is damaged
unchecked-file = te's state cannot be read or written ({ $kind })
unchecked-unknown = te failed
closing-cost = this session has cost { $cost }, with its subagents.
closing-with-estimate = this session has cost { $cost }, with its subagents, and an estimated { $estimated } more for requests that report no usage.
closing-at-least = this session has cost at least { $cost }; { $model } has no price.
closing-estimated = this session has cost an estimated { $cost }, with { $model } at its maker's price.
closing-no-price = this session's cost is not known: { $model } has no price.
change-kind = { $kind }
