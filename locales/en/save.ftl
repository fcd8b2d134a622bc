## The plan

plan-last-days = in the last 30 days
plan-on-days = from { $days }
plan-in-place = { $period } { $place }
plan-spent = { whole-spent } { $period }
plan-total = { $count ->
        [one] 1 step
       *[other] { $count } steps
    } would take an estimated { $saving }, or { $share }, off { $spent }.
plan-empty = No step would take much off { $spent }.
plan-no-spending = There is no priced spending to make a plan from yet.
plan-already = Some of those sessions ran without te's compaction or without your settings of today. With them, an estimated { $saving }, or { $share }, would have come off { $spent }. No step counts that again.
plan-billed = Of that saving, { $saving } would come off the { $cost } that you were billed. The rest is on a plan, or on a route with no price.
plan-overridden = No global setting changes { $settings } in { $name }, which has its own. To let the steps hold there too: `{ $te } config --repo { $repository } unset { $keys }`.
plan-from-exports = An export does not show which turns ran unattended, how long a session grew or how much reasoning was read again, so each person's own `{ $te } save` is closer.
save-in-trial = a trial of { $key } is running, and this would give both its arms the same, so nothing was changed. End it first with `{ $te } trial stop`
plan-unpriced = Requests with no price are left out. `{ $te } prices` says how to set one.
plan-not-installed = te is not installed, so no setting acts until you run `{ $te } install`.
plan-not-acting = te is not acting on sessions, so no setting does yet. Run `{ $te } { $arguments }`.
plan-advice = { $title }: about { $saving } less. { $basis } What you give up: { $risk }
title-advice = What to change (estimated, each on top of those above it)
the-provider = the provider
why-see-plan = They are listed at the end{ $can_take ->
        [true] , and `{ $te } save` takes those that are settings
       *[false] {""}
    }.

step-hours = Unattended runs wait for off-peak
step-compaction = Long sessions are compacted
step-compaction-in = Long sessions are compacted in { $name }
step-effort = Effort { $to }, not { $from }
step-subagent-model = Subagents on { $to }, not { $from }
step-model = { $to }, not { $from }
step-cache = A cache that holds, at { $provider }
step-prefix = A prompt and tools that stay the same
step-servers = No schemas of unused MCP servers
step-failures = No calls that keep failing
step-limit = Turns stop at { $limit } requests
taken-effort = Effort { $to }
taken-subagent-model = Subagents on { $to }
taken-model = New sessions use { $to }

risk-hours = a wait until peak hours end
risk-compaction = old detail, unless the model recalls it
risk-compaction-and-rest = old detail; it also turns the rest of te on
risk-effort-max = little, by DeepSeek's own figures
risk-unknown = unknown on your work: { $te } trial start { $setting }
risk-cache = a change of route, or long pauses
risk-prefix = perhaps a plugin
risk-servers = a request, if the model asks for one
risk-failures = the time to mend the cause
risk-limit = an honest long turn stops too

basis-hours = From your own headless, scheduled and goal turns that began at peak; it does not hold back what you type. { $peak }
basis-compaction = From your own { $sessions ->
        [one] long session
       *[other] { $sessions } long sessions
    }, less what the summaries would cost.
basis-effort-own = From your own sessions: at { $to } they reasoned { $share } less a request than at { $from }, on other work.
basis-effort-published = From a published figure, not your own sessions: { $share } less reasoning, by { $from ->
        [max] DeepSeek's report on its models
       *[other] a public leaderboard's runs of DeepSeek's model
    }.
basis-model = From your own sessions: the same tokens at the price of { $to }.
basis-cache = From your own sessions: the cache dropped { $share } of what was sent again unchanged. Another route to the model may keep more.
basis-prefix = In your own sessions the cache is lost because { $cause }. { $remedy }
basis-servers = From your own sessions, which never called { $names }.
basis-failures = From your own sessions: { $count ->
        [one] 1 call
       *[other] { $count } calls
    } failed as in earlier ones.
basis-limit = From your own sessions: turns looped and ran on in { $sessions } of them.

## te save

