panel-period = { $limit ->
        [budget_turn] this turn
        [budget_session] this session
        [budget_day] today
        [budget_month] this month
       *[budget_steps] this turn
    }
panel-budget-label = { $limit ->
        [budget_turn] Each turn, in this repository
        [budget_session] Each session, in this repository
        [budget_day] Each day, everywhere
        [budget_month] Each month, everywhere
       *[budget_steps] Requests in a turn, in this repository
    }
panel-title = Cost
panel-status = What this session costs
panel-unknown-session = te has not read this session yet
panel-cost-hint = { $bill } in this session, with its subagents
panel-about = about { $cost }
panel-context = { $tokens } context
panel-context-hint = Tokens that the next request reads again, as of the last one
panel-money-left = { $left } left for { panel-period }
panel-steps-left = { $left } { $left ->
        [one] request
       *[other] requests
    } left for this turn
panel-budget-reached = budget reached for { panel-period }
panel-peak = peak until { $until }
panel-off-peak = off-peak until { $until }
panel-waiting = waiting for off-peak at { $until }
panel-this-session = This session
panel-today = Today, everywhere
panel-this-month = This month, everywhere
panel-requests = { $count } { $count ->
        [one] request
       *[other] requests
    }
panel-curve = Context size by step
panel-curve-caption = { $count } steps; the largest had { $tokens } tokens
panel-mark = Step { $number }: { $what }
panel-changes = What te told the model, and changed, in this session
panel-no-changes = Nothing.
panel-facts = Facts for new sessions in { $repository }
panel-no-facts = None yet.
panel-facts-not-sent = te is off or in shadow here, so no session gets them.
panel-only-hint = only a hint when it fails
panel-forgotten = forgotten
panel-forget = Forget
panel-restore = Restore
panel-tools = Hidden tools in { $repository }
panel-tools-note = Now: { $summary }.
panel-budgets = Budgets and off-peak
panel-budgets-note = An amount is in { $currency }, unless you write another, as in 5usd or 30cny. Empty a field to lift its limit.
panel-no-limit = no limit
panel-save = Save
panel-wait = Let this session's turns wait for off-peak prices
panel-hide = Hide
