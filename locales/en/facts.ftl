facts-nothing-to-distill = Nothing would be sent: the distiller needs two sessions that ran commands.
facts-would-distill = The distiller would be sent:
facts-size = { count-lines } (about { $tokens } tokens)
facts-heading-none = The next session in { $repository } gets no facts yet ({ $sessions } { $sessions ->
        [one] session
       *[other] sessions
    } read).
facts-heading = The next session in { $repository } gets { $size }:
facts-heading-off = te is off or in shadow in { $repository }, so no session gets these { $size }:
facts-heading-tracked = Tracked
facts-about = { $family }, { $state }; { $why }
facts-about-seen = { $family }, { $state }, seen in { $sessions } { $sessions ->
        [one] session
       *[other] sessions
    } (last { $last }); { $why }
facts-shown = shown
facts-own-not-shown = not shown: you forgot it, or microskills is off
facts-only-hint = only a hint when it fails: { $reason }
facts-not-shown = not shown: { $reason }
withheld-seldom = seen in { $sessions } of the { $needed } sessions it needs
facts-unknown = { $repository } has no fact { $id }, so nothing was changed; `{ $te } facts` lists them
facts-forgot = Forgot { $count } { $count ->
        [one] fact
       *[other] facts
    }. This applies to new sessions.
facts-restored = Restored { $count } { $count ->
        [one] fact
       *[other] facts
    }. This applies to new sessions.
facts-line-length = a line takes 1 to { $most } bytes, and this has { $bytes }
facts-line-secret = this looks like it holds a secret, and it would be sent to the model in every session
facts-too-many = there are { $most } lines of yours already; `{ $te } facts forget` one first
facts-added = Added as { $id }. This applies to new sessions.
withheld-forgotten = you forgot it
withheld-off = the microskills setting leaves it out
withheld-retired = later sessions contradicted it
withheld-untested = one more session must put it to the test
withheld-rare = it comes up too rarely
withheld-contradicted = the last session to test it contradicted it
withheld-no-repair = no repair that works on this machine is agreed on
withheld-program-there = the program is on PATH now
withheld-file-there = the file is there now
withheld-stale = it cannot be checked and has not been seen lately
withheld-too-large = it does not fit the size limit
# Both are named in the code, and $key has hyphens for the spaces in $name.
facts-family = { $key ->
       *[other] { $name }
    }
facts-state = { $state }