save-column-saves = saves
save-column-in-all = in all
save-column-risk = what you give up
save-bases = Each saving is on top of those above it, if the model took the same steps. "In all" is their sum so far, as a share of the total above.
save-basis-by-hand = { $basis } te cannot do this one for you; start with `{ $command }`.
save-detail = What you give up: { $risk }. { $basis }
save-how = Take some by number, as in `{ $te } save 1`, or `{ $te } save all`. `{ $te } save undo` puts everything back.
save-left-out = The Cost tab also has { $count ->
        [one] 1 step that is
       *[other] { $count } steps that are
    } done by hand.
save-pick = Which steps? Type their numbers or all, or just Enter for none:
save-ask = Set { $settings } for new sessions in all repositories?
save-is-global = the plan covers all repositories, so leave out --repo. For one, see `{ $te } why --repo NAME`
save-no-such-step = the plan has no step { $name }, so nothing was changed. `{ $te } save` lists its steps
save-by-hand = te cannot take the step "{ $title }" for you, so nothing was changed. Start with `{ $command }`
save-nothing-to-take = There is no setting to change.
save-taken = Set { $settings } for new sessions in all repositories. A repository's own setting and a pick in a session still win, and `{ $te } save undo` puts everything back.
save-taken-on = Taken on { $day }.
save-and = { $first } { $second }
save-not-taken = no step named { $name } has been taken, so nothing was changed{ $count ->
        [0] {""}
       *[other] . Numbers change as steps are taken, so undo one by its name: { $names }
    }
save-nothing-to-undo = There is nothing to put back.
save-undone = Put back as it was: { $changes }.
save-undone-in-window = Put back as it was.
save-changed-since = You have changed { $keys } since, so that stays as you set it.

since-heading = Taken since { $day }: { $settings }
since-no-session = No session has begun since. `{ $te } save` will then set the cost per prompt and the signs of quality beside those before.
since-per-prompt = Cost per prompt
since-cost = { $cost } over { $count }
since-count = { $count } of { $of }
since-line = { $what }: { $before } in the 30 days before, { $since } since.
since-no-trial = This is no trial, since the work differs too. `{ $te } trial` measures a setting fairly.

## What te has saved

saved = Since { $day } te has { $effect }, if the model took the same steps.
saved-no-spending = te was installed on { $day }, and nothing with a price has run since.
saved-nothing = Since { $day } te has compacted no session, so it claims no saving on { $whole }.
effect-saved = saved an estimated { $amount }, or { $share } of { whole-without }
effect-added = so far added an estimated { $amount }, or { $share }, to { whole-without }
whole-without = { $worth ->
        [true] work that would have been worth { $whole } at the makers' prices
       *[false] the { $whole } that you would have spent
    }
whole-spent = { $worth ->
        [true] work worth { $cost } at the makers' prices
       *[false] the { $cost } spent
    }
compactions-latest = These are the latest { $shown } of { $all }; `{ $command }` lists them all.
status-saved = Saved
status-route = Requests
status-route-set = new sessions get { $settings }, as you set in te, unless you pick otherwise in one
status-hours = Peak hours
status-hours-wait = unattended runs wait until they end
status-budget-unenforced = { $used }; not enforced, since DSH runs without te
uninstall-budgets = Your budgets no longer hold.

## Bare te

overview-what = te makes DeepSeek Harness (DSH) cheaper to run, and shows where the money went.
overview-month = This month
overview-next = Next
overview-more = `{ $te } status` shows what it does in this repository, and `{ $te } --help` lists the commands.
next-install = Run `{ $te } install` to add it to DSH.
next-doctor = DSH cannot run te. Run `{ $te } doctor`.
next-save = Run `{ $te } save`. Its steps would take an estimated { $saving }, or { $share }, off { $spent }.
next-prices = Run `{ $te } prices`, since some of your models have no price.
next-use = Use DSH as usual. `{ $te } why` will then show where the money went.
next-budget = Cap what a day can cost, as in `{ $te } config set budget_day=5`.
next-why = Nothing needs doing. `{ $te } why` shows where the money went.

## What te install and te replay say of compacting

bill-setting = Long sessions are { $setting }.
install-next = Next: { $next }
replay-fixed = compact_at={ $size } would have compacted { $count } of { $of } { $of ->
        [one] session
       *[other] sessions
    }. Only auto has an estimate of the saving.
replay-compacted = te did compact { $count } of these sessions; `{ $te } why` says what that came to.
replay-not-applied = te is off or in shadow now, so it would do none of this in a new session.
