## The user's price table

table-under = under { $key }: { $problem }
table-unknown-key = { $found } is not one of { $known }
table-missing = "{ $key }" is missing
table-no-rates = a period needs "usd" or "cny"
table-not-an-object = expected { "{…}" }, found { $found }
table-not-a-number = { $found } is not a number from 0
table-not-above-zero = it must be a number above 0
table-not-a-date = { $found } is not a date such as 2026-10-01
table-not-hours = each of "utc_hours" is a pair from 0 to 24, such as [1, 4], and { $found } is not
table-not-a-switch = "weekdays_only" is true or false, not { $found }
table-not-a-name = { $found } is not a model's name
table-alias-without-price = the alias names { $model }, which has no price
