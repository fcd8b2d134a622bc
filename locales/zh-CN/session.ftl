notice = te：{ $text }
own-command = { $te }
lead-tools-hidden = 已隐藏未使用的工具
lead-nudged = 已提醒换个思路
lead-still-looping = 提醒后仍在原地打转
lead-rounds-idle = 连续几轮没有新结果
lead-compacting = 正在压缩较早的上下文
lead-first-compaction = 长会话会自动压缩
lead-summary-failed = 压缩失败
lead-summary-poor = 保留了一份较差的摘要
lead-cache-loss = 缓存反复失效
lead-suggest = 执行 /compact 可以省钱
lead-waiting = 等到 { $until } 再开始
lead-no-wait = 本轮不等空闲时段
lead-cut = 已截断重复的思考
lead-lack-model = 所设的模型不可用
lead-lack-effort = 所设的推理等级不可用
lead-old-shim = 请重启 DSH 以完成升级
lead-settings = 有设置被忽略
lead-checkout = .te.json 有问题
lead-missed = 有一项改动没有生效
lead-stopped = 本次运行已停止
lead-budget-reached = 已达到{ $name }
lead-budget-near = 即将达到{ $name }
lead-budget-leaves-out = 该模型不计入预算
lead-makers-price = 预算按厂商价格计算
lead-budget-unchecked = 无法检查预算，已停止
lead-budget-disabled = 预算不会生效
who-agent = 智能体
who-subagent = 子智能体
tools-hidden = 这里的新会话将不再携带 { $what }。模型可以随时要回；{ $in_window ->
        [true] 详见“费用”标签页
       *[false] 原因见 `{ $te } tools`
    }。
nudged = 已提醒{ $who }换个思路：{ $reason }。
still-looping = { $who }在提醒后似乎仍在原地打转：{ $reason }。除非你停止它，否则会继续运行。
rounds-idle = 这个目标或自动化任务可能在原地打转：{ $reason }。每一轮都会计费，除非你停止它，否则会继续运行。
compacting = 正在压缩{ $who }较早的上下文，因为每次请求都要重读 { $tokens } token。最近 { $steps } 步原样保留，其余内容模型可以随时找回。
compacting-all = 正在压缩{ $who }的上下文，它已达到 { $tokens } token。
compacting-first-time = 长会话会在划算时自动压缩。如需关闭：`{ $te } config set --global compact_at=off`。
summary-failed = 压缩失败，{ $who }的上下文没有改动。原因：{ $cause }。
summary-poor = { $who }的摘要质量很差：{ $cause }。因为没有摘要会话就无法继续，所以仍然保留了它。模型依然可以找回之前的内容。
summary-tool-call = 模型没有写摘要，而是调用了工具
summary-too-short = 模型的回答太短，不是摘要
summary-error = 请求失败，或 DSH 没有接受回答
cache-loss = 本会话的缓存反复失效。有 { $times } 次请求为已发送过的内容再次付费，估计多花了 { $amount }，占目前费用的 { $share }。原因：{ $cause }。{ $remedy }
cache-tokens = { $tokens } token
cache-section = 系统提示词中的 `{ $name }` 一节不断变化
cache-prompt = 系统提示词不断变化
cache-tool = 工具 `{ $name }` 不断变化
cache-provider = 提示词和工具都没有变，但提供商没有命中缓存
cache-mend-section = 请关闭写入这段内容的插件，或让它保持不变。
cache-mend-tool = 请关闭提供该工具的插件或 MCP 服务器，或让该工具保持不变。
cache-mend-provider = 请换一条线路使用该模型，或让网关把同一会话固定发往一个上游账号。
suggest-figures = 约 { $requests } 次请求后即可回本。现在每次请求要重读 { $tokens } token，压缩一次估计花费 { $cost }。
suggest-command = 执行 /compact，{ $figures }
suggest-setting = 压缩上下文，{ $figures } 如需自动压缩，请运行 `{ $te } config set compact_at={ $at }`。
suggest-variable = 压缩上下文，{ $figures } 如需自动压缩，请设置 TE_COMPACT_AT={ $at }。
waiting = 本轮将等到 { $until } 的空闲时段价格再开始。输入 `/te wait off` 可立即继续，也可以直接停止；提示词不会丢失。
waiting-headless = 本次运行将等到 { $until } 的空闲时段价格再开始。按 Ctrl-C 可取消，提示词会保留在会话中；设置 TE_OFFPEAK=off 可立即运行。
wait-called-off = 已取消等待空闲时段，本轮直接继续。
wait-costs-more = 本轮不等待空闲时段：到 { $until } 时缓存已失效，多花的钱比省下的还多。
lack-model = 已忽略模型 { $model }：{ $provider } 的模型列表中没有它。
lack-efforts = 已忽略推理等级 { $effort }：{ $model } 不支持选择推理等级。
lack-effort = 已忽略推理等级 { $effort }：{ $model } 只支持 { $offered }。
cut-retry = { $who }的思考在逐字重复，已将其截断并重试这一步。
loop-same-failure = 同一个错误出现了 { $times } 次，最近一次来自 `{ $tool }`
loop-despite-edits = 多次修改后同一个错误仍出现了 { $times } 次，最近一次来自 `{ $tool }`
loop-same-result = 同一个 `{ $tool }` 调用 { $times } 次返回相同结果
loop-nothing-new = 最近 { $of } 次调用中有 { $calls } 次只是重复之前的结果
loop-counter = { $calls } 次 `{ $tool }` 调用只差一个数字，且几乎没有输出
loop-backstop = 同一个错误出现了 { $times } 次，本轮已调用 { $calls } 次，而通常 { $long } 次就算很长
loop-rewrites = 同一个文件被重写了 { $times } 次，其间没有运行任何命令
loop-polling = 连续 { $calls } 次查看后台任务都没有新内容，其间也没有等待
loop-idle-rounds = 最近 { $rounds } 轮的调用没有带来任何新结果
loop-judge = 对本轮 { $calls } 次调用的评估没有发现进展
change-tools = { $count } 个未使用的工具（{ $groups }）
change-compaction = 在 { $tokens } token 时
change-failed-summary = 压缩失败：{ $cause }
change-cache = 缓存失效了 { $times } 次：{ $cause }
change-wait = 直到 { $until }
change-cut = 重复的思考，约 { $tokens } token 后截断
change-route = 按你在 te 中的设置，请求使用：{ $route }。
route-both = { $model }，推理等级 { $effort }
route-effort = 推理等级 { $effort }
change-sentence = { $kind ->
        [tools] te 隐藏了 { $text }。
        [nudge] te 提醒智能体换个思路：{ $text }。
        [notice] te 发现可能在原地打转：{ $text }。
        [compaction] te { $text }请求了压缩。
        [summary] { $text }。
        [cache] { $text }。
        [wait] 有一轮等待空闲时段，{ $text }。
        [cut] te 发现了{ $text }。
       *[other] { $text }
    }
