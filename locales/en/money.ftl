## The user's price table

table-under = under { $key }: { $problem }
table-unknown-key = { $found } is not one of { $known }
table-missing = "{ $key }" is missing
table-no-rates = a period needs "usd" or "cny"
table-not-an-object = expected { "{…}" }, found { $found }
table-not-a-number = { $found } is not a number from 0
table-not-above-zero = it must be a number above 0
table-not-a-date = { $found } is not a date such as 2026-10-01
table-not-hours = each of "utc_hours" is a pair from 0 to 24, such as [1, 4], and { $found } is not
table-not-a-switch = "weekdays_only" is true or false, not { $found }
table-not-a-name = { $found } is not a model's name
table-alias-without-price = the alias names { $model }, which has no price

## What a report covers

money-comma = { ", " }
money-list-comma = { ", " }
money-sentence = { $text }.
money-command = { $te } { $arguments }
not-a-day = { $text } is not a day; use 2026-12-01, 2026-12, today, yesterday or 7d
not-a-currency = use usd or cny
since-after-until = --since is after --until
one-format = ask for one format only
span-of-days = { $first } to { $last }
since-day = since { $day }
until-day = until { $day }
in-session = in session { $id }
in-repository = in { $name }
in-all-repositories = in all repositories
no-session-yet = there is no session yet
no-such-session = no session with any spending starts with { $name }; `{ $te } usage --by session` lists them
several-sessions = { $count } sessions start with { $name }; give more of the id
spending-left-out = Some spending is left out: { $cause }
logs-are-in = DSH's logs are read from { $folder }.

## Totals

no-price = no price
cost-unknown = an unknown cost
at-least = at least { $cost }
token-count = { $count } tokens
bill = { $cost } for { $requests ->
        [one] 1 request
       *[other] { $requests } requests
    }
headline = { $bill } { $place }
headline-with-part = { $headline }; { $share } was { $part }
prompts-at = { $count ->
        [one] 1 prompt
       *[other] { $count } prompts, { $each } each
    }
compactions = { $count ->
        [one] 1 compaction
       *[other] { $count } compactions
    }
comparison = { $days }: { $now }, against { $before } for { $earlier }.
searches = Not in the total: { $count ->
        [one] 1 web search
       *[other] { $count } web searches
    }, an estimated { $cost }. DSH logs no usage for a search.
cut-off = Not in the total: { $count ->
        [one] 1 request that was
       *[other] { $count } requests that were
    } cut off or reported no usage, an estimated { $cost }.
overhead = The total includes { $cost } for te's own model calls.
unpriced = No price for { $count ->
        [one] 1 request
       *[other] { $count } requests
    } ({ $models }). `{ $te } prices` says how to set one.
prices-old = The built-in prices date from { $day } and may have changed. Update te, or see `{ $te } prices`.
peak-hours = Peak hours are { $hours } your time{ $weekdays ->
        [true] , on China's weekdays except holidays
       *[false] {""}
    }.

## Tables

column-by = { $by }
column-cache-write = cache write
column-cached = cached
column-calls = calls
column-cause = cause
column-checkout = checkout
column-cost = cost
column-input = input
column-last-used = last used
column-model = model
column-output = output
column-part = part
column-peak = peak surcharge
column-per-prompt = per prompt
column-program = program
column-prompts = prompts
column-provider = provider
column-repository = repository
column-requests = requests
column-session = session
column-sessions = sessions
column-share = share
column-source = source
column-started = started
column-tokens = tokens
column-tool = tool
column-when = when
row-total = total
more-rows = { "  " }…and { $count } more; --json lists them.
repos-known = te knows { $count ->
        [one] 1 repository
       *[other] { $count } repositories
    }.
checkout-gone = { $path } (gone)

## te why

title-split = What it went on (estimated)
title-split-unpaid = What free and unpriced tokens went on (estimated; shares weigh them as prices do)
title-models = By model
title-tools = Results by tool, with re-reading (estimated)
title-programs = Shell results by program (estimated)
title-misses = Large cache misses
title-advice = What to try (estimated, if the model took the same steps)
part-fixed-prefix = Fixed prefix
part-history = Re-read history
part-new-input = New input
part-reasoning = Reasoning
part-answers = Other output
part-lost-cache = Lost cache
cause-unknown = not in the log
cause-long-pause = a long pause
cause-pruning = pruning
cause-compaction = compaction
cause-prompt-changed = prompt changed
cause-tools-changed = tools changed
cause-effort-changed = effort changed
cause-model-changed = model changed

## Advice

no-advice = { $priced ->
        [true] Nothing here is worth changing.
       *[false] For more advice, set the missing prices.
    }
advice = { $saving } { $change }
saving-in-money = About { $cost } less
saving-in-tokens = About { $tokens } less at the full rate
saving-in-both = About { $cost } and { $tokens } less
the-provider = the provider
advice-model = with { $to } in place of { $from }; it may solve less. Choose it in DSH with /model, or under agent-default-model in a headless run's patch. Then compare the cost per prompt:
advice-subagent-model = with subagents on { $to } in place of { $from }; it may solve less. A trial settles it:
advice-effort = if low effort halved { $subagents ->
        [true] subagents'
       *[false] the
    } reasoning; it may solve less. A trial settles it:
advice-hours = off-peak. { $peak } { $waits ->
        [true] Unattended turns wait already. See when the rest ran:
       *[false] Headless, scheduled and goal turns can wait by themselves:
    }
advice-cache = if the cache of { $provider } held. It dropped { $percent }% of what was sent again unchanged. Another route to the model may keep more, and so may shorter pauses. Compare:
advice-steps = if turns had stopped at { $limit } requests. They looped and ran on in { $sessions ->
        [one] 1 session
       *[other] { $sessions } sessions
    }.
advice-failures = without { $count ->
        [one] 1 call
       *[other] { $count } calls
    } that failed as in earlier sessions. Fix the cause, or add a note:
advice-servers = without the schemas of MCP servers that were never called: { $names }.

## te prices

title-prices = Prices now, per million tokens
source-user = your prices.json
source-built-in = built in, as of { $day }
source-free = your own server or a subscription
source-at-peak = { $source }; at peak
prices-tier = over { $tokens } tokens
prices-peak = { $hours } They cost { $times } times as much.
prices-missing = { $known ->
        [true] Budgets count { $model } at its maker's price. To set the true one:
       *[false] To set a price:
    } { $te } prices set { $model } --input RATE --cached RATE --output RATE (or --like PROVIDER/MODEL, or --free)
prices-no-name = give a model's name
prices-set = Set the price of { $model }{ $dated ->
        [true] {""}
       *[false] , for past requests too
    }.
prices-unset = Took back your price of { $model }.
prices-not-set = you have set no price under { $model }

## te report

no-such-folder = there is no folder { $path }
not-a-report = { $path } exists and is not one of te's reports; choose another --out
report-written = Wrote { $path }
report-title = Where the money went
report-date = Written { $time }.
title-days = By day
title-hours = By hour of the day
title-weeks = By week
title-by = By { $column }
title-sessions = Costliest sessions
title-context = Their context in tokens, by request
mark-miss = Cache miss
mark-miss-cause = Cache miss: { $cause }
mark-compaction = Compaction
mark-nudge = Nudge
