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
