notice = te：{ $text }
who-agent = 智能体
who-subagent = 子智能体
tools-hidden = 这里的新会话将不再携带 { $what }。模型可以随时要回；原因见 `{ $te } tools`。
nudged = 已提醒{ $who }换个思路：{ $reason }。
still-looping = { $who }在提醒后似乎仍在原地打转：{ $reason }。除非你停止它，否则会继续运行。
rounds-idle = 这个目标或自动化任务可能在原地打转：{ $reason }。每一轮都会计费，除非你停止它，否则会继续运行。
compacting = 正在压缩{ $who }较早的上下文，因为每次请求都要重读 { $tokens } token。最近 { $steps } 步原样保留，其余内容模型可以随时找回。
compacting-all = 正在压缩{ $who }的上下文，它已达到 { $tokens } token。
compacting-first-time = { $text } 如需关闭：`{ $te } config set --global compact_at=off`。
suggest-figures = 约 { $requests } 次请求后即可回本。现在每次请求要重读 { $tokens } token，压缩一次估计花费 { $cost }。
suggest-command = 执行 /compact，{ $figures }
suggest-setting = 压缩上下文，{ $figures } 如需自动压缩，请运行 `{ $te } config set compact_at=150k`。
suggest-variable = 压缩上下文，{ $figures } 如需自动压缩，请设置 TE_COMPACT_AT=150k。
waiting = 本轮将等到 { $until } 的空闲时段价格再开始。输入 `/te wait off` 可立即继续，也可以直接停止；提示词不会丢失。
waiting-headless = 本次运行将等到 { $until } 的空闲时段价格再开始。按 Ctrl-C 可取消，提示词会保留在会话中；设置 TE_OFFPEAK=off 可立即运行。
cut-retry = { $who }的思考在逐字重复，已将其截断并重试这一步。
cut-ended = { $who }的思考在本轮已第三次陷入重复，本轮已结束。请换个说法，或换用其他推理等级或模型。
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
change-wait = 直到 { $until }
change-cut = 重复的思考，约 { $tokens } token 后截断
change-in-shadow = { $kind }（仅记录）
change-not-seen = { $kind }（日志中未见）
missed-facts = te 给会话的经验没有送达模型
missed-tools = 本应隐藏的工具仍被发送了
missed-nudge = 一条提醒没有送达模型
missed-compaction = DSH 没有执行 te 请求的上下文压缩
missed-in-session = DSH 的日志显示：{ $what }。请运行 `{ $te } doctor`。
settings-in-session = 部分设置没有生效，其中如有预算也不会生效。{ $problems }。
budget-money = { $key } 为 { $limit }，已用 { $spent }
budget-steps = { $key } 为 { $limit }，已用 { $spent } 次请求
budget-near = 预算即将用完：{ $used }。
budget-reached = 已达到预算（{ $used }）。
budget-stop = 已达到预算（{ $used }）。如需继续，请{ $way_on }；或者{ $raise }，然后继续本会话。
budget-wait-month = 等到下个月
budget-wait-day = 等到明天
budget-new-session = 新建会话
budget-new-prompt = 发送新的提示词
budget-raise = 用 `{ $te } config set { $key }=…` 调高预算
budget-raise-global = 用 `{ $te } config set --global { $key }=…` 调高预算
budget-raise-variable = 调高 { $variable } 后重新启动 DSH
budget-unpriced = { $model } 没有价格，预算无法对它生效。请用 `{ $te } prices set` 设置价格，或改用 budget_steps。
budget-makers-price = { $model } 没有自己的价格，预算按模型厂商的价格计算。设置实际价格：`{ $te } prices set { $model } --input … --cached … --output …`。
budget-disabled = te：已设置 TE_DISABLE，本会话不受预算限制。
budget-unchecked = 无法检查预算，本轮已停止：{ $cause }。请运行 `{ $te } doctor`。如需不受预算限制继续，请以 TE_DISABLE=1 启动 DSH。
unchecked-locked = te 的状态被另一个进程锁定
unchecked-newer = te 的状态由更新版本的 te 写入
unchecked-damaged = te 的一个状态文件已损坏
unchecked-file = 无法读写 te 的状态（{ $kind }）
unchecked-unknown = te 出错了
closing-cost = 本会话（含子智能体）共花费 { $cost }。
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
        [wait] 等待
        [cut] 截断
        [budget] 预算
       *[other] { $kind }
    }
