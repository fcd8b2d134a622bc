## te export, and --from

export-long-label = --user takes at most { $most } characters
export-unpriced = { $count ->
        [one] 1 request has
       *[other] { $count } requests have
    } no price, and so no cost in the export. Whoever reads it can set one, as `{ $te } prices` says.
export-foreign = Left out: { $count ->
        [one] 1 session that was
       *[other] { $count } sessions that were
    } folded from outside DSH's home.
export-not-found = { $path } is no file or folder
export-none-in = { $path } holds no .jsonl file
export-empty = { $path } is empty: its export failed, or nothing was spent.
export-skipped = Not read, since an export's name ends in .jsonl: { $paths }.
export-changed = { $path } changed while it was read; try again
export-no-repository = no row is of a repository named { $name }; `--by repository` lists them
export-lines-left-out = { $count ->
        [one] 1 line of { $path } is
       *[other] { $count } lines of { $path } are
    } left out. Line { $line } { $cause }.
export-not-a-row = is not one row as `{ $te } export` writes it ({ $cause })
export-newer = was written by a newer te
export-bad-time = has a time that is not like 2026-12-01T08:00:00Z
export-bad-figure = has a count or a cost that cannot be
