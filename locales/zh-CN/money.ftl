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

## What a report covers

money-comma = ，
money-list-comma = 、
money-sentence = { $text }。
money-command = { $te } { $arguments }
not-a-day = { $text } 不是日期；可以写 2026-12-01、2026-12、today、yesterday 或 7d
not-a-currency = 只能是 usd 或 cny
since-after-until = --since 晚于 --until
one-format = 只能选一种输出格式
span-of-days = { $first } 至 { $last }
since-day = 自 { $day } 起
until-day = 截至 { $day }
in-session = 会话 { $id }
in-repository = { $name }
in-all-repositories = 所有仓库
no-session-yet = 还没有会话
no-such-session = 有花费的会话中没有以 { $name } 开头的；用 `{ $te } usage --by session` 查看列表
several-sessions = 有 { $count } 个会话以 { $name } 开头，请把 id 写长一些
spending-left-out = 部分花费未计入：{ $cause }
logs-are-in = DSH 的日志读取自 { $folder }。

## Totals

no-price = 无价格
cost-unknown = 费用未知
at-least = 至少 { $cost }
token-count = { $count } token
bill = { $requests } 次请求，{ $cost }
headline = { $place }：{ $bill }
headline-with-part = { $headline }；{ $part }占 { $share }
prompts-at = { $count } 次提问，平均每次 { $each }
compactions = { $count } 次上下文压缩
comparison = { $days }：{ $now }；{ $earlier }：{ $before }。
searches = 未计入总额：{ $count } 次网页搜索，估算为 { $cost }。DSH 不记录搜索的用量。
cut-off = 未计入总额：{ $count } 次被中断或未报告用量的请求，估算为 { $cost }。
overhead = 总额包含 te 自己调用模型的 { $cost }。
unpriced = { $count } 次请求没有价格（{ $models }）。设置方法见 `{ $te } prices`。
prices-old = 内置价格截至 { $day }，可能已经变动。请更新 te，或查看 `{ $te } prices`。
peak-hours = 高峰时段为本地时间 { $hours }{ $weekdays ->
        [true] （北京时间周一至周五，法定节假日除外）
       *[false] {""}
    }。

## Tables

column-by = { $by ->
        [day] 日期
        [week] 周
        [month] 月份
        [hour] 小时
        [session] 会话
        [repository] 仓库
        [provider] 提供方
        [user] 用户
       *[model] 模型
    }
column-cache-write = 缓存写入
column-cached = 缓存命中
column-calls = 调用
column-cause = 原因
column-checkout = 目录
column-cost = 费用
column-input = 输入
column-last-used = 最近使用
column-model = 模型
column-output = 输出
column-part = 部分
column-peak = 高峰加价
column-per-prompt = 每次提问
column-program = 程序
column-prompts = 提问
column-provider = 提供方
column-repository = 仓库
column-requests = 请求
column-session = 会话
column-sessions = 会话
column-share = 占比
column-source = 来源
column-started = 开始时间
column-tokens = token
column-tool = 工具
column-when = 时间
row-total = 合计
more-rows = { "  " }…另有 { $count } 项，用 --json 查看全部。
repos-known = te 记录了 { $count } 个仓库。
checkout-gone = { $path }（已不存在）

## te why

title-split = 花在了哪里（估算）
title-split-unpaid = 免费和无价格的 token 用在了哪里（估算；占比按常见价格加权）
title-models = 按模型
title-tools = 各工具的结果，含重读（估算）
title-programs = 各程序的 shell 输出（估算）
title-misses = 较大的缓存未命中
title-advice = 可以试试（估算，假设模型的步骤不变）
part-fixed-prefix = 固定前缀
part-history = 重读历史
part-new-input = 新输入
part-reasoning = 推理
part-answers = 其他输出
part-lost-cache = 缓存失效
cause-unknown = 日志中看不出
cause-long-pause = 停顿过久
cause-pruning = 裁剪
cause-compaction = 上下文压缩
cause-prompt-changed = 系统提示词变了
cause-tools-changed = 工具变了
cause-effort-changed = 推理等级变了
cause-model-changed = 模型变了

## Advice

no-advice = { $priced ->
        [true] 没有值得调整的地方。
       *[false] 补上缺少的价格，才能给出更多建议。
    }
advice = { $saving }：{ $change }
saving-in-money = 约少花 { $cost }
saving-in-tokens = 按全价计费的部分约少 { $tokens }
saving-in-both = 约少花 { $cost } 和 { $tokens }
the-provider = 提供方
advice-model = 用 { $to } 代替 { $from }，但解题能力可能下降。在 DSH 网页版的新会话里用 /model 选择；headless 运行则在 --patch 中设置 agent-default-model 的 model。之后比较每次提问的费用：
advice-subagent-model = 让子智能体用 { $to } 代替 { $from }，但解题能力可能下降。做个试验就知道：
advice-effort = 假设低推理等级能让{ $subagents ->
        [true] 子智能体的
       *[false] {""}
    }推理减半，但解题能力可能下降。做个试验就知道：
advice-hours = 避开高峰时段。{ $peak }{ $waits ->
        [true] 无人值守的轮次已会自动等待。看看其余请求的时段：
       *[false] headless、自动化任务和目标轮次可以自动等待：
    }
advice-cache = 假设 { $provider } 的缓存不失效。原样重发的内容有 { $percent }% 未命中。换一个提供方或缩短停顿可能有帮助。比较一下：
advice-steps = 让每轮在 { $limit } 次请求时停止。有 { $sessions } 个会话陷入循环后仍在继续。
advice-failures = 避免 { $count } 次与以往会话相同的失败调用。修复原因，或添加一条说明：
advice-servers = 不再发送从未调用过的 MCP 服务器的 schema：{ $names }。

## te prices

title-prices = 当前价格（每百万 token）
source-user = 你的 prices.json
source-built-in = 内置，截至 { $day }
source-free = 自建服务或订阅
source-at-peak = { $source }；高峰价
prices-tier = 超过 { $tokens } token
prices-peak = { $hours }高峰价是平时的 { $times } 倍。
prices-missing = { $known ->
        [true] 预算暂按模型厂商的价格计算 { $model }。设置实际价格：
       *[false] 设置价格：
    }{ $te } prices set { $model } --input 单价 --cached 单价 --output 单价（或 --like 提供方/模型，或 --free）
prices-no-name = 请给出模型名
prices-set = 已设置 { $model } 的价格{ $dated ->
        [true] {""}
       *[false] ，对过去的请求同样生效
    }。
prices-unset = 已撤销你为 { $model } 设置的价格。
prices-not-set = 你没有为 { $model } 设置过价格

## te report

no-such-folder = 目录 { $path } 不存在
not-a-report = { $path } 已存在，且不是 te 生成的报告；请换一个 --out
report-written = 已写入 { $path }
report-title = 钱花在了哪里
report-date = 生成于 { $time }。
title-days = 按天
title-hours = 按一天中的时段
title-weeks = 按周
title-by = 按{ $column }
title-sessions = 花费最多的会话
title-context = 这些会话每次请求的上下文（token）
mark-miss = 缓存未命中
mark-miss-cause = 缓存未命中：{ $cause }
mark-compaction = 上下文压缩
mark-nudge = 循环提醒