change-in-shadow = { $kind }（仅记录）
change-not-seen = { $kind }（日志中未见）
missed-facts = te 给会话的经验没有送达模型
missed-tools = 本应隐藏的工具仍被发送了
missed-nudge = 一条提醒没有送达模型
missed-compaction = DSH 没有执行 te 请求的上下文压缩
missed-in-session = DSH 的日志显示：{ $what }。请运行 `{ $te } doctor`。
old-shim = DSH 仍在运行旧版 te 的插件，有些调用不会计入预算。请在终端运行 te install，然后重启 DSH。
settings-in-session = 请检查设置：被忽略的项不会生效，预算也不例外（{ $problems }）。
budget-name = { $key ->
        [budget_month] 每月预算
        [budget_day] 每日预算
        [budget_job] 每个 CI 任务预算
        [budget_session] 每个会话预算
        [budget_turn] 每轮预算
        [budget_steps] 每轮请求上限
       *[budget_trial] 试验预算
    }
budget-by-key = { $key } 为 { $limit }
budget-by-name = { $name }为 { $limit }
budget-money = { $budget }，已用 { $spent }
budget-money-estimated = { $budget }，已用 { $spent }，其中 { $estimated } 是估算
budget-steps = { $budget }，已用 { $spent } 次请求
budget-near = 预算即将用完：{ $used }。
budget-reached = 已达到预算（{ $used }）。
budget-stop = 已达到预算（{ $used }）。如需继续，请{ $way_on }；或者{ $raise }，然后继续本会话。
budget-wait-month = 等到下个月
budget-wait-day = 等到明天
budget-new-job = 开始一个新的 CI 任务
budget-new-session = 新建会话
budget-new-prompt = 发送新的提示词
budget-raise = 用 `{ $te } config set { $key }=…` 调高预算
budget-raise-global = 用 `{ $te } config set --global { $key }=…` 调高预算
budget-raise-in-tab = 在“费用”标签页调高预算
budget-raise-variable = 调高 { $variable } 后重新启动 DSH
budget-unpriced = { $model } 没有价格，预算无法对它生效。请用 `{ $te } prices set` 设置价格，或{ $in_window ->
        [true] 在“费用”标签页限制每轮请求次数
       *[false] 改用 budget_steps
    }。
budget-makers-price = { $model } 没有自己的价格，预算按模型厂商的价格计算。设置实际价格：`{ $te } prices set { $model } --input … --cached … --output …`。
budget-plan = { $model } 属于套餐，不按请求计费，因此不计入金额预算。如需计入：`{ $te } prices set { $model } --input { $input } --cached { $cached } --output { $output } --currency usd`。
budget-disabled = 已设置 TE_DISABLE，本会话不受预算限制。
budget-unchecked = 无法检查预算，本轮已停止：{ $cause }。请运行 `{ $te } doctor`。如需不受预算限制继续，请以 TE_DISABLE=1 启动 DSH。
unchecked-locked = te 的状态被另一个进程锁定
unchecked-newer = te 的状态由更新版本的 te 写入
unchecked-damaged = te 的一个状态文件已损坏
unchecked-file = 无法读写 te 的状态（{ $kind }）
unchecked-unknown = te 出错了
closing-cost = 本会话（含子智能体）共花费 { $cost }。
closing-with-estimate = 本会话（含子智能体）共花费 { $cost }；另有未报告用量的请求，估算为 { $estimated }。
closing-at-least = 本会话至少花费 { $cost }；{ $model } 没有价格。
closing-estimated = 本会话估计花费 { $cost }，其中 { $model } 按模型厂商的价格计算。
closing-no-price = 本会话的费用未知：{ $model } 没有价格。
change-kind = { $kind ->
        [facts] 经验
        [hint] 提示
        [tools] 工具
        [nudge] 提醒
        [notice] 通知
        [compaction] 压缩
        [summary] 摘要
        [cache] 缓存
        [wait] 等待
        [cut] 截断
        [budget] 预算
        [model] 模型
       *[other] { $kind }
    }
