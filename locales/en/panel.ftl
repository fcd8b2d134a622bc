panel-title = Cost
panel-unreachable = DSH does not answer, so what is shown may be out of date.
panel-unsaved = DSH did not answer, so this may not have been saved. Try again.
panel-silent = cost not known: te does not answer
panel-reload = te has been updated. Reload this page.
panel-unknown-session = te has not read this session yet
panel-between-sentences = {" "}

panel-status = What this session costs
panel-cost-hint = { $bill } in this session, with its subagents
panel-parents-cost = { $cost } for the parent session
panel-about = about { $cost }
panel-context = { $tokens } context
panel-context-hint = Tokens that the next request reads again, as of the last one
panel-route = { $route }, set in te
panel-route-hint = To use another in this session, pick it in DSH's picker
panel-period = { $limit ->
        [budget_session] this session
        [budget_day] today
        [budget_month] this month
        [budget_job] this job
        [budget_trial] this run
        [budget_steps] this turn
       *[budget_turn] this turn
    }
panel-money-left = { $left } left for { panel-period }
panel-steps-left = { $left } { $left ->
        [one] request
       *[other] requests
    } left for this turn
panel-budget-near = { $percent }% of budget used, { $left }
panel-budget-reached = budget reached for { panel-period }
panel-held = a prompt is held
panel-held-hint = It goes to the model with your next message, once the budget allows
panel-peak = peak until { $until }
panel-off-peak = off-peak until { $until }
panel-will-wait = new turns wait for off-peak at { $until }
panel-waiting = waiting for off-peak at { $until }
panel-waiting-hint = To go on now, type /te wait off

panel-start-spent = { panel-budget-name } reached. No prompt runs now, unless you raise it.
panel-start-near = { panel-budget-name } nearly reached.
panel-start-route = You have set te to use { $route } in new sessions.
panel-start-route-detail = The picker below shows that after the first prompt. What you pick in it comes first.

panel-session = { $is_subagents ->
        [true] The parent session
       *[false] This session
    }
panel-subagent-note = This is a subagent's page. The figures and settings are those of the session that started it, with all its subagents.
panel-today = Today, everywhere
panel-this-month = This month, everywhere
panel-requests = { $count } { $count ->
        [one] request
       *[other] requests
    }
panel-part-fixed-prefix = The system prompt and the tools' descriptions, which start every request.
panel-part-history = The conversation so far, which every request reads again from the cache.
panel-part-new-input = Your prompts and the tools' results, the first time that they are sent.
panel-part-reasoning = What the model thought before it answered.
panel-part-answers = The model's answers, tool calls and summaries.
panel-part-lost-cache = Text sent again at the full price, as after a compaction or a long pause.
panel-curve = Context size by step
panel-curve-caption = The largest of { $count } steps had { $tokens } tokens.
panel-mark = At step { $number }, { $what }.
panel-mark-miss = the cache was missed (cause: { $cause })
panel-mark-compaction = the history was compacted
panel-mark-nudge = te nudged the agent

panel-compaction-subject = { $is_subagents ->
        [true] A subagent's context
       *[false] The context
    }
panel-compacted = { panel-compaction-subject } went from { $before } to { $after } tokens.
panel-compacted-from = { panel-compaction-subject } was compacted at { $before } tokens. Its next request will show the new size.
panel-reason-pays = te expected a summary to cost less than re-reading the history.
panel-reason-limit = te asked for it, at the size that you set.
panel-reason-unknown = te asked for it, to make later requests cheaper.
panel-reason-dsh = DSH made it, near the model's limit or on /compact.
panel-compaction-cost = It cost about { $cost }.
panel-compaction-saved = It cost about { $cost }, and has saved an estimated { $saved } beyond that.
panel-compaction-behind = It cost about { $cost }, and is still an estimated { $behind } short of paying for itself.
panel-compaction-unpriced = Its cost is not known, as the model has no price.

panel-budgets = Budgets and off-peak
panel-budgets-note = A session stops when it reaches a budget. Empty a field to remove its limit.
panel-currency = Currency
panel-currency-detail = For every figure, and for an amount that you type without a sign.
panel-dollars = US dollars ($)
panel-yuan = yuan (¥)
panel-yuan-amount = ¥{ $value }
panel-currency-set = Figures are now in { $currency }. Budgets that are set keep their currency.
panel-budget-name = { $limit ->
        [budget_turn] Budget per turn
        [budget_session] Budget per session
        [budget_day] Daily budget
        [budget_month] Monthly budget
        [budget_job] Budget per job
        [budget_trial] Budget of the trial
       *[budget_steps] Request limit per turn
    }
panel-budget-place = { $is_global ->
        [true] For all repositories together.
       *[false] In this repository.
    }
panel-spent = { $is_estimate ->
        [true] About { $spent }
       *[false] { $spent }
    } is spent.
panel-steps-spent = This turn has made { $count }.
panel-from-global = That limit is the one set for all repositories.
panel-from-variable = DSH was started with { $variable }, which overrides this field.
panel-no-limit = no limit
panel-save = Save
panel-budget-saved = Saved. { panel-budget-name }: { $amount }.
panel-budget-refused = Not saved: “{ $typed }” is not { $limit ->
        [budget_steps] a whole number above 0, such as 50
       *[other] an amount above 0, such as 2.50, 1000, $5 or ¥30
    }.
panel-wait = Let this session's turns wait for off-peak prices
panel-wait-set = { $waits ->
        [true] Its turns now wait, unless the cache that a wait loses would cost more.
       *[false] Its turns no longer wait.
    }

panel-plan = Ways to pay less
panel-plan-note = A step holds for new sessions in all repositories. Switch it off to undo it. Each saving is on top of those above it.
panel-step-saves = It would have saved an estimated { $amount }.
panel-step-taken = Done. A model or an effort that you pick in a session still comes first.

panel-changes = What te told the model, and changed
panel-no-changes = Nothing so far in this session.
panel-told = te told the model: { $text }
panel-facts = Facts for new sessions in { $repository }
panel-no-facts = None yet.
panel-facts-not-sent = te is off or in shadow here, so no session gets them.
panel-only-hint = It is given only as a hint, after a failure.
panel-forgotten = You had te forget it.
panel-forget = Forget
panel-restore = Restore
panel-restored = You restored it, so te does not hide it.
panel-undo = Undo
panel-for-new-sessions = Done. This applies to new sessions.
panel-tools = Hidden tools in { $repository }
panel-tools-note = Now { $summary }.
