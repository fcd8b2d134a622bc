panel-title = 费用
panel-unreachable = DSH 没有响应，显示的内容可能已过时。
panel-unsaved = DSH 没有响应，可能没有保存。请重试。
panel-silent = 费用未知：te 没有响应
panel-reload = te 已更新，请刷新本页。
panel-unknown-session = te 还没有读取这个会话
panel-between-sentences = {""}

panel-status = 本会话的费用
panel-cost-hint = 本会话（含子智能体）{ $bill }
panel-parents-cost = 父会话共 { $cost }
panel-about = 约 { $cost }
panel-context = 上下文 { $tokens }
panel-context-hint = 下一次请求要重读的 token 数（截至上一次请求）
panel-route = te 设置：{ $route }
panel-route-hint = 如需在本会话中更换，请在 DSH 的模型选择器中另选
panel-period = { $limit ->
        [budget_session] 本会话
        [budget_day] 今日
        [budget_month] 本月
        [budget_job] 本 CI 任务
        [budget_trial] 本次运行
        [budget_steps] 本轮
       *[budget_turn] 本轮
    }
panel-money-left = { panel-period }预算剩余 { $left }
panel-steps-left = 本轮还可请求 { $left } 次
panel-budget-near = 已用 { $percent }%，{ $left }
panel-budget-reached = { panel-period }预算已用完
panel-held = 有提示词已暂存
panel-held-hint = 预算允许后，它会随你的下一条消息发给模型
panel-peak = 高峰时段至 { $until }
panel-off-peak = 空闲时段至 { $until }
panel-will-wait = 新的一轮将等到 { $until } 的空闲时段
panel-waiting = 正在等待 { $until } 的空闲时段
panel-waiting-hint = 输入 /te wait off 可立即继续

panel-start-spent = { panel-budget-name }已用完。调高之后，提示词才会运行。
panel-start-near = { panel-budget-name }即将用完。
panel-start-route = 你已在 te 中为新会话设置：{ $route }。
panel-start-route-detail = 发送第一条提示词后，下方的模型选择器才会显示它。你在其中另选的优先。

panel-session = { $is_subagents ->
        [true] 父会话
       *[false] 本会话
    }
panel-subagent-note = 这是子智能体的页面。数字和设置属于启动它的会话，含其所有子智能体。
panel-today = 今日（所有仓库）
panel-this-month = 本月（所有仓库）
panel-requests = { $count } 次请求
panel-part-fixed-prefix = 系统提示词和工具说明，每次请求都以它们开头。
panel-part-history = 此前的对话，每次请求都要从缓存重读一遍。
panel-part-new-input = 第一次发送的提示词和工具结果。
panel-part-reasoning = 模型回答之前的思考。
panel-part-answers = 模型的回答、工具调用和摘要。
panel-part-lost-cache = 按原价重新发送的内容，例如在压缩或长时间停顿之后。
panel-curve = 每一步的上下文大小
panel-curve-caption = 共 { $count } 步，最大的一步有 { $tokens } token。
panel-mark = 第 { $number } 步，{ $what }。
panel-mark-miss = 缓存未命中（原因：{ $cause }）
panel-mark-compaction = 上下文被压缩
panel-mark-nudge = te 提醒了智能体

panel-compaction-subject = { $is_subagents ->
        [true] 子智能体的上下文
       *[false] 上下文
    }
panel-compacted = { panel-compaction-subject }从 { $before } 压缩到 { $after } token。
panel-compacted-from = { panel-compaction-subject }在 { $before } token 时被压缩，下一次请求后可知新的大小。
panel-reason-pays = te 预计写摘要比继续重读历史更便宜。
panel-reason-limit = 达到了你设置的大小，由 te 发起。
panel-reason-unknown = 由 te 发起，以降低后续请求的费用。
panel-reason-dsh = 由 DSH 发起：接近模型的上限，或执行了 /compact。
panel-compaction-cost = 花费约 { $cost }。
panel-compaction-saved = 花费约 { $cost }，扣除后估计已净省 { $saved }。
panel-compaction-behind = 花费约 { $cost }，估计还差 { $behind } 才能回本。
panel-compaction-unpriced = 模型没有价格，费用未知。

panel-budgets = 预算与空闲时段
panel-budgets-note = 达到预算时会话就会停止。清空输入框即取消该项限制。
panel-currency = 货币
panel-currency-detail = 用于所有数字，以及你输入的不带单位的金额。
panel-dollars = 美元（$）
panel-yuan = 人民币（元）
panel-yuan-amount = { $value }元
panel-currency-set = 数字现在以{ $currency }显示。已设置的预算保持原来的货币。
panel-budget-name = { $limit ->
        [budget_turn] 每轮预算
        [budget_session] 每个会话预算
        [budget_day] 每日预算
        [budget_month] 每月预算
        [budget_job] 每个 CI 任务预算
        [budget_trial] 试验预算
       *[budget_steps] 每轮请求次数
    }
panel-budget-place = { $is_global ->
        [true] 所有仓库合计。
       *[false] 仅限本仓库。
    }
panel-spent = { $is_estimate ->
        [true] 已用约
       *[false] 已用
    } { $spent }。
panel-steps-spent = 本轮已请求 { $count } 次。
panel-from-global = 该限制来自对所有仓库的设置。
panel-from-variable = DSH 启动时带有 { $variable }，它优先于这里的设置。
panel-no-limit = 不限
panel-save = 保存
panel-budget-saved = 已保存。{ panel-budget-name }：{ $amount }。
panel-budget-refused = 未保存：“{ $typed }”不是{ $limit ->
        [budget_steps] 大于 0 的整数，请输入如 50
       *[other] 大于 0 的金额，请输入如 2.50、1000、30元 或 $5
    }。
panel-wait = 让本会话的每一轮等到空闲时段再开始
panel-wait-set = { $waits ->
        [true] 每一轮都将等待，除非等待造成的缓存失效更贵。
       *[false] 不再等待。
    }

panel-plan = 省钱方案
panel-plan-note = 每一项都对所有仓库的新会话生效。关闭即可撤销。每项节省都在前几项的基础上另算。
panel-step-saves = 估计本可节省 { $amount }。
panel-step-taken = 已完成。你在会话中另选的模型或推理等级仍然优先。

panel-changes = te 告诉了模型什么、改了什么
panel-no-changes = 本会话中还没有。
panel-told = te 告诉模型：{ $text }
panel-facts = { $repository } 的新会话将获得的经验
panel-no-facts = 暂无。
panel-facts-not-sent = te 在这里已关闭或仅记录，会话不会获得经验。
panel-only-hint = 仅在出错后作为提示给出。
panel-forgotten = 你已让 te 忘掉它。
panel-forget = 忘掉
panel-restore = 恢复
panel-restored = 你已恢复它，te 不会再隐藏。
panel-undo = 撤销
panel-for-new-sessions = 已完成，对新会话生效。
panel-tools = { $repository } 中隐藏的工具
panel-tools-note = { $summary }。
