compactions-heading = 上下文压缩
compactions-saved = 假设模型的步骤不变，te 的 { $count } 次压缩（{ $place }）{ $effect }。
compactions-failed = 有 { $count } 次摘要已付费但失败{ $counted ->
        [true] ，其费用已计入上述数字
       *[false] {""}
    }。
compactions-unpriced = te 压缩了 { $count } 次。模型没有价格，无法估算。
compactions-would-save = 假设模型的步骤不变，compact_at=auto 本可在 { $sessions } 个长会话中估计节省 { $amount }，占{ $whole } 的 { $share }。
compactions-would-lose = 有 { $sessions } 个长会话结束得太早，compact_at=auto 来不及回本，估计会多花 { $amount }，相当于{ $whole } 的 { $share }。
compactions-none-long = compact_at=auto 只在划算且上下文不低于 150k token 时压缩；你还没有这么长的会话。
compactions-none-paid = 你最长的会话达到 { $tokens } token，但在压缩变得划算之前就结束了。
compactions-none-possible = compact_at=auto 不会压缩你的任何一个会话。
left-own-machine = { $model } 不会被压缩，因为它在你自己的机器上运行，不产生费用。
left-no-price = { $model } 不会被压缩，因为它没有价格。请用 `{ $te } prices set` 设置价格，或把 compact_at 设为具体大小。
left-free-history = { $model } 不会被压缩，因为它的缓存命中是免费的。
left-no-usage = { $model } 不会被压缩，因为提供商不报告用量。
compactions-when = 时间
compactions-session = 会话
compactions-by = 发起方
compactions-context = 上下文
compactions-cost = 费用
compactions-recalls = 找回次数
compactions-net = 估计净节省
context-off = te 不压缩，因为 compact_at 已关闭
context-not-applied = te 已关闭或仅记录，不会压缩
context-auto = 在划算时压缩，且不低于 150k token
context-at = 达到 { $tokens } token 时压缩
context-unable = te 不压缩，因为当前 DSH 不支持或已关闭压缩（见 `{ $te } doctor`）
bill-none-yet = 目前还没有费用记录。
bill-so-far = 目前的账单：{ $bill }。
status-heading = te { $state }。在 { $repository } 中已从 { $sessions } 个会话学习。
state-absent = 尚未安装（请运行 `{ $te } install`）
state-inert = 已安装，但 DSH 无法运行它（请运行 `{ $te } doctor`）
state-off = 已关闭
state-shadow = 处于仅记录模式，不改动任何请求
state-on = 已开启
status-context = 上下文
status-facts = 经验
status-tools = 工具
status-loops = 循环
status-spent = 费用
status-budget = 预算
status-off = 已关闭
status-but-missed = { $text }；但日志显示{ $what }（见 `{ $te } doctor`）
status-spent-here = 本仓库 { $bill }；详见 `{ $te } why`
status-forecast = { $used }；照此速度，本月估计共花费 { $forecast }
status-recent-loops = 最近的循环
changes-when = 时间
changes-what = 类型
changes-why = 原因
facts-tracked = 跟踪了 { $failures } 个错误，{ $hints } 条提示可用
facts-none-yet = 暂无：形成一条经验需要 { $sessions } 个会话（{ $tracked }）
facts-none = 没有可教的内容，原因见 `{ $te } facts`（{ $tracked }）
facts-lines = 每个新会话获得 { $lines } 条（{ $tracked }）
guard-envelope = 这里一轮超过 { $calls } 次调用即算长
guard-learning = 仍在学习一轮通常多长（{ $turns }/{ $needed }）
guard-watching = 监视中；{ $usual }
guard-in-shadow = 仅记录；{ $usual }
session-tokens = Token（含子智能体）：未缓存输入 { $input }，缓存命中 { $cached }，输出 { $output }。
session-more = 更多：/te why、/te facts、/te tools、/te help
wait-needs-session = 请在 DSH 会话中输入 /te wait。如需让所有无人值守的轮次等待，请使用 `{ $te } config set --global offpeak=wait`
wait-on = 本会话的每一轮都将等到空闲时段价格再开始，除非等待造成的缓存失效更贵。输入 `/te wait off` 可取消。
wait-off = 本会话不再等待空闲时段价格。
reset-ask = 要清除在 { $repository } 中学到的经验、工具使用记录和轮次长度吗？
reset-done = 已重置 { $repository }。此后只从新的会话学习。
fold-done = 共 { $logs } 个日志，已读取其中 { $read } 个的新内容。
replay-heading = 在 { $sessions } 个会话中，te 本会在 { $facts } 个中提供经验，{ $hints } 个中给出提示，{ $tools } 个中隐藏工具，{ $nudges } 个中发出提醒。
replay-caveat = 这里只显示 te 会说什么，不代表模型会如何应对。
replay-fact = 新经验：{ $fact }
replay-hidden = 已隐藏：{ $tools }
replay-hint = 第 { $call } 次调用时提示：{ $text }
replay-nudge = 第 { $call }/{ $calls } 次调用时提醒：{ $reason }
replay-notice = 第 { $call }/{ $calls } 次调用时通知：{ $reason }
tools-size = { $count } 个工具（每次请求 { $bytes } 字节）
tools-off = toolprune 已关闭，不隐藏任何工具
tools-going-without = 新会话不再携带 { $tools }
tools-would-hide = 本可隐藏 { $tools }，但 te 已关闭或仅记录
tools-proposed = 可以隐藏 { $tools }：请运行 `{ $te } tools apply`
tools-none-yet = 尚未隐藏任何工具（已观察 { $sessions }/{ $needed } 个会话）
tools-none = 没有隐藏任何工具
tools-too-small = 合计达到 { $bytes } 字节才会隐藏。
tools-done = 完成：{ $summary }。已打开的会话保留现有工具。
tools-unknown = 最近的会话中没有 { $name }，未做任何更改；可用 `{ $te } tools` 查看
tools-protected = { $name } 受保护：智能体需要它，或 toolprune_protect 指定了它
tools-heading = { $repository }：{ $summary }。
tools-core = （核心工具）
tools-unused = { $sessions } 个会话，{ $prompts } 次提问
tools-column-name = 名称
tools-column-tools = 工具数
tools-column-bytes = 字节
tools-column-unused = 未使用
tools-column-state = 状态
tool-protected = 受保护
tool-restored = 已由你恢复
tool-in-use = 使用中
tool-watched-longer = 观察中（所属服务器仍在使用，需要 3 倍的观察量）
tool-watched = 观察中
tool-too-small = 太小，不值得隐藏
tool-proposed = 建议隐藏
tool-would-hide = 本可隐藏
tool-still-sent = 本应隐藏，但仍被发送
tool-hidden = 已隐藏
session-heading = 本会话 { $bill }；{ $acts ->
        [0] te 未做任何改动
       *[other] te 介入了 { $acts } 次
    }。
