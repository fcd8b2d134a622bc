compactions-heading = Compactions
compactions-saved = te's { $count } { $count ->
        [one] compaction
       *[other] compactions
    } { $place } { $effect }, if the model took the same steps.
compactions-failed = { $count ->
        [one] 1 summary was
       *[other] { $count } summaries were
    } paid for and failed{ $counted ->
        [true] , and that figure includes the cost
       *[false] {""}
    }.
compactions-unpriced = te made { $count } { $count ->
        [one] compaction
       *[other] compactions
    }. There is no estimate for a model with no price.
compactions-would-save = compact_at=auto would have saved an estimated { $amount } in { $sessions } long { $sessions ->
        [one] session
       *[other] sessions
    }, or { $share } of { $whole }, if the model took the same steps.
compactions-would-lose = compact_at=auto would have added an estimated { $amount }, or { $share } of { $whole }, in { $sessions } long { $sessions ->
        [one] session
       *[other] sessions
    } that ended too soon for it to pay.
compactions-none-long = compact_at=auto compacts a session when that pays, and never below 150k tokens; none of yours has been that long.
compactions-none-paid = Your longest session reached { $tokens } tokens, and ended before compacting it would have paid.
compactions-none-possible = compact_at=auto would have compacted none of your sessions.
left-own-machine = { $model } is not compacted, because it runs on your own machine and costs nothing.
left-no-price = { $model } is not compacted, because it has no price. Give it one with `{ $te } prices set`, or set compact_at to a size.
left-free-history = { $model } is not compacted, because its cached tokens are free.
left-no-usage = { $model } is not compacted, because its provider reports no usage.
compactions-when = when
compactions-session = session
compactions-by = by
compactions-context = context
compactions-cost = cost
compactions-recalls = recalls
compactions-net = est. net saving
context-off = not compacted by te, because compact_at is off
context-not-applied = not compacted by te, which is off or in shadow
context-auto = compacted when that pays, and never below 150k tokens
context-at = compacted at { $tokens } tokens
context-unable = not compacted by te, because this DSH cannot or is set not to (see `{ $te } doctor`)
bill-none-yet = There is no spending to show yet.
bill-so-far = Your bill so far: { $bill }.
status-heading = te { $state }. In { $repository } it has learned from { $sessions } { $sessions ->
        [one] session
       *[other] sessions
    }.
state-absent = is not installed (run `{ $te } install`)
state-inert = is installed, but DSH cannot run it (run `{ $te } doctor`)
state-off = is off
state-shadow = is in shadow, and changes no request
state-on = is on
status-context = Context
status-facts = Facts
status-tools = Tools
status-loops = Loops
status-spent = Spent
status-budget = Budget
status-off = off
status-but-missed = { $text }; but the log shows that { $what } (see `{ $te } doctor`)
status-spent-here = { $bill } here; `{ $te } why` explains it
status-forecast = { $used }; at this pace the month ends at an estimated { $forecast }
status-recent-loops = Recent loops
changes-when = when
changes-what = what
changes-why = why
facts-tracked = { $failures } { $failures ->
        [one] failure
       *[other] failures
    } tracked, { $hints } { $hints ->
        [one] hint
       *[other] hints
    } ready
facts-none-yet = none yet: a fact takes { $sessions } sessions ({ $tracked })
facts-none = none to teach; `{ $te } facts` says why ({ $tracked })
facts-lines = { $lines } { $lines ->
        [one] line
       *[other] lines
    } for each new session ({ $tracked })
guard-envelope = a turn here is long from { $calls } calls
guard-learning = still learning how long turns are ({ $turns } of { $needed })
guard-watching = watching; { $usual }
guard-in-shadow = in shadow; { $usual }
session-tokens = Tokens, with subagents: { $input } input, { $cached } cached, { $output } output.
session-more = More: /te why, /te facts, /te tools, /te help
wait-needs-session = type this in a DSH session, as /te wait. For unattended turns everywhere, use `{ $te } config set --global offpeak=wait`
wait-on = This session's turns now wait for off-peak prices, unless the cache that a wait loses would cost more. `/te wait off` ends that.
wait-off = This session no longer waits for off-peak prices.
reset-ask = Erase the facts, tool evidence and turn lengths learned in { $repository }?
reset-done = Reset { $repository }. Only sessions from now on are learned from.
fold-done = Read what was new in { $read } of { $logs } { $logs ->
        [one] log
       *[other] logs
    }.
replay-heading = Of { $sessions } { $sessions ->
        [one] session
       *[other] sessions
    }, te would have taught facts in { $facts }, given hints in { $hints }, hidden tools in { $tools } and nudged in { $nudges }.
replay-caveat = This shows what would have been said, not what a model would have done about it.
replay-fact = new fact: { $fact }
replay-hidden = hidden: { $tools }
replay-hint = hint at call { $call }: { $text }
replay-nudge = nudge at call { $call } of { $calls }: { $reason }
replay-notice = notice at call { $call } of { $calls }: { $reason }
tools-size = { $count } { $count ->
        [one] tool
       *[other] tools
    } ({ $bytes } bytes a request)
tools-off = no tool is hidden, because toolprune is off
tools-going-without = new sessions go without { $tools }
tools-would-hide = { $tools } would be hidden, but te is off or in shadow
tools-proposed = { $tools } can go: run `{ $te } tools apply`
tools-none-yet = no tool is hidden yet ({ $sessions } of { $needed } sessions of evidence)
tools-none = no tool is hidden
tools-too-small = Nothing is hidden until it totals { $bytes } bytes.
tools-done = Done: { $summary }. Open sessions keep the tools that they have.
tools-unknown = no recent session here was offered { $name }, so nothing was changed; `{ $te } tools` lists them
tools-protected = { $name } is protected: the agent needs it, or toolprune_protect names it
tools-heading = In { $repository }, { $summary }.
tools-core = (core tools)
tools-unused = { $sessions } { $sessions ->
        [one] session
       *[other] sessions
    }, { $prompts } { $prompts ->
        [one] prompt
       *[other] prompts
    }
tools-column-name = name
tools-column-tools = tools
tools-column-bytes = bytes
tools-column-unused = unused for
tools-column-state = state
tool-protected = protected
tool-restored = restored by you
tool-in-use = in use
tool-watched-longer = watched (its server is in use, so it needs 3 times the evidence)
tool-watched = watched
tool-too-small = too small to be worth hiding
tool-proposed = proposed
tool-would-hide = would be hidden
tool-still-sent = meant to be hidden, but still sent
tool-hidden = hidden
session-heading = { $bill } in this session; { $acts ->
        [0] te changed nothing
        [one] te acted 1 time
       *[other] te acted { $acts } times
    }.
