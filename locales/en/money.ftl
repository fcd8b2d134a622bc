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
list-and-more = { $list } and { $count } more
money-sentence = { $text }.
money-command = { $te } { $arguments }
not-a-day = { $text } is not a day; use 2026-12-01, 2026-12, today, yesterday or 7d
not-a-currency = use usd or cny
since-after-until = --since is after --until
one-format = ask for one format only
span-of-days = { $first } to { $last }
since-day = since { $day }
until-day = until { $day }
in-job = in job { $name }
no-job = there is no job here; set TE_JOB to the same name for DSH and for this command
stopped-by-budget = A budget stopped session { $id }: { $used }.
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
free-or-no-price = free or no price
bill-free-and-unpriced = { $requests } requests ({ $free } free, { $unpriced } with no price)
cost-unknown = an unknown cost
at-least = at least { $cost }
cost-estimated = an estimated { $estimated }
cost-with-estimate = { $cost } and an estimated { $estimated }
token-count = { $count } tokens
bill = { $cost } for { $requests ->
        [one] 1 request
       *[other] { $requests } requests
    }
headline = { $bill } { $place }
headline-with-part = { $headline }; { $share } of { $in_money ->
        [true] the cost
       *[false] the weighted tokens
    } was { $part }
prompts-at = { $count ->
        [one] 1 prompt
       *[other] { $count } prompts, { $each } each
    }
compactions = { $count ->
        [one] 1 compaction
       *[other] { $count } compactions
    }
with-growth = { $figure } ({ $growth }{ $partial ->
        [true] {" "}in what has a price
       *[false] {""}
    })
comparison = { $days }{ $unfinished ->
        [true] , with today not yet over
       *[false] {""}
    }: { $now }, against { $before } for { $earlier }.
searches = Not in the total: { $count ->
        [one] 1 web search
       *[other] { $count } web searches
    }, an estimated { $cost }. DSH logs no usage for a search.
cut-off = Not measured: { $count ->
        [one] 1 request that was
       *[other] { $count } requests that were
    } cut off or reported no usage, an estimated { $cost }.
exports-without-usage = The total is too low: { $count ->
        [one] 1 request
       *[other] { $count } requests
    } reported no usage, and an export holds no estimate. Each person's own `{ $te } usage` has one.
on-plans = { $count ->
        [one] 1 request was
       *[other] { $count } requests were
    } on a plan, which bills none. At the makers' prices that is worth { $worth }.
overhead = The total includes { $cost } for te's own model calls.
unpriced = No price for { $count ->
        [one] 1 request
       *[other] { $count } requests
    } ({ $models }). `{ $te } { $arguments }` says how to set one.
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
column-cost-to-date = cost to date
column-input = input
column-last-used = last used
column-model = model
column-output = output
column-part = part
column-peak = peak surcharge, of its cost
column-per-prompt = per prompt
column-program = program
column-prompts = prompts
column-provider = provider
column-purpose = purpose
column-repository = repository
column-requests = requests
column-session = session
column-sessions = sessions
column-share = { $in_money ->
        [true] of the bill
       *[false] of weighted tokens
    }
column-source = source
column-started = started
column-tokens = tokens
column-tool = tool
column-when = when
row-total = total
cut-to-costliest = The { $shown ->
        [one] costliest
       *[other] { $shown } costliest
    } of { $all }. `{ $command }` lists them all.
cut-to-latest = The last { $shown } of { $all } { $unit }s. `{ $command }` lists them all.
cut-curves = Only the { $shown ->
        [one] costliest
       *[other] { $shown } costliest
    } of the sessions whose logs te has.
repos-known = te knows { $count ->
        [one] 1 repository
       *[other] { $count } repositories
    }.
checkout-gone = { $path } (gone)

## te why

title-split = What it went on (estimated)
title-split-unpaid = What free and unpriced tokens went on (estimated; shares weigh them as prices do)
title-models = By model
title-purposes = By purpose
title-tools = Results by tool, with re-reading (estimated)
title-programs = Shell results by program (estimated)
title-misses = Large cache misses
part-fixed-prefix = Fixed prefix
part-history = Re-read history
part-new-input = New input
part-reasoning = Reasoning
part-answers = Other output
part-lost-cache = Lost cache
purpose-agent = The agent's steps
purpose-compaction = Summaries
purpose-failed-summary = Summaries that failed
purpose-title = Session titles
purpose-review = Auto review
purpose-plugin = Other plugins
purpose-distiller = te's distiller
purpose-judge = te's loop judge
purpose-writer = te's nudge writer
cause-unknown = not in the log
cause-long-pause = a long pause
cause-pruning = pruning
cause-compaction = compaction
cause-prompt-changed = prompt changed
cause-tools-changed = tools changed
cause-effort-changed = effort changed
cause-model-changed = model changed

## te prices

title-prices = Prices now, per million tokens
source-user = your prices.json
source-built-in = built in, as of { $day }
source-free = your own server, a subscription or a free model
source-at-peak = { $source }; at peak
prices-tier = over { $tokens } tokens
prices-peak = { $hours } They cost { $times } times as much.
prices-missing = { $known ->
        [true] Budgets count { $model } at its maker's price. To set the true one:
       *[false] To set a price:
    } { $te } prices set { $model } --input RATE --cached RATE --output RATE (or --like PROVIDER/MODEL, or --free)
prices-two-currencies = the rates are in two currencies; give them all in one
prices-comma = the comma in { $found } could mean thousands or decimals; write it as 1500 or 1.5
prices-no-name = give a model's name
prices-set = Set the price of { $model }{ $currency ->
        [usd] {" "}in US dollars
        [cny] {" "}in yuan
       *[other] {""}
    }{ $dated ->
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
month-of-year = { $month ->
        [1] January
        [2] February
        [3] March
        [4] April
        [5] May
        [6] June
        [7] July
        [8] August
        [9] September
        [10] October
        [11] November
       *[12] December
    } { $year }
answer-nothing-this-month = Nothing has been spent this month ({ $month }).
answer-month = { $bill } { $is_current ->
        [true] so far this month ({ $month })
       *[false] in { $month }
    }, { $place }.
answer-costliest = The costliest { $kind } was { $name }: { $cost }, or { $share } of { $is_month ->
        [true] the month's
       *[false] the period's
    } cost.
answer-busiest = The busiest { $kind } was { $name }: { $tokens }.
answer-whole-page = { $headline }. The rest of this page covers all of that.
session-of-repository = { $id }, in { $repository }
title-empty = Nothing to show yet
empty-narrowed = This page is limited by --since, --until or --repo. Try it without them.
empty-logs = Work with DSH for a while, then run `{ $te } report` again. If DSH keeps its sessions elsewhere, set DSH_HOME; `{ $te } doctor` checks the rest.
empty-exports = Ask each person to run `te export --user NAME > NAME.jsonl`, and give those files to --from.
title-user-months = By user and month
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
