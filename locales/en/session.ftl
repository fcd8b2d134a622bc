notice = te: { $text }
who-agent = the agent
who-subagent = a subagent
tools-hidden = new sessions here go without { $what }. The model can ask for them; `{ $te } tools` shows why.
nudged = nudged { $who } to change approach: { $reason }.
still-looping = { $who } still looks stuck after a nudge: { $reason }. It runs on unless you stop it.
rounds-idle = this goal or scheduled task may be going in circles: { $reason }. Each round is billed, and it runs on unless you stop it.
compacting = pausing to summarise the older history of { $who }, since each request re-reads { $tokens } tokens. The newest { $steps ->
        [one] step stays
       *[other] { $steps } steps stay
    } whole, and the model can recall the rest.
compacting-all = pausing to summarise the history of { $who }, which has reached { $tokens } tokens.
compacting-first-time = { $text } To turn this off: `{ $te } config set --global compact_at=off`.
suggest-figures = would pay for itself in about { $requests } requests. Each one now re-reads { $tokens } tokens, and compacting costs an estimated { $cost }.
suggest-command = /compact { $figures }
suggest-setting = compacting { $figures } To have it done, run `{ $te } config set compact_at=150k`.
suggest-variable = compacting { $figures } To have it done, set TE_COMPACT_AT=150k.
waiting = this turn waits for off-peak prices, until { $until }. Type `/te wait off` to go on now, or stop it; the prompt is kept.
waiting-headless = this run waits for off-peak prices, until { $until }. Ctrl-C cancels it and keeps the prompt in the session; TE_OFFPEAK=off runs at once.
cut-retry = the reasoning of { $who } was repeating itself word for word, so it was cut off and the step is tried again.
cut-ended = the reasoning of { $who } has repeated itself three times in this turn, so the turn was ended. Reword the prompt, or try another effort or model.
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
change-wait = until { $until }
change-cut = reasoning that repeated itself, after about { $tokens } tokens
change-in-shadow = { $kind } (shadow)
change-not-seen = { $kind } (not in the log)
missed-facts = facts that te gave a session never reached the model
missed-tools = tools that were to be hidden were sent
missed-nudge = a nudge never reached the model
missed-compaction = DSH did not start a compaction that te asked for
missed-in-session = { $what }, as DSH's log shows. Run `{ $te } doctor`.
settings-in-session = some settings are not in force, and a budget among them does not hold. { $problems }.
budget-money = { $spent } of { $key } { $limit }
budget-steps = { $spent } { $spent ->
        [one] request
       *[other] requests
    } of { $key } { $limit }
budget-near = { $used } is used.
budget-reached = budget reached ({ $used }).
budget-stop = budget reached ({ $used }). To go on, { $way_on }, or { $raise } and continue this session.
budget-wait-month = wait until next month
budget-wait-day = wait until tomorrow
budget-new-session = start a new session
budget-new-prompt = send a new prompt
budget-raise = raise it with `{ $te } config set { $key }=…`
budget-raise-global = raise it with `{ $te } config set --global { $key }=…`
budget-raise-variable = start DSH with a higher { $variable }
budget-unpriced = your budget cannot be enforced on { $model }, which has no price. Give it one with `{ $te } prices set`, or use budget_steps.
budget-makers-price = { $model } has no price of its own, so budgets count it at its maker's. To set the true one: `{ $te } prices set { $model } --input … --cached … --output …`.
budget-disabled = te: TE_DISABLE is set, so your budgets are not enforced in this session.
budget-unchecked = your budget cannot be checked, so this turn stops: { $cause }. Run `{ $te } doctor`. To go on with no budget, start DSH with TE_DISABLE=1.
unchecked-locked = another process holds a lock on te's state
unchecked-newer = te's state was written by a newer te
unchecked-damaged = a file in te's state is damaged
unchecked-file = te's state cannot be read or written ({ $kind })
unchecked-unknown = te failed
closing-cost = this session has cost { $cost }, with its subagents.
closing-at-least = this session has cost at least { $cost }; { $model } has no price.
closing-estimated = this session has cost an estimated { $cost }, with { $model } at its maker's price.
closing-no-price = this session's cost is not known: { $model } has no price.
change-kind = { $kind }
