gap-format = { $count ->
        [one] 1 log is
       *[other] { $count } logs are
    } in format { $format }, which this te does not know, and read only as far as the records parse.
gap-damaged-frame = A damaged frame was skipped in { count-logs }.
gap-damaged-record = A damaged record was skipped in { count-logs }.
gap-oversized-record = A record over 64 MiB was skipped in { count-logs }.
gap-no-header = { count-logs } could not be read: the start is damaged, or is no DSH session's.
gap-unopened = { count-logs } could not be opened.
gap-folder = { $count ->
        [one] 1 folder
       *[other] { $count } folders
    } of logs could not be listed.
gap-sqlite = DSH keeps sessions in a SQLite store, which te does not read.
gap-beside-total = These figures may be incomplete. { $gap }
count-logs = { $count ->
        [one] 1 log
       *[other] { $count } logs
    }
fault-locked = another process holds the lock on { $path }
fault-newer = { $path } was written by a newer te
fault-damaged = { $path } is damaged and has no good copy, so nothing was changed; mend or delete it
cannot-read = cannot read { $path }
count-lines = { $count } { $count ->
        [one] line
       *[other] lines
    }
label-warning = warning
label-error = error
word-or = or
not-agreed = nothing was changed. To agree, add --yes
quote-not-closed = a quote is not closed
command-for-dsh = this command is for DSH to run
no-such-cwd = --cwd { $path }: there is no such folder
cwd-gone = the current folder is gone; use --cwd
waiting-for-fold = Waiting for another te to finish reading logs…
reading-logs = Reading DSH's logs
out-of-date = These figures may be out of date: { $cause }
failure-in-session = a file could not be updated; run `{ $te } doctor` in a terminal
no-log-at = there is no log at { $path }
repository-at = { $key } ({ $label } at { $root })
repository-several = several
repository-ambiguous = { $name } could be { $choices }; give a fuller name, or a path
repository-unknown = there is no repository or folder named { $name }; `{ $te } repos` lists them
