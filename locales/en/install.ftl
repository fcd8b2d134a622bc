## Files

file-cannot-read = cannot read { $path }
file-cannot-write = cannot write { $path }
file-cannot-edit = cannot edit { $path }
file-cannot-delete = cannot delete { $path }
file-cannot-open = cannot open { $path }
file-cannot-lock = cannot lock { $path }
file-not-plain = it is a folder, a pipe or a device, and must be a plain file
file-dangling = it is a link to { $target }, which cannot be found; restore that file or remove the link
file-read-only = it is read-only; make it writable, then try again

## Why DSH's patch file cannot be edited

patch-too-large = it is larger than 1 MiB
patch-not-utf8 = it is not UTF-8, which is all that DSH reads; it may have been saved as UTF-16
patch-control-character = it holds a NUL or a lone carriage return
patch-not-yaml = it is not valid YAML
patch-not-list = it is not a YAML list
patch-several-documents = it holds more than one YAML document
patch-unsafe-layout = its layout cannot be edited safely; write it as a list with one `- ` at the start of each row
patch-shared-insert = the `- insert:` at line { $line } holds another plugin besides te; give that one an `- insert:` of its own
patch-foreign-row = the row with `id: te` at line { $line } is not one that `te install` wrote

## te install

install-no-own-path = cannot find te's own path
install-path-not-unicode = { $path } is not valid Unicode
install-done = Installed te in { $path }. Restart DSH if it is running.
install-done-already = te was installed already in { $path }. Restart DSH if it is running.
install-read =
    Read { $all ->
        [one] 1 past session
       *[other] { $all } past sessions
    }. In { $repository }, with { $here } to learn from, the next session gets:
install-would-leave = Would leave unchanged { $path }
install-would-create = Would create { $path }
install-would-delete = Would delete { $path }
install-would-edit = Would edit { $path }

## te uninstall

uninstall-one-repository = uninstall acts on all repositories, so nothing was changed. For one, use `{ $te } reset` or `{ $te } config set enabled=off`
uninstall-also-package = te is also a package: remove it with `dsh plugin --profile { $profile } remove { $package }`
uninstall-would-purge =
    Would delete { $files ->
        [one] 1 file
       *[other] { $files } files
    } in { $root }.
uninstall-ask = Delete te's facts, settings and record of spending in { $root }?
uninstall-nothing = te was not installed.
uninstall-done = Took te out of DSH.
uninstall-kept = { $done } What it stored stays in { $root }; `{ $te } uninstall --purge` deletes that.
uninstall-kept-folder = { $done } What it stored stays in { $root }.
uninstall-purged = { $done } Deleted its files in { $root }.

## te doctor's checks of the installation

check-reinstall = Run `{ $te } install`, then restart DSH.
check-patch-remedy = Mend that file: DSH cannot start on it either.
check-no-row = { $path } has no row for te
check-no-row-remedy = Run `{ $te } install`.
check-row-disabled = { $path } disables `id: te`, so DSH runs without it
check-row-disabled-remedy = Take out its `disabled: true`.
check-package = as a package, in { $profile }
check-package-remedy = Add the package again, with its optional dependencies.
check-shim-missing = { $path } is missing
check-shim-other = it is not this version's
check-shim-current = current
check-hook = { $path } answers
check-hook-other = DSH runs te { $version }, at { $path }
check-hook-silent = { $path } is missing or does not answer, so DSH runs without te
check-unseen = the latest session ran without te
check-unseen-remedy = Restart DSH. If this lasts, look for TE_DISABLE or TE_HOME in its environment, or a row that disables `id: te`.
