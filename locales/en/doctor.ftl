doctor-missed = { $what }, as the latest log to tell shows
doctor-missed-remedy = Restart DSH, so that it loads the current shim. If this lasts, upgrade te, or look for a plugin that undoes it.
doctor-too-old = { $what }: before 0.2, DSH does not wait for a plugin when a session starts, so te's shim does nothing
doctor-old-log = the latest log is from DSH 0.1
doctor-upgrade-dsh = Upgrade DSH. Its logs are read all the same.
doctor-version-run = { $version }, which te's tests have run
doctor-version-read = { $version }, which te has only read about and never run; its tests ran { $run }
doctor-version-unknown = { $version }, which te has neither run nor read about; its tests ran { $run }
doctor-only-logs = not on PATH, but its logs are from 0.2 or later; te's tests ran { $run }
doctor-no-dsh = not on PATH, and it has no logs yet
doctor-set-home = If its home is elsewhere, set DSH_HOME.
doctor-lacks = { $profile } has no { $name }: { $without }
doctor-lacks-remedy = All else works. If a preset or a plugin did not take it away, upgrade te.
without-tool-list = tools are hidden by the names that its logs show
without-tool-hiding = no tool can be hidden
without-tool-adding = no tool can be hidden, and compact_at=auto does nothing
without-late-tools = te decides on tools a step ahead
without-last-request = a resumed session keeps its tools only while te has its record
without-records = there is no te_recall, and compact_at=auto does nothing
without-compact-region = compact_at=auto does nothing
without-compact-all = a number in compact_at needs compactRegion
without-stock-compaction = compaction is off or replaced, so compact_at=auto does nothing
without-commands = there is no /te, and notices go to stderr
without-model-calls = the judge and the distiller cannot be asked
without-model-info = te's own model calls fail on a model that must reason
without-log-flush = a turn's last requests are read at the next fold
without-log-path = a log outside DSH's home is not found
without-stopping = a budget still stops a turn, but may lose its prompt
without-retrying = reasoning that repeats itself is not cut off
without-tool-guard = budgets count the calls of other plugins, but stop only the next step
without-profile = a headless run is not known as one, so it has no closing line and does not wait for off-peak
without-launch-environment = a variable is taken for the checkout's when its .env has the same value
doctor-well = te { $version }: all is well.
doctor-unwell = te { $version }: { $problems } { $problems ->
        [one] problem
       *[other] problems
    }, { $warnings } { $warnings ->
        [one] warning
       *[other] warnings
    }.
doctor-ok = ok
doctor-problem = problem
doctor-more = { $count } more with a problem
doctor-more-remedy = Run `{ $te } doctor` in a terminal, and mend the first ones.
doctor-readable = all readable
doctor-settings-remedy = Mend it; `{ $te } config show` gives the files.
doctor-off = te is off here
doctor-off-remedy = Unset TE_DISABLE, or run `{ $te } config unset enabled`.
doctor-valid = valid
doctor-gone = { $path } is gone
doctor-gone-remedy = Nothing to do: its spending is kept.
doctor-future = a session is dated { $time }, which is in the future
doctor-future-remedy = Check the clock: days and peak prices follow it.
doctor-locked-remedy = A long first read may be running. If this lasts, end that te process.
doctor-upgrade = Upgrade te.
doctor-unwritable-remedy = Free some space or make the folder writable, or set TE_HOME to another.
doctor-damaged = { $path } was damaged
doctor-damaged-remedy = te rebuilds it, or uses its good copy. If this recurs, check the disk.
doctor-newer-remedy = Upgrade te. The file is left alone.
doctor-logs-remedy = The rest is counted. If DSH is newer than te, upgrade te.
doctor-no-errors = none in the last week
doctor-errors = { $count } { $count ->
        [one] error
       *[other] errors
    } in the last week, most often "{ $commonest }"
doctor-errors-remedy = Sessions went on without te at those moments. See { $path }.
doctor-name = { $name }
doctor-left-behind = it was another repository before, { $label }, whose settings do not apply now
doctor-left-behind-remedy = If it is the same project, see `{ $te } config --repo { $key }` and set them again.
