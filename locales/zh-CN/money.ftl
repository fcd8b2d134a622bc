## The user's price table

table-under = { $key } 下：{ $problem }
table-unknown-key = { $found } 不是有效的键，可用的有 { $known }
table-missing = 缺少 "{ $key }"
table-no-rates = 每个时段都需要 "usd" 或 "cny"
table-not-an-object = 应为 { "{…}" }，实际是 { $found }
table-not-a-number = { $found } 不是非负数
table-not-above-zero = 必须是大于 0 的数
table-not-a-date = { $found } 不是 2026-10-01 这样的日期
table-not-hours = "utc_hours" 的每一项应是 0 到 24 之间的一对数，例如 [1, 4]，{ $found } 不符合
table-not-a-switch = "weekdays_only" 只能是 true 或 false，不能是 { $found }
table-not-a-name = { $found } 不是模型名
table-alias-without-price = 该别名指向 { $model }，但它没有价格
