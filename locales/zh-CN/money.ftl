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
list-and-more = { $list }，另有 { $count } 个
money-sentence = { $text }。
money-command = { $te } { $arguments }
not-a-day = { $text } 不是日期；可以写 2026-12-01、2026-12、today、yesterday 或 7d
not-a-currency = 只能是 usd 或 cny
since-after-until = --since 晚于 --until
one-format = 只能选一种输出格式
span-of-days = { $first } 至 { $last }
since-day = 自 { $day } 起
until-day = 截至 { $day }
in-job = CI 任务 { $name }
no-job = 这里没有 CI 任务；请为 DSH 和本命令设置相同的 TE_JOB
stopped-by-budget = 会话 { $id } 因预算而停止：{ $used }。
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
free-or-no-price = 免费或无价格
bill-free-and-unpriced = { $requests } 次请求（{ $free } 次免费，{ $unpriced } 次无价格）
cost-unknown = 费用未知
at-least = 至少 { $cost }
cost-estimated = 估算 { $estimated }
cost-with-estimate = { $cost }，另估算 { $estimated }
token-count = { $count } token
bill = { $requests } 次请求，{ $cost }
headline = { $place }：{ $bill }
headline-with-part = { $headline }；{ $part }占{ $in_money ->
        [true] 费用
       *[false] 加权 token{" "}
    }的 { $share }
prompts-at = { $count } 次提问，平均每次 { $each }
compactions = { $count } 次上下文压缩
with-growth = { $figure }（{ $partial ->
        [true] 有价格的部分{" "}
       *[false] {""}
    }{ $growth }）
comparison = { $days }{ $unfinished ->
        [true] （今天尚未结束）
       *[false] {""}
    }：{ $now }；{ $earlier }：{ $before }。
searches = 未计入总额：{ $count } 次网页搜索，估算为 { $cost }。DSH 不记录搜索的用量。
cut-off = 未经实测：{ $count } 次被中断或未报告用量的请求，估算为 { $cost }。
exports-without-usage = 总额偏低：有 { $count } 次请求未报告用量，而导出文件不含估算值。每个人自己运行 `{ $te } usage` 可以看到估算。
on-plans = 有 { $count } 次请求走的是订阅套餐，不按次计费。按模型厂商的价格，它们价值 { $worth }。
overhead = 总额包含 te 自己调用模型的 { $cost }。
unpriced = { $count } 次请求没有价格（{ $models }）。设置方法见 `{ $te } { $arguments }`。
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
column-cost-to-date = 累计费用
column-input = 输入
column-last-used = 最近使用
column-model = 模型
column-output = 输出
column-part = 部分
column-peak = 高峰加价占本行费用
column-per-prompt = 每次提问
column-program = 程序
column-prompts = 提问
column-provider = 提供方
column-purpose = 用途
column-repository = 仓库
column-requests = 请求
column-session = 会话
column-sessions = 会话
column-share = { $in_money ->
        [true] 占账单
       *[false] 占加权 token
    }
column-source = 来源
column-started = 开始时间
column-tokens = token
column-tool = 工具
column-when = 时间
row-total = 合计
cut-to-costliest = 共 { $all } 项，这里是花费最多的 { $shown } 项。用 `{ $command }` 查看全部。
cut-to-latest = 只显示最近的 { $shown } { $unit ->
        [day] 天
        [week] 周
       *[month] 个月
    }（总数 { $all }）。用 `{ $command }` 查看全部。
cut-curves = 在 te 存有日志的会话中，只画出花费最多的 { $shown } 个。
repos-known = te 记录了 { $count } 个仓库。
checkout-gone = { $path }（已不存在）

## te why

title-split = 花在了哪里（估算）
title-split-unpaid = 免费和无价格的 token 用在了哪里（估算；占比按常见价格加权）
title-models = 按模型
title-purposes = 按用途
title-tools = 各工具的结果，含重读（估算）
title-programs = 各程序的 shell 输出（估算）
title-misses = 较大的缓存未命中
part-fixed-prefix = 固定前缀
part-history = 重读历史
part-new-input = 新输入
part-reasoning = 推理
part-answers = 其他输出
part-lost-cache = 缓存失效
purpose-agent = 智能体的步骤
purpose-compaction = 摘要
purpose-failed-summary = 失败的摘要
purpose-title = 会话标题
purpose-review = Auto review 审查
purpose-plugin = 其他插件
purpose-distiller = te 的提炼模型
purpose-judge = te 的循环判定
purpose-writer = te 的提醒撰写
cause-unknown = 日志中看不出
cause-long-pause = 停顿过久
cause-pruning = 裁剪
cause-compaction = 上下文压缩
cause-prompt-changed = 系统提示词变了
cause-tools-changed = 工具变了
cause-effort-changed = 推理等级变了
cause-model-changed = 模型变了

## te prices

title-prices = 当前价格（每百万 token）
source-user = 你的 prices.json
source-built-in = 内置，截至 { $day }
source-free = 自建服务、订阅或免费模型
source-at-peak = { $source }；高峰价
prices-tier = 超过 { $tokens } token
prices-peak = { $hours }高峰价是平时的 { $times } 倍。
prices-missing = { $known ->
        [true] 预算暂按模型厂商的价格计算 { $model }。设置实际价格：
       *[false] 设置价格：
    }{ $te } prices set { $model } --input 单价 --cached 单价 --output 单价（或 --like 提供方/模型，或 --free）
prices-two-currencies = 各项价格的币种不一致；请使用同一种币种
prices-comma = { $found } 中的逗号既可能是千位分隔符，也可能是小数点；请写成 1500 或 1.5
prices-no-name = 请给出模型名
prices-set = 已设置 { $model } 的价格{ $currency ->
        [usd] （美元）
        [cny] （人民币）
       *[other] {""}
    }{ $dated ->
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
month-of-year = { $year } 年 { $month } 月
answer-nothing-this-month = 本月（{ $month }）还没有花费。
answer-month = { $is_current ->
        [true] 本月（{ $month }）至今
       *[false] { $month }
    }，{ $place }：{ $bill }。
answer-costliest = 花费最多的{ $kind }是 { $name }：{ $cost }，占{ $is_month ->
        [true] 当月
       *[false] 这段时间
    }费用的 { $share }。
answer-busiest = 用量最大的{ $kind }是 { $name }：{ $tokens }。
answer-whole-page = 本页其余部分涵盖全部记录。{ $headline }。
session-of-repository = { $id }（{ $repository }）
title-empty = 还没有可显示的内容
empty-narrowed = 本页受 --since、--until 或 --repo 限制，可以去掉它们再试。
empty-logs = 先用一会儿 DSH，再运行 `{ $te } report`。如果 DSH 的会话保存在别处，请设置 DSH_HOME；其他问题可用 `{ $te } doctor` 检查。
empty-exports = 请每个人运行 `te export --user 名字 > 名字.jsonl`，再把这些文件交给 --from。
title-user-months = 按用户和月份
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
