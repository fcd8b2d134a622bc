source-checkout = checkout
checkout-ignored = { $problem }. It is ignored
checkout-not-a-file = { $path } is a link or a folder, and must be a plain file
checkout-too-large = { $path } is larger than 64 KiB
checkout-facts-no-list = "facts" in { $path } must be a list
checkout-not-written = nothing was written to .te.json
checkout-forbidden = Ignored in .te.json: { $keys }{ $more ->
        [0] {""}
       *[other] {" "}and { $more } more
    }. A checkout may set only facts, { $allowed }
checkout-refused-facts = Ignored in .te.json: { $count ->
        [one] fact { $numbers }, which is not one that te could have learned in its own vocabulary
       *[other] facts { $numbers }, which are not ones that te could have learned in its own vocabulary
    }; `{ $te } facts share` writes valid ones, and the rest belongs in AGENTS.md
checkout-malformed-fact = Ignored in .te.json: fact { $number }: { $cause }
checkout-too-many-facts = Ignored in .te.json: all facts after the first { $most }
fact-from-checkout = from this repository's .te.json
fact-from-machine = seen in this machine's repositories
share-no-checkout = the checkout { $path } is gone; run this in one that is there
share-nothing = Nothing new to share. A fact is shared once it is taught here and would hold on another machine; `{ $te } facts` shows them.
share-full = .te.json holds at most { $most } facts, so some were left out
share-added = Added { $count ->
        [one] one fact
       *[other] { $count } facts
    } to { $path }:
share-review = Review the file, then commit it.
share-left-out = Left out, since .te.json takes only what is in te's own vocabulary and would hold on another machine:
share-agents = If the team should know any of these, AGENTS.md is the place for it.
