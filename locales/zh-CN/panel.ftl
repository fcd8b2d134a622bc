panel-period = { $limit ->
        [budget_turn] 本轮
        [budget_session] 本会话
        [budget_day] 今日
        [budget_month] 本月
       *[budget_steps] 本轮
    }
panel-budget-label = { $limit ->
        [budget_turn] 每轮（本仓库）
        [budget_session] 每个会话（本仓库）
        [budget_day] 每天（所有仓库）
        [budget_month] 每月（所有仓库）
       *[budget_steps] 每轮请求次数（本仓库）
    }
panel-title = 费用
panel-status = 本会话的费用
panel-unknown-session = te 还没有读取这个会话
panel-cost-hint = 本会话（含子智能体）{ $bill }
panel-about = 约 { $cost }
panel-context = 上下文 { $tokens }
panel-context-hint = 下一次请求要重读的 token 数（截至上一次请求）
panel-money-left = { panel-period }预算剩余 { $left }
panel-steps-left = 本轮还可请求 { $left } 次
panel-budget-reached = { panel-period }预算已用完
panel-peak = 高峰时段至 { $until }
panel-off-peak = 空闲时段至 { $until }
panel-waiting = 等待 { $until } 的空闲时段
panel-this-session = 本会话
panel-today = 今日（所有仓库）
panel-this-month = 本月（所有仓库）
panel-requests = { $count } 次请求
panel-curve = 每一步的上下文大小
panel-curve-caption = 共 { $count } 步，最大 { $tokens } token
panel-mark = 第 { $number } 步 · { $what }
panel-changes = te 在本会话中告诉了模型什么、改了什么
panel-no-changes = 没有。
panel-facts = { $repository } 的新会话将获得的经验
panel-no-facts = 暂无。
panel-facts-not-sent = te 在这里已关闭或仅记录，会话不会获得经验。
panel-only-hint = 仅在出错时提示
panel-forgotten = 已忘掉
panel-forget = 忘掉
panel-restore = 恢复
panel-tools = { $repository } 中隐藏的工具
panel-tools-note = { $summary }。
panel-budgets = 预算与空闲时段
panel-budgets-note = 金额默认以 { $currency } 计，也可以写成 5usd 或 30cny。清空即取消限制。
panel-no-limit = 不限
panel-save = 保存
panel-wait = 让本会话的每一轮等到空闲时段再开始
panel-hide = 隐藏
